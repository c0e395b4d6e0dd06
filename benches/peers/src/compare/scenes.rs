//! Other solids than the sphere, at depth 9, against the pointer tree of the same cells.

use crate::classic::Classic;
use crate::inputs;
use crate::regions::{df_times, overlap_times, unit_grid};
use crate::report::*;
use zoctree::*;

/// 100,000 spheres that fill about a third of the unit cube.
pub fn packed_bed() -> Scene<3> {
    inputs::uniform(100_000, 6).into_iter().map(|p| Sphere::new(p.map(f64::from), 0.01)).collect()
}

fn drilled_plate() -> Scene<3> {
    let hole = |n: i32| {
        let [x, y] = [n % 8, n / 8].map(|step| 0.15 + 0.1 * f64::from(step));
        Cylinder::new([x, y, 0.3], [x, y, 0.7], 0.03)
    };
    (0..64)
        .map(hole)
        .fold(Scene::new().add(Aabb::new([0.05, 0.05, 0.3], [0.95, 0.95, 0.7])), Scene::subtract)
}

fn gyroid() -> impl Shape<3> {
    Sdf::new(|p: [f64; 3]| {
        let [x, y, z] = p.map(|x| (12.0 * x).sin_cos());
        (x.0 * y.1 + y.0 * z.1 + z.0 * x.1) / (12.0 * 3_f64.sqrt())
    })
}

pub fn run() {
    header(&["Solid", "Nodes", "Build", "Point", "Ray", "Box", "Sphere", "Write DF", "Read DF"]);
    let solids: [(&str, &dyn Shape<3>); 4] = [
        ("Tilted torus", &Torus::new([0.5; 3], [1.0, 2.0, 3.0], 0.33, 0.12)),
        ("Plate with 64 flush holes", &drilled_plate()),
        ("Gyroid, as a closure", &gyroid()),
        ("Bed of 100,000 spheres", &packed_bed()),
    ];
    let (points, rays) = (inputs::uniform(2_000_000, 1), inputs::rays(200_000));
    let (mut states, mut hits) = (Vec::new(), Vec::new());
    for (name, shape) in solids {
        let build = || Octree::build(shape, unit_grid(9)).unwrap();
        let region = build();
        let tree = Classic::from_df(&mut region.to_df_lossless().bytes());
        println!(
            "| {name} | {} | {} | {} | {} |{}{}",
            region.nodes().len(),
            time(best(build)),
            time(best(|| region.classify_points_into(&points, &mut states)) / points.len() as f64),
            time(best(|| region.first_hit_batch_into(&rays, &mut hits)) / rays.len() as f64),
            cells(overlap_times(&region, &tree)),
            cells(df_times(&region, &tree)),
        );
    }
}
