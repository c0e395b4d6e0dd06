//! The one loop under all overlapping pairs. Each leaf of rows finds the bodies that meet its
//! bounds, and tests each of those against all of its own at once.

use super::BoxTree;
use super::body::Rounded;
use crate::arena::Node;
use crate::arena::join::{Frontier, Window};
use crate::geometry::periodic::{Image, Tiling};
use crate::geometry::vector::per_axis;
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use crate::simd::{Buffer, low_bits, vectorized};
use crate::{Aabb, Real};
use fearless_simd::Simd;
use std::ops::Range;

/// Packets that descend the tree together.
const PACKETS: usize = 32;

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
    /// The positions of some bodies, and for each the mask of the rows that meet it, which is not empty.
    positions: &'a mut [u32],
    masks: &'a mut [u32],
}

impl<const D: usize> Met<'_, D> {
    pub fn count(&self) -> usize {
        self.masks.iter().map(|rows| rows.count_ones() as usize).sum()
    }

    /// Visits the positions of each row and body. It takes one row from each body in turn, which
    /// needs no branch on how many each has.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize, usize)) {
        let Self { first, mut positions, mut masks, .. } = self;
        while !masks.is_empty() {
            let mut kept = 0;
            for at in 0..masks.len() {
                let (position, rows) = (positions[at], masks[at]);
                visit(first + rows.trailing_zeros() as usize, position as usize);
                (positions[kept], masks[kept]) = (position, rows & (rows - 1));
                kept += usize::from(rows & (rows - 1) != 0);
            }
            (positions, masks) = (&mut positions[..kept], &mut masks[..kept]);
        }
    }
}

/// Takes what a leaf met, and returns `None` to stop.
type Take<'a, const D: usize> = &'a mut dyn FnMut(Met<D>) -> Option<()>;

/// Rows that look at one image of the tree together.
struct Packet<T, const D: usize> {
    rows: Range<usize>,
    image: Image<T, D>,
}

/// Packets that wait to descend the tree together, and their space.
#[derive(Default)]
struct Queue<T, const D: usize> {
    packets: Vec<Packet<T, D>>,
    windows: Vec<Window<T, D>>,
    frontier: Frontier,
    near: Buffer,
    met: Buffer,
}

impl<T: Real, const D: usize> Sweep<'_, T, D> {
    /// Hands on what the rows under `twigs` meet. `None` if `take` stopped it.
    pub fn run(&self, twigs: &[Node<T, D>], take: Take<D>) -> Option<()> {
        let queue = &mut Queue::default();
        // Among so many bodies, rows are too far apart to share candidates.
        let sparse = self.rows.len() * 64 < self.tree.len();
        for twig in twigs {
            for leaf in 0..twig.children as usize {
                if !sparse {
                    self.enqueue(twig.positions(leaf), twig.bounds(leaf), queue, take)?;
                    continue;
                }
                for row in twig.positions(leaf) {
                    self.enqueue(row..row + 1, self.rows.arena.boxes().get(row), queue, take)?;
                }
            }
        }
        self.flush(queue, take)
    }

    #[inline(always)]
    fn enqueue(
        &self,
        rows: Range<usize>,
        bounds: Aabb<T, D>,
        queue: &mut Queue<T, D>,
        take: Take<D>,
    ) -> Option<()> {
        let copies = self.tiling.as_ref().map(|tiling| tiling.images(&bounds, self.margin, false));
        for image in std::iter::once(Image::HOME).chain(copies.into_iter().flatten()) {
            if self.own && image.shift < [0; D] {
                continue;
            }
            let end = if self.takes_half(&image) { rows.end } else { self.tree.len() };
            queue.windows.push(Window { bounds: self.reach(bounds, &image), end: end as u32 });
            queue.packets.push(Packet { rows: rows.clone(), image });
            if queue.packets.len() == PACKETS {
                self.flush(queue, take)?;
            }
        }
        Some(())
    }

    /// Within one set and image, a pair is taken from the row that comes later: what it looks at is
    /// then in cache, and large bodies never look at the many small ones.
    #[inline(always)]
    fn takes_half(&self, image: &Image<T, D>) -> bool {
        self.own && !image.shifted
    }

    /// Whether comparing bounds settles a pair.
    #[inline(always)]
    fn is_plain(&self, image: &Image<T, D>) -> bool {
        !(self.rows.spheres || self.tree.spheres || image.shifted || self.margin > T::ZERO)
    }

    /// A box in the tree that holds all that `bounds` may meet in `image`.
    #[inline(always)]
    fn reach(&self, bounds: Aabb<T, D>, image: &Image<T, D>) -> Aabb<T, D> {
        if self.is_plain(image) {
            return bounds;
        }
        let back = |corner: [T; D]| per_axis!(|axis| corner[axis] - image.offset[axis]);
        let offset = image.offset.iter().fold(T::ZERO, |sum, &x| sum + x.abs());
        let radius = self.margin + offset * T::EPSILON * T::from(4_u8);
        Rounded { core: Aabb::new(back(bounds.min), back(bounds.max)), radius }.padded_bounds()
    }

    fn flush(&self, queue: &mut Queue<T, D>, take: Take<D>) -> Option<()> {
        let (Queue { packets, windows, frontier, near, met }, arena) = (queue, &self.tree.arena);
        vectorized!(simd => {
            let mut meetings = arena.join(simd, windows, false, frontier);
            windows.clear();
            for (number, packet) in packets.drain(..).enumerate() {
                let count = meetings.take(simd, number, near).len();
                let (positions, masks) = (near.room(count + LANES), met.room(count + LANES));
                let near = &positions[..count];
                match (self.is_plain(&packet.image), packet.rows.len()) {
                    (true, ..=16) => self.meet::<_, true, 16>(simd, &packet, near, masks),
                    (true, ..=24) => self.meet::<_, true, 24>(simd, &packet, near, masks),
                    (true, _) => self.meet::<_, true, 32>(simd, &packet, near, masks),
                    (false, ..=16) => self.meet::<_, false, 16>(simd, &packet, near, masks),
                    (false, _) => self.meet::<_, false, 32>(simd, &packet, near, masks),
                }
                let mut kept = 0;
                for at in (0..count).step_by(LANES) {
                    let (bodies, rows) = (Lanes::load(simd, positions, at), Lanes::load(simd, masks, at));
                    let any = first_lanes(count - at) & !rows.eq(rows.all(0));
                    bodies.store_kept(any, positions, kept);
                    rows.store_kept(any, masks, kept);
                    kept += any.count_ones() as usize;
                }
                let (positions, masks) = (&mut positions[..kept], &mut masks[..kept]);
                take(Met { first: packet.rows.start, shift: packet.image.shift, positions, masks })?;
            }
            Some(())
        })
    }

    /// Finds the mask of the rows, at most `ROWS`, that meet each of the bodies `near`.
    #[inline(always)]
    fn meet<S: Simd, const PLAIN: bool, const ROWS: usize>(
        &self,
        simd: S,
        Packet { rows, image }: &Packet<T, D>,
        near: &[u32],
        masks: &mut [u32],
    ) {
        let (own, others) = (self.rows.bodies(), self.tree.bodies());
        let cores = [own.cores_at(simd, rows.start), own.cores_at(simd, rows.start + LANES)];
        // Seen from a body of the image, the rows are in the opposite one.
        let opposite = Image { shifted: true, ..image.opposite() };
        let first = if self.takes_half(image) { rows.start } else { usize::MAX };
        let used = low_bits(rows.len());
        for (&position, place) in near.iter().zip(masks) {
            let mut mask = 0;
            for vector in 0..ROWS.div_ceil(LANES) {
                mask |= if PLAIN {
                    cores[vector].0.overlapping(&others.bounds.get(position as usize))
                } else {
                    cores[vector].within(
                        simd,
                        &others.get(position as usize),
                        self.margin,
                        opposite,
                    )
                } << (vector * LANES);
            }
            *place = mask
                & (low_bits(ROWS)
                    & used
                    & u64::MAX << (position as usize + 1).saturating_sub(first))
                    as u32;
        }
    }
}
