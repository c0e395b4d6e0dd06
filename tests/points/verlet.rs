use crate::common::{Random, point};
use crate::plain::*;
use crate::samples::*;
use rand::prelude::*;
use std::array::from_fn;
use zoctree::*;

property!(30, no_pair_is_missed_under_random_motion);
fn no_pair_is_missed_under_random_motion<T: Real, const D: usize>(random: &mut Random) {
    let lattice = if random.random_bool(0.7) { any_lattice(random) } else { Lattice::OPEN };
    let (count, wraps) = (pick(random, &[0, 1, 20, 300]), random.random::<bool>());
    let sample = Sample::<T, D>::new(random, count, lattice);
    let (cutoff, skin) = (sample.any_cutoff(random), T::from_f64(pick(random, &[0.0, 0.1, 0.3])));
    let mut plain = sample.plain;
    let mut list = VerletList::new(&plain.points, cutoff, skin, lattice.cell()).unwrap();
    let velocities: Vec<[f64; D]> =
        (0..count).map(|_| on_grid(point(random, -0.02, 0.02))).collect();
    for step in 0..15 {
        if step == 10 {
            plain.points.pop();
        }
        for (point, velocity) in plain.points.iter_mut().zip(&velocities) {
            let moved = from_fn(|axis| point[axis].into() + velocity[axis]);
            *point =
                narrow(if wraps { lattice.moved(moved, lattice.homeward(moved)) } else { moved });
        }
        list.update(&plain.points).unwrap();
        let mut rows = vec![Vec::new(); plain.points.len()];
        list.for_each_neighborhood(&mut rows, |_, row, pairs| row.extend_from_slice(pairs))
            .unwrap();
        for i in some_of(random, rows.len(), 40) {
            assert!(list.neighbors(i).eq(rows[i].iter().copied()));
            assert_eq!(sorted(list.neighbors(i)), plain.own_row(i, &|_| cutoff), "step {step}");
        }
    }
}

#[test]
fn only_a_move_of_half_the_skin_or_a_new_count_rebuilds() {
    let cell = PeriodicBox::new([10.0; 2]).ok();
    let mut list = VerletList::new(&[[0.125, 0.0], [5.0, 0.0]], 1.0, 1.0, cell).unwrap();
    assert!(!list.update(&[[0.5, 0.0], [5.0, 0.0]]).unwrap());
    assert!(!list.update(&[[9.875, 0.0], [5.0, 30.0]]).unwrap(), "wrapping is not a move");
    assert!(list.update(&[[0.625, 0.0], [5.0, 0.0]]).unwrap());
    assert!(!list.update(&[[1.0, 0.0], [5.0, 0.0]]).unwrap(), "moves count from the last rebuild");
    assert!(list.update(&[[1.0, 0.0]]).unwrap());
}
