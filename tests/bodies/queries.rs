use crate::common::*;
use crate::samples::*;
use zoctree::*;

fn assert_meeting<T: Real, const D: usize, B: Body<T, D>>(
    sample: &Sample<T, D>,
    queries: &[B],
    plain: impl Fn(&B) -> Plain<T, D>,
) {
    let tree = sample.tree();
    let rows = tree.meeting_batch(queries).unwrap();
    assert_eq!(rows.len(), queries.len());
    for (query, row) in queries.iter().zip(rows.iter()) {
        let meets = |&index: &u32| sample.bodies[index as usize].is_within(T::ZERO, &plain(query));
        let (expected, mut visited) =
            (Vec::from_iter((0..tree.len() as u32).filter(meets)), vec![]);
        tree.for_each_meeting(query, |index| visited.push(index as u32)).unwrap();
        for found in [row.to_vec(), tree.meeting(query).unwrap(), visited] {
            assert_eq!(sorted(found), expected);
        }
        assert_eq!(tree.count_meeting(query).unwrap(), expected.len());
    }
}

property!(60, fn bodies_that_meet_a_query_equal_a_plain_loop(random) {
    let steps = pick(random, &[32.0, 1e15]);
    let (sample, queries) = (Sample::<T, D>::any(random), Sample::new(random, 40, steps));
    let points = Vec::from_iter(queries.bodies.iter().map(|body| body.core.min));
    assert_meeting(&sample, &points, |&point| Plain::at(point));
    assert_meeting(&sample, &queries.boxes(), |&core| Plain { core, radius: T::ZERO });
    assert_meeting(&sample, &queries.spheres(), |ball| Plain { radius: ball.radius, ..Plain::at(ball.center) });
});

/// The least measure and its index. Ties go to the body that is first in the tree's order.
fn least<T: Real, const D: usize>(
    tree: &BoxTree<T, D>,
    measure: impl Fn(usize) -> Option<T>,
) -> Option<(usize, T)> {
    let all =
        tree.order().iter().filter_map(|&index| Some((index as usize, measure(index as usize)?)));
    all.min_by(|a, b| a.1.partial_cmp(&b.1).unwrap())
}

property!(60, fn the_nearest_body_equals_a_plain_loop(random) {
    let (sample, reach) = (Sample::<T, D>::any(random), pick(random, &[1.0, 2.0, 1e6]));
    let points = Vec::from_iter((0..50).map(|_| point(random, 1.0 - reach, reach).map(T::from_f64)));
    let tree = sample.tree();
    for (&point, found) in points.iter().zip(tree.nearest_batch(&points).unwrap()) {
        let gap = |body: Plain<T, D>| body.core_distance(&Plain::at(point)) - body.radius;
        let expected = least(&tree, |index| Some(gap(sample.bodies[index]).greater(T::ZERO)));
        assert_eq!(found.map(|found| (found.index, found.distance)), expected);
        assert_eq!(tree.nearest(point).unwrap(), found);
    }
});

/// The slab test, on a closed box.
fn box_entry<T: Real, const D: usize>(ray: &Ray<T, D>, bounds: &Aabb<T, D>) -> Option<T> {
    let (mut enter, mut exit) = (T::ZERO, ray.max_t);
    for axis in 0..D {
        let (origin, step) = (ray.origin[axis], ray.direction[axis]);
        let [a, b] = [bounds.min, bounds.max].map(|wall| (wall[axis] - origin) / step);
        if step != T::ZERO {
            (enter, exit) = (enter.greater(a.lesser(b)), exit.lesser(a.greater(b)));
        } else if origin < bounds.min[axis] || origin > bounds.max[axis] {
            return None;
        }
    }
    (enter <= exit).then_some(enter)
}

/// The quadratic formula, on a sphere that is larger by `extra`.
fn sphere_entry<T: Real, const D: usize>(ray: &Ray<T, D>, body: &Plain<T, D>, extra: f64) -> f64 {
    let radius = (body.radius.into() + extra).max(0.0);
    let (mut a, mut b, mut c) = (0.0, 0.0, -radius * radius);
    for axis in 0..D {
        let gap: f64 = body.core.min[axis].into() - ray.origin[axis].into();
        let step: f64 = ray.direction[axis].into();
        (a, b, c) = (a + step * step, b + step * gap, c + gap * gap);
    }
    let t = if c <= 0.0 { 0.0 } else { (b - (b * b - a * c).sqrt()) / a };
    if radius > 0.0 && (0.0..=ray.max_t.into()).contains(&t) { t } else { f64::INFINITY }
}

property!(80, fn the_first_hit_equals_a_plain_loop(random) {
    let sample = Sample::<T, D>::any(random);
    let (tree, rays) = (sample.tree(), Vec::from_iter((0..80).map(|_| any_ray(random))));
    for (ray, hit) in rays.iter().zip(tree.first_hit_batch(&rays).unwrap()) {
        assert_eq!(tree.first_hit(ray).unwrap(), hit);
        if !sample.round {
            let expected = least(&tree, |index| box_entry(ray, &sample.bodies[index].core));
            assert_eq!(hit.map(|hit| (hit.index, hit.t)), expected, "{ray:?}");
            continue;
        }
        // Formulas round differently, so the hit lies between those on smaller and larger spheres.
        let t = hit.map_or(f64::INFINITY, |hit| hit.t.into());
        assert!(sample.bodies.iter().all(|body| t <= sphere_entry(ray, body, -1e-5)), "{ray:?}");
        assert!(hit.is_none_or(|hit| sphere_entry(ray, &sample.bodies[hit.index], 1e-5) <= t), "{ray:?}");
    }
});

property!(40, fn the_callers_own_test_decides_a_hit(random) {
    let sample = Sample::<T, D>::any(random);
    let (tree, rays) = (sample.tree(), Vec::from_iter((0..80).map(|_| any_ray(random))));
    // Every other body holds a smaller box, and the rest hold nothing.
    let test = |ray: &Ray<T, D>, index: usize| {
        let Plain { core, radius } = sample.bodies[index];
        let held = Aabb::new(core.center(), core.max.map(|x| x + radius * T::from_f64(0.5)));
        box_entry(ray, &held).filter(|_| index.is_multiple_of(2))
    };
    for (ray, hit) in rays.iter().zip(tree.first_hit_by_batch(&rays, test).unwrap()) {
        assert_eq!(hit.map(|hit| (hit.index, hit.t)), least(&tree, |index| test(ray, index)));
        assert_eq!(tree.first_hit_by(ray, |index| test(ray, index)).unwrap(), hit);
    }
});

property!(2, fn batches_large_enough_to_be_sorted_answer_in_the_callers_order(random) {
    let tree = Sample::<T, D>::new(random, 50_000, 1e15).tree();
    let rays = Vec::from_iter((0..1500).map(|_| any_ray(random)));
    let points = Vec::from_iter(rays.iter().map(|ray| ray.origin));
    let (hits, nearest) = (tree.first_hit_batch(&rays).unwrap(), tree.nearest_batch(&points).unwrap());
    let rows = tree.meeting_batch(&points).unwrap();
    for (index, ray) in rays.iter().enumerate() {
        assert_eq!(hits[index], tree.first_hit(ray).unwrap());
        assert_eq!(nearest[index], tree.nearest(ray.origin).unwrap());
        assert_eq!(rows[index], tree.meeting(&ray.origin).unwrap());
    }
});
