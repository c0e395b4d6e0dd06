use crate::common::classic::Cube;
use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

property!(60, fn points_equal_a_lookup_in_the_dense_grid(random) {
    let region = any_region::<D>(random);
    let (grid, cells) = (region.grid(), region.to_dense().unwrap());
    let wall = |axis: usize, i: u32| grid.origin()[axis] + f64::from(i) * grid.cell_size();
    let lookup = |p: [f64; D]| {
        let index = |axis: usize| (1..grid.resolution()).take_while(|&i| wall(axis, i) <= p[axis]).count();
        let slot: usize = (0..D).map(|axis| index(axis) << (axis as u32 * grid.depth())).sum();
        if grid.bounds().contains(p) { cells[slot] } else { State::Empty }
    };
    // The batch's size picks the depth of its table.
    let count = *[0, 5, 700, 20_000].choose(random).unwrap();
    let points: Vec<[f64; D]> = (0..count).map(|_| snapped(random)).collect();
    let mut states = vec![State::Partial; 100];
    region.classify_points_into(&points, &mut states).unwrap();
    assert_eq!(states, points.iter().map(|&p| lookup(p)).collect::<Vec<_>>());

    let singles: Vec<[f32; D]> = points.iter().map(|p| p.map(|x| x as f32)).collect();
    for (&p, state) in singles.iter().zip(region.classify_points(&singles).unwrap()) {
        assert_eq!(state, lookup(p.map(f64::from)));
        assert_eq!(state, region.classify_point(p).unwrap());
    }
});

property!(3, fn large_batches_in_deep_trees_equal_single_queries(random) {
    let depth = random.random_range(8..11) + if D == 2 { 7 } else { 0 };
    let ball = Region::build(&Sphere::new([0.5; D], 0.4), unit_grid(depth)).unwrap();
    let near_surface = |_| {
        let (v, radius) = (point::<D>(random, -1.0, 1.0), 0.4 + random.random_range(-1.0_f64..1.0).powi(9));
        v.map(|x| 0.5 + x * radius / v.iter().map(|x| x * x).sum::<f64>().sqrt())
    };
    let points: Vec<[f64; D]> = (0..150_000).map(near_surface).collect();
    for (&p, state) in points.iter().zip(ball.classify_points(&points).unwrap()) {
        assert_eq!(state, ball.leaf_at(p).map_or(State::Empty, |leaf| leaf.1));
    }
});

fn overlap<const D: usize>(a: &Aabb<f64, D>, b: &Aabb<f64, D>) -> f64 {
    (0..D)
        .map(|axis| (a.max[axis].min(b.max[axis]) - a.min[axis].max(b.min[axis])).max(0.0))
        .product()
}

fn outside<const D: usize>(grid: &Grid<D>, query: &Aabb<f64, D>) -> Option<State> {
    (grid.bounds().hull(query) != grid.bounds()).then_some(State::Empty)
}

property!(80, fn boxes_equal_a_loop_over_the_leaves(random) {
    let region = any_region::<D>(random);
    let grid = region.grid();
    let leaves: Vec<_> = region.leaves().map(|(cell, state)| (cell.bounds(grid), state)).collect();
    let any_query = |_| {
        let (min, size) = (snapped::<D>(random), *[0.01, 0.125, 0.3, 2.0].choose(random).unwrap());
        Aabb::new(min, min.map(|x| x + size * f64::from(random.random_range(1..3))))
    };
    let queries: Vec<_> = (0..40).map(any_query).collect();
    let answers = region.classify_boxes(&queries).unwrap().into_iter().zip(region.volume_in_box_batch(&queries).unwrap());
    for (query, (state, volume)) in queries.iter().zip(answers) {
        let met = leaves.iter().filter(|leaf| overlap(&leaf.0, query) > 0.0).map(|leaf| leaf.1);
        assert_eq!(state, shared(met.chain(outside(grid, query))), "{query:?}");
        assert_eq!(state, region.classify_box(query).unwrap());
        let sum = |least| leaves.iter().filter(|l| l.1 >= least).map(|l| overlap(&l.0, query)).sum::<f64>();
        assert!((volume.min - sum(State::Full)).abs() + (volume.max - sum(State::Partial)).abs() < 1e-11);
    }
    for (bounds, state) in leaves.iter().take(200) {
        assert_eq!(region.classify_box(bounds).unwrap(), *state);
    }
    for p in (0..100).map(|_| snapped::<D>(random)) {
        assert_eq!(region.classify_box(&Aabb::new(p, p)).unwrap(), region.classify_point(p).unwrap());
        assert_eq!(region.classify_sphere(&Sphere::new(p, 0.0)).unwrap(), region.classify_point(p).unwrap());
    }
});

property!(80, fn spheres_equal_a_loop_over_the_cells(random) {
    let region = any_region::<D>(random);
    let grid = region.grid();
    let cubes = dense(&region).into_iter().map(|(cell, state)| (Cube { min: cell.bounds(grid).min, side: grid.cell_size() }, state));
    let cubes: Vec<_> = cubes.collect();
    let any_query = |_| Sphere::new(point::<D>(random, -0.2, 1.2), random.random::<f64>().powi(3));
    let queries: Vec<_> = (0..20).map(any_query).collect();
    let answers = region.classify_spheres(&queries).unwrap().into_iter().zip(region.volume_in_sphere_batch(&queries).unwrap());
    for (query, (state, volume)) in queries.iter().zip(answers) {
        let relations: Vec<_> = cubes.iter().map(|(cube, state)| (cube.against_sphere(query.center, query.radius), *state)).collect();
        let met = relations.iter().filter(|r| r.0 != State::Empty).map(|r| r.1);
        assert_eq!(state, shared(met.chain(outside(grid, &query.bounds()))), "{query:?}");
        assert_eq!(state, region.classify_sphere(query).unwrap());
        if state == State::Partial {
            let sum = |least| relations.iter().filter(|r| r.0.min(r.1) >= least).count() as f64 * grid.cell_size().powi(D as i32);
            assert!((volume.min - sum(State::Full)).abs() < 1e-12 && volume.max <= sum(State::Partial) + 1e-12);
        }
    }
});

property!(40, fn batches_that_get_a_table_equal_single_queries(random) {
    let region = match random.random_bool(0.5) {
        true => any_region::<D>(random),
        false => Region::build(&any_scene(random), any_grid(random, if D == 2 { 13 } else { 8 })).unwrap(),
    };
    let (count, most) = (*[300, 3000, 20_000].choose(random).unwrap(), 0.5_f64.powi(random.random_range(0..8)));
    let any_query = |_| {
        let center = if random.random_bool(0.5) { snapped(random) } else { point::<D>(random, -0.2, 1.2) };
        Sphere::new(center, most * [0.0, 0.25, 1.0, random.random()].choose(random).unwrap())
    };
    let spheres: Vec<_> = (0..count).map(any_query).collect();
    let boxes: Vec<_> = spheres.iter().map(Shape::bounds).collect();
    for (sphere, state) in spheres.iter().zip(region.classify_spheres(&spheres).unwrap()) {
        assert_eq!(state, region.classify_sphere(sphere).unwrap(), "{sphere:?}");
    }
    for (query, state) in boxes.iter().zip(region.classify_boxes(&boxes).unwrap()) {
        assert_eq!(state, region.classify_box(query).unwrap(), "{query:?}");
    }
});

#[test]
fn the_volume_of_a_lens_lies_within_the_bounds() {
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(9)).unwrap();
    let lens = ball.volume_in_sphere(&Sphere::new([0.9_f32, 0.5, 0.5], 0.4)).unwrap();
    assert!(lens.contains(5.0 / 12.0 * std::f64::consts::PI * 0.064) && lens.max < 1.06 * lens.min);

    // One huge leaf in a deep grid: the sphere's surface is followed only so far.
    let block = Octree::from_df("B", unit_grid(21)).unwrap();
    let octant = block.volume_in_sphere(&Sphere::new([0.0; 3], 0.5)).unwrap();
    assert!(octant.contains(std::f64::consts::PI / 48.0) && octant.max < 1.06 * octant.min);
    let within = block.volume_in_sphere(&Sphere::new([0.5; 3], 0.5)).unwrap();
    assert!((within.min - std::f64::consts::PI / 6.0).abs() < 1e-15 && within.min == within.max);
}

#[test]
fn bad_queries_name_the_item() {
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(6)).unwrap();
    let mut points = vec![[0.5_f32; 3]; 300_000];
    (points[200_001][1], points[250_000][0]) = (f32::NAN, f32::INFINITY);
    let error = ball.classify_points(&points).unwrap_err();
    assert_eq!(error.to_string(), "point 200001 has a value that is NaN or infinite");
    assert_eq!(fault_of(ball.classify_point([2e18_f32; 3])), (Fault::OutOfRange, None));
    let boxes = [Aabb::new([0.0; 3], [1.0; 3]), Aabb::new([1.0; 3], [0.0; 3])];
    assert_eq!(fault_of(ball.classify_boxes(&boxes)), (Fault::Inverted, Some(1)));
    assert_eq!(fault_of(ball.volume_in_box_batch(&boxes)), (Fault::Inverted, Some(1)));
    assert_eq!(
        fault_of(ball.classify_spheres(&[Sphere::new([0.0; 3], -1.0)])),
        (Fault::Negative, Some(0))
    );
    // A table must not settle a bad query that lies in empty space.
    for (bad, fault) in
        [(-0.01, Fault::Negative), (f64::NAN, Fault::NotFinite), (1e200, Fault::OutOfRange)]
    {
        let mut spheres = vec![Sphere::new([0.05; 3], 0.01); 5000];
        spheres[4321].radius = bad;
        assert_eq!(fault_of(ball.classify_spheres(&spheres)), (fault, Some(4321)));
    }
    let mut many = vec![Aabb::new([0.0; 3], [0.01; 3]); 5000];
    many[4321].max[1] = -1e-9;
    assert_eq!(fault_of(ball.classify_boxes(&many)), (Fault::Inverted, Some(4321)));
    assert_eq!(ball.classify_box(&Aabb::new([-1e150; 3], [1e150; 3])).unwrap(), State::Partial);
}
