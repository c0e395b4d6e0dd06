use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::State::*;
use zoctree::*;

property!(150, fn a_resampled_cell_has_the_state_that_the_leaves_under_it_share(random) {
    let region = small_region::<D>(random);
    let grid = if random.random() {
        any_grid(random, 5)
    } else {
        let side = *[0.25, 0.7, 2.0].choose(random).unwrap();
        Grid::new(snapped(random).map(|x| x - side / 2.0), side, random.random_range(0..6)).unwrap()
    };
    let cube = region.grid().bounds();
    let leaves = Vec::from_iter(region.leaves().map(|(cell, state)| (cell.bounds(region.grid()), state)));
    let cells = dense(&region.resample(grid).unwrap());
    for &(cell, state) in cells.sample(random, 200) {
        let own = cell.bounds(&grid);
        let meets = |leaf: &Aabb<f64, D>| (0..D).all(|k| leaf.min[k] < own.max[k] && own.min[k] < leaf.max[k]);
        let under = leaves.iter().filter(|leaf| meets(&leaf.0)).map(|leaf| leaf.1);
        assert_eq!(state, shared(under.chain((cube.hull(&own) != cube).then_some(Empty))), "{own:?}");
    }
});

property!(100, fn placing_keeps_the_subdivision_in_another_cube(random) {
    let region = any_region::<D>(random);
    let (depth, cube) = (region.grid().depth(), Grid::new([-7.0; D], 3.0, 0).unwrap());
    let finer = region.placed(cube.with_depth(depth + random.random_range(0..4)).unwrap()).unwrap();
    assert!(finer.leaves().eq(region.leaves()));
    let coarse = region.placed(cube.with_depth(random.random_range(0..=depth)).unwrap()).unwrap();
    assert!(dense(&coarse).into_iter().all(|(cell, state)| state == region.state(cell)));
});

property!(100, fn a_regions_bounds_are_those_of_its_cells(random) {
    let region = any_region::<D>(random);
    let leaves = leaves_in(&region, &[Partial, Full]);
    assert_eq!(region.bounds(), leaves.iter().fold(Aabb::empty(), |all, leaf| all.hull(leaf)));
});

property!(60, fn a_moved_region_is_certified_and_tight(random) {
    let (region, pose) = (small_region::<D>(random), any_pose::<D>(random));
    let moved = Region::build(&region.clone().moved(&pose), unit_grid(5)).unwrap();
    let others = [[Partial, Full], [Empty, Full], [Empty, Partial]].map(|states| leaves_in(&region, &states));
    // The box around a turned cell, at the smallest scale.
    let blur = 2.0 * D as f64 * moved.grid().cell_size();
    for _ in 0..200 {
        let point = point(random, 0.0, 1.0);
        let source = pose.inverse().apply(point);
        let (before, after) = (region.classify_point(source).unwrap(), moved.classify_point(point).unwrap());
        let wall = if before == Empty { f64::INFINITY } else { depth_in(region.grid(), source) };
        let is_near_a_change = distance_to(&others[before as usize], source).min(wall) < blur;
        assert!(after == before || (after == Partial && is_near_a_change), "{point:?}");
    }
});
