//! From a saved edit to the first tick of the new code, in a generated game.

use crate::contenders::{self, Contender, Edit};
use crate::report::{self, Samples};
use crate::workshop;

const WARM_UP_EDITS: u32 = 3;
const EDITS: u32 = 20;

/// A peer's name, the most that Rekindle may take beside it, and the peer or why it is missing.
type Peer = (&'static str, f64, Result<Contender, String>);

pub fn measure() {
    let mut smallest = None;
    for (size, limits) in [(20, Some([0.6, 0.45])), (200, Some([0.25, 0.2])), (1000, None)] {
        let folder = |name: &str| workshop(&format!("{name}-{size}"));
        let mut ours = contenders::rekindle(folder("rekindle"), size);
        let mut peers = limits.map_or(Vec::new(), |[subsecond, cargo]| {
            vec![
                ("subsecond", subsecond, contenders::subsecond(folder("subsecond"), size)),
                (
                    "hot-lib-reloader",
                    0.5,
                    Ok(contenders::hot_lib_reloader(folder("hot-lib"), size)),
                ),
                ("`cargo build`", cargo, Ok(contenders::plain_cargo(folder("cargo"), size))),
            ]
        });
        let measure = format!("A body, {size} behaviours");
        let (whole, overhead) = race(&measure, Edit::Body, &mut ours, &mut peers);
        match &smallest {
            Some(smallest) => report::beside(&measure, &whole, ("20 behaviours", smallest), 1.5),
            None => smallest = Some(whole),
        }
        report::under(&format!("{measure}, less the build"), &overhead, 30.0);
        if let (200, Some((name, _, cargo))) = (size, peers.pop()) {
            race(
                "A new field, 200 behaviours",
                Edit::NewField,
                &mut ours,
                &mut [(name, 0.75, cargo)],
            );
        }
    }
}

/// Returns Rekindle's times, and those less its builds.
fn race(measure: &str, edit: Edit, ours: &mut Contender, peers: &mut [Peer]) -> (Samples, Samples) {
    let [mut whole, mut overhead] = [(); 2].map(|()| Samples::new("ms"));
    let mut baselines = vec![Samples::new("ms"); peers.len()];
    for round in 1..=WARM_UP_EDITS + EDITS {
        let revision = round + 100 * edit as u32;
        let (took, built) = (ours.edit(edit, revision), ours.last_build_ms());
        let theirs: Vec<_> =
            peers.iter_mut().map(|it| Some(it.2.as_mut().ok()?.edit(edit, revision))).collect();
        if round > WARM_UP_EDITS {
            whole.push(took);
            overhead.push(took - built);
            for (samples, took) in baselines.iter_mut().zip(theirs) {
                took.into_iter().for_each(|took| samples.push(took));
            }
        }
    }
    for ((name, limit, peer), theirs) in peers.iter().zip(&baselines) {
        match peer {
            Ok(_) => report::beside(measure, &whole, (name, theirs), *limit),
            Err(why) => report::without_baseline(measure, &whole, why),
        }
    }
    (whole, overhead)
}
