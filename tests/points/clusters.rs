use crate::common::{Random, assert_reproducible, fault_of};
use crate::samples::{Sample, Spread, pick};
use rand::prelude::*;
use zoctree::{Clusters, Fault, PointTree, Real};

/// For each point, the lowest that the pairs join it to.
fn union_find(len: usize, pairs: impl IntoIterator<Item = [usize; 2]>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut item: usize) -> usize {
        while parents[item] != item {
            (parents[item], item) = (parents[parents[item]], parents[item]);
        }
        item
    }
    let mut parents: Vec<usize> = (0..len).collect();
    for pair in pairs {
        let [a, b] = pair.map(|item| root(&mut parents, item));
        parents[a.max(b)] = a.min(b);
    }
    (0..len).map(|item| root(&mut parents, item)).collect()
}

fn assert_same(Clusters { labels, sizes }: Clusters, expected: &[usize]) {
    let (mut lowest, mut counts) = (vec![usize::MAX; sizes.len()], vec![0; sizes.len()]);
    for (index, &label) in labels.iter().enumerate() {
        lowest[label as usize] = lowest[label as usize].min(index);
        counts[label as usize] += 1;
    }
    assert!(labels.iter().map(|&label| &lowest[label as usize]).eq(expected));
    assert!(sizes == counts && sizes.is_sorted_by(|a, b| a >= b) && !sizes.contains(&0));
}

property!(40, clusters_equal_a_union_find_of_the_pairs);
fn clusters_equal_a_union_find_of_the_pairs<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let distance = sample.any_cutoff(random) * T::from_f64(pick(random, &[1.0, 1.0, 0.5]));
    let pairs = sample.tree.pairs_within(distance).unwrap();
    let expected = union_find(sample.tree.len(), pairs.iter().map(|pair| pair.map(|i| i as usize)));
    assert_same(sample.tree.clusters(distance).unwrap(), &expected);
}

#[test]
fn dense_cores_equal_a_plain_loop() {
    let points = Spread::Clustered.points::<3>(&mut Random::seed_from_u64(5), 9000);
    let tree = PointTree::new(&points).unwrap();
    for distance in [1e-5, 0.002, 0.05] {
        let close = |&[i, j]: &[usize; 2]| {
            (0..3).map(|x| (points[i][x] - points[j][x]).powi(2)).sum::<f64>().sqrt() <= distance
        };
        let pairs = (0..points.len()).flat_map(|i| (0..i).map(move |j| [i, j])).filter(close);
        assert_same(tree.clusters(distance).unwrap(), &union_find(points.len(), pairs));
    }
}

#[test]
fn a_million_points_in_two_heaps_are_two_clusters() {
    let points: Vec<[f32; 2]> = (0..1_000_000).map(|i| [f32::from(i % 4 == 0), 0.0]).collect();
    let tree = PointTree::new(&points).unwrap();
    assert_eq!(tree.clusters(0.0).unwrap().sizes, [750_000, 250_000]);
    assert_eq!(tree.clusters(1.0).unwrap().sizes, [1_000_000]);
    assert_eq!(fault_of(tree.clusters(-1.0)).0, Fault::Negative);
    assert_eq!(fault_of(tree.clusters(f32::NAN)).0, Fault::NotFinite);
}

#[test]
fn labels_do_not_depend_on_threads() {
    let points = Spread::Uniform.points::<3>(&mut Random::seed_from_u64(6), 60_000);
    assert_reproducible(|| PointTree::new(&points).unwrap().clusters(0.022).unwrap());
}
