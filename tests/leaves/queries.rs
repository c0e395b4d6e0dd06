use crate::common::{Random, for_seeds, point};
use crate::plain::{CONNECTIVITIES, any_mesh, cells, follows, overlap, touch, walls};
use zoctree::{Connectivity, Face, Grid, LeafMesh};

#[test]
fn faces_are_the_pairs_of_leaves_that_share_one() {
    fn case<const D: usize>(random: &mut Random) {
        let mesh = any_mesh::<D>(random);
        let (leaves, mut expected) = (cells(&mesh), Vec::new());
        for (axis, periodic) in mesh.periodic().into_iter().enumerate() {
            for (i, a) in leaves.iter().map(|&cell| walls(cell)).enumerate() {
                for (j, b) in leaves.iter().map(|&cell| walls(cell)).enumerate() {
                    let across = (0..D).all(|x| x == axis || overlap([a[x], b[x]]));
                    if across && follows([a[axis], b[axis]], periodic) {
                        let hanging = leaves[i].level() != leaves[j].level();
                        expected.push((axis, [Some(i), Some(j)], hanging, b[axis][0] == 0));
                    }
                }
                let ends =
                    [(a[axis][0] == 0, [None, Some(i)]), (a[axis][1] == 1 << 32, [Some(i), None])];
                let open = ends.into_iter().filter(|end| end.0 && !periodic);
                expected.extend(open.map(|end| (axis, end.1, false, false)));
            }
        }
        let describe =
            |it: Face| (it.axis(), [it.below(), it.above()], it.is_hanging(), it.is_periodic());
        let mut found: Vec<_> = mesh.faces().into_iter().map(describe).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
    for_seeds(60, case::<2>);
    for_seeds(60, case::<3>);
}

#[test]
fn face_areas_add_up_to_each_side_of_each_leaf() {
    fn case<const D: usize>(random: &mut Random) {
        let mesh = any_mesh::<D>(random);
        let mut areas = vec![[[0.0; 2]; D]; mesh.len()];
        mesh.for_each_face(|face| {
            let (axis, bounds) = (face.axis(), mesh.face_bounds(face).unwrap());
            let sides = (0..D).filter(|&x| x != axis).map(|x| bounds.max[x] - bounds.min[x]);
            assert_eq!(
                (sides.product::<f64>(), bounds.min[axis]),
                (mesh.face_area(face), bounds.max[axis])
            );
            assert_eq!(face.is_boundary(), face.below().is_none() || face.above().is_none());
            let mut spacing = 0.0;
            for (side, leaf) in [face.below(), face.above()].into_iter().enumerate() {
                let Some(leaf) = leaf.map(|index| mesh.leaf(index).unwrap()) else { continue };
                areas[leaf.index][axis][side] += mesh.face_area(face);
                spacing += leaf.size() / 2.0;
                assert!(face.is_periodic() || leaf.bounds().contains(bounds.center()));
            }
            assert_eq!(mesh.face_spacing(face), spacing);
        });
        for leaf in mesh.leaves() {
            assert_eq!(areas[leaf.index], [[leaf.volume() / leaf.size(); 2]; D]);
        }
    }
    for_seeds(60, case::<2>);
    for_seeds(60, case::<3>);
}

#[test]
fn fluxes_equal_a_loop_over_the_faces() {
    let mesh = LeafMesh::uniform(Grid::new([0.0; 3], 1.0, 7).unwrap(), 4).unwrap();
    let mut mesh = mesh.with_periodic([false, true, false]);
    mesh.refine(|leaf| leaf.level() < 7 && leaf.center().iter().sum::<f64>() < 0.7).unwrap();
    let flux = |face: Face| (face.above().unwrap_or(7) * (face.axis() + 1) % 1009) as i64;
    let (mut net, mut expected) = (vec![1; mesh.len()], vec![1; mesh.len()]);
    mesh.add_fluxes(&mut net, flux).unwrap();
    for face in mesh.faces() {
        face.below().into_iter().for_each(|leaf| expected[leaf] -= flux(face));
        face.above().into_iter().for_each(|leaf| expected[leaf] += flux(face));
    }
    assert!(mesh.len() > 100_000 && net == expected);
}

#[test]
fn neighbors_are_the_leaves_that_touch() {
    fn case<const D: usize>(random: &mut Random) {
        let mesh = any_mesh::<D>(random);
        let all: Vec<_> = cells(&mesh).into_iter().map(walls).collect();
        for connectivity in CONNECTIVITIES {
            let list = mesh.neighbor_list(connectivity);
            for i in 0..mesh.len() {
                let touches =
                    |&j: &u32| touch([all[i], all[j as usize]], connectivity, mesh.periodic());
                let expected: Vec<u32> = (0..mesh.len() as u32).filter(touches).collect();
                assert_eq!(mesh.neighbors(i, connectivity).unwrap(), expected);
                assert_eq!(list[i], expected);
            }
        }
        assert!(mesh.neighbors(mesh.len(), Connectivity::Faces).is_err());
    }
    for_seeds(40, case::<2>);
    for_seeds(40, case::<3>);
}

#[test]
fn points_are_located_in_the_leaf_that_holds_them() {
    fn case<const D: usize>(random: &mut Random) {
        let mesh = any_mesh::<D>(random);
        let mut points: Vec<[f64; D]> = (0..600).map(|_| point(random, -0.3, 1.3)).collect();
        points.extend(mesh.leaves().flat_map(|leaf| [leaf.bounds().min, leaf.bounds().max]));
        for (&point, found) in points.iter().zip(mesh.locate_batch(&points).unwrap()) {
            let expected = mesh.leaves().position(|leaf| {
                (0..D).all(|axis| {
                    let x = if mesh.periodic()[axis] {
                        point[axis].rem_euclid(1.0)
                    } else {
                        point[axis]
                    };
                    let (low, high) = (leaf.bounds().min[axis], leaf.bounds().max[axis]);
                    (low..high).contains(&x) || x == 1.0 && high == 1.0
                })
            });
            assert_eq!(found.map(|index| index as usize), expected);
            assert_eq!(mesh.locate(point).unwrap(), expected);
        }
    }
    for_seeds(30, case::<2>);
    for_seeds(30, case::<3>);
}
