use crate::{Seen, is_near, note};
use rekindle::prelude::*;
use rekindle::{Hud, Input, LightKind, Projection, Rng};
use std::f32::consts::FRAC_PI_2;

#[behaviour]
pub struct Witness {
    pub worth: u32,
    pub friend: Entity,
}

impl Behaviour for Witness {
    fn late_update(&mut self, ctx: &mut Ctx, _dt: f32) {
        note(ctx, "late_update");
    }

    fn enabled(&mut self, ctx: &mut Ctx) {
        note(ctx, "enabled");
    }

    fn disabled(&mut self, ctx: &mut Ctx) {
        note(ctx, "disabled");
    }

    fn destroyed(&mut self, ctx: &mut Ctx) {
        note(ctx, "destroyed");
    }
}

/// Goes through what `Ctx` offers, a part in each tick.
#[behaviour]
pub struct Tour {
    #[field(default = "prefabs/tower.toml")]
    pub tower: Asset<Prefab>,
    made: Entity,
    timer: Timer,
    beat: Timer,
    beats: u32,
    drawn: (u32, f32, bool, u8),
    presses: u32,
}

impl Behaviour for Tour {
    fn start(&mut self, ctx: &mut Ctx) {
        assert_eq!((ctx.frame(), ctx.time()), (0, 0.0));
        let rng: Rng<'_> = ctx.rng();
        self.drawn = (
            rng.range(0..1000),
            rng.range(0.0..=1.0),
            rng.chance(0.5),
            *rng.pick(&[1, 2, 3]).unwrap(),
        );
        assert!(rng.direction().is_normalized());
        self.timer.start(ctx, 0.125);
        assert!(self.timer.is_running(ctx) && self.timer.remaining(ctx) == 0.125);
    }

    fn update(&mut self, ctx: &mut Ctx, dt: f32) {
        assert_eq!((ctx.dt(), ctx.unscaled_dt()), (dt, 1.0 / 64.0));
        assert_eq!(ctx.unscaled_time(), ctx.frame() as f64 / 64.0);
        self.beats += u32::from(self.beat.every(ctx, 0.25));
        self.listen(ctx.input());
        ctx.translate(ctx.input().axis2("steer").extend(0.0) * dt);
        match ctx.frame() {
            1 => self.make(ctx),
            2 => places(ctx),
            3 => components(ctx, self.made),
            4 => ctx.set_enabled::<Witness>(self.made, false),
            5 => ctx.set_enabled::<Witness>(self.made, true),
            6 => ctx.set_active(self.made, false),
            7 => {
                assert!(!ctx.is_active(self.made));
                ctx.destroy(self.made);
                assert!(ctx.is_doomed(self.made) && ctx.is_alive(self.made));
                ctx.set_time_scale(2.0);
            }
            8 => {
                assert!(!ctx.is_alive(self.made) && self.timer.is_done(ctx));
                assert_eq!((ctx.time_scale(), dt), (2.0, 2.0 / 64.0));
                ctx.set_time_scale(1.0);
                self.timer.stop();
                ctx.play_sound("assets/click.wav", 0.5);
                ctx.loop_sound("assets/click.wav", 0.25);
                note(ctx, "tour");
            }
            50 => ctx.stop_sound("assets/click.wav"),
            _ => {}
        }
        let hud: Hud<'_> = ctx.hud();
        hud.at(Anchor::TopRight, -16.0, 16.0).font_size(20.0).color(Color::RED).text("Score");
        hud.size(100.0, 10.0).bar(0.5);
        hud.image("assets/dot.png");
        self.presses += u32::from(hud.at(Anchor::Center, 0.0, 0.0).button("Again"));
        ctx.debug_line(Vec3::ZERO, Vec3::X, Color::YELLOW);
    }
}

impl Tour {
    fn listen(&mut self, input: Input<'_>) {
        self.presses += u32::from(input.pressed("dash")) + u32::from(input.released(Key::Space));
        assert!(!input.held(Mouse::Middle) && input.axis(Pad::LeftTrigger) == 0.0);
        assert!(input.pointer().cmple(input.screen()).all() && input.pointer_ray().is_some());
    }

    fn make(&mut self, ctx: &mut Ctx) {
        self.made = ctx.spawn(self.tower, Vec3::X);
        let gun = ctx.children_of(self.made)[0];
        assert_eq!(ctx.get::<Witness>(self.made).map(|it| it.friend), Some(gun));
        assert_eq!(
            ctx.with(self.made, |it: &mut Witness, _| std::mem::replace(&mut it.worth, 8)),
            Some(1)
        );
        let others = [
            ctx.spawn("prefabs/tower.toml", Vec3::ZERO),
            ctx.spawn(Shape::Tube, Vec3::ZERO),
            ctx.spawn(Mesh::sprite("assets/dot.png"), Vec3::ZERO),
        ];
        others.into_iter().for_each(|it| ctx.destroy(it));

        ctx.set_name(self.made, "Made");
        assert_eq!((ctx.find("Made"), ctx.name_of(self.made)), (Some(self.made), Some("Made")));
        assert_eq!(ctx.first::<Tour>(), Some(ctx.entity()));
        assert!(ctx.all::<Witness>().contains(&self.made) && ctx.has::<Transform>(gun));
        ctx.add_tag(gun, "loot");
        assert!(ctx.tagged("loot").contains(&gun));
        ctx.remove_tag(gun, "loot");
        assert!(!ctx.has_tag(gun, "loot") && !ctx.is_alive(Entity::NONE));
        ctx.set_property(gun, "gold", 5u32);
        assert_eq!(ctx.property::<u32>(gun, "gold"), Some(5));
        ctx.remove_property(gun, "gold");
    }
}

fn places(ctx: &mut Ctx) {
    let (me, child) = (ctx.entity(), ctx.spawn_empty("Child", vec3(1.0, 2.0, 3.0)));
    let before = *ctx.transform();
    ctx.transform_mut().position = Vec3::X;
    ctx.set_parent(child, me);
    assert_eq!((ctx.parent(), ctx.parent_of(child), ctx.children()), (None, Some(me), vec![child]));
    assert_eq!(ctx.transform_of(child).unwrap().position, vec3(0.0, 2.0, 3.0));
    ctx.transform_of_mut(child).unwrap().position = Vec3::Y;
    assert_eq!(ctx.world_position_of(child), Some(ctx.world_position() + Vec3::Y));
    ctx.set_world_transform(child, Transform::IDENTITY);
    ctx.teleport(child, Vec3::Z);
    assert_eq!(ctx.world_transform_of(child), Some(Transform::at(Vec3::Z)));
    ctx.look_at(Vec3::X * 9.0);
    assert!(is_near(ctx.world_transform().forward(), Vec3::X));
    ctx.destroy(child);
    *ctx.transform_mut() = before;

    let mut it = Transform { position: Vec3::X, rotation: Quat::IDENTITY, scale: Vec3::ONE };
    it.rotate_y(FRAC_PI_2);
    assert!(is_near(it.right(), Vec3::NEG_Z) && is_near(it.up(), Vec3::Y));
    assert!(is_near(it.transform_point(Vec3::Z), it.to_affine().transform_point3(Vec3::Z)));
    assert!(is_near((it * before).relative_to(&it).position, before.position));
    it.rotate_x(1.0);
    it.rotate_z(1.0);
    it.rotate(Quat::IDENTITY);
    it.look_at(Vec3::ZERO);
    assert!(is_near(it.forward(), Vec3::NEG_X));
}

fn components(ctx: &mut Ctx, entity: Entity) {
    ctx.set_component(entity, Mesh::new(Shape::Quad, Color::BLUE));
    ctx.set_color(entity, Color::GREEN);
    let Mesh { shape, color, texture, model, unlit, .. } = ctx.component(entity).unwrap();
    assert_eq!(
        (shape, color, texture.is_set(), model.is_set(), unlit),
        (Shape::Quad, Color::GREEN, false, false, false)
    );
    ctx.attach::<Light>(entity);
    let light = ctx.edit(entity, |it: &mut Light| (it.kind, it.color, it.intensity, it.reach));
    assert_eq!(light, Some((LightKind::Point, Color::WHITE, 1.0, 8.0)));
    ctx.detach::<Light>(entity);
    assert!(!ctx.has::<Light>(entity));
    let Camera { projection, field_of_view, height, .. } = Camera::default();
    assert_eq!((projection, field_of_view, height), (Projection::Perspective, 45.0, 10.0));
}

/// Loads the saved game, saves another, and goes through the scenes.
#[behaviour]
pub struct Traveller;

impl Behaviour for Traveller {
    fn update(&mut self, ctx: &mut Ctx, _dt: f32) {
        assert!(!ctx.is_replaying());
        if ctx.global::<Seen>().events.contains("saved") {
            assert!(ctx.load_game("again") && ctx.global::<Seen>().lives == 7);
            ctx.load_scene("scenes/physics.toml");
        } else {
            assert!(ctx.load_game("old") && !ctx.load_game("absent"));
            ctx.save_game("again");
            ctx.restart_scene();
        }
    }
}
