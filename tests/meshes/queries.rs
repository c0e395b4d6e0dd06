use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

/// By barycentric coordinates, or else the nearest edge.
fn distance([a, b, c]: [Point; 3], p: Point) -> f64 {
    let (u, v, w) = (sub(b, a), sub(c, a), sub(p, a));
    let normal = cross(u, v);
    let [s, t] = [cross(w, v), cross(u, w)].map(|area| dot(area, normal) / dot(normal, normal));
    if s >= 0.0 && t >= 0.0 && s + t <= 1.0 {
        return dot(w, normal).abs() / dot(normal, normal).sqrt();
    }
    let to_edge = |(from, to): (Point, Point)| {
        let (edge, offset) = (sub(to, from), sub(p, from));
        let gap =
            sub(offset, edge.map(|x| x * (dot(offset, edge) / dot(edge, edge)).clamp(0.0, 1.0)));
        dot(gap, gap).sqrt()
    };
    [(a, b), (b, c), (c, a)].map(to_edge).into_iter().fold(f64::INFINITY, f64::min)
}

/// Möller and Trumbore's test.
fn hit([a, b, c]: [Point; 3], ray: &Ray<f64, 3>) -> Option<f64> {
    let (u, v, w) = (sub(b, a), sub(c, a), sub(ray.origin, a));
    let (p, q) = (cross(ray.direction, v), cross(w, u));
    let [s, r, t] = [dot(w, p), dot(ray.direction, q), dot(v, q)].map(|x| x / dot(u, p));
    (s >= 0.0 && r >= 0.0 && s + r <= 1.0 && t >= 0.0 && t <= ray.max_t).then_some(t)
}

#[test]
fn nearest_points_equal_a_plain_loop() {
    for_seeds(20, |random| {
        let soup = &blob(random)[random.random_range(0..2)..];
        let (mesh, spread) = (mesh(soup), *[0.5, 0.5, 30.0, 1e9].choose(random).unwrap());
        let points: Vec<Point> =
            (0..1100).map(|_| point(random, 0.5 - spread, 0.5 + spread)).collect();
        let answers = mesh
            .nearest_batch(&points)
            .unwrap()
            .into_iter()
            .zip(mesh.signed_distance_batch(&points).unwrap());
        for (&p, (found, signed)) in points.iter().zip(answers).step_by(5) {
            let (found, expected) = (
                found.unwrap(),
                soup.iter().map(|&triangle| distance(triangle, p)).fold(f64::INFINITY, f64::min),
            );
            assert!((found.distance - expected).abs() < 1e-12 * (1.0 + expected));
            assert!(distance(soup[found.triangle], found.point) < 1e-12 * (1.0 + expected));
            assert_eq!(Some(found), mesh.nearest(p).unwrap());
            assert_eq!(signed, if mesh.contains(p) { -found.distance } else { found.distance });
        }
    });
}

#[test]
fn first_hits_equal_a_plain_loop() {
    for_seeds(20, |random| {
        let soup = &blob(random)[random.random_range(0..2)..];
        let any_ray = |_| {
            let direction =
                if random.random_bool(0.2) { [0.0, -2.0, 0.0] } else { point(random, -1.0, 1.0) };
            let back = *[0.0, 3.0, 1e4].choose(random).unwrap();
            let ray = Ray::new(Ray::new(point(random, 0.0, 1.0), direction).at(-back), direction);
            if random.random() { ray.until(back + 0.1) } else { ray }
        };
        let rays: Vec<_> = (0..300).map(any_ray).collect();
        for (ray, found) in rays.iter().zip(mesh(&reversed(soup)).first_hit_batch(&rays).unwrap()) {
            let expected =
                soup.iter().filter_map(|&triangle| hit(triangle, ray)).min_by(f64::total_cmp);
            assert_eq!(found.is_some(), expected.is_some());
            if let (Some(found), Some(t)) = (found, expected) {
                let [a, b, c] = soup[found.triangle];
                assert!(
                    (found.t - t).abs() < 1e-8
                        && dot(found.normal, cross(sub(b, a), sub(c, a))) > 0.0
                );
            }
        }
    });
}

#[test]
fn no_ray_slips_out_through_an_edge_or_a_vertex() {
    for_seeds(10, |random| {
        let soup = blob(random);
        let (mesh, center) = (mesh(&soup), point::<3>(random, 0.49, 0.51));
        for &[a, b, _] in &soup {
            for target in [a, [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0)] {
                assert!(mesh.first_hit(&Ray::new(center, sub(target, center))).unwrap().is_some());
            }
        }
    });
}

#[test]
fn tangles_of_long_and_of_tiny_triangles_equal_a_plain_loop() {
    for_seeds(4, |random| {
        let any_triangle = |number: i32| {
            let size = if number % 2 == 0 { 1.0 } else { 0.99_f64.powi(number / 2) };
            let center = point::<3>(random, 0.0, size);
            [(); 3].map(|()| sub(center, point(random, -size, size)))
        };
        let soup: Vec<_> = (0..2200).map(any_triangle).collect();
        let mesh = mesh(&soup);
        for _ in 0..100 {
            let size = 0.5_f64.powi(random.random_range(-2..14));
            let (p, direction) = (point(random, -size, size), point(random, -1.0, 1.0));
            let expected = soup.iter().map(|&it| distance(it, p)).fold(f64::INFINITY, f64::min);
            // Corners within a millionth of the mesh's size may have been joined.
            assert!((mesh.nearest(p).unwrap().unwrap().distance - expected).abs() < 1e-5);
            let ray = Ray::new(p, direction);
            let expected = soup.iter().filter_map(|&it| hit(it, &ray)).fold(1e9, f64::min);
            assert!(
                (mesh.first_hit(&ray).unwrap().map_or(1e9, |hit| hit.t) - expected).abs() < 1e-4
            );
        }
    });
}
