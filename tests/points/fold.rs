use crate::common::{Random, assert_reproducible, fault_of, on_small_stack};
use crate::plain::Lattice;
use crate::samples::{Sample, Spread, pick};
use rand::prelude::*;
use std::array::from_fn;
use zoctree::{Fault, PeriodicBox, PointTree, Real};

property!(12, each_other_point_counts_once_whatever_is_opened);
fn each_other_point_counts_once_whatever_is_opened<T: Real, const D: usize>(random: &mut Random) {
    let count = pick(random, &[0, 1, 2, 9, 33, 600, 3000]);
    let Sample { plain, tree, .. } = Sample::<T, D>::new(random, count, Lattice::OPEN);
    let weight = |index: usize| 1 + index as u32 % 7;
    let folded = tree.fold(weight, |parts| parts.iter().sum()).unwrap();
    let total: u32 = (0..count).map(weight).sum();
    assert_eq!(folded.total(), (count > 0).then_some(total));
    let expected: Vec<_> = (0..count).map(|i| [T::from_f64((total - weight(i)).into())]).collect();
    for every in [1, 2, u32::MAX] {
        let sums = folded.sum(
            |_, _, weight| weight % every == 0,
            |index, at, &weight| {
                assert!(at == plain.points[index]);
                [T::from_f64(weight.into())]
            },
        );
        assert!(sums == expected);
    }
}

type Mass = (f64, [f64; 3]);

fn pull(at: [f64; 3], &(mass, center): &Mass) -> [f64; 3] {
    let apart: [f64; 3] = from_fn(|axis| center[axis] - at[axis]);
    let square: f64 = apart.iter().map(|x| x * x).sum();
    apart.map(|x| mass * x / (square * square.sqrt()))
}

#[test]
fn barnes_hut_is_close_to_direct_summation_and_equal_at_angle_zero() {
    for spread in [Spread::Uniform, Spread::Clustered] {
        let points = spread.points::<3>(&mut Random::seed_from_u64(3), 4000);
        let body = |i: usize| (1.0 + (i % 3) as f64, points[i]);
        let tree = PointTree::new(&points).unwrap();
        let masses = tree.fold(body, |parts| {
            let mass: f64 = parts.iter().map(|part| part.0).sum();
            (mass, from_fn(|axis| parts.iter().map(|it| it.0 * it.1[axis]).sum::<f64>() / mass))
        });
        let masses = masses.unwrap();
        let forces = |angle: f64| {
            masses.sum(
                |group, subtree, mass| subtree.extent() > angle * group.distance_to(mass.1),
                |_, at, mass| pull(at, mass),
            )
        };
        let median_error = |forces: Vec<[f64; 3]>| {
            let length = |v: [f64; 3]| v[0].hypot(v[1]).hypot(v[2]);
            let errors = (0..points.len()).step_by(20).map(|i| {
                let pulls =
                    (0..points.len()).filter(|&j| j != i).map(|j| pull(points[i], &body(j)));
                let direct = pulls.fold([0.0; 3], |sum, it| from_fn(|axis| sum[axis] + it[axis]));
                length(from_fn(|axis| forces[i][axis] - direct[axis])) / length(direct)
            });
            let mut errors: Vec<f64> = errors.collect();
            errors.sort_by(f64::total_cmp);
            errors[errors.len() / 2]
        };
        assert!(median_error(forces(0.0)) < 1e-13);
        assert!((1e-9..0.005).contains(&median_error(forces(0.5))));
        assert_reproducible(|| forces(0.7));
    }
}

#[test]
fn a_periodic_tree_has_no_sum() {
    let tree = PointTree::periodic(&[[0.5; 2]], PeriodicBox::new([1.0; 2]).unwrap()).unwrap();
    assert_eq!(fault_of(tree.fold(|_| (), |_| ())).0, Fault::Periodic);
}

#[test]
fn nested_and_coincident_points_fold_on_a_small_stack() {
    on_small_stack(|| {
        let nested = (0..1000).map(|i| [0.5_f64.powi(i), 0.0]);
        let heaps = (0..200_000).map(|i| [if i % 2 == 0 { 3.0 } else { 3.0_f64.next_up() }, 0.0]);
        let tree = PointTree::new(&nested.chain(heaps).collect::<Vec<_>>()).unwrap();
        let counts = tree.fold(|_| 1.0, |parts| parts.iter().sum()).unwrap();
        let others = counts.sum(|_, subtree, _| subtree.extent() > 0.1, |_, _, &count| [count]);
        assert!(others == vec![[200_999.0]; 201_000]);
    });
}
