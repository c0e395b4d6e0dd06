//! Times the public operations on inputs of every size and kind, on one thread, to find the worst.
//!
//! `cargo bench --bench wide -- [--avx2] [--large] [points] [regions]`. Each table has a row for
//! each input, in nanoseconds an item, and ends with the times that stand out most from their column.

#[path = "../common/inputs.rs"]
#[allow(dead_code, reason = "other benchmarks use the rest")]
mod inputs;
mod points;
mod regions;
#[path = "../common/report.rs"]
#[allow(dead_code, reason = "other benchmarks use the rest")]
mod report;

use zoctree::SimdLevel;

/// The operations that were timed on one input.
#[derive(Default)]
struct Row(Vec<(&'static str, f64)>);

impl Row {
    /// A job that is refused for its size has no time.
    fn time<R>(
        &mut self,
        name: &'static str,
        items: usize,
        mut job: impl FnMut() -> zoctree::Result<R>,
    ) {
        let start = std::time::Instant::now();
        let (done, first) = (job().is_ok(), start.elapsed().as_secs_f64());
        let best = if first > 0.05 { first } else { report::best_of(1, job) };
        self.0.push((name, if done { 1e9 * best / items as f64 } else { f64::NAN }));
    }

    fn skip(&mut self, names: &[&'static str]) {
        self.0.extend(names.iter().map(|&name| (name, f64::NAN)));
    }
}

fn table(title: &str, rows: impl Iterator<Item = (String, Row)>) {
    println!("\n### {title}\n");
    let mut all: Vec<(String, Row)> = Vec::new();
    for (input, row) in rows {
        if all.is_empty() {
            report::header(
                &["Input"].into_iter().chain(row.0.iter().map(|it| it.0)).collect::<Vec<_>>(),
            );
        }
        let cells: String = row.0.iter().map(|(_, time)| format!(" {time:.0} |")).collect();
        println!("| {input} |{}", cells.replace("NaN", ""));
        all.push((input, row));
    }
    let mut gaps = Vec::new();
    for (column, (name, _)) in all[0].1.0.iter().enumerate() {
        let mut times: Vec<_> = all.iter().map(|(input, row)| (row.0[column].1, input)).collect();
        times.retain(|time| time.0.is_finite());
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        gaps.extend(times.last().map(|worst| (worst.0 / times[times.len() / 2].0, name, worst.1)));
    }
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!();
    for (ratio, name, input) in &gaps[..5] {
        println!("- {name} on {input}: {ratio:.1} times the median");
    }
}

fn main() {
    let given = |word: &str| std::env::args().any(|argument| argument == word);
    if given("--avx2") {
        SimdLevel::Avx2.set_limit();
    }
    let (all, large) = (!given("points") && !given("regions"), given("--large"));
    report::pool(1).install(|| {
        if all || given("points") {
            let sizes: &[usize] = if large { &[30_000_000] } else { &[100, 10_000, 300_000] };
            table("Points and bodies, 3D f32", points::rows::<f32, 3>(sizes));
            table("Points and bodies, 3D f64", points::rows::<f64, 3>(sizes));
            table("Points and bodies, 2D f32", points::rows::<f32, 2>(sizes));
            table("Points and bodies, 2D f64", points::rows::<f64, 2>(sizes));
        }
        if all || given("regions") {
            table("Octrees", regions::rows::<3>(if large { &[13] } else { &[4, 7, 9] }));
            table("Quadtrees", regions::rows::<2>(if large { &[22] } else { &[6, 11, 16] }));
        }
    });
}
