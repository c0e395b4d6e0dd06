use crate::common::{Random, assert_reproducible, for_seeds, point};
use rand::prelude::*;
use zoctree::{Aabb, Connectivity, Grid, Region, Scene, Sphere, State};

/// The sets of cells that a flood fill finds in a dense array, x fastest.
fn flood_fill<const D: usize>(inside: &[bool], side: usize, axes: usize) -> Vec<Vec<usize>> {
    let (mut seen, mut sets) = (vec![false; inside.len()], Vec::new());
    let steps = (0..3_usize.pow(D as u32)).map(|step| coordinates::<D>(step, 3));
    let steps: Vec<_> = steps.filter(|it| it.iter().filter(|&&x| x != 1).count() <= axes).collect();
    for start in 0..inside.len() {
        let (mut set, mut pending) = (Vec::new(), vec![start]);
        while let Some(cell) = pending.pop() {
            if !inside[cell] || std::mem::replace(&mut seen[cell], true) {
                continue;
            }
            set.push(cell);
            let from = coordinates::<D>(cell, side);
            pending.extend(steps.iter().filter_map(|step| {
                (0..D).rev().try_fold(0, |index, x| {
                    let to = (from[x] + step[x]).checked_sub(1).filter(|&to| to < side)?;
                    Some(index * side + to)
                })
            }));
        }
        sets.extend((!set.is_empty()).then_some(set));
    }
    sets
}

fn coordinates<const D: usize>(cell: usize, side: usize) -> [usize; D] {
    std::array::from_fn(|axis| cell / side.pow(axis as u32) % side)
}

fn assert_equal_flood_fill<const D: usize>(region: &Region<D>) {
    let (dense, side) = (region.to_dense().unwrap(), region.grid().resolution() as usize);
    let center = |cell| coordinates::<D>(cell, side).map(|at| (at as f64 + 0.5) / side as f64);
    let centers: Vec<_> = (0..dense.len()).map(center).collect();
    let rules =
        [(Connectivity::Faces, 1), (Connectivity::Edges, D - 1), (Connectivity::Corners, D)];
    for (state, (connectivity, axes)) in [State::Empty, State::Partial, State::Full]
        .into_iter()
        .flat_map(|it| rules.map(|rule| (it, rule)))
    {
        let inside: Vec<bool> = dense.iter().map(|&it| it == state).collect();
        let (sets, found) =
            (flood_fill::<D>(&inside, side, axes), region.components(state, connectivity).unwrap());
        let labels = found.label_batch(&centers).unwrap();
        assert_eq!(found.len(), sets.len());
        assert!(found.is_sorted_by(|a, b| a.cells >= b.cells));
        assert!(labels.iter().map(Option::is_some).eq(inside));
        for set in sets {
            assert!(set.iter().all(|&cell| labels[cell] == labels[set[0]]));
            let component = found[labels[set[0]].unwrap() as usize];
            let Aabb { min, max } =
                Aabb::around(&set.iter().map(|&it| centers[it]).collect::<Vec<_>>());
            let half = 0.5 / side as f64;
            let bounds = Aabb::new(min.map(|x| x - half), max.map(|x| x + half));
            assert_eq!((component.cells, component.bounds), (set.len() as u64, bounds));
            assert_eq!(component.volume, set.len() as f64 / dense.len() as f64);
            assert_eq!(
                component.spans,
                std::array::from_fn(|x| bounds.max[x] - bounds.min[x] == 1.0)
            );
        }
        let odd: Vec<bool> = labels.iter().map(|it| it.is_some_and(|it| it % 2 == 1)).collect();
        let expected = Region::from_dense(&odd, [side as u32; D], *region.grid()).unwrap();
        assert_eq!(found.region(|label| label % 2 == 1), expected);
    }
}

fn bed<const D: usize>(random: &mut Random, count: usize, size: f64, depth: u32) -> Region<D> {
    let bed = (0..count).fold(Scene::new(), |bed, _| {
        let (at, size) = (point::<D>(random, 0.0, 1.0), size * random.random::<f64>());
        let eighth = at.map(|x| (8.0 * x).floor() / 8.0);
        match random.random() {
            true => bed.add(Sphere::new(at, size)),
            false => bed.add(Aabb::new(eighth, eighth.map(|x| x + 0.125))),
        }
    });
    Region::build(&bed, Grid::new([0.0; D], 1.0, depth).unwrap()).unwrap()
}

#[test]
fn components_of_noise_equal_a_flood_fill() {
    fn case<const D: usize>(random: &mut Random) {
        let (depth, chance) = (random.random_range(0..=[6, 4][D - 2]), random.random::<f64>());
        let cells: Vec<bool> =
            (0..1 << (D as u32 * depth)).map(|_| random.random_bool(chance)).collect();
        let grid = Grid::new([0.0; D], 1.0, depth).unwrap();
        assert_equal_flood_fill(&Region::from_dense(&cells, [1 << depth; D], grid).unwrap());
    }
    for_seeds(40, case::<2>);
    for_seeds(40, case::<3>);
}

#[test]
fn components_with_large_leaves_equal_a_flood_fill() {
    for_seeds(6, |random| assert_equal_flood_fill(&bed::<2>(random, 40, 0.15, 7)));
    for_seeds(6, |random| assert_equal_flood_fill(&bed::<3>(random, 150, 0.2, 5)));
}

#[test]
fn labels_do_not_depend_on_threads() {
    let random = &mut Random::seed_from_u64(1);
    let region = bed::<3>(random, 600, 0.08, 8);
    let points: Vec<[f64; 3]> = (0..20_000).map(|_| point(random, -0.1, 1.1)).collect();
    assert_reproducible(|| {
        let solids = region.components(State::Full, Connectivity::Faces).unwrap();
        assert_eq!(solids.iter().map(|it| it.cells).sum::<u64>(), region.cell_counts().full);
        (solids.to_vec(), solids.label_batch(&points).unwrap())
    });
}
