use super::cell::check_depth;
use super::real::{Float, Real, check_values};
use super::vector::{per_axis, reach, sub, widen};
use super::{Aabb, Cell, morton};
use crate::error::{Fault, Result, require};

/// Adding this rounds a small number to an integer, which is then in the low bits.
pub(crate) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// A cube and the number of times it may be halved.
///
/// Wall `i` of an axis lies at `origin + i * cell_size`, as `f64` evaluates it. Cells are half
/// open, but the grid's upper faces belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid<const D: usize> {
    origin: [f64; D],
    side: f64,
    depth: u32,
    cell_size: f64,
    cells_per_unit: f64,
    reach: f64,
}

impl<const D: usize> Grid<D> {
    /// The greatest depth: 21 in 3D and 31 in 2D.
    pub const MAX_DEPTH: u32 = morton::max_depth(D);

    /// The cube with lowest corner `origin`, in `2^depth` cells along each axis.
    ///
    /// # Errors
    /// A value is not finite or out of range, the side is not positive, the depth is past
    /// [`MAX_DEPTH`](Self::MAX_DEPTH), or `f64` cannot tell the cells apart.
    pub fn new(origin: [f64; D], side: f64, depth: u32) -> Result<Self> {
        check_depth(depth, Self::MAX_DEPTH)?;
        check_values("grid's origin", &origin)?;
        check_values("grid's side", &[side / 4.0])?;
        require(side > 0.0, "grid's side", Fault::NotPositive)?;
        let cell_size = side * halved(depth);
        let reach = reach(origin).max(reach(origin.map(|low| low + side)));
        require(cell_size >= smallest_cell(reach), "grid", Fault::CellsTooSmall)?;
        Ok(Self { origin, side, depth, cell_size, cells_per_unit: 1.0 / cell_size, reach })
    }

    /// The smallest cube that covers `bounds` and shares its lowest corner.
    ///
    /// Bounds with no extent get a cube of side 1.
    ///
    /// # Errors
    /// The bounds are infinite or inverted, or the depth is past [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub fn around<T: Real>(bounds: Aabb<T, D>, depth: u32) -> Result<Self> {
        check_depth(depth, Self::MAX_DEPTH)?;
        let Aabb { min, max } = coverable(bounds)?;
        let extent = reach(sub(max, min));
        let least = 2.0 * smallest_cell(reach(min).max(reach(max))) / halved(depth);
        let mut side = if extent == 0.0 { least.max(1.0) } else { least.max(extent) };
        // The extent may have been rounded down.
        if (0..D).any(|axis| min[axis] + side < max[axis]) {
            side = side.next_up();
        }
        Self::new(min, side, depth)
    }

    /// The shallowest grid of cells of `size` that covers `bounds` and shares its lowest corner.
    ///
    /// # Errors
    /// The bounds are infinite or inverted, the size is not positive, or the depth that it needs
    /// is past [`MAX_DEPTH`](Self::MAX_DEPTH).
    pub fn with_cell_size<T: Real>(bounds: Aabb<T, D>, size: f64) -> Result<Self> {
        check_values("cell size", &[size])?;
        require(size > 0.0, "cell size", Fault::NotPositive)?;
        let Aabb { min, max } = coverable(bounds)?;
        let (mut side, mut depth) = (size, 0);
        while (0..D).any(|axis| min[axis] + side < max[axis]) {
            (side, depth) = (2.0 * side, depth + 1);
        }
        Self::new(min, side, depth)
    }

    /// The same cube at another depth.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_depth(&self, depth: u32) -> Result<Self> {
        Self::new(self.origin, self.side, depth)
    }

    /// The lowest corner.
    pub fn origin(&self) -> [f64; D] {
        self.origin
    }

    /// The length of the cube's edge.
    pub fn side(&self) -> f64 {
        self.side
    }

    /// The level of the finest cells.
    #[inline(always)]
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The length of a finest cell's edge.
    #[inline(always)]
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// The number of finest cells along each axis.
    #[inline(always)]
    pub fn resolution(&self) -> u32 {
        1 << self.depth
    }

    /// The cube.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<f64, D> {
        Aabb::new(self.origin, per_axis!(|axis| self.origin[axis] + self.side))
    }

    /// The finest cell that holds `point`; `None` if it is outside the grid or NaN.
    #[inline(always)]
    pub fn cell_at<T: Real>(&self, point: [T; D]) -> Option<Cell<D>> {
        let (coordinates, inside) = self.locate(widen(point));
        inside.then_some(Cell { key: morton::encode(coordinates), level: self.depth })
    }

    /// The largest magnitude of a coordinate in the grid, which sets the size of rounding errors.
    #[inline(always)]
    pub(crate) fn reach(&self) -> f64 {
        self.reach
    }

    #[inline(always)]
    pub(crate) fn cells_per_unit(&self) -> f64 {
        self.cells_per_unit
    }

    #[inline(always)]
    pub(crate) fn size_at(&self, level: u32) -> f64 {
        self.side * halved(level)
    }

    #[inline(always)]
    pub(crate) fn cell_bounds(&self, level: u32, coordinates: [u32; D]) -> Aabb<f64, D> {
        let size = self.size_at(level);
        Aabb {
            min: per_axis!(|axis| self.origin[axis] + f64::from(coordinates[axis]) * size),
            max: per_axis!(|axis| self.origin[axis] + f64::from(coordinates[axis] + 1) * size),
        }
    }

    /// The coordinates of the finest cell that holds `point`, and whether there is one.
    #[inline(always)]
    pub(crate) fn locate(&self, point: [f64; D]) -> ([u32; D], bool) {
        (per_axis!(|axis| self.index(axis, point[axis])), self.bounds().contains(point))
    }

    /// [`locate`](Self::locate) in a third of the instructions, by scaling the grid to 2³² steps. The
    /// last value says that the point is too near a wall for this to be trusted.
    #[inline(always)]
    pub(crate) fn estimate(&self, point: [f64; D]) -> ([u32; D], bool, bool) {
        let steps_per_unit = 2_f64.powi(32) / self.side;
        let rounding = 2.0 + 16.0 * f64::EPSILON * self.reach * steps_per_unit;
        let margin =
            (rounding * f64::from(self.resolution())).lesser(f64::from(u32::MAX / 2)) as u32;
        let (mut beyond, mut clearance) = (0, u32::MAX);
        let coordinates = per_axis!(|axis| {
            let steps = ((point[axis] - self.origin[axis]) * steps_per_unit + ROUNDER).to_bits();
            beyond |= steps ^ ROUNDER.to_bits();
            clearance = clearance.min(((steps as u32) << self.depth).wrapping_add(margin));
            steps as u32 >> 1 >> (31 - self.depth)
        });
        (coordinates, beyond >> 32 == 0, clearance <= 2 * margin + 1)
    }

    /// The index on `axis` of the cell that holds `x`: -1, wrapped, below the grid, and the last
    /// cell above it. Scaling only finds the nearest wall; comparing with that wall is exact.
    #[inline(always)]
    pub(crate) fn index(&self, axis: usize, x: f64) -> u32 {
        let (index, wall) = self.nearest_wall(axis, x, self.resolution() - 1);
        index.wrapping_sub(u32::from(x < wall))
    }

    /// The index and position of the wall nearest to `x`, among walls `0..=last` of `axis`.
    #[inline(always)]
    pub(crate) fn nearest_wall(&self, axis: usize, x: f64, last: u32) -> (u32, f64) {
        let scaled = (x - self.origin[axis]) * self.cells_per_unit;
        let rounded = scaled.greater(0.0).lesser(f64::from(last)) + ROUNDER;
        (rounded.to_bits() as u32, self.origin[axis] + (rounded - ROUNDER) * self.cell_size)
    }
}

/// `2^-times`.
#[inline(always)]
fn halved(times: u32) -> f64 {
    f64::from_bits(u64::from(1023 - times) << 52)
}

/// Walls stay many floats apart, and squares of cell sizes do not underflow.
fn smallest_cell(reach: f64) -> f64 {
    (64.0 * f64::EPSILON * reach).max(1.0 / f64::LIMIT)
}

fn coverable<T: Real, const D: usize>(bounds: Aabb<T, D>) -> Result<Aabb<f64, D>> {
    let bounds = bounds.widen();
    if bounds == Aabb::empty() {
        return Ok(Aabb::new([0.0; D], [0.0; D]));
    }
    let infinite = bounds.min.iter().chain(&bounds.max).any(|value| value.is_infinite());
    require(!infinite, "input", Fault::Unbounded)?;
    bounds.validate()?;
    Ok(bounds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::prelude::*;

    #[test]
    fn an_estimate_that_is_trusted_is_the_cell() {
        let (mut rng, mut trusted) = (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for _ in 0..3000 {
            let origin = rng.random_range(-1.0..1.0) * 10_f64.powi(rng.random_range(-3..12));
            let (side, depth) = (rng.random_range(0.1..10.0), rng.random_range(0..=31));
            let Ok(grid) = Grid::new([origin, 0.0], side, depth) else { continue };
            for _ in 0..100 {
                let last = f64::from(grid.resolution());
                let wall = [0.0, last, (rng.random_range(-0.2..1.2) * last).round()];
                let off = rng.random_range(-1.0..1.0) * 0.5_f64.powi(rng.random_range(0..50));
                let x = origin + (wall.choose(&mut rng).unwrap() + off) * grid.cell_size();
                let point = [x, grid.cell_size() / 2.0];
                let ((cell, inside, doubtful), exact) = (grid.estimate(point), grid.locate(point));
                assert!(doubtful || inside.then_some(cell) == exact.1.then_some(exact.0));
                trusted += usize::from(!doubtful);
            }
        }
        assert!(trusted > 30_000);
    }
}
