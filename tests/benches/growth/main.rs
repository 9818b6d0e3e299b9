//! Every command and every call of `Ctx`, at one size and at ten times that:
//! `cargo bench --bench growth [-- calls commands files]`, or with any part of a row's name.
//!
//! With `larger`, every size is five times as large. `docs/performance.md` has the method.

#![allow(
    clippy::unwrap_used,
    unreachable_pub,
    dead_code,
    unused_imports,
    reason = "it borrows the tests' support"
)]

mod calls;
mod commands;
mod files;
#[path = "../speed/report.rs"]
mod report;
#[path = "../../support/mod.rs"]
mod support;

use report::Samples;

const LIMIT: f64 = 13.0;
const LARGER: &str = "larger";

/// The two sizes of a row whose smaller one is usually `size`.
fn sizes(size: usize) -> [usize; 2] {
    let factor = if std::env::args().any(|it| it == LARGER) { 5 } else { 1 };
    [factor * size, 10 * factor * size]
}

fn is_wanted(part: &str, row: &str) -> bool {
    let arguments = std::env::args().skip(1);
    let mut wanted = arguments.filter(|it| !it.starts_with('-') && it != LARGER).peekable();
    wanted.peek().is_none() || wanted.any(|it| it == part || row.contains(&it))
}

fn print_row(name: &str, [small, large]: &[Samples; 2]) {
    report::beside(name, large, ("a tenth", small), LIMIT);
}

/// The two sizes take turns, so that a busy moment slows both.
fn measure(
    part: &str,
    name: &str,
    (size, rounds): (usize, usize),
    mut once: impl FnMut(usize, &mut Samples),
) {
    if is_wanted(part, name) {
        let mut samples = [(); 2].map(|()| Samples::new("ms"));
        for _ in 0..rounds {
            sizes(size).into_iter().zip(&mut samples).for_each(|(size, it)| once(size, it));
        }
        print_row(name, &samples);
    }
}

fn main() {
    report::heading();
    calls::measure();
    commands::measure();
    files::measure();
}
