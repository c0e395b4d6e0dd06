//! Small inputs of the kinds that break spatial libraries.

use crate::common::*;
use crate::plain::*;
use crate::samples::*;
use rand::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use zoctree::*;

fn on_x_axis(xs: impl IntoIterator<Item = f64>) -> Vec<[f64; 3]> {
    xs.into_iter().map(|x| [x, 0.0, 0.0]).collect()
}

fn unit_cube(count: usize) -> Vec<[f64; 3]> {
    Spread::Uniform.points(&mut Random::seed_from_u64(0), count)
}

/// The pairs of a half list.
fn periodic_pairs<const D: usize>(
    points: &[[f64; D]],
    cell: Result<PeriodicBox<D>>,
    cutoff: f64,
) -> Vec<Pair<f64, D>> {
    let tree = PointTree::periodic(points, cell.unwrap()).unwrap();
    tree.neighbor_list(cutoff, ListOptions { half: true, ..DETAILED }).unwrap().pairs().collect()
}

#[test]
fn a_line_a_plane_and_a_single_point_are_searched() {
    let line = Vec::from_iter((0..1000).map(|i| [2.0, f64::from(i), 0.0]));
    let plane = Vec::from_iter((0..1000).map(|i| [2.0, f64::from(i % 100), f64::from(i / 100)]));
    let near =
        |points| rising(PointTree::new(points).unwrap().within([2.0, 10.0, 0.0], 1.5).unwrap());
    assert_eq!(near(&line), [9, 10, 11]);
    assert_eq!(near(&plane), [9, 10, 11, 109, 110, 111]);
    assert_eq!(near(&line[10..11]), [0]);
}

#[test]
fn each_of_many_duplicates_has_the_first_others_as_its_nearest() {
    let mut points = vec![[0.0; 3]; 100_000];
    points.push([1.0; 3]);
    let tree = PointTree::new(&points).unwrap();
    let others = tree.k_nearest_others(8).unwrap();
    for i in 0..points.len() {
        let distance = if i == 100_000 { 3.0_f64.sqrt() } else { 0.0 };
        let first = tree.order().iter().map(|&j| j as usize).filter(|&j| j != i && j < 100_000);
        assert!(others.row(i).eq(first.take(8).map(|index| Neighbor { index, distance })));
    }
    assert_eq!(tree.count_pairs(0.0).unwrap(), 4_999_950_000);
}

#[test]
fn a_box_holds_the_points_on_its_faces() {
    let lattice = (0..1331).map(|i| [i % 11, i / 11 % 11, i / 121].map(f64::from));
    let tree = PointTree::new(&Vec::from_iter(lattice)).unwrap();
    assert_eq!(tree.in_box(&Aabb::new([2.0; 3], [5.0; 3])).unwrap().len(), 64);
    assert_eq!(tree.in_box(&Aabb::new([0.0; 3], [10.0; 3])).unwrap().len(), 1331);
}

#[test]
fn an_outlier_changes_no_other_answer() {
    let mut points = unit_cube(100_000);
    let without = PointTree::new(&points).unwrap().k_nearest_others(3).unwrap();
    points.push([1e9, 0.0, 0.0]);
    let plain = Plain { points, lattice: Lattice::OPEN };
    let tree = plain.tree();
    let with = tree.k_nearest_others(3).unwrap();
    assert!(with.indices().starts_with(without.indices()));
    for i in [0, 100_000] {
        assert_eq!(Vec::from_iter(with.row(i)), plain.ranking(plain.points[i], tree.order())[1..4]);
    }
}

#[test]
fn points_nested_ever_closer_need_little_stack() {
    on_small_stack(|| {
        let points = on_x_axis((0..1000).map(|i| 0.5_f64.powi(i)));
        let plain = Plain { points, lattice: Lattice::OPEN };
        let tree = plain.tree();
        let batch = tree.k_nearest_batch(&plain.points, 4).unwrap();
        let list = tree.neighbor_list(0.0, ListOptions::FULL).unwrap();
        for (i, &point) in plain.points.iter().enumerate() {
            let ranking = plain.ranking(point, tree.order());
            assert_eq!(tree.nearest(point).unwrap(), Some(ranking[0]));
            assert_eq!(Vec::from_iter(batch.row(i)), ranking[..4]);
            // Where squares underflow, distinct points are at distance 0.
            assert_eq!(list.indices(i).len(), plain.own_row(i, &|_| 0.0).len());
        }
    });
}

#[test]
fn the_nearest_point_may_be_in_another_cell_or_far_away() {
    let tree = PointTree::new(&[[0.01, 0.01], [0.51, 0.49]]).unwrap();
    assert_eq!(tree.nearest_batch(&[[0.49, 0.49], [5.0, 0.49]]).unwrap().indices(), [1, 1]);
    for query in [[0.49, 0.49], [5.0, 0.49]] {
        assert_eq!(tree.nearest(query).unwrap().unwrap().index, 1);
    }
}

property!(20, a_returned_distance_is_the_least_radius_that_finds_the_point);
fn a_returned_distance_is_the_least_radius_that_finds_the_point<T: Real, const D: usize>(
    random: &mut Random,
) {
    let Sample { tree, queries, .. } = Sample::<T, D>::any(random);
    for &query in queries.iter().take(200) {
        let Some(Neighbor { index, distance }) = tree.nearest(query).unwrap() else { continue };
        assert!(tree.within(query, distance).unwrap().contains(&(index as u32)));
        assert!(
            distance == T::ZERO || tree.count_within(query, distance.next_down()).unwrap() == 0
        );
    }
}

#[test]
fn the_largest_coordinates_do_not_overflow() {
    let tree = PointTree::new(&[[1e18_f32; 3], [-1e18; 3]]).unwrap();
    assert_eq!(tree.k_nearest_others(1).unwrap().distances(), [square([2e18_f32; 3]).sqrt(); 2]);
    let tree = PointTree::new(&[[1e150; 3], [-1e150; 3]]).unwrap();
    assert_eq!(tree.k_nearest_others(1).unwrap().distances(), [square([2e150_f64; 3]).sqrt(); 2]);
}

#[test]
fn k_is_cut_to_the_number_of_points() {
    let tree = PointTree::new(&on_x_axis([0.0, 1.0])).unwrap();
    for (k, expected) in [(5, 2), (0, 0), (usize::MAX, 2)] {
        assert_eq!(tree.k_nearest([0.0; 3], k).unwrap().len(), expected);
        assert_eq!(tree.k_nearest_batch(&[[0.0; 3]], k).unwrap().row(0).count(), expected);
        assert_eq!(tree.k_nearest_others(k).unwrap().k(), expected.min(1));
    }
}

#[test]
fn a_radius_is_plain_and_inclusive() {
    let tree = PointTree::new(&on_x_axis([0.4, 0.6, 1.5, 3.0])).unwrap();
    assert_eq!(tree.within([0.0; 3], 0.5).unwrap(), [0]);
    assert_eq!(rising(tree.within([0.0; 3], 2.0).unwrap()), [0, 1, 2]);
    let tree = PointTree::new(&[[0.0; 3], [3.0, 4.0, 0.0]]).unwrap();
    assert_eq!(rising(tree.within([0.0; 3], 5.0).unwrap()), [0, 1]);
    assert_eq!(tree.within([0.0; 3], 0.0).unwrap(), [0]);
}

#[test]
fn a_coincident_point_is_the_nearest_other() {
    let others = PointTree::new(&on_x_axis([1.0, 1.0, 2.0])).unwrap().k_nearest_others(1).unwrap();
    assert_eq!((&others.indices()[..2], &others.distances()[..2]), (&[1, 0][..], &[0.0; 2][..]));
}

#[test]
fn pairs_too_many_to_store_are_counted_and_visited() {
    let (tree, visited) = (PointTree::new(&unit_cube(20_000)).unwrap(), AtomicU64::new(0));
    assert_eq!(tree.count_pairs(2.0).unwrap(), 199_990_000);
    tree.for_each_pair(2.0, |_| _ = visited.fetch_add(1, Relaxed)).unwrap();
    assert_eq!(visited.into_inner(), 199_990_000);
}

#[test]
fn a_long_cutoff_pairs_a_point_with_its_own_images() {
    let tree = PointTree::periodic(&[[0.3; 3]], PeriodicBox::new([1.0; 3]).unwrap()).unwrap();
    for (cutoff, pairs) in [(1.1, 3), (1.5, 9)] {
        assert_eq!(tree.pairs_within(cutoff).unwrap(), vec![[0, 0]; pairs]);
        assert_eq!(tree.neighbor_list(cutoff, ListOptions::FULL).unwrap().pair_count(), 2 * pairs);
    }
}

#[test]
fn equally_near_images_count_as_one_neighbor() {
    let tree =
        PointTree::periodic(&[[1.0; 3], [6.0; 3]], PeriodicBox::new([10.0; 3]).unwrap()).unwrap();
    assert_eq!(
        tree.k_nearest_others(5).unwrap().into_arrays(),
        (vec![1, 0], vec![75.0_f64.sqrt(); 2])
    );
}

#[test]
fn a_skewed_cell_finds_the_image_that_rounding_fractions_misses() {
    let cell = PeriodicBox::triclinic([[10.0, 0.0], [9.0, 3.0]], [true; 2]);
    let pairs = periodic_pairs(&[[0.0, 0.0], [7.6, 1.2]], cell, 2.5);
    assert_eq!((pairs.len(), pairs[0].shift), (1, [0, -1]));
    assert!((pairs[0].distance - 2.280).abs() < 5e-4);
}

#[test]
fn points_may_lie_anywhere_along_open_axes() {
    let cell = PeriodicBox::new([10.0, f64::INFINITY, f64::INFINITY]);
    let pairs = periodic_pairs(&[[0.5, -30.0, 0.0], [9.5, -30.0, 0.0]], cell, 1.5);
    assert_eq!(
        pairs,
        [Pair { i: 0, j: 1, distance: 1.0, vector: [-1.0, 0.0, 0.0], shift: [-1, 0, 0] }]
    );
}

#[test]
fn a_vast_box_with_two_points_takes_little_memory() {
    let tree =
        PointTree::periodic(&on_x_axis([7.0, 7.5]), PeriodicBox::new([1e5; 3]).unwrap()).unwrap();
    assert_eq!(tree.pairs_within(1.0).unwrap(), [[0, 1]]);
    assert!(tree.heap_bytes() < 4096);
}
