//! From `rekindle new` to the first tick.

use crate::report::{self, Samples};
use crate::support::{Project, rekindle, run};

pub fn measure() {
    let (cache, [mut first, mut later]) = (Project::empty(), [(); 2].map(|()| Samples::new("ms")));
    for number in 0..6 {
        let (outer, samples) =
            (Project::empty(), if number == 0 { &mut first } else { &mut later });
        samples.time(|| {
            for arguments in ["new game", "run game --headless --frames 1"] {
                run(rekindle()
                    .args(arguments.split(' '))
                    .current_dir(&outer.root)
                    .env("XDG_CACHE_HOME", &cache.root));
            }
        });
    }
    report::under(
        &format!("`new` to the first tick, after a first project of {first}"),
        &later,
        8000.0,
    );
}
