//! The one loop under all overlapping pairs. Each leaf of rows finds the bodies that meet its
//! bounds, and tests each of those against all of its own at once.

use super::BoxTree;
use super::body::{Boxes, Rounded};
use crate::arena::{LEAF, Node};
use crate::geometry::periodic::{Image, Tiling};
use crate::geometry::vector::per_axis;
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use crate::simd::{Bits, Buffer, low_bits, vectorized};
use crate::{Aabb, Real};
use fearless_simd::Simd;
use std::ops::Range;

pub(super) struct Sweep<'a, T, const D: usize> {
    pub rows: &'a BoxTree<T, D>,
    pub tree: &'a BoxTree<T, D>,
    /// Whether the rows are the tree's own bodies, so that each pair is taken from one end.
    pub own: bool,
    pub margin: T,
    pub tiling: Option<Tiling<D>>,
}

/// What one leaf of rows met in one image of the tree.
pub(super) struct Met<'a, const D: usize> {
    /// The position of the first row.
    pub first: usize,
    pub shift: [i32; D],
    /// The position of a body, and the mask of the rows that meet it, which is not empty.
    pub bodies: &'a mut [[u32; 2]],
}

impl<const D: usize> Met<'_, D> {
    pub fn count(&self) -> usize {
        self.bodies.iter().map(|[_, rows]| rows.count_ones() as usize).sum()
    }

    /// Visits the positions of each row and body. It takes one row from each body in turn, which
    /// needs no branch on how many each has.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize, usize)) {
        let mut bodies = self.bodies;
        while !bodies.is_empty() {
            let mut kept = 0;
            for at in 0..bodies.len() {
                let [position, rows] = bodies[at];
                visit(self.first + rows.trailing_zeros() as usize, position as usize);
                bodies[kept] = [position, rows & (rows - 1)];
                kept += usize::from(rows & (rows - 1) != 0);
            }
            bodies = &mut bodies[..kept];
        }
    }
}

/// Takes what a leaf met, and returns `None` to stop.
type Take<'a, const D: usize> = &'a mut dyn FnMut(Met<D>) -> Option<()>;

impl<T: Real, const D: usize> Sweep<'_, T, D> {
    /// Hands on what the rows under `twigs` meet. `None` if `take` stopped it.
    pub fn run(&self, twigs: &[Node<T, D>], take: Take<D>) -> Option<()> {
        let mut buffers = <[Buffer; 2]>::default();
        // Among so many bodies, rows are too far apart to share candidates.
        let sparse = self.rows.len() * 64 < self.tree.len();
        for twig in twigs {
            for leaf in 0..twig.children as usize {
                if !sparse {
                    self.packet(twig.positions(leaf), twig.bounds(leaf), &mut buffers, take)?;
                    continue;
                }
                for row in twig.positions(leaf) {
                    let [min, max] =
                        self.rows.bodies().bounds.map(|corner| corner.map(|axis| axis[row]));
                    self.packet(row..row + 1, Aabb::new(min, max), &mut buffers, take)?;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn packet(
        &self,
        rows: Range<usize>,
        bounds: Aabb<T, D>,
        buffers: &mut [Buffer; 2],
        take: Take<D>,
    ) -> Option<()> {
        let copies = self.tiling.as_ref().map(|tiling| tiling.images(&bounds, self.margin, false));
        for image in std::iter::once(Image::HOME).chain(copies.into_iter().flatten()) {
            if !(self.own && image.shift < [0; D]) {
                let bodies = self.meet(rows.clone(), bounds, image, buffers);
                take(Met { first: rows.start, shift: image.shift, bodies })?;
            }
        }
        Some(())
    }

    fn meet<'b>(
        &self,
        rows: Range<usize>,
        bounds: Aabb<T, D>,
        image: Image<T, D>,
        [near, met]: &'b mut [Buffer; 2],
    ) -> &'b mut [[u32; 2]] {
        let plain =
            !(self.rows.spheres || self.tree.spheres || image.shifted || self.margin > T::ZERO);
        let reach = if plain {
            bounds
        } else {
            let back = |corner: [T; D]| per_axis!(|axis| corner[axis] - image.offset[axis]);
            let rounding = image.offset.iter().fold(T::ZERO, |sum, &x| sum + x.abs())
                * T::EPSILON
                * T::from(4_u8);
            Rounded {
                core: Aabb::new(back(bounds.min), back(bounds.max)),
                radius: self.margin + rounding,
            }
            .padded_bounds()
        };
        // Within one set and image, a pair is taken from the row that comes later: what it looks at is
        // then in cache, and large bodies never look at the many small ones.
        let (half, rows_mask) = (self.own && !image.shifted, low_bits(rows.len()) as u32);
        vectorized!(simd => {
            let count = self.find_near(simd, &reach, if half { rows.end } else { self.tree.len() }, near);
            let (near, met) = (&near.values::<u32>()[..count], met.room::<[u32; 2]>(count));
            let (own, others, mut kept) = (self.rows.bodies(), self.tree.bodies(), 0);
            let cores = [own.cores_at(simd, rows.start), own.cores_at(simd, rows.start + LANES)];
            // Seen from a body of the image, the rows are in the opposite one.
            let opposite = Image { shifted: true, ..image.opposite() };
            for &position in near {
                let body = others.get(position as usize);
                let mask = if plain {
                    cores[0].0.overlapping(&body.core) | cores[1].0.overlapping(&body.core) << LANES
                } else {
                    cores[0].within(simd, &body, self.margin, opposite) | cores[1].within(simd, &body, self.margin, opposite) << LANES
                };
                let not_after = if half { (position as usize + 1).saturating_sub(rows.start) } else { 0 };
                let mask = mask & rows_mask & (u64::MAX << not_after) as u32;
                met[kept] = [position, mask];
                kept += usize::from(mask != 0);
            }
            &mut met[..kept]
        })
    }

    /// Lists the positions, before `end`, of the bodies whose bounds meet `reach`.
    #[inline(always)]
    fn find_near<S: Simd>(
        &self,
        simd: S,
        reach: &Aabb<T, D>,
        end: usize,
        near: &mut Buffer,
    ) -> usize {
        let (bodies, mut count) = (self.tree.bodies(), 0);
        self.tree.arena.walk(
            #[inline(always)]
            |node, _| {
                let early = Lanes::load(simd, &node.starts, 0).lt(Lanes::splat(simd, end as u32));
                let met = Boxes::of_children(simd, node).overlapping(reach) & early;
                if node.is_twig {
                    let near = near.room(count + LANES * LEAF + LANES);
                    for leaf in Bits(met.into()).map(|lane| node.positions(lane)) {
                        for half in [0, LANES] {
                            let (at, used) =
                                (leaf.start + half, first_lanes(leaf.len().saturating_sub(half)));
                            let mask = bodies.bounds_at(simd, at).overlapping(reach) & used;
                            Lanes::counting(simd, at).store_kept(mask, near, count);
                            count += mask.count_ones() as usize;
                        }
                    }
                }
                Some(met)
            },
        );
        count
    }
}
