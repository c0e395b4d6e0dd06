use crate::common::{Random, assert_reproducible};
use crate::plain::*;
use crate::samples::*;
use zoctree::*;

property!(3, open_space_gives_one_answer_at_every_level_and_thread_count);
fn open_space_gives_one_answer_at_every_level_and_thread_count<T: Real, const D: usize>(
    random: &mut Random,
) {
    let count = pick(random, &[300, 40_000]);
    assert_one_answer(&Sample::<T, D>::new(random, count, Lattice::OPEN), random);
}

property!(2, a_periodic_box_gives_one_answer_at_every_level_and_thread_count);
fn a_periodic_box_gives_one_answer_at_every_level_and_thread_count<T: Real, const D: usize>(
    random: &mut Random,
) {
    let (count, mut lattice) = (pick(random, &[300, 40_000]), any_lattice(random));
    // Sums with these vectors round.
    lattice.vectors = lattice.vectors.map(|vector| vector.map(|x| x * 1.01));
    assert_one_answer(&Sample::<T, D>::new(random, count, lattice), random);
}

fn assert_one_answer<T: Real, const D: usize>(sample: &Sample<T, D>, random: &mut Random) {
    let (plain, radius) = (&sample.plain, sample.any_cutoff(random));
    let queries = [&sample.queries, &plain.points[..100]].concat();
    let radii = Vec::from_iter(
        plain.points.iter().map(|_| radius * T::from_f64(pick(random, &[0.1, 0.5]))),
    );
    assert_reproducible(|| {
        let tree = plain.tree();
        let single = |&query: &[T; D]| {
            let block = Aabb::new(query, query.map(|x| x + radius));
            let within = (tree.within(query, radius).unwrap(), tree.in_box(&block).unwrap());
            (tree.nearest(query).unwrap(), tree.k_nearest(query, 20).unwrap(), within)
        };
        (
            tree.order().to_vec(),
            Vec::from_iter(queries.iter().take(100).map(single)),
            [1, 16, 70].map(|k| tree.k_nearest_batch(&queries, k).unwrap()),
            tree.k_nearest_others(2).unwrap(),
            tree.neighbor_list(radius, ListOptions::HALF).unwrap(),
            tree.neighbor_list(Cutoff::Sum(&radii, &radii), DETAILED).unwrap(),
            tree.count_within_batch(&queries, radius).unwrap(),
        )
    });
}
