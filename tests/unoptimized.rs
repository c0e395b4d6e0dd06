//! The deepest kernels on a small stack. `.ci/run` also runs this without optimization, where
//! inlined vector code makes the largest frames.

mod common;

use common::on_small_stack;
use zoctree::*;

#[test]
fn regions_fit_a_small_stack() {
    on_small_stack(|| {
        let grid = Grid::new([0.0; 3], 1.0, 4).unwrap();
        let cone = Cone::new([0.0; 3], [1.0; 3], 0.1);
        let region =
            Octree::build(&Scene::new().add(Sphere::new([0.5; 3], 0.4)).subtract(cone), grid)
                .unwrap();
        assert_eq!(Octree::from_df(&region.to_df_lossless(), grid).unwrap(), region);
        assert_eq!(region.classify_points(&[[0.0; 3]]).unwrap(), [State::Empty]);
        assert!(
            region.first_hit_batch(&[Ray::new([0.0, 0.3, 0.6], [1.0, 0.0, 0.0])]).unwrap()[0]
                .is_some()
        );
        assert!(region.sweep_sphere(&Sphere::new([0.0; 3], 0.1), [1.0; 3]).unwrap().is_some());
        assert_eq!(region.collide(&region, &Pose::default()).unwrap(), Overlap::Overlapping);
    });
}

#[test]
fn points_and_bodies_fit_a_small_stack() {
    on_small_stack(|| {
        let points: Vec<[f64; 3]> = (0..200).map(|i| [f64::from(i), 0.0, 0.0]).collect();
        let tree = PointTree::new(&points).unwrap();
        assert_eq!(tree.k_nearest_others(2).unwrap().indices()[..2], [1, 2]);
        assert_eq!(tree.pairs_within(1.0).unwrap().len(), 199);
        let balls: Vec<_> = points.iter().map(|&center| Sphere::new(center, 0.5)).collect();
        assert_eq!(BoxTree::new(&balls).unwrap().overlapping_pairs().unwrap().len(), 199);
    });
}

#[test]
fn meshes_fit_a_small_stack() {
    on_small_stack(|| {
        let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let open = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2]]).unwrap();
        let region = Octree::build(&open, Grid::around(open.bounds(), 3).unwrap()).unwrap();
        assert!(region.volume().contains(1.0 / 6.0));
        assert_eq!(open.signed_distance([0.25, 0.25, 0.125]).unwrap(), -0.125);
    });
}
