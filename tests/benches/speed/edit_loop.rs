//! From a saved edit of one function body to the first tick of the new code.

use crate::contenders::{self, Contender};
use crate::report::{self, Samples};
use crate::workshop;

const SIZES: [usize; 2] = [20, 200];
const WARM_UP_EDITS: u32 = 3;
const EDITS: u32 = 20;

pub fn measure() {
    for size in SIZES {
        let folder = |name: &str| workshop(&format!("{name}-{size}"));
        let mut ours = contenders::rekindle(folder("rekindle"), size);
        let mut peers: [(&str, f64, Result<Contender, String>); 3] = [
            ("subsecond", 1.0, contenders::subsecond(folder("subsecond"), size)),
            ("hot-lib-reloader", 0.5, Ok(contenders::hot_lib_reloader(folder("hot-lib"), size))),
            ("`cargo build`", 1.0, Ok(contenders::plain_cargo(folder("cargo"), size))),
        ];
        let [mut whole, mut overhead] = [(); 2].map(|()| Samples::new("ms"));
        let mut baselines = [(); 3].map(|()| Samples::new("ms"));

        for revision in 1..=WARM_UP_EDITS + EDITS {
            let (took, built) = (ours.edit(revision), ours.last_build_ms());
            let theirs = peers.each_mut().map(|it| Some(it.2.as_mut().ok()?.edit(revision)));
            if revision > WARM_UP_EDITS {
                whole.push(took);
                overhead.push(took - built);
                for (samples, took) in baselines.iter_mut().zip(theirs) {
                    took.into_iter().for_each(|took| samples.push(took));
                }
            }
        }

        let measure = format!("Save to new code, {size} behaviours");
        for ((name, limit, peer), theirs) in peers.iter().zip(&baselines) {
            match peer {
                Ok(_) => report::beside(&measure, &whole, (name, theirs), *limit),
                Err(why) => report::without_baseline(&measure, &whole, why),
            }
        }
        report::under(&format!("{measure}, less the build"), &overhead, 30.0);
    }
}
