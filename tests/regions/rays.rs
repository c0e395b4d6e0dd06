use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

/// The slab test, on a closed box.
fn passage<const D: usize>(ray: &Ray<f64, D>, bounds: &Aabb<f64, D>) -> Option<Interval> {
    let (mut enter, mut exit) = (0.0_f64, ray.max_t);
    for axis in 0..D {
        let [a, b] = [bounds.min, bounds.max]
            .map(|wall| (wall[axis] - ray.origin[axis]) / ray.direction[axis]);
        if ray.direction[axis] != 0.0 {
            (enter, exit) = (enter.max(a.min(b)), exit.min(a.max(b)));
        } else if !(bounds.min[axis]..=bounds.max[axis]).contains(&ray.origin[axis]) {
            return None;
        }
    }
    (enter <= exit).then_some(Interval { enter, exit })
}

/// Often along walls, through corners, from inside, from far away, or of finite length.
fn any_ray<const D: usize>(random: &mut Random) -> Ray<f64, D> {
    let mut direction = match random.random_range(0..3) {
        0 => point(random, -1.0, 1.0),
        1 => point(random, -1.0, 1.0).map(|x: f64| x.powi(21)),
        _ => std::array::from_fn(|_| *[0.0, -0.0, 1.0, -1.0, 3.0].choose(random).unwrap()),
    };
    if direction.iter().all(|x| x.abs() < 1e-3) {
        direction[0] = 1.0;
    }
    let back = *[0.0, 2.0, 2.0, 1e6, 1e13].choose(random).unwrap();
    let ray = Ray::new(Ray::new(snapped(random), direction).at(-back), direction);
    if random.random_bool(0.3) {
        ray.until(back + f64::from(random.random_range(0..4)) / 8.0)
    } else {
        ray
    }
}

property!(200, fn rays_equal_a_loop_over_the_leaves(random) {
    let region = any_region::<D>(random);
    let solid: Vec<_> = region.leaves().filter(|leaf| leaf.1 != State::Empty).map(|leaf| leaf.0.bounds(region.grid())).collect();
    let rays: Vec<Ray<f64, D>> = (0..60).map(|_| any_ray(random)).collect();
    let (hits, rows) = (region.first_hit_batch(&rays).unwrap(), region.intervals_batch(&rays).unwrap());
    for ((ray, hit), row) in rays.iter().zip(hits).zip(rows.iter()) {
        let mut expected: Vec<_> = solid.iter().filter_map(|bounds| passage(ray, bounds)).collect();
        expected.sort_by(|a, b| a.enter.total_cmp(&b.enter));
        expected.dedup_by(|next, last| {
            let joined = next.enter <= last.exit;
            last.exit = if joined { last.exit.max(next.exit) } else { last.exit };
            joined
        });
        assert_eq!(row, expected, "{ray:?}");
        assert_eq!(hit.map(|hit| hit.t), expected.first().map(|first| first.enter), "{ray:?}");
        assert_eq!(hit, region.first_hit(ray).unwrap());

        let Some(hit) = hit else { continue };
        let bounds = hit.cell.bounds(region.grid());
        assert_eq!(region.state(hit.cell), hit.state);
        assert_eq!(passage(ray, &bounds).map(|span| span.enter), Some(hit.t));
        match hit.normal.iter().position(|&n| n != 0) {
            None => assert!(hit.inside && bounds.contains(ray.origin)),
            Some(axis) => {
                let wall = if hit.normal[axis] < 0 { bounds.min[axis] } else { bounds.max[axis] };
                assert_eq!((wall - ray.origin[axis]) / ray.direction[axis], hit.t);
            }
        }
    }
});

fn block(min: f64, max: f64, side: f64) -> Octree {
    Octree::build(&Aabb::new([min; 3], [max; 3]), Grid::new([0.0; 3], side, 4).unwrap()).unwrap()
}

#[test]
fn a_ray_in_a_wall_cannot_slip_through() {
    for region in [block(0.0, 1.0, 1.0), block(0.0, 1.0, 4.0)] {
        for origin in [[-1.0_f32, 0.5, 0.5], [-1.0, 0.0, 0.5], [-1.0, 1.0, 1.0]] {
            for direction in [[1.0, 0.0, 0.0], [1.0, -0.0, 0.0]] {
                let hit = region.first_hit(&Ray::new(origin, direction)).unwrap().unwrap();
                assert_eq!((hit.t, hit.normal, hit.state), (1.0, [-1, 0, 0], State::Full));
            }
        }
    }
}

#[test]
fn a_ray_through_corners_hits() {
    let ray = Ray::new([-1.0; 3], [1.0; 3]);
    assert_eq!(ray.at(block(3.0, 4.0, 4.0).first_hit(&ray).unwrap().unwrap().t), [3.0; 3]);
}

#[test]
fn a_ray_from_inside_hits_at_zero() {
    let (region, ray) = (block(0.0, 1.0, 4.0), Ray::new([0.25, 0.5, 0.5], [1.0, 0.0, 0.0]));
    let hit = region.first_hit(&ray).unwrap().unwrap();
    assert_eq!((hit.t, hit.inside), (0.0, true));
    assert_eq!(region.intervals(&ray).unwrap(), [Interval { enter: 0.0, exit: 0.75 }]);
}

#[test]
fn bad_rays_name_the_item() {
    let (region, good) = (block(0.0, 1.0, 4.0), Ray::new([0.0; 3], [1.0; 3]));
    let zero = Ray::new([0.0; 3], [0.0; 3]);
    assert_eq!(fault_of(region.first_hit_batch(&[good, zero])), (Fault::ZeroDirection, Some(1)));
    assert_eq!(
        fault_of(region.intervals_batch(&[good, good.until(-1.0)])),
        (Fault::Negative, Some(1))
    );
    assert_eq!(fault_of(region.first_hit(&good.until(f64::NAN))).0, Fault::NotFinite);
}
