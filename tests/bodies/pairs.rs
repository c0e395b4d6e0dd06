use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use std::array::from_fn;
use std::sync::Mutex;
use zoctree::*;

type Shifted<const D: usize> = (usize, usize, [i32; D]);

/// The pairs within `own`, or with `other`, in each of the images.
fn plain_pairs<T: Real, const D: usize>(
    own: &Sample<T, D>,
    other: Option<&Sample<T, D>>,
    margin: T,
    images: &[([i32; D], [f64; D])],
) -> Vec<Shifted<D>> {
    let mut pairs = Vec::new();
    for &(shift, offset) in images {
        for (j, body) in other.unwrap_or(own).bodies.iter().enumerate() {
            let body = body.moved(offset);
            let rows = if other.is_some() { usize::MAX } else { j + usize::from(shift > [0; D]) };
            let near = own.bodies.iter().take(rows).enumerate();
            pairs.extend(
                near.filter(|row| row.1.is_within(margin, &body)).map(|(i, _)| (i, j, shift)),
            );
        }
    }
    pairs
}

/// Asserts that listing, counting and visiting all give `expected`.
fn assert_pairs<T: Real, const D: usize>(
    tree: &BoxTree<T, D>,
    options: &PairOptions<T, D>,
    expected: Vec<Shifted<D>>,
) {
    let (expected, visited, mut listed) = (sorted(expected), Mutex::new(Vec::new()), vec![[7, 7]]);
    let visit = |i, j, shift: [i32; D]| {
        // A body and its own image make the same pair from either end.
        let flip = options.other.is_none() && i == j && shift < [0; D];
        visited.lock().unwrap().push((i, j, if flip { shift.map(|n| -n) } else { shift }));
    };
    assert_eq!(tree.count_pairs(options).unwrap(), expected.len() as u64);
    tree.for_each_pair(options, visit).unwrap();
    assert!(sorted(visited.into_inner().unwrap()) == expected);
    tree.overlapping_pairs_into(options, &mut listed).unwrap();
    assert!(sorted(listed).into_iter().eq(expected.iter().map(|&(i, j, _)| [i as u32, j as u32])));
}

property!(120, fn pairs_equal_a_plain_loop(random) {
    let own = Sample::<T, D>::any(random);
    let other = random.random_bool(0.5).then(|| Sample::any(random));
    let margin = T::from_f64(pick(random, &[0.0, 0.0, 0.03125, 0.01]));
    let other_tree = other.as_ref().map(Sample::tree);
    let options = PairOptions { other: other_tree.as_ref(), margin, ..Default::default() };
    let expected = plain_pairs(&own, other.as_ref(), margin, &[([0; D], [0.0; D])]);
    assert_pairs(&own.tree(), &options, expected);
});

property!(100, fn periodic_pairs_and_shifts_equal_a_loop_over_images(random) {
    let skew = pick(random, &[0.0, 0.25, -0.125]);
    let repeats: [bool; D] = from_fn(|_| random.random_bool(0.8));
    let vectors = from_fn(|a| from_fn(|axis| if axis < a { skew } else { f64::from(axis == a) }));
    let cell = PeriodicBox::triclinic(vectors, repeats).unwrap();
    let offset = |shift: [i32; D]| from_fn(|k| (0..D).map(|a| f64::from(shift[a]) * vectors[a][k]).sum());
    let shifts = (0..7_i32.pow(D as u32)).map(|n| from_fn(|a| n / 7_i32.pow(a as u32) % 7 - 3));
    let shifts = shifts.filter(|shift: &[i32; D]| (0..D).all(|a| repeats[a] || shift[a] == 0));
    let images = Vec::from_iter(shifts.map(|shift| (shift, offset(shift))));

    // Each set comes with the tree of its bodies carried out of the box, and how far each went.
    let [own, other] = from_fn(|_| {
        let (count, far) = (pick(random, &[0, 1, 3, 40, 200]), pick(random, &[0, 0, 1, 20]));
        let steps = pick(random, &[32.0, 4096.0]);
        let home = Sample::<T, D>::new(random, count, steps);
        let any_shift = |_| repeats.map(|on| i32::from(on) * random.random_range(-far..=far));
        let carried = Vec::from_iter((0..count).map(any_shift));
        let bodies = home.bodies.iter().zip(&carried).map(|(body, &by)| body.moved(offset(by)));
        (Sample { bodies: bodies.collect(), round: home.round }.tree(), home, carried)
    });
    let other = random.random_bool(0.5).then_some(&other);
    let margin = T::from_f64(pick(random, &[0.0, 0.0625]));
    let mut expected = plain_pairs(&own.1, other.map(|set| &set.1), margin, &images);
    for (i, j, shift) in &mut expected {
        *shift = from_fn(|a| shift[a] + own.2[*i][a] - other.unwrap_or(&own).2[*j][a]);
    }
    let (other, periodic) = (other.map(|set| &set.0), Some(cell));
    assert_pairs(&own.0, &PairOptions { other, margin, periodic, ..Default::default() }, expected);
});

property!(10, fn an_updated_tree_equals_a_new_one(random) {
    let mut tree = BoxTree::<T, D>::default();
    for _ in 0..6 {
        let sample = Sample::any(random);
        if sample.round { tree.update(&sample.spheres()) } else { tree.update(&sample.boxes()) }.unwrap();
        let new = sample.tree();
        assert_eq!(tree.order(), new.order());
        assert!(tree.overlapping_pairs().unwrap() == new.overlapping_pairs().unwrap());
    }
});

property!(3, fn every_level_and_thread_count_gives_one_answer(random) {
    let [own, other] = [20_000, 1500].map(|count| Sample::<T, D>::new(random, count, 1e15));
    let rays = Vec::from_iter((0..1500).map(|_| any_ray(random)));
    let points = Vec::from_iter(other.bodies.iter().map(|body| body.core.min));
    let periodic = Some(PeriodicBox::new([1.01; D]).unwrap());
    assert_reproducible(|| {
        let (tree, mut wrapped) = (own.tree(), Vec::new());
        let options = PairOptions { periodic, margin: T::from_f64(1e-3), ..Default::default() };
        tree.overlapping_pairs_into(&options, &mut wrapped).unwrap();
        (
            [wrapped, tree.overlapping_pairs().unwrap()],
            tree.overlapping_pairs_between(&other.tree()).unwrap(),
            tree.meeting_batch(&other.spheres()).unwrap(),
            tree.nearest_batch(&points).unwrap(),
            tree.first_hit_batch(&rays).unwrap(),
        )
    });
});
