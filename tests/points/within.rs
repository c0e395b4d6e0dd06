use crate::common::{Random, point};
use crate::plain::*;
use crate::samples::*;
use std::array::from_fn;
use zoctree::*;

property!(60, a_ball_holds_what_a_plain_loop_finds);
fn a_ball_holds_what_a_plain_loop_finds<T: Real, const D: usize>(random: &mut Random) {
    let sample = Sample::<T, D>::any(random);
    let (Sample { plain, tree, queries }, usual) = (&sample, sample.any_radius(random));
    let mut reused = Vec::new();
    for &query in queries.iter().take(10) {
        let radius = pick(random, &[usual, usual, T::ZERO, T::from_f64(0.7)]);
        let row = plain.row(0, query, &|_| radius);
        tree.within_into(query, radius, &mut reused).unwrap();
        assert_eq!(rising(reused.clone()), Vec::from_iter(row.iter().map(|pair| pair.j as u32)));
        assert_eq!(tree.within(query, radius).unwrap(), reused);
        assert_eq!(tree.count_within(query, radius).unwrap(), row.len());

        let mut visited = Vec::new();
        tree.for_each_within(query, radius, |n| visited.push((n.index, n.distance))).unwrap();
        assert_eq!(rising(visited), rising(row.iter().map(|pair| (pair.j, pair.distance))));
    }
}

property!(60, a_box_holds_what_a_plain_loop_finds);
fn a_box_holds_what_a_plain_loop_finds<T: Real, const D: usize>(random: &mut Random) {
    let Sample { plain, tree, queries } = Sample::<T, D>::any(random);
    // Many queries lie on points, which puts those on a corner.
    let any_box = |&corner: &[T; D]| {
        let size = pick(random, &[1e-9, 0.1, 0.5, 1.5]);
        let step: [T; D] = narrow(on_grid(point(random, -size, size)));
        Aabb::around(&[corner, from_fn(|axis| corner[axis] + step[axis])])
    };
    let boxes: Vec<_> = queries.iter().take(10).map(any_box).collect();
    let (rows, counts) =
        (tree.in_box_batch(&boxes).unwrap(), tree.count_in_box_batch(&boxes).unwrap());
    assert_eq!((rows.len(), counts.len()), (boxes.len(), boxes.len()));
    for ((query, row), count) in boxes.iter().zip(rows.iter()).zip(counts) {
        assert_eq!(
            rising(row.to_vec()),
            plain.inside(&Aabb::new(widen(query.min), widen(query.max)))
        );
        assert_eq!(tree.in_box(query).unwrap(), row);
        assert_eq!((tree.count_in_box(query).unwrap(), count), (row.len(), row.len()));
        let mut visited = Vec::new();
        tree.for_each_in_box(query, |index| visited.push(index as u32)).unwrap();
        assert_eq!(visited, row);
    }
}

property!(40, a_shape_holds_the_points_that_it_contains);
fn a_shape_holds_the_points_that_it_contains<T: Real, const D: usize>(random: &mut Random) {
    let Sample { plain, tree, queries } = Sample::<T, D>::any(random);
    let any_shape = |&query: &[T; D]| {
        let (at, size) = (widen(query), pick(random, &[0.125, 0.5]));
        let (corner, ball) = (at.map(|x| x + size), Sphere::new(at, size));
        match pick(random, &[0, 1, 2, 3]) {
            0 => Scene::new().add(ball),
            1 => Scene::new().add(Aabb::new(at, corner)),
            2 => Scene::new().add(Capsule::new(at, corner, size / 2.0)),
            _ => Scene::new().add(ball).subtract(Aabb::new(at, corner)),
        }
    };
    let shapes: Vec<_> = queries.iter().take(5).map(any_shape).collect();
    let rows = tree.in_shape_batch(&shapes).unwrap();
    assert_eq!(rows.len(), shapes.len());
    for (shape, row) in shapes.iter().zip(rows.iter()) {
        assert_eq!(rising(row.to_vec()), plain.inside(shape));
        assert_eq!(tree.in_shape(shape).unwrap(), row);
        assert_eq!(tree.count_in_shape(shape).unwrap(), row.len());
        let mut visited = Vec::new();
        tree.for_each_in_shape(shape, |index| visited.push(index as u32)).unwrap();
        assert_eq!(visited, row);
    }
}

#[test]
fn a_shape_with_no_end_works_in_open_space() {
    let tree = PointTree::new(&Vec::from_iter((0..1000).map(|i| [f64::from(i), 7.0]))).unwrap();
    assert_eq!(tree.count_in_shape(&HalfSpace::new([499.0, 0.0], [1.0, 0.0])).unwrap(), 500);
    assert_eq!(tree.count_in_shape(&Scene::new()).unwrap(), 0);
}
