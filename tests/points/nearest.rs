use crate::common::Random;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

/// A `k` on either side of each width that the kernels work in, and small enough for `rows` rows.
fn any_k(random: &mut Random, rows: usize) -> usize {
    let k = pick(random, &[0, 1, 1, 2, 5, 16, 17, 33, 50, 200, 1000]);
    k.min(200_000 / rows.max(1))
}

fn any_limit<T: Real, const D: usize>(random: &mut Random, sample: &Sample<T, D>) -> T {
    if random.random() { T::INFINITY } else { sample.any_radius(random) }
}

fn first<T: Real>(
    ranking: &[Neighbor<T>],
    k: usize,
    limit: T,
    filter: &dyn Fn(usize) -> bool,
) -> Vec<Neighbor<T>> {
    ranking.iter().copied().filter(|n| n.distance <= limit && filter(n.index)).take(k).collect()
}

property!(60, single_queries_equal_the_start_of_a_full_sort);
fn single_queries_equal_the_start_of_a_full_sort<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let (Sample { plain, tree, queries }, limit) = (&sample, any_limit(random, &sample));
    let mut reused = Vec::new();
    for &query in queries.iter().take(if tree.len() > 3000 { 3 } else { 12 }) {
        let (ranking, k) = (plain.ranking(query, tree.order()), any_k(random, 1));
        assert_eq!(tree.nearest(query).unwrap(), ranking.first().copied());
        assert_eq!(tree.k_nearest(query, k).unwrap(), first(&ranking, k, T::INFINITY, &|_| true));
        assert!(tree.k_nearest(query, usize::MAX).unwrap() == ranking);
        tree.k_nearest_into(query, k, limit, &mut reused).unwrap();
        assert_eq!(reused, first(&ranking, k, limit, &|_| true));

        let rarity = pick(random, &[1, 2, 50, usize::MAX]);
        let filter: &dyn Fn(usize) -> bool = &|index| (index + 1).is_multiple_of(rarity);
        let nearest = tree.nearest_where(query, limit, filter).unwrap();
        assert_eq!(nearest, first(&ranking, 1, limit, filter).pop());
        let found = tree.k_nearest_where(query, k, limit, filter).unwrap();
        assert_eq!(found, first(&ranking, k, limit, filter));
    }
}

property!(60, batches_equal_single_queries);
fn batches_equal_single_queries<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let Sample { tree, queries, .. } = &sample;
    let mut reused = tree.nearest_batch(queries).unwrap();
    for (row, &query) in queries.iter().enumerate() {
        assert_eq!(reused.row(row).next(), tree.nearest(query).unwrap());
    }

    let (k, limit) = (any_k(random, queries.len()), any_limit(random, &sample));
    tree.k_nearest_batch_into(queries, k, limit, &mut reused).unwrap();
    assert_eq!((reused.len(), reused.k()), (queries.len(), k.min(tree.len())));
    assert_eq!(reused.is_empty(), queries.is_empty());
    let mut single = Vec::new();
    for (row, &query) in queries.iter().enumerate() {
        tree.k_nearest_into(query, k, limit, &mut single).unwrap();
        assert_eq!(Vec::from_iter(reused.row(row)), single, "query {row}");
    }
    if limit == T::INFINITY {
        assert!(tree.k_nearest_batch(queries, k).unwrap() == reused);
    }
}

property!(40, the_nearest_others_leave_out_only_the_point_itself);
fn the_nearest_others_leave_out_only_the_point_itself<T: Real, const D: usize>(
    random: &mut Random,
) {
    let sample = Sample::<T, D>::any(random);
    let Sample { plain, tree, .. } = &sample;
    let (k, limit) = (any_k(random, tree.len()), any_limit(random, &sample));
    let mut others = tree.k_nearest_others(k).unwrap();
    if limit < T::INFINITY {
        tree.k_nearest_others_into(k, limit, &mut others).unwrap();
    }
    assert_eq!((others.len(), others.k()), (tree.len(), k.min(tree.len().saturating_sub(1))));
    for i in some_of(random, tree.len(), 2000) {
        let filter: &dyn Fn(usize) -> bool = &|j| j != i;
        let single = tree.k_nearest_where(plain.points[i], k, limit, filter).unwrap();
        assert_eq!(Vec::from_iter(others.row(i)), single, "point {i}");
    }
}

#[test]
fn a_row_that_a_radius_cuts_short_is_padded() {
    let tree = PointTree::new(&[[0.0, 0.0], [1.0, 0.0], [5.0, 0.0]]).unwrap();
    let mut nearest = Nearest::default();
    tree.k_nearest_batch_into(&[[0.75, 0.0], [4.0, 0.0]], 2, 1.0, &mut nearest).unwrap();
    let indices = [1, 0, 2, Nearest::<f64, 2>::NONE];
    let distances = [0.25, 0.75, 1.0, f64::INFINITY];
    assert_eq!((nearest.indices(), nearest.distances()), (&indices[..], &distances[..]));
    assert_eq!(nearest.into_arrays(), (indices.to_vec(), distances.to_vec()));
}
