use crate::common::{Random, assert_reproducible, fault_of, for_seeds, on_small_stack};
use crate::plain::{self, CONNECTIVITIES, any_mesh, cells, overlap, walls};
use rand::prelude::*;
use std::sync::Mutex;
use zoctree::{
    Cell, Connectivity, Error, Fault, Grid, LeafMap, LeafMesh, Mark, Region, Shape, Sphere, State,
};

/// A fixed coin for each cell.
fn coin<const D: usize>(cell: Cell<D>, chance: f64) -> bool {
    Random::seed_from_u64(cell.key() << 5 | u64::from(cell.level())).random_bool(chance)
}

fn assert_maps<const D: usize>(map: &LeafMap<D>, old: &[Cell<D>], new: &[Cell<D>]) {
    let (new_walls, mut expected) =
        (new.iter().map(|&cell| walls(cell)).collect::<Vec<_>>(), vec![]);
    for (i, a) in old.iter().map(|&cell| walls(cell)).enumerate() {
        for j in (0..new.len()).filter(|&j| (0..D).all(|x| overlap([a[x], new_walls[j][x]]))) {
            let finer = old[i].level().saturating_sub(new[j].level());
            expected.push((i, j, 0.5_f64.powi(D as i32 * finer as i32)));
        }
    }
    assert_eq!(map.overlaps().collect::<Vec<_>>(), expected);
    assert_eq!(map.changed(), old != new);
    let forward = (0..=old.len()).flat_map(|i| map.new_leaves(i).map(move |j| (i, j)));
    let backward = (0..=new.len()).flat_map(|j| map.old_leaves(j).map(move |i| (i, j)));
    assert!(forward.eq(expected.iter().map(|it| (it.0, it.1))));
    assert!(backward.eq(expected.iter().map(|it| (it.0, it.1))));

    let values: Vec<f64> = (0..old.len()).map(|i| i as f64).collect();
    let mut means = vec![0.0; new.len()];
    expected.iter().for_each(|&(i, j, share)| means[j] += share * values[i]);
    assert_eq!(map.transfer(&values).unwrap(), means);
}

#[test]
fn refining_equals_plain_recursion() {
    fn case<const D: usize>(random: &mut Random) {
        let mut mesh = any_mesh::<D>(random);
        let (old, depth, asked) = (cells(&mesh), mesh.grid().depth(), Mutex::new(Vec::new()));
        let divide = |cell: Cell<D>| cell.level() < depth && coin(cell, 0.15);
        let map = mesh.refine(|leaf| {
            asked.lock().unwrap().push((leaf.index, leaf.cell));
            divide(leaf.cell)
        });
        let expected: Vec<_> = old.iter().flat_map(|&cell| plain::divided(cell, &divide)).collect();
        assert_eq!(cells(&mesh), expected);
        assert_maps(&map.unwrap(), &old, &expected);
        for (index, cell) in asked.into_inner().unwrap() {
            assert!(std::iter::successors(Some(cell), |it| it.parent()).any(|it| it == old[index]));
        }
    }
    for_seeds(40, case::<2>);
    for_seeds(40, case::<3>);
}

#[test]
fn coarsening_merges_siblings_until_none_are_taken() {
    fn case<const D: usize>(random: &mut Random) {
        let mut mesh = any_mesh::<D>(random);
        let (old, asked) = (cells(&mesh), Mutex::new(Vec::new()));
        let map = mesh.coarsen(|parent, leaves| {
            asked.lock().unwrap().push(parent.cell);
            let within = |cell| std::iter::successors(Some(cell), |it: &Cell<D>| it.parent());
            let expected = (0..old.len()).filter(|&i| within(old[i]).any(|it| it == parent.cell));
            assert!(parent.index == leaves.start && leaves.eq(expected));
            coin(parent.cell, 0.8)
        });
        let expected = (0..10).fold(old.clone(), |cells, _| {
            plain::merged_once(&cells, |parent, _| coin(parent, 0.8))
        });
        assert_eq!(cells(&mesh), expected);
        assert_maps(&map.unwrap(), &old, &expected);
        let asked = asked.into_inner().unwrap();
        assert_eq!(asked.iter().collect::<std::collections::HashSet<_>>().len(), asked.len());
    }
    for_seeds(60, case::<2>);
    for_seeds(60, case::<3>);
}

#[test]
fn marks_move_leaves_by_one_level_and_maps_compose() {
    fn case<const D: usize>(random: &mut Random) {
        let mut mesh = any_mesh::<D>(random);
        let (old, depth) = (cells(&mesh), mesh.grid().depth());
        let mark = |cell: &Cell<D>| match random.random_range(0..20) {
            0..2 if cell.level() < depth => Mark::Refine,
            0..3 => Mark::Keep,
            _ => Mark::Coarsen,
        };
        let marks: Vec<Mark> = old.iter().map(mark).collect();
        let agree = |_, at: usize| marks[at..][..1 << D].iter().all(|&it| it == Mark::Coarsen);
        let divide = |cell| old.iter().zip(&marks).any(|it| it == (&cell, &Mark::Refine));
        let merged = plain::merged_once(&old, agree);
        let expected: Vec<_> =
            merged.into_iter().flat_map(|it| plain::divided(it, &divide)).collect();
        let map = mesh.adapt(&marks).unwrap();
        assert_eq!(cells(&mesh), expected);
        assert_maps(&map.then(mesh.balance(Connectivity::Faces).unwrap()), &old, &cells(&mesh));
    }
    for_seeds(60, case::<2>);
    for_seeds(60, case::<3>);
}

#[test]
fn balancing_divides_just_what_it_must_and_twice_changes_nothing() {
    fn case<const D: usize>(random: &mut Random) {
        let original = any_mesh::<D>(random);
        for connectivity in CONNECTIVITIES {
            let mut mesh = original.clone();
            mesh.balance(connectivity).unwrap();
            assert_eq!(cells(&mesh), plain::balanced(&original, connectivity));
            assert!(!mesh.balance(connectivity).unwrap().changed());
        }
    }
    for_seeds(60, case::<2>);
    for_seeds(60, case::<3>);
}

#[test]
fn a_mesh_from_a_region_has_its_leaves() {
    fn case<const D: usize>(depth: u32) {
        let grid = Grid::new([0.0; D], 1.0, depth).unwrap();
        let region = Region::build(&Sphere::new([0.4; D], 0.37), grid).unwrap();
        let expected: Vec<_> = region.leaves().map(|leaf| leaf.0).collect();
        assert!(cells(&LeafMesh::from_region(&region).unwrap()) == expected);
    }
    (0..=14).for_each(case::<2>);
    (0..=8).for_each(case::<3>);
}

#[test]
fn a_large_mesh_is_the_same_on_any_thread_count() {
    let ball = Sphere::new([0.3; 3], 0.45);
    assert_reproducible(|| {
        let mesh = LeafMesh::uniform(Grid::new([0.0; 3], 1.0, 8).unwrap(), 2).unwrap();
        let mut mesh = mesh.with_periodic([true, false, true]);
        mesh.refine(|it| it.level() < 8 && ball.classify(&it.bounds()) == State::Partial).unwrap();
        mesh.balance(Connectivity::Faces).unwrap();
        let (leaves, mut net) = (cells(&mesh), vec![0.0_f32; mesh.len()]);
        mesh.for_each_face(|face| {
            let levels = [face.below(), face.above()].map(|side| Some(leaves[side?].level()));
            assert!(levels.into_iter().flatten().all(|level| level + 1 >= face.level()));
        });
        mesh.add_fluxes(&mut net, |face| (face.below().unwrap_or(0) as f32).sqrt()).unwrap();
        (leaves, net)
    });
}

#[test]
fn the_deepest_level_works_on_a_small_stack() {
    fn case<const D: usize>() {
        let depth = Grid::<D>::MAX_DEPTH;
        let mesh = LeafMesh::uniform(Grid::new([0.0; D], 1.0, depth).unwrap(), 0).unwrap();
        let mut mesh = mesh.with_periodic([true; D]);
        mesh.refine(|leaf| leaf.level() < depth && leaf.bounds().contains([1.0; D])).unwrap();
        let (old, expected) = (cells(&mesh), plain::balanced(&mesh, Connectivity::Corners));
        assert_maps(&mesh.balance(Connectivity::Corners).unwrap(), &old, &expected);
        assert_eq!(cells(&mesh), expected);
        assert_eq!(mesh.locate_batch(&[[-1e-12; D]]).unwrap(), [Some(mesh.len() as u32 - 1)]);
        assert_eq!(mesh.neighbors(mesh.len() - 1, Connectivity::Faces).unwrap().len(), 2 * D);
        mesh.coarsen(|_, _| true).unwrap();
        assert_eq!(cells(&mesh), [Cell::ROOT]);
    }
    on_small_stack(case::<2>);
    on_small_stack(case::<3>);
}

#[test]
fn a_refused_change_leaves_the_mesh_as_it_was() {
    let grid = Grid::new([0.0; 3], 1.0, 6).unwrap();
    let mut mesh = LeafMesh::uniform(grid, 1).unwrap();
    mesh.refine(|leaf| leaf.level() < 6 && leaf.bounds().contains([0.499; 3])).unwrap();
    let mut mesh = mesh.with_max_leaves(60);
    let before = mesh.clone();

    let too_deep = mesh.refine(|leaf| leaf.bounds().contains([0.499; 3]));
    assert!(matches!(too_deep, Err(Error::TooDeep { depth: 7, limit: 6 })));
    let too_many = [mesh.refine(|leaf| leaf.level() < 3), mesh.balance(Connectivity::Faces)];
    assert!(too_many.iter().all(|it| matches!(it, Err(Error::TooManyLeaves { limit: 60 }))));
    assert!(matches!(mesh.adapt(&[Mark::Keep]), Err(Error::Length { expected: 43, found: 1, .. })));
    assert!(matches!(mesh.add_fluxes(&mut [0], |_| 1), Err(Error::Length { .. })));
    assert!(matches!(mesh.refine(|_| false).unwrap().transfer(&[0.0]), Err(Error::Length { .. })));
    assert_eq!(fault_of(mesh.leaf(43)), (Fault::Missing, Some(43)));
    assert_eq!(
        fault_of(mesh.locate_batch(&[[0.0; 3], [f64::NAN; 3]])),
        (Fault::NotFinite, Some(1))
    );
    assert_eq!((&mesh, cells(&mesh)), (&before, cells(&before)));

    assert!(matches!(LeafMesh::uniform(grid, 7), Err(Error::TooDeep { .. })));
    let huge = LeafMesh::uniform(grid.with_depth(21).unwrap(), 21);
    assert!(matches!(huge, Err(Error::TooManyLeaves { .. })));
}
