//! Emitters, and the particles that a view works out from their births.

use crate::support::*;
use rekindle::Emitter;
use rekindle::prelude::*;
use rekindle_model::animation::Particle;
use rekindle_test::TestWorld;

fn particles(world: &mut TestWorld) -> Vec<Particle> {
    let (animation, mut all) = (world.game_mut().view(true).animation, Vec::new());
    animation
        .plumes
        .iter()
        .for_each(|plume| plume.particles(animation.time + 1e-6, |it| all.push(it)));
    all
}

#[test]
fn a_rate_gives_that_many_and_the_checkpoint_stays_flat() {
    for rate in [0.5, 7.0, 60.0, 333.0, 20_000.0] {
        let mut world =
            play(&[&format!("e: emitter = {{ rate = {rate}, lifetime = 2, variety = 0 }}")]);
        let mut sizes = Vec::new();
        for _ in 0..3 {
            world.step(301);
            let count = particles(&mut world).len() as f32;
            assert!((count - rate * 2.0).abs() <= 1.0, "{count} at {rate}");
            sizes.push(world.game_mut().checkpoint().unwrap().len());
        }
        assert!(sizes[2] < sizes[0] + 100, "{sizes:?}");
    }
}

#[test]
fn a_particle_flies_falls_grows_and_fades_as_its_emitter_says() {
    let keys = "rate = 0, burst = 500, speed = 4, gravity = [0, 0, -8], variety = 0, size = 1, end_size = 3, color = '#ff0000', end_color = '#0000ff00'";
    for spread in [0.0, 30.0, 90.0, 180.0_f32] {
        let mut world = play(&[&format!(
            "e: position = [1, 0, 0]; rotation = [0, 0, -90]; emitter = {{ {keys}, spread = {spread} }}"
        )]);
        world.step(30);
        let all = particles(&mut world);
        let ways =
            Vec::from_iter(all.iter().map(|it| Vec3::from(it.position) - vec3(1.0, 0.0, -1.0)));
        let widest =
            ways.iter().map(|it| it.angle_between(Vec3::X).to_degrees()).fold(0.0, f32::max);
        assert!(all.len() == 500 && ways.iter().all(|it| (it.length() - 2.0).abs() < 1e-3));
        assert!((spread * 0.9..spread + 0.1).contains(&widest), "{widest} of {spread}");
        assert!(
            all[0].color.abs_diff_eq(vec4(0.5, 0.0, 0.5, 0.5), 1e-3)
                && (all[0].across.length() - 2.0).abs() < 1e-3
        );
    }
}

#[test]
fn a_moving_emitter_leaves_an_even_trail_and_a_teleported_one_leaves_none() {
    let mut world = play(&["e: emitter = { rate = 600, speed = 0, variety = 0 }"]);
    let entity = world.find("e");
    for _ in 0..6 {
        world.step(1);
        world.run(|ctx| ctx.transform_of_mut(entity).unwrap().position.x += 1.0);
    }
    let trail =
        Vec::from_iter(particles(&mut world).iter().map(|it| it.position.x).filter(|x| *x > 0.01));
    assert!(
        trail.len() >= 49 && trail.array_windows().all(|[a, b]| (b - a - 0.1).abs() < 1e-3),
        "{trail:?}"
    );
    world.run(|ctx| ctx.teleport(entity, Vec3::X * 100.0));
    world.step(1);
    assert!(particles(&mut world).iter().all(|it| it.position.x < 5.1 || it.position.x == 100.0));
}

#[test]
fn particles_keep_their_look_and_outlive_their_emitter_but_not_their_scene() {
    let mut world = play(&["e: emitter = { rate = 0, burst = 3 }"]);
    let entity = world.find("e");
    for is_active in [false, true] {
        world.run(|ctx| ctx.set_active(entity, is_active));
    }
    world.run(|ctx| {
        ctx.edit(entity, |it: &mut Emitter| it.color = Color::rgb(1.0, 0.0, 0.0));
        ctx.emit(entity, 20);
        ctx.destroy(entity);
    });
    world.step(1);
    let all = particles(&mut world);
    assert_eq!((all.len(), all.iter().filter(|it| it.color.y < 0.5).count()), (26, 20));
    world.run(|ctx| ctx.restart_scene());
    assert_eq!(particles(&mut world).len(), 3);
    world.step(63);
    assert_eq!(world.game_mut().view(true).animation.plumes, []);
}

#[test]
fn they_survive_restoring_leave_the_games_chance_alone_and_have_a_limit() {
    let start = || {
        play(&[
            "e: emitter = { rate = 77, radius = 1, spin = 90 }; body = { velocity = [1, 5, 0] }",
        ])
    };
    assert_survives(start, 90, |world, tick| {
        let entity = world.find("e");
        world.run(|ctx| ctx.emit(entity, tick as u32 % 3));
    });
    let draws = [start(), play(&[])].map(|mut world| {
        world.step(9);
        world.run(|ctx| ctx.rng().direction())
    });
    assert_eq!(draws[0], draws[1]);

    let mut world = play(&["e: emitter = { rate = 1e30, burst = 4000000000 }"]);
    world.step(3);
    assert_eq!(particles(&mut world).len(), 200_000);
    assert_eq!(world.warnings(), ["over 200000 particles at once: the rest are dropped"]);
}
