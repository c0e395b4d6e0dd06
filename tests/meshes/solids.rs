use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

/// A random point of each leaf is on the side that the leaf says, unless the number is too close
/// to one half to tell.
fn assert_agrees_with_winding(soup: &[[Point; 3]], region: &Octree, random: &mut Random) {
    let leaves: Vec<_> = region.leaves().filter(|leaf| leaf.1 != State::Partial).collect();
    for &(cell, state) in leaves.sample(random, 1500) {
        let (Aabb { min, max }, fraction) = (
            cell.bounds(region.grid()),
            point::<3>(random, 0.0, 1.0).map(|x| x.round().clamp(0.001, 0.999)),
        );
        let p = [0, 1, 2].map(|axis| min[axis] + fraction[axis] * (max[axis] - min[axis]));
        let winding = winding(soup, p).abs();
        assert!(
            (winding - 0.5).abs() < 0.01 || state == State::from(winding > 0.5),
            "{state} at {p:?}: {winding}"
        );
    }
}

#[test]
fn closed_meshes_are_certified_and_tight() {
    for_seeds(25, |random| {
        let (soup, depth) = (blob(random), random.random_range(0..8));
        let region = build(&soup, grid(1.0, depth));
        assert!(region.volume().contains(volume(&soup)));
        assert_agrees_with_winding(&soup, &region, random);
        let (mesh, half_diagonal) = (mesh(&soup), 0.867 * region.grid().cell_size());
        for (cell, _) in region
            .leaves()
            .filter(|leaf| leaf.1 == State::Partial && leaf.0.level() == depth)
            .step_by(7)
        {
            assert!(
                mesh.nearest(cell.bounds(region.grid()).center()).unwrap().unwrap().distance
                    < half_diagonal
            );
        }
        // A scene asks for one node at a time, and a lone mesh for whole families.
        let around = Scene::new().add(mesh.clone()).add(mesh);
        assert_eq!(Octree::build(&around, *region.grid()).unwrap(), region);
    });
}

#[test]
fn open_meshes_follow_the_generalized_winding_number() {
    for_seeds(12, |random| {
        let mut soup = blob(random);
        let (center, radius) = (soup.choose(random).unwrap()[0], random.random_range(0.05..0.3));
        soup.retain(|triangle| {
            dot(sub(triangle[0], center), sub(triangle[0], center)) > radius * radius
                && random.random_bool(0.97)
        });
        let solid = Solid::build(mesh(&soup), grid(1.0, random.random_range(3..7))).unwrap();
        assert!(!mesh(&soup).report().certified);
        assert_agrees_with_winding(&soup, solid.region(), random);
        for p in (0..1000).map(|_| point(random, 0.1, 0.9)) {
            let winding = winding(&soup, p).abs();
            assert!((winding - 0.5).abs() < 0.01 || solid.contains(p).unwrap() == (winding > 0.5));
        }
    });
}

#[test]
fn untidy_triangles_do_no_harm() {
    for_seeds(20, |random| {
        let clean = blob(random);
        let mut soup = if random.random() { reversed(&clean) } else { clean.clone() };
        for _ in 0..clean.len() / 12 {
            let at = random.random_range(0..clean.len());
            let [a, b, c] = soup[at];
            match random.random_range(0..4) {
                0 => soup[at] = [a, c, b],
                1 => soup.push([b, c, a]),
                2 => soup.push([a, c, b]),
                _ => soup.push([a, a, b]),
            }
        }
        soup.shuffle(random);
        let report = *mesh(&soup).report();
        assert!(report.certified && report.dropped_faces == soup.len() - clean.len(), "{report:?}");
        assert_eq!(build(&soup, grid(1.0, 5)), build(&clean, grid(1.0, 5)));
    });
}

#[test]
fn hairline_cracks_are_closed() {
    let random = &mut Random::seed_from_u64(1);
    let soup: Soup = blob(random)
        .iter()
        .map(|triangle| triangle.map(|v| v.map(|x| x + random.random_range(-1e-8..1e-8))))
        .collect();
    assert!(mesh(&soup).report().certified);
}

#[test]
fn batches_of_points_equal_single_ones_on_edges_and_walls_too() {
    let random = &mut Random::seed_from_u64(5);
    let lattice = (0..21 * 21 * 21)
        .map(|n| [n % 21, n / 21 % 21, n / 441].map(|step| f64::from(step - 2) / 16.0));
    let mut points: Vec<_> =
        (0..20_000).map(|_| point::<3>(random, 0.0, 1.0)).chain(lattice).collect();
    let (blob, cubes) = (blob(random), [cube(0.125, 0.5), cube(0.375, 0.8125)].concat());
    points.extend(blob.as_flattened());
    for shape in [
        mesh(&blob),
        mesh(&blob[9..]),
        mesh(&cubes),
        mesh(&cubes[2..]),
        mesh(&cubes).surface_only(),
    ] {
        let solid = Solid::build(shape.clone(), grid(1.0, 3)).unwrap();
        for (&p, inside) in points.iter().zip(solid.contains_batch(&points).unwrap()) {
            assert_eq!(inside, solid.contains(p).unwrap(), "{p:?} in {shape:?}");
        }
    }
}

#[test]
fn a_ray_that_meets_an_edge_counts_once() {
    let solid = mesh(&cube(0.0, 2.0));
    assert!(solid.contains([1.0; 3]) && !solid.contains([-1.0, -1.0, 1.0]));
    let pair = mesh(&[cube(0.0, 2.0), cube(3.0, 4.0)].concat());
    for p in (0..11 * 11 * 11)
        .map(|n| [n % 11, n / 11 % 11, n / 121].map(|step| f64::from(step - 1) / 2.0))
    {
        let expected = [(0.0, 2.0), (3.0, 4.0)]
            .iter()
            .any(|&(min, max)| Aabb::new([min; 3], [max; 3]).contains(p));
        assert_eq!(pair.contains(p), expected, "{p:?}");
    }
    for (side, depth) in [(2.0, 0), (4.0, 1), (8.0, 6), (16.0, 21)] {
        assert_eq!(
            Octree::build(&solid, grid(side, depth)).unwrap().volume(),
            Bounds { min: 8.0, max: 8.0 }
        );
    }
}

#[test]
fn big_triangles_cut_only_their_own_cells() {
    assert_eq!(
        build(&cube(0.5, 7.5), grid(8.0, 3)).cell_counts(),
        CellCounts { full: 216, partial: 296 }
    );
}

#[test]
fn an_inside_out_cube_is_the_same_solid() {
    let (right, grid) = (cube(0.3, 0.9), grid(1.0, 5));
    let one_face = [reversed(&right[..2]), right[2..].to_vec()].concat();
    for (soup, count) in
        [(reversed(&right), 12), (one_face, 2), ([right.clone(), reversed(&right)].concat(), 0)]
    {
        assert_eq!(build(&soup, grid), build(&right, grid));
        assert_eq!(mesh(&soup).report().reversed_faces, count);
    }
}

#[test]
fn cavities_stay_empty_and_other_shells_unite() {
    let (outer, inner, island, beside) =
        (cube(0.1, 0.7), cube(0.2, 0.6), cube(0.3, 0.5), cube(0.65, 0.95));
    let solid = |min, max| Aabb::new([min; 3], [max; 3]);
    let hollow = || Scene::new().add(solid(0.1, 0.7)).subtract(solid(0.2, 0.6));
    let cases = [
        ([outer.clone(), reversed(&inner)].concat(), hollow()),
        ([outer.clone(), reversed(&inner), island].concat(), hollow().add(solid(0.3, 0.5))),
        ([outer.clone(), inner.clone()].concat(), Scene::new().add(solid(0.1, 0.7))),
        (
            [outer.clone(), reversed(&inner), reversed(&beside)].concat(),
            hollow().add(solid(0.65, 0.95)),
        ),
        ([outer, beside].concat(), Scene::new().add(solid(0.1, 0.7)).add(solid(0.65, 0.95))),
    ];
    for (soup, scene) in cases {
        let expected = Octree::build(&scene, grid(1.0, 6)).unwrap();
        assert_eq!(build(&soup, grid(1.0, 6)), expected);
        assert_eq!(build(&reversed(&soup), grid(1.0, 6)), expected);
    }
}

#[test]
fn a_wall_thinner_than_a_cell_survives() {
    let region = build(&block([0.1, 0.1, 0.51], [0.9, 0.9, 0.5101]), grid(1.0, 4));
    assert_eq!(region.cell_counts(), CellCounts { full: 0, partial: 14 * 14 });
}

#[test]
fn a_sheet_in_a_wall_marks_both_sides() {
    let sheet = mesh(&block([1.5, 1.5, 0.0], [2.5, 2.5, 2.0])[10..]);
    assert!(sheet.encloses_nothing() && !mesh(&cube(0.0, 1.0)).encloses_nothing());
    let region = Octree::build(&sheet.surface_only(), grid(4.0, 2)).unwrap();
    assert_eq!(region.cell_counts(), CellCounts { full: 0, partial: 8 });
    assert!(region.first_hit(&Ray::new([2.0, 2.0, 9.0], [0.0, 0.0, -1.0])).unwrap().is_some());
    assert!(
        sheet.surface_only().contains([2.0; 3]) && !sheet.surface_only().contains([2.0, 2.0, 1.9])
    );
}

#[test]
fn a_cube_without_its_top_does_not_leak() {
    let open = mesh(&cube(0.0, 1.0)[..10]);
    assert!(
        open.contains([0.5; 3])
            && open.contains([0.5, 0.5, 0.999])
            && !open.contains([0.5, 0.5, 1.001])
    );
    assert_eq!((open.report().boundary_edges, open.report().certified), (4, false));
    let volume = Octree::build(&open, Grid::new([-0.3; 3], 1.7, 6).unwrap()).unwrap().volume();
    assert!(volume.contains(1.0) && volume.max - volume.min < 0.3, "{volume:?}");
}

#[test]
fn a_moved_mesh_keeps_its_volume_far_from_the_origin() {
    let soup = blob(&mut Random::seed_from_u64(2));
    let pose = Pose::rotation([1.0, 2.0, 3.0], 0.7)
        .unwrap()
        .then(&Pose::translation([5e5, 5e6, 0.0]).unwrap());
    let moved = mesh(&soup).moved(&pose);
    let bounds = Octree::build(&moved, Grid::around(moved.bounds(), 8).unwrap()).unwrap().volume();
    assert!(bounds.contains(volume(&soup)) && bounds.max < 1.2 * bounds.min);
}

#[test]
fn the_largest_and_the_smallest_meshes_give_the_same_cells_and_others_are_refused() {
    let random = &mut Random::seed_from_u64(4);
    let (blob, points) =
        (blob(random), Vec::from_iter((0..500).map(|_| point::<3>(random, 0.0, 1.0))));
    let scaled =
        |points: &[Point], scale: f64| Vec::from_iter(points.iter().map(|p| p.map(|x| x * scale)));
    for soup in [&blob[..], &blob[9..]] {
        let answers = |scale: f64| {
            let mesh = mesh(scaled(soup.as_flattened(), scale).as_chunks().0);
            let cells = Octree::build(&mesh, grid(scale, 6)).unwrap().to_df_lossless();
            let distances = mesh.signed_distance_batch(&scaled(&points, scale)).unwrap();
            (cells, Vec::from_iter(distances.iter().map(|distance| distance / scale)))
        };
        assert!(
            answers(2_f64.powi(166)) == answers(1.0) && answers(2_f64.powi(-164)) == answers(1.0)
        );
    }
    for scale in [1e51, 1e-51] {
        let corners = scaled(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], scale);
        assert_eq!(fault_of(Mesh::new(&corners, &[[0, 1, 2]])), (Fault::ExtremeSize, None));
    }
}

#[test]
fn a_regions_surface_is_closed_and_gives_the_region_back() {
    for_seeds(20, |random| {
        let cells: Vec<bool> =
            (0..512).map(|n| n % 8 < 4 && n < 256 || random.random_bool(0.3)).collect();
        let region = Octree::from_dense(&cells, [8; 3], grid(8.0, 3)).unwrap();
        let (vertices, triangles) = region.surface().unwrap();
        let soup: Soup =
            triangles.iter().map(|triangle| triangle.map(|v| vertices[v as usize])).collect();
        assert!((volume(&soup) - region.volume().min).abs() < 1e-9);
        let back = Mesh::new(&vertices, &triangles).unwrap();
        assert!(
            back.report().certified && back.report().reversed_faces == 0,
            "{:?}",
            back.report()
        );
        assert_eq!(Octree::build(&back, *region.grid()).unwrap(), region);
    });
}

#[test]
fn results_do_not_depend_on_threads_or_instructions() {
    let random = &mut Random::seed_from_u64(3);
    let (soup, points) =
        (blob(random), (0..3000).map(|_| point::<3>(random, 0.0, 1.0)).collect::<Vec<_>>());
    let rays: Vec<_> = points.windows(2).map(|p| Ray::new(p[0], sub(p[1], p[0]))).collect();
    assert_reproducible(|| {
        let mesh = mesh(&soup[1..]);
        (
            Octree::build(&mesh, grid(1.0, 8)).unwrap(),
            mesh.signed_distance_batch(&points).unwrap(),
            mesh.first_hit_batch(&rays).unwrap(),
        )
    });
}

#[test]
fn bad_meshes_name_the_item_and_empty_ones_work() {
    let vertices = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    assert_eq!(
        fault_of(Mesh::new(&vertices, &[[0, 1, 2], [0, 1, 3]])),
        (Fault::NoSuchVertex, Some(1))
    );
    assert_eq!(fault_of(Mesh::new(&[[0.0; 3], [f32::NAN; 3]], &[])), (Fault::NotFinite, Some(1)));
    let nothing = Mesh::new(&vertices, &[]).unwrap();
    assert_eq!(
        Octree::build(&nothing, Grid::around(nothing.bounds(), 5).unwrap()).unwrap().to_df(),
        "W"
    );
    assert_eq!(nothing.nearest([0.0; 3]).unwrap(), None);
    assert_eq!(nothing.first_hit(&Ray::new([0.0; 3], [1.0; 3])).unwrap(), None);
}
