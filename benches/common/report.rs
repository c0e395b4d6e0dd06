//! Timing, and the rows of a table.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// The best time in seconds of at least three runs, and of more while they fit in 0.15 s.
/// Dropping the result is not timed.
pub fn best<R>(job: impl FnMut() -> R) -> f64 {
    best_within(3, 150, job)
}

/// [`best`] for tables of many jobs: at least `runs` runs, and more while they fit in 0.02 s.
pub fn best_of<R>(runs: usize, job: impl FnMut() -> R) -> f64 {
    best_within(runs, 20, job)
}

fn best_within<R>(fewest: usize, milliseconds: u64, mut job: impl FnMut() -> R) -> f64 {
    let (began, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    while runs < fewest || began.elapsed() < Duration::from_millis(milliseconds) {
        let start = Instant::now();
        let result = black_box(job());
        best = best.min(start.elapsed().as_secs_f64());
        drop(result);
        runs += 1;
    }
    best
}

/// Seconds in a fitting unit, to three digits.
pub fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn versus_header() {
    header(&["Job", "zoctree", "Peer", "Peer's time", "Ratio"]);
}

pub fn versus(job: &str, ours: f64, peer: &str, theirs: f64) {
    println!("| {job} | {} | {peer} | {} | {:.1}x |", time(ours), time(theirs), theirs / ours);
}

pub fn threads_header() {
    header(&["Job", "1 thread", "2 threads", "Gain"]);
}

pub fn on_threads<R>(name: &str, mut job: impl FnMut() -> R + Send) {
    let [one, two] = [1, 2].map(|threads| pool(threads).install(|| best(&mut job)));
    println!("| {name} | {} | {} | {:.2}x |", time(one), time(two), one / two);
}

/// Table cells for pairs of our time and the peer's.
pub fn cells(times: impl IntoIterator<Item = (f64, f64)>) -> String {
    times
        .into_iter()
        .map(|(ours, theirs)| format!(" {} ({:.1}x) |", time(ours), theirs / ours))
        .collect()
}
