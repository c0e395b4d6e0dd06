//! The items that each of many boxes meets.
//!
//! All boxes descend together, a level at a time. No step branches on what it finds or waits for
//! the one before it, as those of a walk do. Tests and the packing of their results are separate
//! loops, in which more steps overlap.

use super::boxes::Boxes;
use super::{Arena, LEAF};
use crate::simd::Buffer;
use crate::simd::lanes::{LANES, Lanes};
use crate::{Aabb, Real};
use fearless_simd::Simd;

/// A box that looks at the positions before `end`.
#[derive(Clone, Copy)]
pub(crate) struct Window<T, const D: usize> {
    pub bounds: Aabb<T, D>,
    pub end: u32,
}

/// Space that joins reuse: the two lists of [`Meetings`], for one level and the next.
#[derive(Default)]
pub(crate) struct Frontier {
    levels: [[Buffer; 2]; 2],
    masks: Buffer,
}

/// Pairs of a window and a leaf, in order.
#[derive(Clone, Copy)]
pub(crate) struct Meetings<'a> {
    /// The window's number, and in the low byte the leaf's length.
    tags: &'a [u32],
    /// The leaf's first position. On the way down, this is the number of a node.
    starts: &'a [u32],
    /// The leaf's items that meet the window.
    masks: &'a [u32],
}

impl<T: Real, const D: usize> Arena<T, D> {
    /// If the windows are far apart, their leaves are `cold`, and are fetched ahead.
    #[inline(always)]
    pub fn join<'a, S: Simd>(
        &self,
        simd: S,
        windows: &[Window<T, D>],
        cold: bool,
        Frontier { levels: [this, next], masks }: &'a mut Frontier,
    ) -> Meetings<'a> {
        let (mut this, mut next) = (this, next);
        let mut count = if self.len == 0 { 0 } else { windows.len() };
        this[0].room::<u32>(count).iter_mut().zip(0..).for_each(|(tag, number)| *tag = number << 8);
        this[1].room(count).fill(self.nodes.len().saturating_sub(1) as u32);
        let mut at_twigs = false;
        while !at_twigs && count > 0 {
            let (tags, numbers) = (&this[0].values::<u32>()[..count], this[1].values::<u32>());
            let ([next_tags, next_numbers], mut kept) = (&mut *next, 0);
            let (next_tags, next_numbers) =
                (next_tags.room(count * LANES), next_numbers.room(count * LANES));
            at_twigs = self.nodes[numbers[0] as usize].is_twig;
            let masks = masks.room::<u32>(count);
            for ((&tag, &number), met) in tags.iter().zip(numbers).zip(&mut *masks) {
                let (window, node) = (&windows[tag as usize >> 8], &self.nodes[number as usize]);
                let early = Lanes::load(simd, &node.starts, 0).lt(Lanes::splat(simd, window.end));
                *met = Boxes::of_children(simd, node).overlapping(&window.bounds)
                    & early
                    & node.used();
            }
            for ((&tag, &number), &met) in tags.iter().zip(numbers).zip(&*masks) {
                let node = &self.nodes[number as usize];
                let (starts, tag) = (Lanes::load(simd, &node.starts, 0), Lanes::splat(simd, tag));
                if at_twigs {
                    (tag + (Lanes::load(simd, &node.starts, 1) - starts))
                        .store_kept(met, next_tags, kept);
                    starts.store_kept(met, next_numbers, kept);
                } else {
                    tag.store(next_tags, kept);
                    Lanes::counting(simd, node.first_child as usize).store_kept(
                        met,
                        next_numbers,
                        kept,
                    );
                }
                kept += met.count_ones() as usize;
            }
            (this, next, count) = (next, this, kept);
        }
        let [tags, starts] = [&this[0].values()[..count], &this[1].values()[..count]];
        let (boxes, masks) = (self.boxes(), masks.room(count));
        let leaves = || {
            tags.iter().zip(starts).map(|(&tag, &start): (&u32, &u32)| {
                (tag as usize >> 8, start as usize..(start + (tag & 0xff)) as usize)
            })
        };
        if cold {
            leaves().for_each(|(_, leaf)| self.prefetch_boxes(leaf));
        }
        for ((window, leaf), met) in leaves().zip(&mut *masks) {
            *met = boxes.overlapping(simd, &leaf, &windows[window].bounds);
        }
        Meetings { tags, starts, masks }
    }
}

impl Meetings<'_> {
    /// Takes those of the window with this `number` from the front, and lists the positions of the
    /// items that it meets.
    #[inline(always)]
    pub fn take<'a, S: Simd>(
        &mut self,
        simd: S,
        number: usize,
        positions: &'a mut Buffer,
    ) -> &'a [u32] {
        let (mut taken, mut count) = (0, 0);
        for ((&tag, &start), &met) in self.tags.iter().zip(self.starts).zip(self.masks) {
            if tag as usize >> 8 != number {
                break;
            }
            let room = positions.room(count + LEAF);
            for half in [0, LANES] {
                let met = met >> half & 0xffff;
                Lanes::counting(simd, start as usize + half).store_kept(met, room, count);
                count += met.count_ones() as usize;
            }
            taken += 1;
        }
        *self = Self {
            tags: &self.tags[taken..],
            starts: &self.starts[taken..],
            masks: &self.masks[taken..],
        };
        &positions.values()[..count]
    }
}
