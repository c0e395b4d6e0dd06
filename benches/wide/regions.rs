use crate::{Row, inputs};
use std::array::from_fn;
use zoctree::{
    Aabb, Capsule, Connectivity, Grid, HalfSpace, LeafMesh, Pose, Ray, Region, Scene, Sdf, Solid,
    Sphere, State,
};

/// Operations that visit every leaf are left out on larger trees.
const MOST_NODES: usize = 2_000_000;

pub fn rows<const D: usize>(depths: &[u32]) -> impl Iterator<Item = (String, Row)> {
    ["sphere", "plate", "filaments", "lattice", "gyroid"].into_iter().flat_map(move |kind| {
        let row = move |&depth: &u32| Some((format!("{kind} {depth}"), row::<D>(kind, depth)?));
        depths.iter().filter_map(row)
    })
}

fn uniform<const D: usize>(count: usize, seed: u64) -> Vec<[f64; D]> {
    inputs::uniform(count, seed).iter().map(|point| from_fn(|axis| point[axis].into())).collect()
}

fn shape<const D: usize>(kind: &str) -> Scene<D> {
    let normal = from_fn(|axis| [0.3, 1.0, 0.2][axis]);
    match kind {
        "sphere" => Scene::new().add(Sphere::new([0.5; D], 0.4)),
        "plate" => Scene::new()
            .add(HalfSpace::new([0.501; D], normal))
            .subtract(HalfSpace::new([0.5; D], normal)),
        "filaments" => {
            let strands = uniform::<D>(33, 9);
            strands
                .windows(2)
                .fold(Scene::new(), |all, it| all.add(Capsule::new(it[0], it[1], 0.002)))
        }
        "lattice" => (0..5_u32.pow(D as u32)).fold(Scene::new(), |all, site| {
            all.add(Sphere::new(
                from_fn(|axis| 0.1 + 0.2 * f64::from(site / 5_u32.pow(axis as u32) % 5)),
                0.03,
            ))
        }),
        _ => Scene::new().add(Sdf::new(|point: [f64; D]| {
            let waves = point.map(|x| (6.0 * x).sin_cos());
            (0..D).map(|axis| waves[axis].0 * waves[(axis + 1) % D].1).sum::<f64>() / 12.0
        })),
    }
}

/// Queries are timed for each query, and the rest for each node.
fn row<const D: usize>(kind: &str, depth: u32) -> Option<Row> {
    let (grid, shape) = (Grid::new([0.0; D], 1.0, depth).unwrap(), shape::<D>(kind));
    let solid = Solid::build(shape.clone(), grid).ok()?;
    let (region, mut row, cell) = (solid.region(), Row::default(), grid.cell_size());
    let (nodes, points) = (region.nodes().len(), uniform::<D>(200_000, 1));
    let (few, fewer) = (&points[..10_000], &points[..500]);
    let boxes: Vec<_> = few.iter().map(|&at| Aabb::new(at, at.map(|x| x + 0.02))).collect();
    let spheres: Vec<_> = few.iter().map(|&at| Sphere::new(at, 0.01)).collect();
    let steps: Vec<_> = uniform::<D>(few.len(), 2).iter().map(|at| at.map(|x| x - 0.5)).collect();
    let rays: Vec<_> = few.iter().zip(&steps).map(|(&at, &step)| Ray::new(at, step)).collect();
    let moves: Vec<_> = spheres.iter().copied().zip(steps).take(fewer.len()).collect();

    row.time("Build", nodes, || Region::build(&shape, grid));
    row.time("Point", points.len(), || region.classify_points(&points));
    row.time("Exact", points.len(), || solid.contains_batch(&points));
    row.time("Box", few.len(), || region.classify_boxes(&boxes));
    row.time("Sphere", few.len(), || region.classify_spheres(&spheres));
    row.time("Volume", fewer.len(), || region.volume_in_box_batch(&boxes[..fewer.len()]));
    row.time("Ray", few.len(), || region.first_hit_batch(&rays));
    row.time("Intervals", few.len(), || region.intervals_batch(&rays));
    row.time("Distance", fewer.len(), || region.proximity_batch(fewer, f64::INFINITY));
    row.time("Sweep", moves.len(), || region.sweep_sphere_batch(&moves));
    row.time("From points", points.len(), || Region::from_points(&points, grid));

    let ball = Region::build(&Sphere::new([0.3; D], 0.1), grid).unwrap();
    let (text, mut stored) = (region.to_df(), Vec::new());
    region.write_zoct(&mut stored).unwrap();
    row.time("Collide", 1, || region.collide(&ball, &Pose::translation([0.013; D])?));
    row.time("Union", nodes, || region.union(&ball));
    row.time("Outer", nodes, || Ok(region.outer()));
    row.time("Coarsen", nodes, || region.coarsen(depth - 1));
    row.time("Components", nodes, || region.components(State::Empty, Connectivity::Faces));
    row.time("Write DF", nodes, || Ok(region.to_df()));
    row.time("Read DF", nodes, || Region::from_df(&text, grid));
    row.time("Load", nodes, || Region::<D>::read_zoct(&stored[..]));
    if nodes > MOST_NODES {
        row.skip(&["Resample", "Grow", "Leaves", "Leaf mesh"]);
        return Some(row);
    }
    row.time("Resample", nodes, || region.resample(Grid::new([0.3 * cell; D], 1.0, depth)?));
    row.time("Grow", nodes, || region.grow(2.5 * cell));
    row.time("Leaves", nodes, || Ok(region.leaves().count()));
    row.time("Leaf mesh", nodes, || LeafMesh::from_region(region)?.balance(Connectivity::Faces));
    Some(row)
}
