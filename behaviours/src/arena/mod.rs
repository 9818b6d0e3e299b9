//! A twin-stick shooter: `scenes/arena-title.toml` leads to `scenes/arena.toml`. The enemies and
//! power-ups are in `prefabs/`, and `assets/arena.waves` says when they come.

mod bullet;
mod dropper;
mod effects;
mod enemy;
mod guns;
mod menus;
mod player;
mod portal;
mod power_up;
mod referee;
mod shooter;
mod spawner;

use rekindle::prelude::*;

/// From a stick's or a script's X and Y to the floor, where up is away from the camera.
fn on_floor(flat: Vec2) -> Vec3 {
    vec3(flat.x, 0.0, -flat.y)
}
