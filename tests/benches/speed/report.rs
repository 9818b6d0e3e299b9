//! Prints the results as a Markdown table.

use std::fmt;
use std::time::Instant;

/// Measurements of one thing.
#[derive(Clone)]
pub struct Samples {
    unit: &'static str,
    values: Vec<f64>,
}

impl Samples {
    pub fn new(unit: &'static str) -> Self {
        Self { unit, values: Vec::new() }
    }

    pub fn push(&mut self, value: f64) {
        self.values.push(value);
    }

    /// Adds the milliseconds that `work` takes.
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let (began, result) = (Instant::now(), work());
        self.push(began.elapsed().as_secs_f64() * 1000.0);
        result
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.values.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * percent).div_ceil(100) - 1]
    }
}

impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (median, high) = (self.median(), self.percentile(95));
        let digits = [100.0, 10.0, 1.0].iter().filter(|&&step| median < step).count();
        write!(f, "{median:.digits$} {} ({high:.digits$})", self.unit)
    }
}

pub fn heading() {
    println!("| Measure | Median (95th percentile) | Baseline | Ratio | Target |");
    println!("|---|---|---|---|---|");
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

/// A row whose median must stay under `limit`.
pub fn under(measure: &str, ours: &Samples, limit: f64) {
    let verdict = verdict(ours.median() < limit);
    println!("| {measure} | {ours} | | | under {limit} {}: {verdict} |", ours.unit);
}

/// A row whose median may be `limit` times that of a baseline.
pub fn beside(measure: &str, ours: &Samples, (name, theirs): (&str, &Samples), limit: f64) {
    let ratio = ours.median() / theirs.median();
    let (digits, verdict) = (if ratio < 0.1 { 3 } else { 2 }, verdict(ratio <= limit));
    println!("| {measure} | {ours} | {name}: {theirs} | {ratio:.digits$} | {limit}: {verdict} |");
}

pub fn without_baseline(measure: &str, ours: &Samples, why: &str) {
    println!("| {measure} | {ours} | {why} | | not measured |");
}
