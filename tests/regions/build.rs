use crate::common::classic::{Classic, Cube};
use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use zoctree::*;

fn assert_equals_classic<const D: usize, const N: usize>(random: &mut Random) {
    let p = random.random_range(2..if D == 2 { 13 } else { 9 });
    let (sphere, block) =
        (Sphere::new(point::<D>(random, 0.0, 1.0), random.random()), any_box::<D>(random));
    let of_sphere = |cube: Cube<D>| cube.against_sphere(sphere.center, sphere.radius);
    let of_box = |cube: Cube<D>| cube.against_box(block.min, block.max);
    let shapes: [&dyn Shape<D>; 2] = [&sphere, &block];
    let solids: [&dyn Fn(Cube<D>) -> State; 2] = [&of_sphere, &of_box];
    for (shape, solid) in shapes.into_iter().zip(solids) {
        let ours = Region::build(shape, unit_grid(p - 2)).unwrap();
        assert_eq!(
            ours.to_df(),
            Classic::<N>::textbook(Cube::UNIT, p, &solid).merged(&Classic::Black).to_df()
        );
        let gray = Classic::<N>::build(Cube::UNIT, p - 2, &solid);
        assert_eq!(ours.to_df_lossless(), gray.merged(&Classic::Gray).to_df());
        assert_eq!(ours.inner().to_df(), gray.merged(&Classic::White).to_df());
        assert_eq!(ours.outer().to_df_lossless(), ours.to_df());
    }
}

#[test]
fn df_text_equals_the_classic_algorithms() {
    for_seeds(60, assert_equals_classic::<2, 4>);
    for_seeds(60, assert_equals_classic::<3, 8>);
}

#[test]
fn the_reference_sphere_equals_the_classic_at_p_7() {
    let classic = Classic::<8>::textbook(Cube::UNIT, 7, &|cube| cube.against_sphere([0.5; 3], 0.4));
    let ours = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(5)).unwrap();
    assert_eq!(ours.to_df(), classic.merged(&Classic::Black).to_df());
}

#[test]
fn a_spheres_gap_halves_with_each_level() {
    let gap = |depth| {
        let volume = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(depth)).unwrap().volume();
        assert!(volume.contains(4.0 / 3.0 * std::f64::consts::PI * 0.064));
        volume.max - volume.min
    };
    for depth in 4..10 {
        let ratio = gap(depth) / gap(depth + 1);
        assert!((1.8..2.2).contains(&ratio), "ratio {ratio} at depth {depth}");
    }
}

#[test]
fn the_sphere_at_depth_10_takes_under_4_mb() {
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(10)).unwrap();
    assert!(ball.heap_bytes() <= 4_000_000);
    assert_eq!(bytemuck::cast_slice::<Node, u8>(ball.nodes()).len(), 16 * ball.nodes().len());
}

#[test]
fn an_aligned_box_has_no_partial_cells_at_any_depth() {
    for depth in [1, 2, 3, 20, 21] {
        let grid = Grid::new([0.0; 3], 8.0, depth).unwrap();
        let block = Octree::build(&Aabb::new([0.0; 3], [4.0; 3]), grid).unwrap();
        assert_eq!(block.to_df_lossless(), "(BWWWWWWW");
        assert_eq!(block.volume(), Bounds { min: 64.0, max: 64.0 });
    }
}

#[test]
fn the_deepest_grids_resolve_a_tiny_ball() {
    fn case<const D: usize>() {
        let grid = unit_grid::<D>(Grid::<D>::MAX_DEPTH);
        let ball = Sphere::new([1.0 - 20.0 * grid.cell_size(); D], 9.5 * grid.cell_size());
        let region = Region::build(&ball, grid).unwrap();
        let points = [ball.center, [1.0; D], [0.5; D]];
        assert_eq!(
            region.classify_points(&points).unwrap(),
            [State::Full, State::Empty, State::Empty]
        );
        assert_eq!(region.classify_sphere(&ball).unwrap(), State::Partial);
        assert!(region.first_hit(&Ray::new([0.0; D], [1.0; D])).unwrap().is_some());
        assert_eq!(Region::from_df(&region.to_df_lossless(), grid).unwrap(), region);
        assert_eq!(region.leaf_depth(), grid.depth());
    }
    case::<2>();
    case::<3>();
}

#[test]
fn too_deep_and_too_large_are_errors() {
    assert!(matches!(Grid::new([0.0; 3], 1.0, 22), Err(Error::TooDeep { depth: 22, limit: 21 })));
    assert!(matches!(Grid::new([0.0; 2], 1.0, 32), Err(Error::TooDeep { depth: 32, limit: 31 })));
    let ball = Sphere::new([0.5; 3], 0.4);
    assert!(matches!(Octree::build(&ball, unit_grid(21)), Err(Error::TooManyNodes { .. })));

    let nodes = Octree::build(&ball, unit_grid(7)).unwrap().nodes().len();
    let limited = |max_nodes| {
        Octree::build_with(&ball, unit_grid(7), &BuildOptions { max_nodes, progress: None })
    };
    assert!(limited(nodes).is_ok());
    assert!(matches!(limited(nodes - 1), Err(Error::TooManyNodes { limit }) if limit == nodes - 1));
}

#[test]
fn progress_reaches_the_node_count() {
    let most = AtomicUsize::new(0);
    let progress = |made, needed| {
        assert!(made <= needed);
        most.fetch_max(made, Relaxed);
    };
    let options = BuildOptions { progress: Some(&progress), ..Default::default() };
    let ball = Octree::build_with(&Sphere::new([0.5; 3], 0.4), unit_grid(9), &options).unwrap();
    assert_eq!(most.into_inner(), ball.nodes().len());
}

property!(100, fn coarsening_equals_pooling_a_dense_grid(random) {
    let fine = any_region::<D>(random);
    let depth = random.random_range(0..=fine.grid().depth());
    let shift = D as u32 * (fine.grid().depth() - depth);
    let mut cells = dense(&fine);
    cells.sort_by_key(|(cell, _)| cell.key());
    let coarse = fine.coarsen(depth).unwrap();
    for (cell, state) in dense(&coarse) {
        let parts = &cells[(cell.key() << shift) as usize..][..1 << shift];
        assert_eq!(state, shared(parts.iter().map(|part| part.1)));
        assert_eq!(state, fine.state(cell));
    }
    assert_eq!(Region::from_df(&coarse.to_df_lossless(), *coarse.grid()).unwrap(), coarse);
    assert!(fine.coarsen(fine.grid().depth() + 1).is_err());
});

property!(100, fn dense_grids_round_trip_and_slice(random) {
    let region = any_region::<D>(random);
    let (grid, n) = (*region.grid(), region.grid().resolution());
    assert_eq!(Region::from_dense(&region.to_dense().unwrap(), [n; D], grid).unwrap(), region);

    let (axis, start) = (random.random_range(0..D), random.random_range(0..=n));
    let layers = start..random.random_range(start..=n);
    let in_slab = dense(&region).into_iter().filter(|(cell, _)| layers.contains(&cell.coordinates()[axis]));
    let slab: Vec<State> = in_slab.map(|(_, state)| state).collect();
    assert_eq!(region.to_dense_slab(axis, layers).unwrap(), slab);
});

#[test]
fn a_dense_array_smaller_than_the_grid_starts_at_its_origin() {
    let grid = Grid::new([0.0; 2], 4.0, 2).unwrap();
    let region =
        Quadtree::from_dense(&[true, true, false, true, true, true], [3, 2], grid).unwrap();
    assert_eq!(region.to_df(), "(B(WWBWWW");
    assert!(matches!(
        Quadtree::from_dense(&[true], [3, 2], grid),
        Err(Error::Length { expected: 6, .. })
    ));
    assert_eq!(fault_of(Quadtree::from_dense(&[true; 5], [5, 1], grid)).0, Fault::OutsideGrid);
    let deep = Octree::from_df("B", unit_grid(12)).unwrap();
    assert!(matches!(deep.to_dense(), Err(Error::ResultTooLarge { .. })));
}

property!(60, fn a_cloud_fills_exactly_the_cells_of_its_points(random) {
    let grid = any_grid::<D>(random, 5);
    let points: Vec<[f64; D]> = (0..random.random_range(0..400)).map(|_| snapped(random)).collect();
    let occupied: std::collections::HashSet<_> = points.iter().filter_map(|&p| grid.cell_at(p)).collect();
    let region = Region::from_points(&points, grid).unwrap();
    for (cell, state) in dense(&region) {
        assert_eq!(state, State::from(occupied.contains(&cell)));
    }
    assert_eq!(region, Region::from_df(&region.to_df(), grid).unwrap());
});

#[test]
fn each_point_of_a_cloud_is_in_its_own_cell() {
    for (xs, size, depth) in
        [(&[0.3, 0.6, 0.7][..], 0.1, 2), (&[0.0, 8.25], 1.0, 4), (&[5.0], 1.0, 0)]
    {
        let points: Vec<_> = xs.iter().map(|&x| [x, 0.0, 0.0]).collect();
        let grid = Grid::with_cell_size(Aabb::around(&points), size).unwrap();
        assert_eq!(grid.depth(), depth);
        let states = Octree::from_points(&points, grid).unwrap().classify_points(&points).unwrap();
        assert_eq!(states, vec![State::Full; xs.len()]);
    }
    let bad = Octree::from_points(&[[0.0; 3], [0.0, f64::NAN, 0.0]], unit_grid(3));
    assert_eq!(fault_of(bad), (Fault::NotFinite, Some(1)));
}

property!(2, fn results_do_not_depend_on_threads_or_instructions(random) {
    let scene: Scene<D> = (0..4).map(|_| any_scene::<D>(random)).collect();
    let scene = scene.subtract(Sphere::new([0.5; D], 0.45)).add(Sphere::new([0.5; D], 0.4));
    let points: Vec<[f32; D]> = (0..140_000).map(|_| snapped(random).map(|x| x as f32)).collect();
    let few = points.windows(2).take(9000);
    let boxes: Vec<_> = few.clone().map(|p| Aabb::new(p[0], p[0].map(|x| x + 0.02))).collect();
    let spheres: Vec<_> = few.clone().map(|p| Sphere::new(p[0], 0.02)).collect();
    let rays: Vec<_> = few.map(|p| Ray::new(p[0], p[1].map(|x| x - 0.55))).collect();
    assert_reproducible(|| {
        let solid = Solid::build(scene.clone(), unit_grid(if D == 2 { 15 } else { 8 })).unwrap();
        let region = solid.region();
        let text = region.to_df_lossless();
        let states = [region.classify_points(&points), region.classify_boxes(&boxes), region.classify_spheres(&spheres)];
        (
            (region.clone(), Region::from_df(&text, *region.grid()).unwrap(), text),
            (states.map(Result::unwrap), solid.contains_batch(&points).unwrap()),
            (region.first_hit_batch(&rays).unwrap(), region.intervals_batch(&rays).unwrap()),
            region.volume_in_sphere_batch(&spheres[..300]).unwrap(),
        )
    });
});
