use crate::common::*;
use crate::samples::*;
use rand::prelude::*;
use zoctree::*;

#[test]
fn cells_know_their_relatives() {
    let cell = Cell::from_coordinates(2, [1, 2, 3]).unwrap();
    assert_eq!(cell.key(), 0b110_101);
    assert_eq!(Cell::new(2, cell.key()).unwrap(), cell);
    assert_eq!(cell.parent().unwrap().coordinates(), [0, 1, 1]);
    assert!(cell.children().all(|child| child.parent() == Some(cell)));
    assert_eq!(cell.children().nth(6).unwrap().coordinates(), [2, 5, 7]);
    assert_eq!(cell.neighbor([-1, 1, 0]).unwrap().coordinates(), [0, 3, 3]);
    assert_eq!(cell.neighbor([0, 0, 1]), None);
    assert_eq!(cell.neighbors().count(), 17);
    assert_eq!(cell.bounds(&unit_grid(0)), Aabb::new([0.25, 0.5, 0.75], [0.5, 0.75, 1.0]));
    assert_eq!(Cell::<2>::ROOT.parent(), None);
    assert_eq!(Cell::<2>::new(31, 0).unwrap().children().count(), 0);
    assert_eq!(fault_of(Cell::<2>::new(1, 4)).0, Fault::OutsideGrid);
}

property!(300, fn cells_are_half_open_even_where_walls_are_rounded(random) {
    let depth = random.random_range(1..=Grid::<D>::MAX_DEPTH);
    let grid = Grid::<D>::new(point(random, -50.0, 50.0), random.random_range(1.0..99.0), depth).unwrap();
    let cell = Cell::new(depth, random.random::<u64>() >> (64 - D as u32 * depth)).unwrap();
    let bounds = cell.bounds(&grid);
    assert_eq!(grid.cell_at(bounds.min), Some(cell));
    assert_eq!(grid.cell_at(bounds.max.map(f64::next_down)), Some(cell));
    assert_eq!(grid.cell_at(bounds.min.map(f64::next_down)), cell.neighbor([-1; D]));
    assert_eq!(grid.cell_at(grid.bounds().max).unwrap().coordinates(), [grid.resolution() - 1; D]);
    assert_eq!(grid.cell_at(grid.bounds().max.map(f64::next_up)), None);
});

property!(500, fn fitted_grids_cover_their_bounds(random) {
    let scale = 10_f64.powi(random.random_range(-20..20));
    let corners = [0, 1].map(|_| point::<D>(random, -scale, scale));
    let bounds = Aabb::around(&corners[..random.random_range(1..=2)]);
    for grid in [Grid::around(bounds, 21), Grid::with_cell_size(bounds, scale / 77.0)].map(Result::unwrap) {
        assert!(grid.cell_at(bounds.min).is_some() && grid.cell_at(bounds.max).is_some());
    }
});

#[test]
fn bad_grids_name_the_cause() {
    assert_eq!(fault_of(Grid::new([f64::NAN; 2], 1.0, 3)).0, Fault::NotFinite);
    assert_eq!(fault_of(Grid::new([2e200; 2], 1.0, 3)).0, Fault::OutOfRange);
    assert_eq!(fault_of(Grid::new([0.0; 2], 0.0, 3)).0, Fault::NotPositive);
    assert_eq!(fault_of(Grid::new([5e6; 2], 1.0, 31)).0, Fault::CellsTooSmall);
    assert_eq!(
        fault_of(Grid::around(HalfSpace::new([0.0; 2], [1.0; 2]).bounds(), 3)).0,
        Fault::Unbounded
    );
    assert_eq!(fault_of(Grid::around(Aabb::new([1.0; 2], [0.0; 2]), 3)).0, Fault::Inverted);
    assert!(matches!(
        Grid::with_cell_size(Aabb::new([0.0; 3], [1.0; 3]), 1e-9),
        Err(Error::TooDeep { .. })
    ));
    assert_eq!(Grid::around(Aabb::<f32, 3>::around(&[]), 3).unwrap(), unit_grid(3));
}

property!(100, fn leaves_spell_the_df_text_and_tile_the_grid(random) {
    let region = any_region::<D>(random);
    let letters: String = region.leaves().map(|(_, state)| ['W', 'G', 'B'][state as usize]).collect();
    assert_eq!(letters, region.to_df_lossless().replace('(', ""));
    assert_eq!(region.leaves().map(|(cell, _)| cell.level()).max(), Some(region.leaf_depth()));

    let (mut next_key, mut counts) = (0, [0; 3]);
    for (cell, state) in region.leaves() {
        let shift = D as u32 * (region.grid().depth() - cell.level());
        assert_eq!(cell.key() << shift, next_key);
        next_key += 1 << shift;
        counts[state as usize] += 1 << shift;
        assert_eq!(region.leaf_at(cell.bounds(region.grid()).center()), Some((cell, state)));
        assert_eq!(region.state(cell.children().last().unwrap()), state);
    }
    assert_eq!(region.cell_counts(), CellCounts { partial: counts[1], full: counts[2] });
});
