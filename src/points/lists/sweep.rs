//! The one loop under every list, visit and count: each leaf of rows gathers its candidates once,
//! and each of its rows scans them.

use super::Pair;
use super::cutoff::{Around, Cutoff, Rule, Touching};
use crate::arena::Node;
use crate::geometry::periodic::Image;
use crate::geometry::vector::{dot, per_axis};
use crate::points::PointTree;
use crate::points::candidates::{Candidates, Request, Seen, Slots};
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::{Buffer, vectorized};
use crate::{Aabb, Real, Result};
use fearless_simd::Simd;
use std::ops::Range;

/// Rows in one job.
const JOB: usize = 2048;
/// Rows that are spread wider than their radius share no more candidates than this.
const BUDGET: usize = 3000;

pub(super) struct Sweep<'a, T, const D: usize> {
    pub tree: &'a PointTree<T, D>,
    pub rows: &'a PointTree<T, D>,
    rule: Rule<T>,
    /// Whether the rows are the tree's own points.
    own: bool,
    half: bool,
}

/// What is wanted of each row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Count,
    Indices,
    Pairs,
}

/// The neighbors of some rows, in the form that was asked for.
#[derive(Default)]
pub(super) struct Found<T, const D: usize> {
    /// The position of the first row.
    pub first: usize,
    /// The number of neighbors up to the end of each row.
    pub ends: Vec<usize>,
    indices: Buffer,
    pub pairs: Vec<Pair<T, D>>,
}

impl<T, const D: usize> Found<T, D> {
    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn indices(&self) -> &[u32] {
        &self.indices.values()[..self.len()]
    }

    fn restart(&mut self, first: usize) {
        self.first = first;
        self.ends.clear();
        self.pairs.clear();
    }
}

/// Space that one job reuses.
#[derive(Default)]
struct Work<T: Real, const D: usize> {
    candidates: Candidates<T, D>,
    /// By slot, where points have radii of their own.
    radii: Buffer,
    indices: Buffer,
    found: Found<T, D>,
}

/// Takes what some rows found, and returns `None` to stop.
type Take<'a, T, const D: usize> = &'a mut dyn FnMut(&Found<T, D>) -> Option<()>;

impl<'a, T: Real, const D: usize> Sweep<'a, T, D> {
    pub fn within_one(tree: &'a PointTree<T, D>, cutoff: Cutoff<T>, half: bool) -> Result<Self> {
        let cutoff = match cutoff {
            Cutoff::PerQuery(radii) if half => Cutoff::Max(radii, radii),
            cutoff => cutoff,
        };
        Ok(Self { tree, rows: tree, rule: Rule::new(cutoff, tree, tree)?, own: true, half })
    }

    pub fn between(
        tree: &'a PointTree<T, D>,
        rows: &'a PointTree<T, D>,
        cutoff: Cutoff<T>,
    ) -> Result<Self> {
        Ok(Self { tree, rows, rule: Rule::new(cutoff, rows, tree)?, own: false, half: false })
    }

    pub fn jobs(&self) -> impl Iterator<Item = &'a [Node<T, D>]> + use<'a, T, D> {
        self.rows.arena.jobs(JOB)
    }

    /// Hands the rows under `twigs` to `take`, in order, a few at a time. `None` if it stopped.
    pub fn run(&self, twigs: &[Node<T, D>], detail: Detail, take: Take<T, D>) -> Option<()> {
        let work = &mut Work::default();
        // Among so many points, rows are too far apart to share candidates.
        let sparse = self.rows.len() * 256 < self.tree.len();
        for twig in twigs {
            for leaf in 0..twig.children as usize {
                let (rows, bounds) = (twig.positions(leaf), twig.bounds(leaf));
                work.found.restart(rows.start);
                if !sparse && self.gather(work, rows.clone(), bounds, detail).is_some() {
                    self.scan(work, rows, detail, take)?;
                } else {
                    for row in rows {
                        self.gather(
                            work,
                            row..row + 1,
                            Aabb::at(self.rows.arena.point(row)),
                            detail,
                        );
                        self.scan(work, row..row + 1, detail, take)?;
                    }
                }
                take(&work.found)?;
            }
        }
        Some(())
    }

    /// `None` if the rows are better off alone, which one row never is.
    fn gather(
        &self,
        work: &mut Work<T, D>,
        rows: Range<usize>,
        bounds: Aabb<T, D>,
        detail: Detail,
    ) -> Option<()> {
        let (least, greatest) = self.rule.radii(rows.clone());
        let close =
            self.own || rows.len() == 1 || bounds.extent() + greatest <= least * T::from(3_u8);
        let request = Request {
            own: if self.own { rows } else { 0..0 },
            half: self.half,
            by_index: self.rule.points.is_none(),
            count_within: (detail == Detail::Count).then(|| self.rule.around(least).limit),
            ..Request::new(bounds, if close { usize::MAX } else { BUDGET })
        };
        let around = self.rule.around(greatest);
        let Some(points) = &self.rule.points else {
            return work.candidates.gather_within(self.tree, &request, around.limit);
        };
        vectorized!(simd => work.candidates.gather(simd, self.tree, &request, Touching { around, points }))?;
        let positions = work.candidates.slots().labels;
        let slots =
            work.radii.room(positions.len()).iter_mut().zip(work.indices.room(positions.len()));
        for ((radius, index), &position) in slots.zip(positions) {
            // The gaps between images hold stale labels.
            let position = (position as usize).min(self.tree.len());
            (*radius, *index) = (points.radii[position], self.tree.arena.indices()[position]);
        }
        Some(())
    }

    fn scan(
        &self,
        work: &mut Work<T, D>,
        rows: Range<usize>,
        detail: Detail,
        take: Take<T, D>,
    ) -> Option<()> {
        let Work { candidates, radii, indices, found } = work;
        let (mut slots, radii) = (candidates.slots(), radii.values());
        if self.rule.points.is_some() {
            slots.labels = &indices.values()[..slots.labels.len()];
        }
        vectorized!(simd => {
            for (lane, position) in rows.enumerate() {
                // A row's own leaf fills the first slots.
                let allowed = if !self.own { -1 } else if self.half { -2 << lane } else { !(1 << lane) };
                let around = self.rule.around(self.rule.radii(position..position + 1).0);
                let row = Row { slots: &slots, radii, point: self.rows.arena.point(position), around, allowed };
                let start = found.len();
                let end = match detail {
                    Detail::Count => start + row.count(simd) + candidates.counted,
                    Detail::Indices => row.store(simd, found.indices.room(start + slots.labels.len() + LANES), start, false),
                    Detail::Pairs => {
                        let hits = found.indices.room(slots.labels.len() + LANES);
                        let count = row.store(simd, hits, 0, true);
                        self.describe(&row, position, &hits[..count], &mut found.pairs);
                        start + count
                    }
                };
                found.ends.push(end);
                if end > 4096 && detail != Detail::Count {
                    take(found)?;
                    found.restart(position + 1);
                }
            }
            Some(())
        })
    }

    /// Appends the pairs for the slots that a row hit.
    #[inline(always)]
    fn describe(
        &self,
        row: &Row<T, D>,
        position: usize,
        mut hits: &[u32],
        pairs: &mut Vec<Pair<T, D>>,
    ) {
        let (i, first) = (self.rows.arena.indices()[position] as usize, pairs.len());
        for (Image { shift, offset, .. }, end) in row.slots.images() {
            let count = if hits.last() < Some(&(end as u32)) {
                hits.len()
            } else {
                hits.partition_point(|&slot| (slot as usize) < end)
            };
            pairs.extend(hits.split_off(..count).unwrap_or_default().iter().map(
                #[inline(always)]
                |&slot| {
                    let slot = slot as usize;
                    let vector = per_axis!(
                        |axis| (row.slots.axes[axis][slot] - row.point[axis]) + offset[axis]
                    );
                    Pair {
                        i,
                        j: row.slots.labels[slot] as usize,
                        distance: dot(vector, vector).sqrt(),
                        vector,
                        shift,
                    }
                },
            ));
        }
        if !(self.rows.wraps.is_empty() && self.tree.wraps.is_empty()) {
            let wrap = |tree: &PointTree<T, D>, index: usize| {
                tree.wraps.get(index).copied().unwrap_or([0; D])
            };
            for pair in &mut pairs[first..] {
                let (from, to) = (wrap(self.rows, i), wrap(self.tree, pair.j));
                pair.shift = per_axis!(|a| pair.shift[a] + from[a] - to[a]);
            }
        }
    }
}

/// One row against the candidates.
struct Row<'a, T, const D: usize> {
    slots: &'a Slots<'a, T, D>,
    radii: &'a [T],
    point: [T; D],
    around: Around<'a, T>,
    /// A bit for each of the first slots that may be a neighbor. The sign stands for the rest.
    allowed: i64,
}

impl<T: Real, const D: usize> Row<'_, T, D> {
    /// Shows `hit` each vector of slots with the mask of its neighbors.
    #[inline(always)]
    fn neighbors<S: Simd>(&self, simd: S, mut hit: impl FnMut(Seen<T, S>, u32)) {
        let (mut allowed, around, limit) =
            (self.allowed, self.around, Lanes::splat(simd, self.around.limit));
        // Two loops, so that the usual one has no branch on the rule.
        match around.points {
            None => self.slots.scan(
                simd,
                self.point,
                #[inline(always)]
                |seen| {
                    let near = seen.squares.le(limit);
                    hit(seen, allowed as u32 & near);
                    allowed >>= LANES;
                },
            ),
            Some(points) => self.slots.scan(
                simd,
                self.point,
                #[inline(always)]
                |seen| {
                    let near = Touching { around, points }
                        .test(seen.squares, Lanes::load(simd, self.radii, seen.at));
                    hit(seen, allowed as u32 & near);
                    allowed >>= LANES;
                },
            ),
        }
    }

    #[inline(always)]
    fn count<S: Simd>(&self, simd: S) -> usize {
        let mut count = 0;
        self.neighbors(
            simd,
            #[inline(always)]
            |_, mask| count += mask.count_ones() as usize,
        );
        count
    }

    /// Stores the neighbors' indices, or else their slots, from `end` on, and returns the new end.
    #[inline(always)]
    fn store<S: Simd>(&self, simd: S, out: &mut [u32], mut end: usize, as_slots: bool) -> usize {
        self.neighbors(
            simd,
            #[inline(always)]
            |seen, mask| {
                if as_slots { Lanes::counting(simd, seen.at) } else { seen.labels }
                    .store_kept(mask, out, end);
                end += mask.count_ones() as usize;
            },
        );
        end
    }
}
