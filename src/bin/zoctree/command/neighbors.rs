use crate::args::{ReadArgs, number};
use crate::output::{self, Batch, PairTable};
use crate::periodic::{Periodic, periodic};
use crate::progress;
use crate::report::{self, Report};
use anyhow::{Context, Result, anyhow, ensure};
use std::path::PathBuf;
use zoctree::io::{self, Content, Format, Model, Role};
use zoctree::{Error, ListOptions, Nearest, NeighborList, PointTree};

/// Neighbors that are found at a time when none is kept.
const UNKEPT: usize = 1 << 24;
/// An index and a distance.
const NEIGHBOR_BYTES: u64 = 12;

#[derive(clap::Args)]
pub struct Neighbors {
    /// The points to search
    points: PathBuf,
    #[command(flatten)]
    search: Search,
    /// Find the neighbors of these points [default: of each point, among the others]
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// A periodic box: its lengths LX,LY,LZ, or its vectors end to end. A length of `open`, or a
    /// vector of zeros, does not repeat
    #[arg(long, value_name = "BOX", value_parser = periodic, allow_hyphen_values = true)]
    periodic: Option<Periodic>,
    /// Write the pairs and their distances to a .npy or .csv file; may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Refuse to write neighbors that take more memory than this, such as 500M or 20G
    #[arg(long, value_name = "SIZE", value_parser = bytes, default_value = "8G")]
    max_bytes: u64,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Search {
    /// Find the K nearest neighbors
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    nearest: Option<usize>,
    /// Find all neighbors at a distance of R or less
    #[arg(long, value_name = "R", value_parser = radius, allow_negative_numbers = true)]
    within: Option<f64>,
}

/// The points to search, and those to search around.
struct Job<'a, const D: usize> {
    tree: PointTree<f64, D>,
    points: &'a [[f64; D]],
    queries: Option<&'a [[f64; D]]>,
}

impl Neighbors {
    pub fn run(&self) -> Result<Report> {
        let inputs: Vec<_> =
            [Some(&*self.points), self.queries.as_deref()].into_iter().flatten().collect();
        for input in &inputs {
            Format::of(input, Role::Points)?;
            std::fs::metadata(input).with_context(|| input.display().to_string())?;
        }
        output::check(&self.outputs, Role::Neighbors, &inputs)?;

        let (mut options, mut report) = (self.read.options(), Report::default());
        options.points_only = true;
        options.dimensions =
            options.dimensions.or(self.periodic.as_ref().map(Periodic::dimensions));
        let loaded = progress::show("reading", |_| io::read(&self.points, &options))?;
        report.file_notes(&self.points, loaded.notes);
        match loaded.content {
            Content::Plane(Model::Points(points)) => self.search(&points, &mut report)?,
            Content::Space(Model::Points(points)) => self.search(&points, &mut report)?,
            _ => unreachable!("only points were asked for"),
        }
        Ok(report)
    }

    fn search<const D: usize>(&self, points: &[[f64; D]], report: &mut Report) -> Result<()> {
        let cell = self.periodic.as_ref().map(Periodic::cell).transpose()?;
        report.line("points", report::count(points.len() as u64));
        report.key("points", points.len());
        report.key("dimensions", D);
        let mut queries = None;
        if let Some(path) = &self.queries {
            let options = self.read.options();
            let (found, notes) = progress::show("reading", |_| io::read_points(path, &options))?;
            report.file_notes(path, notes);
            report.line("queries", report::count(found.len() as u64));
            report.key("queries", found.len());
            queries = Some(found);
        }
        if let Some(cell) = cell {
            let name =
                |vector| if vector == [0.0; D] { "open".into() } else { report::point(vector) };
            report.line("box", cell.vectors().map(name).join("; "));
            report.key("periodic", cell.vectors().map(Vec::from).to_vec());
        }

        let tree = progress::show("building", |_| match cell {
            Some(cell) => PointTree::periodic(points, cell),
            None => PointTree::new(points),
        })?;
        let job = Job { tree, points, queries: queries.as_deref() };
        let table = progress::show("searching", |_| match self.search {
            Search { nearest: Some(k), .. } => self.nearest(&job, k, report),
            Search { within, .. } => self.within(&job, within.expect("one is required"), report),
        })?;

        let mut batch = Batch::default();
        for (path, table) in self.outputs.iter().zip(table.iter().cycle()) {
            batch.add(path, |file| {
                let format = Format::of(path, Role::Neighbors)?;
                progress::show("writing", |progress| table.write(format, file, progress))?;
                Ok(None)
            })?;
        }
        batch.commit(report)
    }

    /// Reports the pairs within `radius`, and keeps them if there is an output.
    fn within<const D: usize>(
        &self,
        job: &Job<D>,
        radius: f64,
        report: &mut Report,
    ) -> Result<Option<PairTable<D>>> {
        let table = (!self.outputs.is_empty()).then(|| self.list(job, radius)).transpose()?;
        let pairs = match (&table, job.queries) {
            (Some(table), _) => table.len() as u64,
            (None, None) => job.tree.count_pairs(radius)?,
            (None, Some(queries)) => job
                .tree
                .count_within_batch(queries, radius)?
                .iter()
                .map(|&count| count as u64)
                .sum(),
        };
        report.line("pairs", format!("{} within {}", report::count(pairs), report::number(radius)));
        report.key("radius", radius);
        report.key("pairs", pairs);
        Ok(table)
    }

    fn list<const D: usize>(&self, job: &Job<D>, radius: f64) -> Result<PairTable<D>> {
        // A full list has each pair in the row of its lower index, so the rows need no merging.
        let (shifts, max_bytes) = (self.periodic.is_some(), self.max_bytes);
        let options = ListOptions { distances: true, shifts, max_bytes, ..ListOptions::FULL };
        let mut list = NeighborList::default();
        let outcome = match job.queries {
            Some(queries) => job.tree.within_batch_into(queries, radius, options, &mut list),
            None => job.tree.neighbor_list_into(radius, options, &mut list),
        };
        match outcome {
            Err(Error::ResultTooLarge { .. }) => return Err(self.too_large()),
            outcome => outcome?,
        }
        Ok(PairTable::Within { list, shifts, once: job.queries.is_none() })
    }

    /// Reports the distances to the `k`-th neighbors, and keeps all `k` if there is an output.
    fn nearest<const D: usize>(
        &self,
        job: &Job<D>,
        k: usize,
        report: &mut Report,
    ) -> Result<Option<PairTable<D>>> {
        let (rows, own) = (job.queries.unwrap_or(job.points), usize::from(job.queries.is_none()));
        let (asked, k) = (k, k.min(job.points.len().saturating_sub(own)));
        if k < asked {
            report.note(format!("there are only enough points for the {k} nearest"));
        }
        let pairs = rows.len() as u64 * k as u64;
        let (mut nearest, mut last) = (Nearest::default(), Vec::new());
        if self.outputs.is_empty() {
            // A point is at distance 0 from itself, so one more neighbor reaches as far.
            for rows in rows.chunks(UNKEPT.div_ceil(k + 1)).take_while(|_| k > 0) {
                job.tree.k_nearest_batch_into(rows, k + own, f64::INFINITY, &mut nearest)?;
                last.extend(last_distances(&nearest));
            }
        } else {
            ensure!(pairs <= self.max_bytes / NEIGHBOR_BYTES, self.too_large());
            nearest = match job.queries {
                Some(queries) => job.tree.k_nearest_batch(queries, k)?,
                None => job.tree.k_nearest_others(k)?,
            };
            last.extend(last_distances(&nearest));
        }

        report.line("pairs", format!("{}, the {k} nearest of each", report::count(pairs)));
        report.key("k", k);
        report.key("pairs", pairs);
        summarize(&last, report);
        Ok((!self.outputs.is_empty()).then_some(PairTable::Nearest(nearest)))
    }

    fn too_large(&self) -> anyhow::Error {
        anyhow!(
            "the neighbors need more than the limit of {} bytes; leave out -o to count them, or \
             raise the limit with --max-bytes",
            report::count(self.max_bytes)
        )
    }
}

fn last_distances<const D: usize>(nearest: &Nearest<f64, D>) -> impl Iterator<Item = f64> {
    nearest.distances().chunks(nearest.k().max(1)).map(|row| row[row.len() - 1])
}

fn summarize(last: &[f64], report: &mut Report) {
    let range = last.iter().copied().reduce(f64::min).zip(last.iter().copied().reduce(f64::max));
    let mean = range.map(|_| last.iter().sum::<f64>() / last.len() as f64);
    report.key("last_distance", range.map(|(min, max)| vec![min, max]));
    report.key("mean_last_distance", mean);
    if let Some(((min, max), mean)) = range.zip(mean) {
        let [min, max, mean] = [min, max, mean].map(report::rounded);
        report.line("distance", format!("{min} to {max}, mean {mean}, to the last of them"));
    }
}

fn radius(text: &str) -> Result<f64> {
    let radius = number(text)?;
    ensure!(radius >= 0.0, "it must not be negative");
    Ok(radius)
}

fn bytes(text: &str) -> Result<u64> {
    let text = text.to_ascii_uppercase();
    let mut units = ['K', 'M', 'G', 'T'].into_iter().zip(1..);
    let scaled = units.find_map(|(unit, power)| Some((text.strip_suffix(unit)?, power)));
    let (digits, power) = scaled.unwrap_or((&text, 0));
    let size = number(digits).ok().filter(|&size| size >= 0.0);
    Ok((size.context("expected a size such as 4096, 500M or 20G")? * 1024_f64.powi(power)) as u64)
}
