use crate::args::{GridArgs, ReadArgs};
use crate::progress;
use crate::report::{self, Report};
use crate::source::{self, Source};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::array::from_fn;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use zoctree::io::{Content, Model};
use zoctree::{
    Aabb, BoxTree, Connectivity, Mesh, PointTree, Ray, Region, Scene, Shape, SimdLevel, Sphere,
    State,
};

/// A job is repeated for this long.
const PATIENCE: Duration = Duration::from_millis(150);
const NEIGHBORS: usize = 16;

#[derive(clap::Args)]
pub struct Bench {
    /// A scene, a mesh, a stored tree or a file of points [default: a sphere, points and boxes]
    file: Option<PathBuf>,
    /// The number of random points; a tenth as many of the costlier queries
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(10..=100_000_000))]
    items: u32,
    /// Use no better instruction set than this [default: the CPU's best]
    #[arg(long, value_name = "LEVEL", ignore_case = true)]
    simd: Option<Level>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Baseline,
    Avx2,
    Avx512,
}

struct Run {
    items: usize,
    random: fastrand::Rng,
    report: Report,
    jobs: Vec<Value>,
}

impl Bench {
    pub fn run(&self) -> Result<Report> {
        if let Some(level) = self.simd {
            [SimdLevel::Baseline, SimdLevel::Avx2, SimdLevel::Avx512][level as usize].set_limit();
        }
        let (random, report) = (fastrand::Rng::with_seed(1), Report::default());
        let mut run = Run { items: self.items as usize, random, report, jobs: Vec::new() };
        let (simd, threads) = (format!("{:?}", SimdLevel::current()), rayon::current_num_threads());
        run.report.line("machine", format!("SIMD level {simd}, threads {threads}"));
        run.report.key("simd", simd);
        run.report.key("threads", threads);

        match &self.file {
            Some(path) => {
                let (content, mesh) =
                    source::read_with_mesh(path, &self.read, &self.grid, &mut run.report)?;
                match content {
                    Content::Plane(model) => self.model(&mut run, path, model)?,
                    Content::Space(model) => self.model(&mut run, path, model)?,
                }
                mesh.map_or(Ok(()), |mesh| run.mesh(&mesh))?;
            }
            None => {
                let ball = Scene::new().add(Sphere::new([0.5; 3], 0.4));
                self.model(&mut run, Path::new("the sphere"), Model::Scene(ball))?;
                let points = run.points(Aabb::new([0.0; 3], [1.0; 3]), run.items);
                run.cloud(&points)?;
                run.bodies(&points)?;
            }
        }
        run.report.key("jobs", run.jobs);
        Ok(run.report)
    }

    fn model<const D: usize>(&self, run: &mut Run, path: &Path, model: Model<D>) -> Result<()> {
        if let Model::Points(points) = &model {
            ensure!(points.len() > 1, "{}: timing needs at least two points", path.display());
            return run.cloud(points);
        }
        let tree = Source::new(path, model, &self.grid)?.build(&mut run.report)?;
        let (region, grid) = (tree.region(), *tree.region().grid());
        run.report.tree(region);
        let points = run.points(grid.bounds(), run.items);
        if let Some(solid) = tree.solid() {
            let options = zoctree::BuildOptions { max_nodes: usize::MAX, progress: None };
            let build = || Region::build_with(solid.shape(), grid, &options);
            run.time("build", region.nodes().len(), "node", build)?;
            run.time("exact containment", points.len(), "point", || solid.contains_batch(&points))?;
        }
        run.region(region, &points)
    }
}

impl Run {
    fn region<const D: usize>(&mut self, region: &Region<D>, points: &[[f64; D]]) -> Result<()> {
        let (grid, nodes) = (*region.grid(), region.nodes().len());
        let (few, reach) = (&points[..points.len() / 10], grid.side() / 100.0);
        let boxes: Vec<_> = few.iter().map(|&at| cube(at, reach)).collect();
        let spheres: Vec<_> = few.iter().map(|&at| Sphere::new(at, reach)).collect();
        let (rays, complement, text) =
            (self.rays(grid.bounds()), region.complement(), region.to_df());
        self.time("classify points", points.len(), "point", || region.classify_points(points))?;
        self.time("classify boxes", few.len(), "box", || region.classify_boxes(&boxes))?;
        self.time("classify spheres", few.len(), "sphere", || region.classify_spheres(&spheres))?;
        self.time("rays on cells", rays.len(), "ray", || region.first_hit_batch(&rays))?;
        self.time("union", nodes, "node", || region.union(&complement))?;
        self.time("components", nodes, "node", || {
            region.components(State::Empty, Connectivity::Faces)
        })?;
        self.time("write DF", text.len(), "byte", || Ok(region.to_df()))?;
        self.time("read DF", text.len(), "byte", || Region::from_df(&text, grid))
    }

    fn mesh(&mut self, mesh: &Mesh) -> Result<()> {
        if mesh.bounds() == Aabb::empty() {
            return Ok(());
        }
        let (points, rays) =
            (self.points(mesh.bounds(), self.items / 10), self.rays(mesh.bounds()));
        self.time("rays on triangles", rays.len(), "ray", || mesh.first_hit_batch(&rays))?;
        self.time("nearest on surface", points.len(), "point", || mesh.nearest_batch(&points))
    }

    fn cloud<const D: usize>(&mut self, points: &[[f64; D]]) -> Result<()> {
        let (tree, len) = (PointTree::new(points)?, points.len());
        let sample: Vec<_> = (0..1000).map(|_| points[self.random.usize(..len)]).collect();
        let near = tree.k_nearest_batch(&sample, NEIGHBORS + 1)?;
        let mut radii: Vec<f64> =
            near.distances().chunks(near.k()).map(|row| row[row.len() - 1]).collect();
        let radius = *radii.select_nth_unstable_by(sample.len() / 2, f64::total_cmp).1;
        let (pairs, rounded) = (tree.count_pairs(radius)?, report::rounded(radius));
        let [count, pair_count] = [len as u64, pairs].map(report::count);
        self.report
            .line("points", format!("{count} in {D}D, with {pair_count} pairs within {rounded}"));
        self.report.key("dimensions", D);
        self.report.key("points", len);
        self.report.key("radius", radius);
        self.report.key("pairs", pairs);

        self.time("build point tree", len, "point", || PointTree::new(points))?;
        self.time("nearest", len, "point", || tree.k_nearest_others(1))?;
        self.time("16 nearest", len, "point", || tree.k_nearest_others(NEIGHBORS))?;
        self.time("list pairs", len, "point", || tree.pairs_within(radius))?;
        self.time("clusters", len, "point", || tree.clusters(radius / 2.0))
    }

    /// Boxes that fill about a fifth of the unit cube.
    fn bodies(&mut self, centers: &[[f64; 3]]) -> Result<()> {
        let reach = (0.2 / centers.len() as f64).cbrt() / 2.0;
        let boxes: Vec<_> = centers.iter().map(|&at| cube(at, reach)).collect();
        let tree = BoxTree::new(&boxes)?;
        self.time("build box tree", boxes.len(), "box", || BoxTree::new(&boxes))?;
        self.time("overlapping boxes", boxes.len(), "box", || tree.overlapping_pairs())
    }

    fn points<const D: usize>(
        &mut self,
        Aabb { min, max }: Aabb<f64, D>,
        count: usize,
    ) -> Vec<[f64; D]> {
        let mut coordinate = |axis: usize| min[axis] + (max[axis] - min[axis]) * self.random.f64();
        (0..count).map(|_| from_fn(&mut coordinate)).collect()
    }

    /// Rays in all directions that pass through `bounds` from outside.
    fn rays<const D: usize>(&mut self, bounds: Aabb<f64, D>) -> Vec<Ray<f64, D>> {
        let [targets, steps] =
            [bounds, cube([0.0; D], 1.0)].map(|it| self.points(it, self.items / 10));
        let through = |(target, step): ([f64; D], [f64; D])| {
            let length = step.iter().map(|part| part * part).sum::<f64>().sqrt();
            Ray::new(Ray::new(target, step).at(-2.0 * bounds.extent() / length), step)
        };
        targets.into_iter().zip(steps).map(through).collect()
    }

    /// Reports the best of at least two runs of a job on `count` items. A result that would be too
    /// large is only noted.
    fn time<R>(
        &mut self,
        name: &'static str,
        count: usize,
        item: &str,
        job: impl Fn() -> zoctree::Result<R>,
    ) -> Result<()> {
        let best = progress::show(name, |_| {
            let (began, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
            while runs < 2 || began.elapsed() < PATIENCE {
                let start = Instant::now();
                let _result = black_box(job()?);
                (best, runs) = (best.min(start.elapsed()), runs + 1);
            }
            Ok(best.as_secs_f64())
        });
        match best {
            Err(zoctree::Error::ResultTooLarge { .. }) => {
                self.report
                    .note(format!("`{name}` is left out, since its result would pass 8 GiB"));
            }
            best => {
                let (seconds, total) = (best?, report::count(count as u64));
                let (milliseconds, each) = (1e3 * seconds, 1e9 * seconds / count as f64);
                let row =
                    format!("{name:19}{milliseconds:10.3} ms{each:10.1} ns a {item:7}× {total}");
                self.report.line("time", row);
                self.jobs
                    .push(json!({ "job": name, "seconds": seconds, "count": count, "item": item }));
            }
        }
        Ok(())
    }
}

fn cube<const D: usize>(center: [f64; D], reach: f64) -> Aabb<f64, D> {
    Aabb::new(center.map(|at| at - reach), center.map(|at| at + reach))
}
