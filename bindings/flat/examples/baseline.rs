//! The Rust side of `bench/side_by_side.py`, which calls the library directly. For each job named
//! on its input, it prints the seconds that one run takes.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use zoctree::{BoxTree, Grid, ListOptions, Octree, PointTree, Ray, Sphere};

fn main() -> Result<(), Box<dyn Error>> {
    let read = |name| std::fs::read(name).map(|bytes| bytemuck::pod_collect_to_vec(&bytes));
    let (points, queries): (Vec<[f64; 3]>, Vec<[f64; 3]>) = (read("points")?, read("queries")?);
    let radius: f64 = std::env::args().nth(1).ok_or("the radius is missing")?.parse()?;
    let spheres = Vec::from_iter(points.iter().map(|&center| Sphere::new(center, radius / 4.0)));
    let rays = Vec::from_iter(points.iter().zip(&queries).map(|(&from, &to)| Ray::new(from, to)));
    let (tree, small) = (PointTree::new(&points)?, PointTree::new(&points[..10_000])?);
    let grains = BoxTree::new(&spheres)?;
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), Grid::new([0.0; 3], 1.0, 10)?)?;

    for job in std::io::stdin().lines() {
        let (job, start) = (job?, Instant::now());
        match &*job {
            "build" => discard(PointTree::new(&points)?),
            "nearest" => discard(tree.nearest_batch(&queries)?),
            "k_nearest" => discard(tree.k_nearest_batch(&queries, 16)?),
            "pairs" => discard(tree.pairs_within(radius)?),
            "list" => discard(tree.neighbor_list(radius, ListOptions::FULL)?.to_rows()),
            "bodies" => discard(BoxTree::new(&spheres)?.overlapping_pairs()?),
            "classify" => discard(ball.classify_points(&queries)?),
            "rays" => discard(ball.first_hit_batch(&rays)?),
            "body_rays" => discard(grains.first_hit_batch(&rays)?),
            "single" => queries.iter().try_for_each(|&query| small.nearest(query).map(discard))?,
            other => return Err(format!("there is no job `{other}`").into()),
        }
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

fn discard<R>(result: R) {
    black_box(&result);
}
