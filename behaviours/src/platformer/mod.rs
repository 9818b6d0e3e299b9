//! A 3D platformer: `scenes/platformer-title.toml` leads to `scenes/platformer.toml`.
//! `tools/platformer_assets.py` makes its models and sounds.

mod coin;
mod goal;
mod hero;
mod lift;
mod title;

const TITLE: &str = "scenes/platformer-title.toml";
const LEVEL: &str = "scenes/platformer.toml";
const THEME: &str = "assets/platformer/theme.wav";
