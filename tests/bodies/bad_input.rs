use crate::common::fault_of;
use zoctree::*;

const CUBE: Aabb<f32, 3> = Aabb::new([0.0; 3], [1.0; 3]);
const BALL: Sphere<f32, 3> = Sphere::new([0.0; 3], 1.0);

/// Puts `bad` far down a list, for a build, an update and a batch of queries.
fn assert_refused<B: Body<f32, 3>>(good: B, bad: B, fault: Fault) {
    let (mut bodies, mut tree) = (vec![good; 700], BoxTree::new(&[BALL; 2]).unwrap());
    bodies[600] = bad;
    assert_eq!(fault_of(BoxTree::new(&bodies)), (fault, Some(600)));
    assert_eq!(fault_of(tree.update(&bodies)), (fault, Some(600)));
    assert_eq!(fault_of(tree.meeting_batch(&bodies)), (fault, Some(600)));
    assert_eq!(fault_of(tree.meeting(&bad)), (fault, None));
    assert_eq!(tree.overlapping_pairs().unwrap(), [[0, 1]]);
    assert_eq!(tree.count_meeting(&[0.9; 3]).unwrap(), 0, "they are still spheres");
}

#[test]
fn a_bad_body_is_named_and_leaves_the_tree_as_it_was() {
    assert_refused(CUBE, Aabb::new([0.0, 2.0, 0.0], [1.0; 3]), Fault::Inverted);
    assert_refused(BALL, Sphere::new([0.0; 3], -1.0), Fault::Negative);
    for (value, fault) in
        [(f32::NAN, Fault::NotFinite), (f32::INFINITY, Fault::NotFinite), (1e19, Fault::OutOfRange)]
    {
        assert_refused(CUBE, Aabb::new([0.0; 3], [1.0, 1.0, value]), fault);
        assert_refused(BALL, Sphere::new([value, 0.0, 0.0], 1.0), fault);
        assert_refused(BALL, Sphere::new([0.0; 3], value), fault);
        assert_refused([0.0; 3], [0.0, value, 0.0], fault);
    }
}

#[test]
fn bad_rays_points_and_margins_are_named() {
    let (tree, good) = (BoxTree::new(&[CUBE]).unwrap(), Ray::new([0.0; 3], [1.0; 3]));
    let zero = Ray::new([0.0; 3], [0.0; 3]);
    assert_eq!(fault_of(tree.first_hit_batch(&[good, zero])), (Fault::ZeroDirection, Some(1)));
    assert_eq!(fault_of(tree.first_hit(&good.until(-1.0))).0, Fault::Negative);
    assert_eq!(
        fault_of(tree.nearest_batch(&[[0.0; 3], [f32::NAN; 3]])),
        (Fault::NotFinite, Some(1))
    );
    for (margin, fault) in [(-1.0, Fault::Negative), (f32::NAN, Fault::NotFinite)] {
        let options = PairOptions { margin, ..Default::default() };
        assert_eq!(fault_of(tree.count_pairs(&options)).0, fault);
    }
}

#[test]
fn a_body_across_millions_of_periodic_boxes_is_refused() {
    let periodic = Some(PeriodicBox::new([1e-3; 3]).unwrap());
    let count =
        BoxTree::new(&[CUBE]).unwrap().count_pairs(&PairOptions { periodic, ..Default::default() });
    assert_eq!(fault_of(count).0, Fault::TooManyImages);
}

#[test]
fn a_list_past_its_limit_is_refused_but_can_be_counted() {
    let (tree, mut pairs) = (BoxTree::new(&[CUBE; 100]).unwrap(), Vec::new());
    let limited = |max_bytes| PairOptions { max_bytes, ..Default::default() };
    tree.overlapping_pairs_into(&limited(8 * 4950), &mut pairs).unwrap();
    assert_eq!(pairs.len(), 4950);
    let refused = tree.overlapping_pairs_into(&limited(8 * 4950 - 1), &mut pairs);
    assert!(matches!(refused, Err(Error::ResultTooLarge { .. })) && pairs.is_empty());
    assert_eq!(tree.count_pairs(&limited(0)).unwrap(), 4950);
}
