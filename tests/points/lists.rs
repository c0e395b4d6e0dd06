use crate::common::Random;
use crate::plain::*;
use crate::samples::*;
use rand::prelude::*;
use std::sync::Mutex;
use zoctree::*;

/// A cutoff of any kind, with the radii that it borrows.
struct AnyCutoff<T> {
    kind: u8,
    greatest: T,
    rows: Vec<T>,
    points: Vec<T>,
}

impl<T: Real> AnyCutoff<T> {
    /// With no count of `queries`, the rows are the points.
    fn new<const D: usize>(
        random: &mut Random,
        sample: &Sample<T, D>,
        queries: Option<usize>,
    ) -> Self {
        let (kind, greatest) = (random.random_range(0..4), sample.any_cutoff(random));
        let most = if kind == 3 { 0.5 } else { 1.0 };
        let mut radii = |count: usize| -> Vec<T> {
            let parts = (0..count).map(|_| pick(random, &[0.0, 0.3, 0.5, 0.9, 1.0, 1.0]));
            parts.map(|part| greatest * T::from_f64(most * part)).collect()
        };
        let points = radii(sample.tree.len());
        Self { kind, greatest, rows: queries.map_or(points.clone(), radii), points }
    }

    fn get(&self) -> Cutoff<'_, T> {
        match self.kind {
            0 => Cutoff::Fixed(self.greatest),
            1 => Cutoff::PerQuery(&self.rows),
            2 => Cutoff::Max(&self.rows, &self.points),
            _ => Cutoff::Sum(&self.rows, &self.points),
        }
    }

    fn between(&self, i: usize, j: usize) -> T {
        match self.get() {
            Cutoff::Fixed(cutoff) => cutoff,
            Cutoff::PerQuery(rows) => rows[i],
            Cutoff::Max(rows, points) => rows[i].greater(points[j]),
            Cutoff::Sum(rows, points) => rows[i] + points[j],
        }
    }
}

/// A row of a list that has every column.
fn row_of<T: Real, const D: usize>(list: &NeighborList<T, D>, i: usize) -> Vec<Pair<T, D>> {
    let entry = |(at, &j): (usize, &u32)| Pair {
        i,
        j: j as usize,
        distance: list.distances(i)[at],
        vector: list.vectors(i)[at],
        shift: list.shifts(i)[at],
    };
    list.indices(i).iter().enumerate().map(entry).collect()
}

/// Each pair from one end: the lower index or, for a point and its own image, the positive shift.
fn one_way<T: Real, const D: usize>(
    pairs: impl IntoIterator<Item = Pair<T, D>>,
) -> Vec<Pair<T, D>> {
    let forward = |pair: &Pair<T, D>| (pair.i, [0; D]) < (pair.j, pair.shift);
    sorted(pairs.into_iter().map(|pair| if forward(&pair) { pair } else { reversed(pair) }))
}

/// As many rows as a plain loop over `points` points does quickly.
fn rows_to_check(random: &mut Random, rows: usize, points: usize) -> Vec<usize> {
    some_of(random, rows, 300_000 / points.max(1))
}

property!(60, a_full_list_equals_a_plain_loop);
fn a_full_list_equals_a_plain_loop<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let (Sample { plain, tree, .. }, cutoff) = (&sample, AnyCutoff::new(random, &sample, None));
    let list = tree.neighbor_list(cutoff.get(), DETAILED).unwrap();
    assert_eq!((list.len(), list.is_empty()), (tree.len(), tree.is_empty()));
    for i in rows_to_check(random, tree.len(), tree.len()) {
        assert_eq!(sorted(row_of(&list, i)), plain.own_row(i, &|j| cutoff.between(i, j)));
    }

    let mut visited = vec![Vec::new(); tree.len()];
    tree.for_each_neighborhood(cutoff.get(), &mut visited, |i, row, pairs| {
        assert!(pairs.iter().all(|pair| pair.i == i));
        row.extend_from_slice(pairs);
    })
    .unwrap();
    assert!((0..tree.len()).all(|i| visited[i] == row_of(&list, i)));
    assert!(sorted(list.pairs()) == sorted(visited.concat()));
    assert!(list.pairs().map(|pair| [pair.i as u32, pair.j as u32]).eq(list.index_pairs()));
}

property!(60, half_lists_visits_and_counts_have_each_pair_once);
fn half_lists_visits_and_counts_have_each_pair_once<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let (tree, cutoff) = (&sample.tree, AnyCutoff::new(random, &sample, None));
    let mut expected = one_way(tree.neighbor_list(cutoff.get(), DETAILED).unwrap().pairs());
    expected.dedup();

    let half = tree.neighbor_list(cutoff.get(), ListOptions { half: true, ..DETAILED }).unwrap();
    assert_eq!(half.pair_count(), expected.len());
    assert!(one_way((0..tree.len()).flat_map(|i| row_of(&half, i))) == expected);
    assert!(half.pairs().all(|pair| pair.i <= pair.j) && one_way(half.pairs()) == expected);
    assert_eq!(tree.count_pairs(cutoff.get()).unwrap(), expected.len() as u64);
    let indices = expected.iter().map(|pair| [pair.i as u32, pair.j as u32]);
    assert!(indices.eq(rising(tree.pairs_within(cutoff.get()).unwrap())));

    let visited = Mutex::new(Vec::new());
    tree.for_each_pair(cutoff.get(), |pair| visited.lock().unwrap().push(pair)).unwrap();
    assert!(sorted(visited.into_inner().unwrap()) == sorted(half.pairs()));
}

property!(60, a_list_between_two_sets_equals_a_plain_loop);
fn a_list_between_two_sets_equals_a_plain_loop<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let Sample { plain, tree, queries } = &sample;
    let cutoff = AnyCutoff::new(random, &sample, Some(queries.len()));
    let mut list = NeighborList::default();
    tree.within_batch_into(queries, cutoff.get(), DETAILED, &mut list).unwrap();
    for i in rows_to_check(random, queries.len(), tree.len()) {
        assert_eq!(sorted(row_of(&list, i)), plain.row(i, queries[i], &|j| cutoff.between(i, j)));
    }
    let rows = tree.within_batch(queries, cutoff.get()).unwrap().to_rows();
    assert!(rows.iter().eq((0..queries.len()).map(|i| list.indices(i))));
    assert!(
        rows.iter().map(<[u32]>::len).eq(tree.count_within_batch(queries, cutoff.get()).unwrap())
    );
}

property!(10, a_reused_list_holds_just_the_columns_asked_for);
fn a_reused_list_holds_just_the_columns_asked_for<T: Real, const D: usize>(random: &mut Random) {
    fn kept<V>(wanted: bool, column: &[V]) -> &[V] {
        if wanted { column } else { &[] }
    }
    let mut list = NeighborList::default();
    for _ in 0..4 {
        let sample = Sample::<T, D>::any(random);
        let (tree, cutoff) = (&sample.tree, Cutoff::Fixed(sample.any_cutoff(random)));
        let [half, distances, vectors, shifts] = random.random();
        let options = ListOptions { half, distances, vectors, shifts, ..ListOptions::default() };
        tree.neighbor_list_into(cutoff, options, &mut list).unwrap();
        let whole = tree.neighbor_list(cutoff, ListOptions { half, ..DETAILED }).unwrap();
        assert_eq!((list.len(), list.pair_count()), (whole.len(), whole.pair_count()));
        for i in 0..tree.len() {
            assert_eq!(list.indices(i), whole.indices(i));
            assert_eq!(list.distances(i), kept(distances, whole.distances(i)));
            assert_eq!(list.vectors(i), kept(vectors, whole.vectors(i)));
            assert_eq!(list.shifts(i), kept(shifts, whole.shifts(i)));
        }
    }
}
