use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

const ORIGIN: [f64; 3] = [0.0; 3];
const NOWHERE: [f64; 3] = [0.0, f64::NAN, 0.0];

fn cloud(count: usize) -> Vec<[f64; 3]> {
    Spread::Uniform.points(&mut Random::seed_from_u64(0), count)
}

fn unit_box() -> PeriodicBox<3> {
    PeriodicBox::new([1.0; 3]).unwrap()
}

fn message<V>(result: Result<V>) -> String {
    result.err().expect("an error").to_string()
}

#[test]
fn the_first_bad_point_is_named() {
    assert_eq!(
        message(PointTree::new(&[ORIGIN, NOWHERE])),
        "point 1 has a value that is NaN or infinite"
    );
    assert_eq!(
        fault_of(PointTree::new(&[[2e200, 0.0], [1e200, 0.0]])),
        (Fault::OutOfRange, Some(0))
    );
    assert_eq!(fault_of(PointTree::new(&[[0.0; 2], [2e18_f32; 2]])), (Fault::OutOfRange, Some(1)));
    let mut points = cloud(100_000);
    points[70_001][2] = 1e12;
    assert_eq!(
        fault_of(PointTree::periodic(&points, unit_box())),
        (Fault::TooFarToWrap, Some(70_001))
    );
    (points[60_001][0], points[90_000][1]) = (f64::INFINITY, f64::NAN);
    assert_eq!(fault_of(PointTree::new(&points)), (Fault::NotFinite, Some(60_001)));
}

#[test]
fn a_bad_query_is_named_even_with_no_points_to_search() {
    for tree in [0, 100].map(|count| PointTree::new(&cloud(count)).unwrap()) {
        let errors = [
            message(tree.nearest(NOWHERE)),
            message(tree.k_nearest(NOWHERE, 0)),
            message(tree.within(NOWHERE, 1.0)),
            message(tree.count_within(NOWHERE, 1.0)),
        ];
        assert_eq!(errors, ["the query has a value that is NaN or infinite"; 4]);
        let queries = [ORIGIN, NOWHERE];
        let errors = [
            message(tree.nearest_batch(&queries)),
            message(tree.within_batch(&queries, 1.0)),
            message(tree.count_within_batch(&queries, 1.0)),
        ];
        assert_eq!(errors, ["query 1 has a value that is NaN or infinite"; 3]);

        let boxes = [Aabb::new(ORIGIN, [1.0; 3]), Aabb::new([1.0; 3], ORIGIN)];
        assert_eq!(fault_of(tree.in_box(&boxes[1])), (Fault::Inverted, None));
        assert_eq!(fault_of(tree.in_box_batch(&boxes)), (Fault::Inverted, Some(1)));
        assert_eq!(fault_of(tree.count_in_box_batch(&boxes)), (Fault::Inverted, Some(1)));
        let balls = [Sphere::new(ORIGIN, 1.0), Sphere::new(ORIGIN, -1.0)];
        assert_eq!(fault_of(tree.in_shape_batch(&balls)), (Fault::Negative, Some(1)));
    }
}

#[test]
fn a_negative_or_nan_radius_is_refused_by_every_query() {
    let (tree, mut nearest) = (PointTree::new(&cloud(3)).unwrap(), Nearest::default());
    for (radius, fault) in [(-1.0, Fault::Negative), (f64::NAN, Fault::NotFinite)] {
        let faults = [
            fault_of(tree.within(ORIGIN, radius)),
            fault_of(tree.count_within(ORIGIN, radius)),
            fault_of(tree.nearest_where(ORIGIN, radius, |_| true)),
            fault_of(tree.k_nearest_into(ORIGIN, 1, radius, &mut Vec::new())),
            fault_of(tree.k_nearest_batch_into(&[], 1, radius, &mut nearest)),
            fault_of(tree.k_nearest_others_into(1, radius, &mut nearest)),
            fault_of(tree.pairs_within(radius)),
            fault_of(tree.count_pairs(radius)),
            fault_of(tree.within_batch(&[], radius)),
            fault_of(VerletList::new(&[ORIGIN], radius, 1.0, None)),
            fault_of(VerletList::new(&[ORIGIN], 2.0, radius, None)),
        ];
        assert_eq!(faults, [(fault, None); 11]);
        let (good, bad) = ([1.0; 3], [1.0, 1.0, radius]);
        for cutoff in [Cutoff::PerQuery(&bad), Cutoff::Max(&good, &bad), Cutoff::Sum(&bad, &good)] {
            assert_eq!(fault_of(tree.count_pairs(cutoff)), (fault, Some(2)));
        }
    }
}

#[test]
fn a_bad_radius_is_blamed_on_the_query_or_point_that_has_it() {
    let tree = PointTree::new(&cloud(2)).unwrap();
    let blame = |cutoff: Cutoff<f64>| message(tree.within_batch(&[ORIGIN], cutoff));
    assert!(blame(Cutoff::Sum(&[-1.0], &[1.0, 1.0])).starts_with("query 0 "));
    assert!(blame(Cutoff::Sum(&[1.0], &[1.0, -1.0])).starts_with("point 1 "));
}

#[test]
fn an_array_of_the_wrong_length_is_refused() {
    let tree = PointTree::new(&cloud(3)).unwrap();
    let verlet = VerletList::new(&cloud(3), 1.0, 0.1, None).unwrap();
    for error in [
        message(tree.reorder(&[0; 2])),
        message(tree.pairs_within(Cutoff::PerQuery(&[1.0; 2]))),
        message(tree.within_batch(&[ORIGIN; 2], Cutoff::Max(&[1.0; 2], &[1.0; 2]))),
        message(tree.for_each_neighborhood(1.0, &mut [0; 2], |_, _, _| ())),
        message(verlet.for_each_neighborhood(&mut [0; 2], |_, _, _| ())),
    ] {
        assert!(error.ends_with("has length 2, but 3 is needed"), "{error}");
    }
}

#[test]
fn a_periodic_box_needs_a_volume() {
    assert_eq!(fault_of(PeriodicBox::new([1.0, 0.0])).0, Fault::NotPositive);
    assert_eq!(fault_of(PeriodicBox::new([1.0, f64::NEG_INFINITY])).0, Fault::NotPositive);
    assert_eq!(fault_of(PeriodicBox::new([1.0, f64::NAN])).0, Fault::NotFinite);
    for second in [[0.0, 0.0], [-2.0, -4.0]] {
        assert_eq!(
            fault_of(PeriodicBox::triclinic([[1.0, 2.0], second], [true; 2])).0,
            Fault::Flat
        );
    }
}

#[test]
fn a_query_that_reaches_endless_images_is_refused() {
    let tree = PointTree::periodic(&cloud(3), unit_box()).unwrap();
    let faults = [
        fault_of(tree.within(ORIGIN, 1e6)),
        fault_of(tree.count_pairs(1e6)),
        fault_of(tree.count_pairs(Cutoff::Max(&[0.0; 3], &[1e6; 3]))),
        fault_of(tree.in_box(&Aabb::new(ORIGIN, [1e6; 3]))),
        fault_of(tree.in_shape(&HalfSpace::new(ORIGIN, [1.0, 0.0, 0.0]))),
    ];
    assert_eq!(faults, [(Fault::TooManyImages, None); 5]);
    assert_eq!(fault_of(tree.nearest([1e12; 3])), (Fault::TooFarToWrap, None));
    assert_eq!(fault_of(tree.nearest_batch(&[ORIGIN, [1e12; 3]])), (Fault::TooFarToWrap, Some(1)));
}

#[test]
fn a_failed_update_leaves_the_tree_as_it_was() {
    let unwrapped = Vec::from_iter(cloud(500).iter().map(|point| point.map(|x| 9.0 * x)));
    let mut tree = PointTree::periodic(&unwrapped, unit_box()).unwrap();
    let state = |tree: &PointTree<f64, 3>| {
        (tree.periodic_box(), tree.neighbor_list(0.2, DETAILED).unwrap())
    };
    let before = state(&tree);
    for (bad, fault) in [(NOWHERE, Fault::NotFinite), ([1e12; 3], Fault::TooFarToWrap)] {
        let points = [cloud(900), vec![bad]].concat();
        assert_eq!(fault_of(tree.update(&points)), (fault, Some(900)));
        let other = PeriodicBox::new([2.0; 3]).unwrap();
        assert_eq!(fault_of(tree.update_periodic(&points, other)), (fault, Some(900)));
        assert!(state(&tree) == before);
    }
}

#[test]
fn a_failed_update_leaves_the_verlet_list_as_it_was() {
    let mut points = cloud(200);
    let mut list = VerletList::new(&points, 0.2, 0.1, Some(unit_box())).unwrap();
    let state =
        |list: &VerletList<f64, 3>| Vec::from_iter((0..200).flat_map(|i| list.neighbors(i)));
    let before = state(&list);
    for (bad, fault) in [(NOWHERE, Fault::NotFinite), ([1e12; 3], Fault::TooFarToWrap)] {
        points[199] = bad;
        assert_eq!(fault_of(list.update(&points)), (fault, Some(199)));
        assert_eq!(state(&list), before);
    }
}

#[test]
fn a_list_may_fill_its_size_limit_but_not_pass_it() {
    let tree = PointTree::new(&cloud(10_000)).unwrap();
    for (options, pair_bytes) in [(ListOptions::HALF, 4), (DETAILED, 48)] {
        let mut list = tree.neighbor_list(0.08, options).unwrap();
        let max_bytes = list.pair_count() as u64 * pair_bytes;
        assert!(tree.neighbor_list(0.08, ListOptions { max_bytes, ..options }).unwrap() == list);
        let options = ListOptions { max_bytes: max_bytes - 1, ..options };
        let error = message(tree.neighbor_list_into(0.08, options, &mut list));
        assert!(error.contains("count_pairs") && error.contains("for_each_pair"), "{error}");
        assert!(list.is_empty() && list.pair_count() == 0);
    }
}

#[test]
fn results_past_8_gib_are_refused() {
    let points = cloud(100_000);
    let tree = PointTree::new(&points).unwrap();
    for error in [
        message(tree.pairs_within(2.0)),
        message(tree.k_nearest_others(usize::MAX)),
        message(tree.k_nearest_batch(&points, 50_000)),
        message(tree.in_box_batch(&vec![Aabb::new(ORIGIN, [1.0; 3]); 30_000])),
    ] {
        assert!(error.contains("limit of 8589934592 bytes"), "{error}");
    }
}
