use crate::sealed::Sealed;
use crate::{Camera, Ctx, Ray};
use glam::Vec2;
use rekindle_abi::{RK_HUD_HEIGHT, RK_MAX_PADS, RkControl};

/// What the player does in this tick, from [`Ctx::input`].
#[derive(Clone, Copy)]
pub struct Input<'a> {
    ctx: &'a Ctx,
    /// The one gamepad that it hears, if it does not hear all devices.
    pad: Option<u32>,
}

/// What [`Input`] can be asked about: a [`Key`], [`Mouse`] or [`Pad`] control, or an action's name.
pub trait Control: Sealed {
    #[doc(hidden)]
    fn name(&self) -> &str;
}

impl Control for &str {
    fn name(&self) -> &str {
        self
    }
}

/// # Input
impl Ctx {
    /// The keys, mouse and gamepad.
    pub fn input(&self) -> Input<'_> {
        Input { ctx: self, pad: None }
    }
}

impl<'a> Input<'a> {
    /// Hears only the gamepad of this number, from 1 to 8, in actions too: `input().pad(2).held("fire")`.
    pub fn pad(self, number: u32) -> Self {
        Self { pad: Some(number), ..self }
    }

    /// The numbers of the gamepads that are connected. Each keeps its own until it is pulled out.
    pub fn pads(self) -> Vec<u32> {
        let bits = self.ctx.link().pads();
        (1..=RK_MAX_PADS).filter(|number| bits >> (number - 1) & 1 == 1).collect()
    }

    /// How far the mouse has moved since the last tick, with X to the right and Y up: about a pixel
    /// for each 1. It goes on while the cursor is locked.
    pub fn mouse_motion(self) -> Vec2 {
        self.ctx.input().axis2("MouseMotion")
    }

    /// The text that was typed or pasted since the last tick, in the player's own layout.
    pub fn typed(self) -> &'a str {
        self.ctx.link().typed().unwrap_or_default()
    }

    /// Whether it is down. A tap between two ticks counts for one tick.
    pub fn held(self, control: impl Control) -> bool {
        self.read(control).is_held
    }

    /// Whether it went down since the last tick. Each press shows in exactly one tick.
    pub fn pressed(self, control: impl Control) -> bool {
        self.read(control).was_pressed
    }

    /// Whether it came up since the last tick.
    pub fn released(self, control: impl Control) -> bool {
        self.read(control).was_released
    }

    /// From -1 for left to 1 for right. A button or trigger gives 0 to 1.
    pub fn axis(self, control: impl Control) -> f32 {
        self.axis2(control).x
    }

    /// X to the right and Y up, no longer than 1.
    pub fn axis2(self, control: impl Control) -> Vec2 {
        self.read(control).value.into()
    }

    /// The size of the picture in HUD units: 720 high, and as wide as its shape makes it.
    pub fn screen(self) -> Vec2 {
        let pixels = self.ctx.input().axis2("Screen").max(Vec2::ONE);
        pixels * RK_HUD_HEIGHT / pixels.y
    }

    /// Where the pointer is, in HUD units from the top left.
    pub fn pointer(self) -> Vec2 {
        self.ctx.input().axis2("Pointer") * self.screen()
    }

    /// The ray from the game's camera through the pointer, if there is a camera.
    pub fn pointer_ray(self) -> Option<Ray> {
        let entity = self.ctx.first::<Camera>()?;
        let offset = (self.pointer() - self.screen() / 2.0) * Vec2::new(1.0, -1.0) / RK_HUD_HEIGHT;
        Some(
            self.ctx
                .component::<Camera>(entity)?
                .ray(&self.ctx.world_transform_of(entity)?, offset),
        )
    }

    fn read(self, control: impl Control) -> RkControl {
        match self.pad {
            Some(pad) => self.ctx.link().pad_control(pad, control.name()),
            None => self.ctx.link().control(control.name()),
        }
    }
}

macro_rules! controls {
    ($($(#[$doc:meta])* $device:ident, $prefix:literal: $($name:ident)*;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, crate::Field)]
            #[expect(missing_docs, reason = "the names say it all")]
            #[non_exhaustive]
            pub enum $device {
                $($name),*
            }

            impl Sealed for $device {}

            impl Control for $device {
                fn name(&self) -> &str {
                    [$(concat!($prefix, stringify!($name))),*][*self as usize]
                }
            }
        )*

        /// The name of every control, as settings and the protocol spell it.
        pub fn control_names() -> &'static [&'static str] {
            &["Pointer", "Screen", $($(concat!($prefix, stringify!($name)),)*)*]
        }
    };
}

controls! {
    /// A key, by its place on a US keyboard.
    Key, "": A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        Num0 Num1 Num2 Num3 Num4 Num5 Num6 Num7 Num8 Num9
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        Left Right Up Down Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown
        Shift Ctrl Alt Minus Equals Comma Period Slash Backslash Semicolon Quote Backtick
        OpenBracket CloseBracket;
    /// A mouse button, or the wheel: an axis that gives this tick's notches, up as positive.
    Mouse, "Mouse": Left Right Middle Wheel;
    /// A gamepad's button, trigger or stick. It is that of any pad, unless [`Input::pad`] names one.
    Pad, "Pad": South East West North Left Right Up Down Start Select
        LeftBumper RightBumper LeftTrigger RightTrigger LeftStick RightStick LeftThumb RightThumb;
}
