//! Small inputs of the kinds that break other libraries.

use crate::samples::sorted;
use zoctree::*;

fn first_t(body: Aabb<f32, 3>, origin: [f32; 3], direction: [f32; 3]) -> Option<f32> {
    let hit = BoxTree::new(&[body]).unwrap().first_hit(&Ray::new(origin, direction)).unwrap();
    hit.map(|hit| hit.t)
}

#[test]
fn spheres_with_one_center_pair_once_each() {
    let spheres =
        Vec::from_iter((1..=100_u8).map(|radius| Sphere::new([1.0; 3], f32::from(radius))));
    let all = Vec::from_iter((0..100).flat_map(|i| (i + 1..100).map(move |j| [i, j])));
    assert_eq!(sorted(BoxTree::new(&spheres).unwrap().overlapping_pairs().unwrap()), all);
}

#[test]
fn boxes_one_float_apart_do_not_pair() {
    let spans = [(0.0, 0.5), (0.5, 1.0), (0.5_f32.next_up(), 1.0)];
    let boxes = spans.map(|(low, high)| Aabb::new([low, 0.0, 0.0], [high, 1.0, 1.0]));
    assert_eq!(
        sorted(BoxTree::new(&boxes).unwrap().overlapping_pairs().unwrap()),
        [[0, 1], [1, 2]]
    );
}

#[test]
fn a_ray_in_a_face_hits() {
    for origin in [[-1.0, 0.5, 0.5], [-1.0, 0.0, 0.5]] {
        for direction in [[1.0, 0.0, 0.0], [1.0, -0.0, 0.0]] {
            assert_eq!(first_t(Aabb::new([0.0; 3], [1.0; 3]), origin, direction), Some(1.0));
        }
    }
}

#[test]
fn a_ray_hits_a_flat_box() {
    let sheet = Aabb::new([0.0, 0.0, 2.0], [4.0, 4.0, 2.0]);
    assert_eq!(first_t(sheet, [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]), Some(2.0));
}

#[test]
fn a_ray_through_a_corner_hits() {
    assert_eq!(first_t(Aabb::new([3.0; 3], [4.0; 3]), [-1.0; 3], [1.0; 3]), Some(4.0));
}

#[test]
fn a_ray_from_inside_hits_at_zero() {
    let cube = Aabb::new([0.0; 3], [1.0; 3]);
    assert_eq!(first_t(cube, [0.25, 0.5, 0.5], [1.0, 0.0, 0.0]), Some(0.0));
}

#[test]
fn the_first_hit_is_on_a_sphere_and_not_on_its_bounds() {
    let spheres = [Sphere::new([10.0_f32, 0.0, 0.0], 5.0), Sphere::new([6.5, 4.0, 0.0], 0.5)];
    let ray = Ray::new([0.0, 4.0, 0.0], [1.0, 0.0, 0.0]);
    let hit = BoxTree::new(&spheres).unwrap().first_hit(&ray).unwrap();
    assert_eq!(hit, Some(BodyHit { index: 1, t: 6.0 }));
}
