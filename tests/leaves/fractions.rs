use crate::common::{Random, assert_reproducible, fault_of, for_seeds, point};
use crate::plain::any_mesh;
use std::f64::consts::PI;
use zoctree::{Aabb, Fault, Grid, HalfSpace, LeafMesh, Mesh, Scene, Shape, Solid, Sphere, State};

/// The volume of the part of `cell` where `normal · x <= offset`, for a positive normal.
fn under_plane<const D: usize>(cell: Aabb<f64, D>, normal: [f64; D], offset: f64) -> f64 {
    let corners = (0..1_usize << D).map(|corner| {
        let height: f64 =
            (0..D).map(|x| normal[x] * [cell.min, cell.max][corner >> x & 1][x]).sum();
        (offset - height).max(0.0).powi(D as i32) * (-1.0_f64).powi(corner.count_ones() as i32)
    });
    corners.sum::<f64>() / (0..D).map(|x| normal[x] * (x + 1) as f64).product::<f64>()
}

fn shared<const D: usize>(a: Aabb<f64, D>, b: Aabb<f64, D>) -> f64 {
    (0..D).map(|x| (a.max[x].min(b.max[x]) - a.min[x].max(b.min[x])).max(0.0)).product()
}

fn assert_within<const D: usize>(
    mesh: &LeafMesh<D>,
    shape: &dyn Shape<D>,
    tolerance: f64,
    volume_in: impl Fn(Aabb<f64, D>) -> f64,
) {
    for (leaf, found) in mesh.leaves().zip(mesh.solid_fractions(shape, tolerance).unwrap()) {
        let expected = volume_in(leaf.bounds()) / leaf.volume();
        assert!((found - expected).abs() <= tolerance + 1e-9, "{found} is not {expected}");
    }
}

#[test]
fn fractions_are_within_the_tolerance_of_formulas() {
    fn case<const D: usize>(random: &mut Random) {
        let (mesh, tolerance) = (any_mesh::<D>(random), [1e-4, 1e-2][D - 2]);
        let (on, normal) = (point::<D>(random, 0.0, 1.0), point::<D>(random, 0.2, 1.0));
        let offset = (0..D).map(|x| on[x] * normal[x]).sum();
        assert_within(&mesh, &HalfSpace::new(on, normal), tolerance, |it| {
            under_plane(it, normal, offset)
        });

        let block = Aabb::new(point::<D>(random, -0.1, 0.2), point(random, 0.8, 1.1));
        let hole = Aabb::new(point::<D>(random, 0.2, 0.5), point(random, 0.5, 0.8));
        assert_within(&mesh, &block, tolerance, |it| shared(it, block));
        let hollow = Scene::new().add(block).subtract(hole);
        assert_within(&mesh, &hollow, tolerance, |it| shared(it, block) - shared(it, hole));
    }
    for_seeds(12, case::<2>);
    for_seeds(12, case::<3>);
}

#[test]
fn a_triangle_mesh_has_fractions_too() {
    let corners = [[0.0; 3], [0.9, 0.0, 0.0], [0.0, 0.9, 0.0], [0.0, 0.0, 0.9]];
    let pyramid = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap();
    let mesh = LeafMesh::uniform(Grid::new([0.0; 3], 1.0, 2).unwrap(), 2).unwrap();
    assert_within(&mesh, &pyramid, 0.01, |cell| under_plane(cell, [1.0; 3], 0.9));
}

#[test]
fn cut_cells_make_up_the_volume_of_a_ball() {
    let grid = Grid::new([0.0; 3], 1.0, 5).unwrap();
    let ball = Solid::build(Sphere::new([0.47; 3], 0.4), grid).unwrap();
    assert_reproducible(|| ball.cut_cells(0.05).unwrap());
    let cut = ball.cut_cells(0.02).unwrap();
    assert_eq!(cut.len() as u64, ball.region().cell_counts().partial);
    let volume = ball.region().volume().min + cut.iter().map(|it| it.1).sum::<f64>() / 32768.0;
    assert!((volume / (4.0 / 3.0 * PI * 0.064) - 1.0).abs() < 1e-4);
}

#[test]
fn a_tolerance_that_cannot_be_met_is_an_error() {
    struct Fog;
    impl Shape<2> for Fog {
        fn bounds(&self) -> Aabb<f64, 2> {
            Aabb::everything()
        }
        fn contains(&self, _: [f64; 2]) -> bool {
            false
        }
        fn classify(&self, cell: &Aabb<f64, 2>) -> State {
            if cell.max[0] > 0.5 { State::Partial } else { State::Empty }
        }
    }
    let mesh = LeafMesh::uniform(Grid::new([0.0; 2], 1.0, 6).unwrap(), 6).unwrap();
    let disk = Sphere::new([0.5; 2], 0.3);
    assert_eq!(fault_of(mesh.solid_fractions(&Fog, 0.1)), (Fault::TooFine, Some(1024)));
    assert_eq!(fault_of(mesh.solid_fractions(&disk, 0.0)).0, Fault::TooFine);
    assert_eq!(fault_of(mesh.solid_fractions(&disk, f64::NAN)).0, Fault::NotFinite);
    assert_eq!(
        fault_of(mesh.solid_fractions(&Sphere::new([0.5; 2], -1.0), 0.1)).0,
        Fault::Negative
    );
}
