//! Every colour, size and font, of the editor too.

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin};
use egui::{Stroke, TextStyle, Vec2, vec2};
use rekindle_model::diagnostic::Level;

pub const BACKDROP: Color32 = Color32::from_rgb(13, 14, 17);
pub const PANEL: Color32 = Color32::from_rgb(20, 22, 26);
pub const HEADER: Color32 = Color32::from_rgb(29, 32, 38);
pub const WELL: Color32 = Color32::from_rgb(37, 41, 49);
pub const HOVER: Color32 = Color32::from_rgb(50, 55, 66);

pub const TEXT_STRONG: Color32 = Color32::from_rgb(236, 238, 242);
pub const TEXT: Color32 = Color32::from_rgb(184, 190, 202);
pub const TEXT_FAINT: Color32 = Color32::from_rgb(124, 131, 146);

pub const ACCENT: Color32 = Color32::from_rgb(240, 140, 66);
pub const ACCENT_DIM: Color32 = Color32::from_rgb(92, 56, 32);
pub const PLAY_TINT: Color32 = Color32::from_rgb(54, 35, 23);
pub const GOOD: Color32 = Color32::from_rgb(112, 200, 140);
pub const WARNING: Color32 = Color32::from_rgb(232, 196, 92);
pub const ERROR: Color32 = Color32::from_rgb(244, 112, 112);
/// Behind the HUD's text, bars and buttons.
pub const HUD_SHADE: Color32 = Color32::from_black_alpha(150);
pub const COLLIDER: Color32 = Color32::from_rgb(96, 232, 128);
pub const TRIGGER: Color32 = Color32::from_rgb(96, 208, 255);
pub const LOOP: Color32 = Color32::from_rgb(100, 156, 244);
/// The lines of a plot.
pub const SERIES: [Color32; 5] = [LOOP, GOOD, WARNING, ERROR, Color32::from_rgb(190, 140, 240)];
/// X, Y, Z and W.
pub const AXES: [Color32; 4] = [ERROR, GOOD, LOOP, TEXT_FAINT];

pub const ROW: f32 = 24.0;
pub const GAP: f32 = 8.0;
pub const INDENT: f32 = 14.0;
pub const RADIUS: u8 = 4;
/// The share of a property row that its label takes.
pub const LABEL_SHARE: f32 = 0.34;

pub const WINDOW_SIZE: Vec2 = vec2(1280.0, 720.0);
pub const MIN_WINDOW_SIZE: Vec2 = vec2(900.0, 500.0);
pub const BAR_HEIGHT: f32 = 40.0;
pub const MENU_WIDTH: f32 = 250.0;
pub const DIALOG_WIDTH: f32 = 460.0;
/// The height of a list in a dialog.
pub const LIST_HEIGHT: f32 = 10.0 * ROW;

const TEXT_SIZE: f32 = 12.5;

pub(crate) static STRONG_FACE: &[u8] = include_bytes!("../fonts/Inter-SemiBold.otf");

pub fn strong_font() -> FontId {
    FontId::new(TEXT_SIZE, FontFamily::Name("strong".into()))
}

pub fn level_color(level: Level) -> Color32 {
    match level {
        Level::Debug => TEXT_FAINT,
        Level::Info => TEXT,
        Level::Warning => WARNING,
        Level::Error => ERROR,
    }
}

/// A filled area with room at its sides.
pub fn band(fill: Color32) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(GAP as i8, 2))
}

/// A font: its name, the family that it leads, and its file.
pub type Face = (&'static str, FontFamily, &'static [u8]);

pub fn apply(context: &egui::Context, more_faces: &[Face]) {
    context.set_fonts(fonts(more_faces));
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, FontId::proportional(TEXT_SIZE));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(10.5));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(GAP / 2.0, 0.0);
        style.spacing.button_padding = vec2(GAP - 1.0, 2.0);
        style.spacing.interact_size = vec2(ROW, ROW - 4.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.icon_width = 14.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, HEADER, WELL);
        (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
        visuals.window_stroke = Stroke::new(1.0, HOVER);
        visuals.selection.bg_fill = ACCENT_DIM;
        visuals.selection.stroke = Stroke::new(1.0, TEXT_STRONG);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, WELL, TEXT_STRONG),
            (&mut widgets.hovered, HOVER, TEXT_STRONG),
            (&mut widgets.active, HOVER, TEXT_STRONG),
            (&mut widgets.open, HOVER, TEXT_STRONG),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, text));
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(RADIUS), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, BACKDROP);
    });
}

fn fonts(more_faces: &[Face]) -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [Face; 2] = [
        ("Inter", FontFamily::Proportional, include_bytes!("../fonts/Inter-Regular.otf")),
        ("Inter SemiBold", strong_font().family, STRONG_FACE),
    ];
    for (name, family, bytes) in faces.iter().chain(more_faces).cloned() {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}
