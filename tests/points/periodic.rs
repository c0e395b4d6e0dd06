//! Periodic boxes in which sums round. The other files cover those in which they are exact.

use crate::common::Random;
use crate::plain::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

property!(40, only_pairs_within_rounding_of_the_cutoff_are_in_doubt);
fn only_pairs_within_rounding_of_the_cutoff_are_in_doubt<T: Real, const D: usize>(
    random: &mut Random,
) {
    let (count, lattice) = (pick(random, &[1, 30, 500]), any_lattice(random));
    let exact = Sample::<f64, D>::new(random, count, lattice);
    let cutoff = exact.any_cutoff(random);

    // A turn keeps all distances, and leaves no coordinate round.
    let (sin, cos) = random.random_range(0.0..7.0_f64).sin_cos();
    let turned = |mut v: [f64; D]| {
        (v[0], v[D - 1]) = (cos * v[0] - sin * v[D - 1], sin * v[0] + cos * v[D - 1]);
        v
    };
    let cell = PeriodicBox::triclinic(lattice.vectors.map(turned), lattice.periodic).unwrap();
    let points: Vec<[T; D]> =
        exact.plain.points.iter().map(|&point| narrow(turned(point))).collect();
    let reach = points.as_flattened().iter().fold(4.0, |most, &x| x.into().abs().max(most));
    let doubt = 8.0 * T::EPSILON.into() * reach;
    let tree = PointTree::periodic(&points, cell).unwrap();

    let pairs = sorted(tree.neighbor_list(T::from_f64(cutoff), DETAILED).unwrap().pairs());
    assert!(sorted(pairs.iter().copied().map(reversed)) == pairs, "the two ends differ");
    assert_eq!(2 * tree.count_pairs(T::from_f64(cutoff)).unwrap(), pairs.len() as u64);
    let mut found = pairs.iter().peekable();
    for near in (0..count).flat_map(|i| exact.plain.own_row(i, &|_| cutoff + doubt)) {
        match found.next_if(|pair| (pair.i, pair.j, pair.shift) == (near.i, near.j, near.shift)) {
            Some(pair) => assert!((pair.distance.into() - near.distance).abs() <= doubt),
            None => assert!(near.distance >= cutoff - doubt, "missed {near:?}"),
        }
    }
    assert_eq!(found.next(), None);

    let k = pick(random, &[1, 7, 500]);
    let batch = tree.k_nearest_batch(&points, k).unwrap();
    for i in some_of(random, count, 10) {
        let single = tree.k_nearest(points[i], k).unwrap();
        assert_eq!((single.len(), &single), (k.min(count), &Vec::from_iter(batch.row(i))));
        let ranking = exact.plain.ranking(exact.plain.points[i], exact.tree.order());
        for (found, expected) in single.iter().zip(ranking) {
            assert!((found.distance.into() - expected.distance).abs() <= doubt);
        }
        let last = single[single.len() - 1];
        assert!(tree.within(points[i], last.distance).unwrap().contains(&(last.index as u32)));
    }
}

#[test]
fn lengths_make_the_same_box_as_vectors_along_the_axes() {
    let cell = PeriodicBox::new([2.0, f64::INFINITY, 5.0]).unwrap();
    let vectors = [[2.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.0, 0.0, 5.0]];
    assert_eq!(cell, PeriodicBox::triclinic(vectors, [true, false, true]).unwrap());
    assert_eq!(cell.vectors(), [vectors[0], [0.0; 3], vectors[2]]);
    assert_eq!(cell.offset([-1, 4, 2]), [-2.0, 0.0, 10.0]);
}
