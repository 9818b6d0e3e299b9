//! Reads a large scene on all cores.

use rekindle_model::diagnostic::Diagnostic;
use rekindle_model::scene::Scene;
use std::ops::Range;

/// The fewest entities that a thread is started for.
const MIN_SHARE: usize = 1000;

pub(super) fn parse(text: &str, name: &str) -> Result<Scene, Diagnostic> {
    Scene::parse_in_shares(text, name, |count, read| in_shares(count, read))
}

/// Does `work` on consecutive parts of `0..count`, each on a core of its own if that is worth it.
fn in_shares<T: Send>(count: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    if count < 2 * MIN_SHARE {
        return vec![work(0..count)];
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let size = count.div_ceil(cores.min(count / MIN_SHARE));
    let share = |start: usize| work(start..count.min(start + size));
    std::thread::scope(|scope| {
        let others = (size..count).step_by(size).map(|start| scope.spawn(move || share(start)));
        let others: Vec<_> = others.collect();
        let joined = others
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        std::iter::once(share(0)).chain(joined).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_scene_keeps_its_order_and_its_first_flaw_is_the_one_reported() {
        for count in [1999, 2000, 2001, 4999] {
            let text = |flawed: &[usize]| -> String {
                let active = |index| if flawed.contains(&index) { "1" } else { "true" };
                (0..count)
                    .map(|it| format!("[[entity]]\nid = \"e{it}\"\nactive = {}\n", active(it)))
                    .collect()
            };
            assert_eq!(parse(&text(&[]), "s.toml").unwrap().to_text(), text(&[]));
            for first in [0, count / 2 - 1, count / 2, count / 2 + 1, count - 1] {
                let flaw = parse(&text(&[first, count - 1]), "s.toml").err().unwrap().to_string();
                assert!(flaw.contains(&format!("s.toml:{}", 3 * first + 3)), "{flaw}");
            }
        }
    }
}
