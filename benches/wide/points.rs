use crate::{Row, inputs};
use std::array::from_fn;
use zoctree::{Aabb, BoxTree, ListOptions, PeriodicBox, PointTree, Ray, Real, Sphere};

/// The most queries in a batch.
const QUERIES: usize = 300_000;

pub fn rows<T: Real, const D: usize>(sizes: &[usize]) -> impl Iterator<Item = (String, Row)> {
    let kinds = ["uniform"].into_iter().chain(inputs::STRUCTURES);
    kinds.flat_map(move |kind| {
        sizes.iter().map(move |&size| (format!("{kind} {size}"), row::<T, D>(kind, size)))
    })
}

fn row<T: Real, const D: usize>(kind: &str, size: usize) -> Row {
    let sample = |kind: &str, count, seed| -> Vec<[T; D]> {
        let points = match kind {
            "uniform" => inputs::uniform(count, seed),
            _ => inputs::structured(kind, count, seed),
        };
        points.iter().map(|point| from_fn(|axis| T::from_f64(point[axis].into()))).collect()
    };
    let (points, count) = (sample(kind, size, 1), size.min(QUERIES));
    let (near, anywhere) = (sample(kind, count, 2), sample("uniform", count.min(QUERIES / 10), 3));
    let (mut row, tree) = (Row::default(), PointTree::new(&points).unwrap());
    let radius = tree.k_nearest(points[0], 17).unwrap()[16].distance;
    let around =
        |center: &[T; D], reach: T| Aabb::new(center.map(|x| x - reach), center.map(|x| x + reach));
    let (boxes, few) =
        (near.iter().map(|at| around(at, radius)).collect::<Vec<_>>(), count.min(10_000));

    row.time("Build", size, || PointTree::new(&points));
    row.time("Nearest", count, || tree.nearest_batch(&near));
    row.time("From anywhere", anywhere.len(), || tree.nearest_batch(&anywhere));
    row.time("16 nearest", count, || tree.k_nearest_batch(&near, 16));
    row.time("One by one", few, || {
        near[..few].iter().try_for_each(|&at| tree.nearest(at).map(drop))
    });
    row.time("8 others", size, || tree.k_nearest_others(8));
    row.time("Within", count, || tree.within_batch(&near, radius));
    row.time("In box", count, || tree.in_box_batch(&boxes));
    row.time("Pairs", size, || tree.pairs_within(radius));
    row.time("Count", size, || tree.count_pairs(radius));
    row.time("Distances", size, || {
        tree.neighbor_list(radius, ListOptions { distances: true, ..ListOptions::HALF })
    });
    let mut counts = vec![0; size];
    row.time("Visit", size, || {
        tree.for_each_neighborhood(radius, &mut counts, |_, n, pairs| *n = pairs.len())
    });
    row.time("Periodic", size, || {
        PointTree::periodic(&points, PeriodicBox::new([1.0; D])?)?.pairs_within(radius)
    });
    row.time("Clusters", size, || tree.clusters(radius / T::from_f64(2.0)));
    row.time("Fold and sum", size, || {
        let counts = tree.fold(
            |_| T::from_f64(1.0),
            |parts| parts.iter().fold(T::from_f64(0.0), |a, &b| a + b),
        )?;
        Ok(counts
            .sum(|group, cube, _| cube.extent() > group.distance_to(cube.center()), |_, _, &n| [n]))
    });
    drop((tree, counts));

    let reach = radius / T::from_f64(4.0);
    let spheres: Vec<_> = points.iter().map(|&at| Sphere::new(at, reach)).collect();
    let bodies: Vec<_> = points.iter().map(|at| around(at, reach)).collect();
    let towards =
        |(&from, to): (&[T; D], &[T; D])| Ray::new(from, from_fn(|axis| to[axis] - from[axis]));
    let (tree, rays) = (
        BoxTree::new(&bodies).unwrap(),
        anywhere.iter().zip(&near).map(towards).collect::<Vec<_>>(),
    );
    row.time("Box build", size, || BoxTree::new(&bodies));
    row.time("Box pairs", size, || tree.overlapping_pairs());
    row.time("Sphere step", size, || BoxTree::new(&spheres)?.overlapping_pairs());
    row.time("Meeting", count, || tree.meeting_batch(&boxes));
    row.time("Nearest box", anywhere.len(), || tree.nearest_batch(&anywhere));
    row.time("Ray", rays.len(), || tree.first_hit_batch(&rays));
    row
}
