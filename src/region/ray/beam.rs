//! A ray thickened by a few percent of a cell, against the 64 cells of a node.
//!
//! A segment meets a cube only if they overlap when projected on four directions: along the ray,
//! and across it in each coordinate plane. In units of a node's cells, the cells' projections
//! relative to the node's corner are the same for every node. They are computed once for a ray, as
//! 16-bit integers, and a node only shifts the window that they are compared with.

use crate::geometry::grid::ROUNDER;
use crate::geometry::morton::Brick;
use crate::geometry::real::Float;
use crate::geometry::vector::{dot, per_axis, reach, sub};
use crate::{Grid, Ray};
use fearless_simd::{f64x4, f64x8, i16x32, prelude::*};

/// Integer steps to a cell.
const STEPS: f64 = 512.0;
/// Covers the rounding of directions and windows to whole steps.
const MARGIN: f64 = 10.0;
/// Far past any cell of a node, but safe to subtract in 16 bits.
const FAR: f64 = 16384.0;

/// The ray's range on each of the four directions, lower ends and then upper ends, in steps from
/// a node's corner.
pub(super) type Window<S> = f64x8<S>;

#[derive(Clone, Copy)]
pub(super) struct Beam<S: Simd, const D: usize> {
    /// For each axis, how far a move of one cell shifts a window.
    shifts: [f64x8<S>; D],
    /// Widens a window by the extent of a cell, so that testing its corner is enough.
    padding: f64x8<S>,
    /// Each cell's corner on each direction.
    corners: [[i16x32<S>; 2]; 4],
    /// For each bit of a cell's number, the cells on the side that the ray comes from.
    near_halves: [u64; 6],
}

impl<S: Simd, const D: usize> Beam<S, D> {
    /// In 2D there is one direction across the ray.
    const DIRECTIONS: usize = if D == 2 { 2 } else { 4 };

    /// The cells' coordinates, an array for each axis.
    const COORDINATES: &[[i16; 64]; D] = &{
        let mut coordinates = [[0; 64]; D];
        let mut at = 0;
        while at < 64 * D {
            coordinates[at / 64][at % 64] = Brick::<D>::OFFSETS[at % 64][at / 64] as i16;
            at += 1;
        }
        coordinates
    };

    /// The beam, and its window on a node at the grid's origin with cells of `level`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(simd: S, ray: &Ray<f64, D>, grid: &Grid<D>, level: u32) -> (Self, Window<S>) {
        let length = reach(ray.direction);
        let heading = per_axis!(|axis| ray.direction[axis] * (STEPS / length));
        let shifts = per_axis!(|axis| {
            let mut shift = [0.0; 4];
            shift[0] = heading[axis];
            for plane in 0..Self::DIRECTIONS - 1 {
                let (a, b) = (plane, (plane + 1) % D);
                shift[plane + 1] = if axis == a {
                    heading[b]
                } else if axis == b {
                    -heading[a]
                } else {
                    0.0
                };
            }
            let shift = f64x4::simd_from(simd, shift);
            shift.combine(shift)
        });

        let zero = f64x8::splat(simd, 0.0);
        let outward = f64x8::simd_from(simd, [-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]);
        let start = sub(ray.origin, grid.origin());
        let rounding = 32.0 * f64::EPSILON * STEPS * (reach(start) + grid.reach());
        let (mut window, mut padding) = (outward * rounding, outward * MARGIN);
        let mut corners = [[i16x32::splat(simd, 0); 2]; 4];
        for axis in 0..D {
            window += shifts[axis] * start[axis];
            padding += (-shifts[axis] * outward).max(zero) * outward;
            let steps: i16x32<S> = (shifts[axis] + ROUNDER).bitcast();
            for direction in 0..Self::DIRECTIONS {
                for half in 0..2 {
                    let coordinates = &Self::COORDINATES[axis][32 * half..][..32];
                    corners[direction][half] +=
                        i16x32::from_slice(simd, coordinates) * steps[4 * direction];
                }
            }
        }
        let travel = (ray.max_t * dot(heading, ray.direction) * (1.0 + 32.0 * f64::EPSILON))
            .lesser(f64::MAX);
        window += f64x8::simd_from(simd, [0.0, 0.0, 0.0, 0.0, travel, 0.0, 0.0, 0.0]);

        let mut near_halves = [0; 6];
        for bit in 0..6 {
            let lower_half = u64::MAX / ((1 << (1 << bit)) + 1);
            near_halves[bit] = lower_half ^ u64::from(ray.direction[bit % D] < 0.0).wrapping_neg();
        }
        let cells_per_unit = grid.cells_per_unit() / f64::from(1_u32 << (grid.depth() - level));
        (Self { shifts, padding, corners, near_halves }, window * cells_per_unit)
    }

    /// The window on the node that fills `cell`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn zoom(&self, mut window: Window<S>, cell: usize) -> Window<S> {
        for axis in 0..D {
            window -= self.shifts[axis] * f64::from(Brick::<D>::OFFSETS[cell][axis]);
        }
        window * Brick::<D>::SIDE as f64
    }

    /// The cells that the ray meets, and a few that it passes closely.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cells(&self, window: Window<S>) -> u64 {
        let ends: i16x32<S> = ((window + self.padding).max(-FAR).min(FAR) + ROUNDER).bitcast();
        let mut missed = 0;
        for half in 0..2 {
            let mut signs = i16x32::splat(window.token(), 0);
            for direction in 0..Self::DIRECTIONS {
                let corners = self.corners[direction][half];
                let high = i16x32::splat(window.token(), ends[4 * direction + 16]);
                signs |= (corners - ends[4 * direction]) | (high - corners);
            }
            missed |= signs.simd_lt(0).to_bitmask() << (32 * half);
        }
        !missed
    }

    /// The first of `cells` in the Morton order that runs the way the ray does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nearest(&self, mut cells: u64) -> usize {
        for bit in (0..6).rev() {
            let near = cells & self.near_halves[bit];
            cells = std::hint::select_unpredictable(near != 0, near, cells);
        }
        cells.trailing_zeros() as usize % 64
    }
}
