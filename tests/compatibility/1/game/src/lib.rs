//! Uses the whole SDK. A broken promise is a compile error or a panic.

mod fields;
mod physics;
mod story;
mod world;

use rekindle::prelude::*;

rekindle::export!();

/// What has run, so that nothing passes by being left out.
#[global(was = "Tally")]
pub struct Seen {
    #[field(default = 3, was = "tries")]
    pub lives: u32,
    pub events: BTreeSet<String>,
}

fn note(ctx: &mut Ctx, event: &str) {
    ctx.global_mut::<Seen>().events.insert(event.into());
}

fn is_near(a: Vec3, b: Vec3) -> bool {
    a.distance(b) < 0.05
}
