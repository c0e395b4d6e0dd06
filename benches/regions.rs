//! Regions on the sphere of radius 0.4 in the unit cube, beside the classic pointer tree.

#[path = "../tests/common/classic.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod classic;
#[path = "common/inputs.rs"]
#[allow(dead_code, reason = "each benchmark uses its own part")]
mod inputs;

use classic::{Classic, Cube};
use criterion::{BenchmarkId, Criterion, Throughput};
use zoctree::{Grid, Octree, Sphere};

const BALL: Sphere<f64, 3> = Sphere::new([0.5; 3], 0.4);
const QUERIES: usize = 200_000;

fn ours(depth: u32) -> Octree {
    Octree::build(&BALL, Grid::new([0.0; 3], 1.0, depth).unwrap()).unwrap()
}

fn classic(depth: u32) -> Classic<8> {
    Classic::build(Cube::UNIT, depth, &|cube| cube.against_sphere(BALL.center, BALL.radius))
}

fn build(c: &mut Criterion) {
    let mut group = c.benchmark_group("build");
    for depth in [6, 8, 10] {
        group.bench_function(BenchmarkId::new("zoctree", depth), |b| b.iter(|| ours(depth)));
        group.bench_function(BenchmarkId::new("pointer tree", depth), |b| {
            b.iter_with_large_drop(|| classic(depth))
        });
    }
}

fn query(c: &mut Criterion) {
    let (ball, mut states, mut hits) = (ours(10), Vec::new(), Vec::new());
    let (points, rays) = (inputs::uniform(QUERIES, 1), inputs::rays(QUERIES));
    let (boxes, spheres) = (inputs::boxes(QUERIES), inputs::spheres(QUERIES));
    c.benchmark_group("query")
        .throughput(Throughput::Elements(QUERIES as u64))
        .bench_function("points", |b| b.iter(|| ball.classify_points_into(&points, &mut states)))
        .bench_function("boxes", |b| b.iter(|| ball.classify_boxes_into(&boxes, &mut states)))
        .bench_function("spheres", |b| b.iter(|| ball.classify_spheres_into(&spheres, &mut states)))
        .bench_function("rays", |b| b.iter(|| ball.first_hit_batch_into(&rays, &mut hits)));
}

fn serialize(c: &mut Criterion) {
    let (ball, tree) = (ours(10), classic(10).merged(&Classic::Black));
    let (text, mut stored) = (ball.to_df(), Vec::new());
    ball.write_zoct(&mut stored).unwrap();
    c.benchmark_group("serialize")
        .bench_function("write DF", |b| b.iter(|| ball.to_df()))
        .bench_function("write DF, pointer tree", |b| b.iter(|| tree.to_df()))
        .bench_function("read DF", |b| b.iter(|| Octree::from_df(&text, *ball.grid())))
        .bench_function("save", |b| b.iter(|| ball.write_zoct(Vec::new())))
        .bench_function("load", |b| b.iter(|| Octree::read_zoct(&stored[..])));
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for group in [build, query, serialize] {
        group(&mut criterion);
    }
    criterion.final_summary();
}
