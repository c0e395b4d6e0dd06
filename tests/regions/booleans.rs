use crate::common::*;
use crate::samples::*;
use zoctree::State::*;
use zoctree::*;

fn not(state: State) -> State {
    [Full, Partial, Empty][state as usize]
}

/// Asserts the state of each finest cell, and that the tree is the merged one that a reader makes.
fn assert_cells<const D: usize>(region: &Region<D>, expected: impl Iterator<Item = State>) {
    assert!(region.to_dense().unwrap().into_iter().eq(expected));
    let mut text = Vec::new();
    region.write_df(&mut text, DfFormat::LosslessText).unwrap();
    assert_eq!(*region, Region::from_df(str::from_utf8(&text).unwrap(), *region.grid()).unwrap());
}

property!(200, fn booleans_equal_a_dense_grid_of_three_states_and_are_merged(random) {
    let a = any_region::<D>(random);
    let b = any_region_on(random, *a.grid());
    let cells = Vec::from_iter(a.to_dense().unwrap().into_iter().zip(b.to_dense().unwrap()));
    assert_cells(&a.union(&b).unwrap(), cells.iter().map(|&(a, b)| a.max(b)));
    assert_cells(&a.intersection(&b).unwrap(), cells.iter().map(|&(a, b)| a.min(b)));
    assert_cells(&a.difference(&b).unwrap(), cells.iter().map(|&(a, b)| a.min(not(b))));
    let xor = |&(a, b): &(State, State)| if a == Partial || b == Partial { Partial } else { (a != b).into() };
    assert_cells(&a.xor(&b).unwrap(), cells.iter().map(xor));
    assert_cells(&a.complement(), cells.iter().map(|&(a, _)| not(a)));
});

property!(100, fn booleans_obey_de_morgan(random) {
    let grid = any_grid::<D>(random, if D == 2 { 10 } else { 7 });
    let [a, b] = [(); 2].map(|()| Region::build(&any_scene(random), grid).unwrap());
    let (not_a, not_b) = (a.complement(), b.complement());
    assert_eq!(a.union(&b).unwrap().complement(), not_a.intersection(&not_b).unwrap());
    assert_eq!(a.intersection(&b).unwrap().complement(), not_a.union(&not_b).unwrap());
    assert_eq!(not_a.complement(), a);
});

property!(100, fn adding_and_carving_equal_a_dense_grid(random) {
    let (region, shape) = (any_region::<D>(random), any_scene::<D>(random));
    let tool = Region::build(&shape, *region.grid()).unwrap().to_dense().unwrap();
    let cells = Vec::from_iter(region.to_dense().unwrap().into_iter().zip(tool));
    let (mut added, mut carved) = (region.clone(), region);
    added.add(&shape).unwrap();
    carved.carve(&shape).unwrap();
    assert_cells(&added, cells.iter().map(|&(a, b)| a.max(b)));
    assert_cells(&carved, cells.iter().map(|&(a, b)| a.min(not(b))));
});

property!(2, fn booleans_are_the_same_at_every_level_and_thread_count(random) {
    let grid = unit_grid::<D>(if D == 2 { 14 } else { 8 });
    let [a, b] = [(); 2].map(|()| Region::build(&Sphere::new(point(random, 0.4, 0.6), 0.35), grid).unwrap());
    assert_reproducible(|| [a.union(&b), a.intersection(&b), a.difference(&b), a.xor(&b)].map(Result::unwrap));
});

fn cube(min: f64, max: f64) -> Octree {
    Octree::build(&Aabb::new([min; 3], [max; 3]), Grid::new([0.0; 3], 8.0, 3).unwrap()).unwrap()
}

#[test]
fn a_small_cut_splits_a_coarse_leaf() {
    let (before, after) = (cube(0.0, 4.0), cube(0.0, 4.0).difference(&cube(1.0, 2.0)).unwrap());
    assert_eq!((before.to_df().as_str(), before.volume().min), ("(BWWWWWWW", 64.0));
    assert_eq!((after.to_df().as_str(), after.volume().max), ("(((BBBBBBBWBBBBBBBWWWWWWW", 63.0));
}

#[test]
fn a_solid_minus_itself_answers_every_query_with_nothing() {
    let nothing = cube(1.0, 4.0).difference(&cube(1.0, 4.0)).unwrap();
    let (ball, still) = (Sphere::new([2.0; 3], 1.0), Pose::default());
    assert_eq!((nothing.to_df().as_str(), nothing.volume().max), ("W", 0.0));
    assert_eq!(nothing.classify_sphere(&ball).unwrap(), Empty);
    assert_eq!(nothing.first_hit(&Ray::new([0.0; 3], [1.0; 3])).unwrap(), None);
    assert_eq!(nothing.proximity([2.0; 3], f64::INFINITY).unwrap(), None);
    assert_eq!(nothing.sweep_sphere(&ball, [1.0; 3]).unwrap(), None);
    assert_eq!(nothing.collide(&cube(0.0, 8.0), &still).unwrap(), Overlap::Apart);
    assert_eq!(nothing.collide_shape(&ball).unwrap(), Overlap::Apart);
    assert_eq!(nothing.grow(1.0).unwrap(), nothing);
    let mut bytes = Vec::new();
    nothing.write_zoct(&mut bytes).unwrap();
    assert_eq!(Octree::read_zoct(&bytes[..]).unwrap(), nothing);
}

#[test]
fn different_grids_are_an_error_that_points_to_resampling() {
    let error = cube(0.0, 4.0).union(&cube(0.0, 4.0).placed(unit_grid(3)).unwrap()).unwrap_err();
    assert!(matches!(error, Error::DifferentGrids) && error.to_string().contains("resample"));
}

#[test]
fn a_bad_shape_leaves_the_region_as_it_was() {
    let mut region = cube(0.0, 4.0);
    assert_eq!(fault_of(region.add(&Sphere::new([0.0; 3], -1.0))).0, Fault::Negative);
    assert_eq!(fault_of(region.carve(&Sphere::new([f64::NAN; 3], 1.0))).0, Fault::NotFinite);
    assert_eq!(region, cube(0.0, 4.0));
}
