use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::State::*;
use zoctree::*;

fn any_radius(random: &mut Random) -> f64 {
    *[1e-6, 0.03, 0.125, 0.3, 0.5, 1.7].choose(random).unwrap()
}

fn diagonal<const D: usize>(region: &Region<D>) -> f64 {
    region.grid().cell_size() * (D as f64).sqrt()
}

property!(120, fn growing_is_certified_and_tight_to_a_cell(random) {
    let (region, radius) = (small_region::<D>(random), any_radius(random));
    let grown = region.grow(radius).unwrap();
    assert_eq!(grown.grid().cell_size(), region.grid().cell_size());
    let (inner, outer) = (leaves_in(&region, &[Full]), leaves_in(&region, &[Partial, Full]));
    for _ in 0..200 {
        let point = point(random, -0.2 - radius, 1.3 + radius);
        let (most, least) = (distance_to(&inner, point), distance_to(&outer, point));
        let blur = diagonal(&region);
        let holds = match grown.classify_point(point).unwrap() {
            Full => most <= radius,
            Empty => least >= radius,
            Partial => most > 0.0 && most + blur >= radius && least - blur <= radius,
        };
        assert!(holds, "{point:?} is {least} to {most} from {region:?}, grown by {radius}");
    }
});

property!(120, fn shrinking_is_certified_and_tight_to_a_cell(random) {
    let (region, radius) = (small_region::<D>(random), any_radius(random));
    let shrunk = region.shrink(radius).unwrap();
    assert_eq!(shrunk.grid(), region.grid());
    let outsides = [leaves_in(&region, &[Empty]), leaves_in(&region, &[Empty, Partial])];
    for _ in 0..200 {
        let point = point(random, 0.0, 1.0);
        let wall = depth_in(region.grid(), point);
        let [most, least] = outsides.each_ref().map(|leaves| distance_to(leaves, point).min(wall));
        let blur = diagonal(&region);
        let holds = match shrunk.classify_point(point).unwrap() {
            Full => least >= radius,
            Empty => most <= radius,
            Partial => most > 0.0 && most + blur >= radius && least - blur <= radius,
        };
        assert!(holds, "{point:?} is {least} to {most} deep in {region:?}, shrunk by {radius}");
    }
});

property!(20, fn a_radius_of_zero_changes_nothing(random) {
    let region = any_region::<D>(random);
    assert_eq!(region.grow(0.0).unwrap(), region);
    assert_eq!(region.shrink(0.0).unwrap(), region);
});

property!(4, fn offsets_and_resampling_are_the_same_at_every_level_and_thread_count(random) {
    let region = Region::<D>::build(&any_scene(random), unit_grid(if D == 2 { 9 } else { 5 })).unwrap();
    let grid = Grid::new([-0.1; D], 1.3, 6).unwrap();
    assert_reproducible(|| [region.grow(0.07), region.shrink(0.07), region.resample(grid)].map(Result::unwrap));
});

#[test]
fn a_bad_radius_is_an_error() {
    let region = Octree::from_df("B", unit_grid(2)).unwrap();
    for (radius, fault) in [(-1.0, Fault::Negative), (f64::NAN, Fault::NotFinite)] {
        assert_eq!(fault_of(region.grow(radius)).0, fault);
        assert_eq!(fault_of(region.shrink(radius)).0, fault);
    }
    assert!(matches!(region.grow(1e30), Err(Error::TooDeep { .. })));
}
