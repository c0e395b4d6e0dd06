//! Two regions under a rigid pose.
//!
//! Two cubes are apart if their projections on one of 15 directions are: the axes of each, and the
//! cross products of those. Under one pose the directions are the same for all pairs of cells. The
//! larger cell of a pair is opened, and its 64 cells are tested together on the axes alone; a pair
//! of leaves is then tested on all directions.

use super::{MAX_CONTACTS, Overlap, too_many_contacts};
use crate::geometry::morton::{self, Brick};
use crate::geometry::vector::{basis, cross, dot, per_axis, reach};
use crate::region::Region;
use crate::region::node::SPLIT;
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::{Bits, vectorized};
use crate::{Cell, Pose, Result, State};
use fearless_simd::Simd;

impl<const D: usize> Region<D> {
    /// Whether this region meets `other` moved by `pose`. It stops at the first certain overlap.
    ///
    /// # Errors
    /// The pose scales.
    pub fn collide(&self, other: &Self, pose: &Pose<D>) -> Result<Overlap> {
        pose.check_rigid()?;
        let mut overlap = Overlap::Apart;
        Collision::new([self, other], pose).run(&mut |_, found| {
            overlap = overlap.max(found);
            // Once in doubt, only full cells can tell more.
            (found == Overlap::Undecided).then_some(false)
        });
        Ok(overlap)
    }

    /// The pairs of full or partial cells, this region's first, that meet or touch when `other` is
    /// moved by `pose`. A cell may be part of a larger merged leaf.
    ///
    /// # Errors
    /// The pose scales, or there are more than 2²⁵ pairs.
    pub fn contacts(&self, other: &Self, pose: &Pose<D>) -> Result<Vec<[Cell<D>; 2]>> {
        pose.check_rigid()?;
        let mut contacts = Vec::new();
        Collision::new([self, other], pose).run(&mut |pair, _| {
            contacts.push(
                pair.map(|piece| Cell {
                    key: morton::encode(piece.coordinates),
                    level: piece.level,
                }),
            );
            (contacts.len() <= MAX_CONTACTS).then_some(true)
        });
        if contacts.len() > MAX_CONTACTS {
            Err(too_many_contacts::<[Cell<D>; 2]>())
        } else {
            Ok(contacts)
        }
    }
}

/// A cell that is not empty.
#[derive(Clone, Copy)]
struct Piece<const D: usize> {
    code: u8,
    /// The node that a split cell opens into.
    node: u32,
    level: u32,
    /// Counted in cells of this size.
    coordinates: [u32; D],
    size: f64,
}

/// Takes a pair of leaves that may meet, and says whether partial ones are still of interest, or
/// `None` to stop.
type Report<'a, const D: usize> = &'a mut dyn FnMut([Piece<D>; 2], Overlap) -> Option<bool>;

/// One region's lattice, projected on each direction.
struct Lattice<const D: usize> {
    origin: [f64; LANES],
    /// A step of length one along each axis.
    steps: [[f64; LANES]; D],
    /// The range of a cube of side one at the origin.
    low: [f64; LANES],
    high: [f64; LANES],
    /// The corners of a node's cells of side one, on the first six directions.
    corners: [[f32; 64]; 6],
}

struct Collision<'a, const D: usize> {
    regions: [&'a Region<D>; 2],
    lattices: [Lattice<D>; 2],
    /// The lanes whose direction is not zero.
    directions: u32,
    rounding: f64,
}

impl<'a, const D: usize> Collision<'a, D> {
    fn new(regions: [&'a Region<D>; 2], pose: &Pose<D>) -> Self {
        let axes = [per_axis!(|axis| basis(axis)), per_axis!(|axis| pose.rotate(basis(axis)))];
        let mut normals = [[0.0; D]; LANES];
        normals[..2 * D].copy_from_slice(axes.as_flattened());
        for pair in 0..if D == 3 { 9 } else { 0 } {
            let (a, b) = (axes[0][pair / 3], axes[1][pair % 3]);
            let cross = cross(a, b);
            // Any direction is sound, so one from nearly parallel edges is simply scaled up.
            normals[6 + pair] =
                if reach(cross) > 1e-100 { cross.map(|c| c / reach(cross)) } else { [0.0; D] };
        }
        let origins = [regions[0].grid.origin(), pose.apply(regions[1].grid.origin())];
        let lattices = [0, 1].map(|side| {
            let steps = axes[side].map(|axis| normals.map(|normal| dot(normal, axis)));
            let sum = |part: fn(f64, f64) -> f64| {
                std::array::from_fn(|lane| steps.iter().map(|step| part(step[lane], 0.0)).sum())
            };
            let mut corners = [[0.0; 64]; 6];
            for lane in 0..2 * D {
                for (corner, offset) in corners[lane].iter_mut().zip(Brick::<D>::OFFSETS) {
                    *corner =
                        (0..D).map(|axis| steps[axis][lane] as f32 * f32::from(offset[axis])).sum();
                }
            }
            Lattice {
                origin: normals.map(|normal| dot(normal, origins[side])),
                steps,
                low: sum(f64::min),
                high: sum(f64::max),
                corners,
            }
        });
        let directions = (0..LANES).map(|lane| u32::from(normals[lane] != [0.0; D]) << lane).sum();
        let magnitude = regions[0].grid.reach() + regions[1].grid.reach() + reach(origins[1]);
        Self { regions, lattices, directions, rounding: 128.0 * f64::EPSILON * magnitude }
    }

    fn run(&self, report: Report<D>) {
        vectorized!(simd => self.descend(simd, report));
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, report: Report<D>) -> Option<()> {
        // A root node may be larger than its grid, and is then empty beyond it. Its level wraps.
        let root = |region: &Region<D>| {
            let level = region.tiers().level(0);
            let size = region.grid.size_at(level) * Brick::<D>::SIDE as f64;
            Piece {
                code: SPLIT,
                node: 0,
                level: level.wrapping_sub(Brick::<D>::LEVELS),
                coordinates: [0; D],
                size,
            }
        };
        let (mut pending, mut partial_too) = (Vec::with_capacity(256), true);
        pending.push(self.regions.map(root));
        while let Some(pair) = pending.pop() {
            let side = usize::from(
                pair[0].code != SPLIT || (pair[1].code == SPLIT && pair[1].size > pair[0].size),
            );
            let (parent, other, region) = (pair[side], pair[1 - side], self.regions[side]);
            if !partial_too && other.code == State::Partial as u8 {
                continue;
            }
            let (node, size) =
                (region.nodes[parent.node as usize], parent.size / Brick::<D>::SIDE as f64);
            let (level, range) =
                (parent.level.wrapping_add(Brick::<D>::LEVELS), self.range(simd, 1 - side, other));
            let near = self.near_cells(simd, side, parent, range)
                & if partial_too { !node.empty() } else { node.high };
            // The stack takes full cells last and so gives them back first.
            for cells in [near & !node.full(), near & node.full()] {
                for cell in Bits(cells) {
                    let code = node.code(cell);
                    let child = if code == SPLIT {
                        region.child(parent.node as usize, cell) as u32
                    } else {
                        0
                    };
                    let mut pair = pair;
                    let offset = Brick::<D>::OFFSETS[cell];
                    let coordinates = per_axis!(|axis| parent.coordinates[axis]
                        << Brick::<D>::LEVELS
                        | u32::from(offset[axis]));
                    pair[side] = Piece { code, node: child, level, coordinates, size };
                    if code == SPLIT || other.code == SPLIT {
                        pending.push(pair);
                    } else if let Some(overlap) =
                        self.test_leaves(simd, self.range(simd, side, pair[side]), range)
                    {
                        let full = code == State::Full as u8 && other.code == code;
                        partial_too =
                            report(pair, if full { overlap } else { Overlap::Undecided })?;
                    }
                }
            }
        }
        Some(())
    }

    /// The projections of a piece's lowest corner.
    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, side: usize, piece: Piece<D>) -> Lanes<f64, S> {
        let lattice = &self.lattices[side];
        let mut corner = Lanes::new(simd, lattice.origin);
        for axis in 0..D {
            let length = Lanes::splat(simd, f64::from(piece.coordinates[axis]) * piece.size);
            corner = corner + Lanes::new(simd, lattice.steps[axis]) * length;
        }
        corner
    }

    #[inline(always)]
    fn range<S: Simd>(&self, simd: S, side: usize, piece: Piece<D>) -> [Lanes<f64, S>; 2] {
        let (lattice, corner) = (&self.lattices[side], self.corner(simd, side, piece));
        let size = corner.all(piece.size);
        [
            corner + Lanes::new(simd, lattice.low) * size,
            corner + Lanes::new(simd, lattice.high) * size,
        ]
    }

    /// The cells of `parent` that no axis separates from a piece with this `range`.
    #[inline(always)]
    fn near_cells<S: Simd>(
        &self,
        simd: S,
        side: usize,
        parent: Piece<D>,
        [low, high]: [Lanes<f64, S>; 2],
    ) -> u64 {
        let (lattice, corner) = (&self.lattices[side], self.corner(simd, side, parent));
        let (scale, rounding) =
            (corner.all(Brick::<D>::SIDE as f64 / parent.size), corner.all(self.rounding));
        // In units of the cells, where a small margin covers the rounding to `f32`.
        let from =
            (low - rounding - corner) * scale - Lanes::new(simd, lattice.high) - corner.all(1e-4);
        let to =
            (high + rounding - corner) * scale - Lanes::new(simd, lattice.low) + corner.all(1e-4);
        let mut near = 0;
        for part in 0..64 / LANES {
            let mut mask = 0xffff;
            for lane in 0..2 * D {
                let corners = Lanes::load(simd, &lattice.corners[lane], part * LANES);
                mask &= corners.all(from.values[lane] as f32).le(corners)
                    & corners.le(corners.all(to.values[lane] as f32));
            }
            near |= u64::from(mask) << (part * LANES);
        }
        near
    }

    /// Whether two cubes with these ranges overlap or only touch; `None` if they are apart.
    #[inline(always)]
    fn test_leaves<S: Simd>(
        &self,
        simd: S,
        a: [Lanes<f64, S>; 2],
        b: [Lanes<f64, S>; 2],
    ) -> Option<Overlap> {
        let depth = (a[1] - b[0]).min(b[1] - a[0]);
        if depth.lt(Lanes::splat(simd, -self.rounding)) & self.directions != 0 {
            return None;
        }
        let shallow = depth.le(Lanes::splat(simd, self.rounding)) & self.directions;
        Some(if shallow == 0 { Overlap::Overlapping } else { Overlap::Undecided })
    }
}
