//! The cells of a small lattice that triangles cut.
//!
//! A triangle meets a cell if their bounds do, its plane does, and no edge separates them in any of
//! the three coordinate planes. Bounds are compared exactly. The other eleven tests are linear in
//! the cell's coordinates, so for sixteen rows at once they give the run of cells that pass.

use super::Point;
use crate::Aabb;
use crate::geometry::real::Float;
use crate::geometry::vector::{cross, dot, reach, sub};
use crate::simd::Bits;
use crate::simd::lanes::{LANES, Lanes};
use fearless_simd::{mask16x16, prelude::*, u16x16};

/// The most cells along an axis.
pub(super) const SIDE: usize = LANES;
/// In cells; covers the rounding of the linear tests in `f32`.
const MARGIN: f64 = 2e-5;

/// A bit for each cell: `[z][y]`, and x in the bits.
pub(super) type Cells = [[u16; SIDE]; SIDE];
pub(super) const NO_CELLS: Cells = [[0; SIDE]; SIDE];

/// Evenly spaced cells, which may overlap a little.
pub(super) struct Lattice {
    /// The cells along each axis.
    pub side: usize,
    /// The walls. Unused layers are NaN, and so meet nothing.
    pub low: [[f64; SIDE]; 3],
    pub high: [[f64; SIDE]; 3],
    pub bounds: Aabb<f64, 3>,
    /// The center of the first cell, and the size of one.
    origin: Point,
    size: Point,
    /// The rounding of a coordinate, in cells.
    rounding: f64,
}

/// What some triangles do to a lattice.
pub(super) struct Cuts {
    pub cells: Cells,
    /// For each axis, a bit for each layer that has a triangle lying in its lower wall.
    pub walls: [u16; 3],
}

impl Cuts {
    pub const NONE: Self = Self { cells: NO_CELLS, walls: [0; 3] };
}

impl Lattice {
    #[inline(always)]
    pub fn new(side: usize, walls: impl Fn(usize, usize) -> (f64, f64)) -> Self {
        let (mut low, mut high) = ([[f64::NAN; SIDE]; 3], [[f64::NAN; SIDE]; 3]);
        for axis in 0..3 {
            for layer in 0..side {
                (low[axis][layer], high[axis][layer]) = walls(axis, layer);
            }
        }
        let mut lattice = Self {
            side,
            low,
            high,
            bounds: Aabb::empty(),
            origin: [0.0; 3],
            size: [0.0; 3],
            rounding: 0.0,
        };
        let (first, all) = (lattice.part([0; 3], 1), lattice.part([0; 3], side));
        let magnitude = reach(all.min).max(reach(all.max));
        (lattice.bounds, lattice.origin) = (all, first.center());
        lattice.size =
            sub(first.max, first.min).map(|size| size.max(f64::EPSILON * magnitude).max(1e-150));
        // Cells that overlap, or whose walls are rounded, stray this far from their even places.
        lattice.rounding =
            64.0 * side as f64 * f64::EPSILON * magnitude * reach(lattice.size.map(f64::recip));
        lattice
    }

    /// The bounds of the cube of `side` cells from `corner`.
    #[inline(always)]
    pub fn part(&self, corner: [usize; 3], side: usize) -> Aabb<f64, 3> {
        let [x, y, z] = corner;
        let min = [self.low[0][x], self.low[1][y], self.low[2][z]];
        Aabb::new(
            min,
            [self.high[0][x + side - 1], self.high[1][y + side - 1], self.high[2][z + side - 1]],
        )
    }

    #[inline(always)]
    pub fn cell_size(&self) -> f64 {
        self.size[0]
    }

    /// Whether all cells that `bounds` touches are cut.
    #[inline(always)]
    pub fn is_cut<S: Simd>(&self, simd: S, bounds: &Aabb<f64, 3>, cuts: &Cuts) -> bool {
        Span::new(simd, self.layers(simd, bounds, true)).is_within(&cuts.cells)
    }

    /// For each axis, the layers whose interior `bounds` meets or, if `closed`, that it touches.
    #[inline(always)]
    fn layers<S: Simd>(&self, simd: S, bounds: &Aabb<f64, 3>, closed: bool) -> [u32; 3] {
        let mut layers = [0; 3];
        for axis in 0..3 {
            let (low, high) = (Lanes::new(simd, self.low[axis]), Lanes::new(simd, self.high[axis]));
            let (min, max) = (low.all(bounds.min[axis]), low.all(bounds.max[axis]));
            layers[axis] =
                if closed { min.le(high) & low.le(max) } else { min.lt(high) & low.lt(max) };
        }
        layers
    }

    /// Adds the cells whose interior the triangle may meet or, if `closed`, that it may touch.
    #[inline(always)]
    pub fn cut<S: Simd>(&self, simd: S, triangle: [Point; 3], closed: bool, cuts: &mut Cuts) {
        let bounds = Aabb::of_triangle(triangle);
        for axis in (0..3).filter(|&axis| bounds.min[axis] == bounds.max[axis]) {
            cuts.walls[axis] |=
                Lanes::new(simd, self.low[axis]).eq(Lanes::splat(simd, bounds.min[axis])) as u16;
        }
        let layers = self.layers(simd, &bounds, closed);
        let span = Span::new(simd, layers);
        if span.is_within(&cuts.cells) {
            return;
        }
        // A triangle whose bounds are one row of cells meets them all, unless it leaves the lattice.
        let single = |axis: usize| u32::from(layers[axis] & (layers[axis] - 1) == 0);
        let in_a_row =
            single(0) + single(1) + single(2) >= 2 && self.bounds.hull(&bounds) == self.bounds;
        let runs = if in_a_row { None } else { Some(Runs::new(simd, self, triangle)) };
        for z in Bits(span.planes.into()) {
            let rows =
                if let Some(runs) = &runs { runs.rows(simd, z) & span.rows } else { span.rows };
            cuts.cells[z % SIDE] = *(rows | u16x16::simd_from(simd, cuts.cells[z % SIDE]));
        }
    }
}

/// A box of cells: the same rows in each of some planes.
struct Span<S: Simd> {
    rows: u16x16<S>,
    planes: u32,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn new(simd: S, [xs, ys, planes]: [u32; 3]) -> Self {
        let rows = mask16x16::from_bitmask(simd, ys.into())
            .select(u16x16::splat(simd, xs as u16), u16x16::splat(simd, 0));
        Self { rows, planes }
    }

    #[inline(always)]
    fn is_within(&self, cells: &Cells) -> bool {
        let mut common = self.rows;
        for z in Bits(self.planes.into()) {
            common &= u16x16::simd_from(common.token(), cells[z % SIDE]);
        }
        common.simd_eq(self.rows).all_true()
    }
}

const TESTS: usize = 11;

/// Each test as a bound on x: `at + per_y * y + per_z * z`.
struct Runs {
    at: [f32; LANES],
    per_y: [f32; LANES],
    per_z: [f32; LANES],
    /// A bit for each test that is a lower bound.
    lower: u32,
}

impl Runs {
    #[inline(always)]
    fn new<S: Simd>(simd: S, lattice: &Lattice, triangle: [Point; 3]) -> Self {
        let mut corners = triangle;
        for corner in &mut corners {
            for axis in 0..3 {
                corner[axis] = (corner[axis] - lattice.origin[axis]) / lattice.size[axis];
            }
        }
        let [a, b, c] = corners;
        let edges = [sub(b, a), sub(c, b), sub(a, c)];
        let normal = cross(edges[0], edges[1]);
        // Any direction gives a sound test, so long as it is measured against all three corners.
        let mut directions = [[0.0; LANES]; 3];
        for axis in 0..3 {
            let (next, last, sign) =
                ((axis + 1) % 3, (axis + 2) % 3, 1.0_f64.copysign(normal[axis]));
            for edge in 0..3 {
                directions[next][3 * axis + edge] = -sign * edges[edge][last];
                directions[last][3 * axis + edge] = sign * edges[edge][next];
            }
            (directions[axis][9], directions[axis][10]) = (normal[axis], -normal[axis]);
        }
        let margin = 0.5
            + MARGIN
            + lattice.rounding
            + 16.0 * f64::EPSILON * reach(a).max(reach(b)).max(reach(c));
        let mut runs =
            Self { at: [0.0; LANES], per_y: [0.0; LANES], per_z: [0.0; LANES], lower: 0 };
        let mut along_x = [0.0; LANES];
        for test in 0..LANES {
            let direction = [directions[0][test], directions[1][test], directions[2][test]];
            let length = direction[0].abs() + direction[1].abs() + direction[2].abs() + 1e-280;
            // A cell passes if `direction · center` reaches this.
            let least = dot(direction, a).lesser(dot(direction, b)).lesser(dot(direction, c))
                - margin * length;
            // A test that hardly depends on x becomes a very steep bound on it.
            let x = if direction[0].abs() < 1e-8 * length { 1e-8 * length } else { direction[0] };
            let (least, per_x) = (least.greater(-64.0 * length).lesser(64.0 * length), 1.0 / x);
            runs.at[test] = (least * per_x) as f32;
            (runs.per_y[test], runs.per_z[test]) =
                ((-direction[1] * per_x) as f32, (-direction[2] * per_x) as f32);
            along_x[test] = x;
        }
        runs.lower = Lanes::splat(simd, 0.0).lt(Lanes::new(simd, along_x));
        runs
    }

    /// The cells of each row of plane `z` that pass all tests.
    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, z: usize) -> u16x16<S> {
        let ys = Lanes::counting(simd, 0).map(
            #[inline(always)]
            |y| y as f32,
        );
        let at = Lanes::new(simd, self.at) + Lanes::new(simd, self.per_z) * ys.all(z as f32);
        let (mut first, mut last) = (ys.all(0.0), ys.all(SIDE as f32 - 1.0));
        for test in 0..TESTS {
            let (bound, lower) = (
                ys.all(at.values[test]) + ys.all(self.per_y[test]) * ys,
                (self.lower >> test & 1).wrapping_neg(),
            );
            (first, last) =
                (first.max(bound).select(lower, first), last.select(lower, last.min(bound)));
        }
        let mut rows = [0; LANES];
        for y in 0..LANES {
            let (first, end) = (
                first.values[y].lesser(SIDE as f32).ceil(),
                last.values[y].greater(-1.0).floor() + 1.0,
            );
            rows[y] = (u32::MAX << (first.round_small() & 31)
                & !(u32::MAX << (end.round_small() & 31))) as u16;
        }
        u16x16::simd_from(simd, rows)
    }
}
