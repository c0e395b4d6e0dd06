use crate::common::Random;
use crate::plain::*;
use crate::samples::*;
use zoctree::*;

property!(30, the_order_is_a_permutation_that_reorder_applies);
fn the_order_is_a_permutation_that_reorder_applies<T: Real, const D: usize>(random: &mut Random) {
    let Sample { plain, tree, .. } = Sample::<T, D>::any(random);
    assert_eq!((tree.len(), tree.is_empty()), (plain.points.len(), plain.points.is_empty()));
    assert_eq!(tree.periodic_box(), plain.lattice.cell());
    let indices = Vec::from_iter(0..tree.len() as u32);
    assert_eq!(rising(tree.order().iter().copied()), indices);
    assert_eq!(tree.reorder(&indices).unwrap(), tree.order());
}

property!(15, an_updated_tree_answers_as_a_new_one_does);
fn an_updated_tree_answers_as_a_new_one_does<T: Real, const D: usize>(random: &mut Random) {
    let Sample { plain, mut tree, .. } = Sample::<T, D>::any(random);
    let mut lattice = plain.lattice;
    for step in 0..4 {
        if step == 2 {
            lattice = any_lattice(random);
        }
        let count = pick(random, &[0, 5, 700, 9000]);
        let new = Sample::<T, D>::new(random, count, lattice);
        match step {
            2 => tree.update_periodic(&new.plain.points, lattice.cell().unwrap()).unwrap(),
            _ => tree.update(&new.plain.points).unwrap(),
        }
        assert_eq!((tree.order(), tree.periodic_box()), (new.tree.order(), lattice.cell()));
        let cutoff = new.any_cutoff(random);
        let [updated, fresh] = [&tree, &new.tree].map(|tree| {
            (
                tree.k_nearest_batch(&new.queries, 3).unwrap(),
                tree.neighbor_list(cutoff, DETAILED).unwrap(),
            )
        });
        assert!(updated == fresh);
    }
}

#[test]
fn a_default_tree_is_an_empty_one() {
    let mut tree = PointTree::<f64, 3>::default();
    assert!(tree.is_empty() && tree.order().is_empty());
    assert_eq!(tree.nearest([0.0; 3]).unwrap(), None);
    assert_eq!(tree.count_within([0.0; 3], 1.0).unwrap(), 0);
    assert_eq!(tree.count_pairs(1.0).unwrap(), 0);
    assert_eq!(tree.within_batch(&[[0.0; 3]], 1.0).unwrap().pair_count(), 0);
    assert!(tree.k_nearest_others(1).unwrap().is_empty());
    tree.update(&[[0.0; 3], [0.5; 3]]).unwrap();
    assert_eq!(tree.pairs_within(1.0).unwrap(), [[0, 1]]);
}
