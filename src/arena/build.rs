use super::sort::{Item, sort};
use super::{Arena, LEAF, Node, Stored};
use crate::batch::{make_room, map_jobs, piece_size};
use crate::error::{Fault, require};
use crate::simd::lanes::{LANES, Lanes, first_lanes};
use crate::simd::vectorized;
use crate::{Aabb, Real, Result};
use fearless_simd::Simd;
use prefetch_index::prefetch_index;
use std::ops::Range;

/// How many items ahead the copy into columns asks for its scattered input.
const LOOKAHEAD: usize = 48;
/// Those of a sphere in 3D.
const MAX_COLUMNS: usize = 10;

/// Space that rebuilds reuse.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    items: Vec<Item>,
    /// The first position of each member of the level being grouped, and the cut before it.
    starts: Vec<u32>,
    cuts: Vec<u32>,
    /// The first member of each group, then the number of members.
    groups: Vec<u32>,
}

impl<T: Real, const D: usize> Arena<T, D> {
    /// Checks that positions, with the spare places, fit a `u32`.
    pub fn check_len(name: &'static str, len: usize) -> Result<()> {
        require(len <= 4_000_000_000, name, Fault::TooManyItems)
    }

    /// Replaces the contents, reusing all storage. `bounds` holds the bodies' centers.
    pub fn rebuild<B: Stored<T, D>>(&mut self, bodies: &[B], bounds: &Aabb<T, D>) {
        self.len = bodies.len();
        make_room(&mut self.scratch.items, self.len);
        make_room(&mut self.order, self.len + LEAF);
        make_room(&mut self.columns, B::COLUMNS * (self.len + LEAF));
        // The columns are not yet in use, and at least as large as the items.
        let words = self.len * size_of::<Item>() / size_of::<T>();
        let spare = bytemuck::cast_slice_mut(&mut self.columns[..words]);
        sort(bodies, bounds, &mut self.scratch.items, spare);
        self.fill_columns(bodies);
        self.link_nodes(false);
        // Points nested ever closer leave tiny leaves, whose nodes would outweigh the points.
        if self.nodes.len() > 16 + self.len / 72 {
            self.link_nodes(true);
        }
        self.fit_bounds(B::MAX_COLUMN);
    }

    /// Frees the space that only rebuilds use.
    pub fn shrink_to_fit(&mut self) {
        self.scratch = Scratch::default();
        self.nodes.shrink_to_fit();
    }

    fn fill_columns<B: Stored<T, D>>(&mut self, bodies: &[B]) {
        let piece = piece_size(self.len);
        let mut columns: Vec<_> =
            self.columns.chunks_mut(self.len + LEAF).map(|c| c.chunks_mut(piece)).collect();
        let pieces = self.scratch.items.chunks(piece).zip(self.order.chunks_mut(piece));
        let jobs = pieces
            .map(|piece| (piece, columns.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>()));
        map_jobs(jobs.collect(), move |((items, order), columns)| {
            // As locals of one length, the columns stay in registers and need no checks.
            let (mut columns, len) = (columns.into_iter(), items.len());
            let columns: [&mut [T]; MAX_COLUMNS] = std::array::from_fn(|column| {
                if column < B::COLUMNS {
                    &mut columns.next().expect("one each")[..len]
                } else {
                    &mut []
                }
            });
            let order = &mut order[..len];
            for position in 0..len {
                let ahead = items[(position + LOOKAHEAD).min(len - 1)].index as usize;
                prefetch_index(bodies, ahead);
                // A large body often ends in the next cache line.
                if size_of::<B>() > 16 {
                    prefetch_index(bodies, ahead + 1);
                }
                order[position] = items[position].index;
                let body = bodies[order[position] as usize];
                for column in 0..B::COLUMNS {
                    columns[column][..len][position] = body.column(column);
                }
            }
        });
    }

    /// Groups the leaves into twigs, the twigs into nodes, and so on up to the root. If
    /// `packed`, neighbors in the order are joined whenever they fit, whatever their keys.
    fn link_nodes(&mut self, packed: bool) {
        let Scratch { items, starts, cuts, groups } = &mut self.scratch;
        starts.clear();
        cuts.clear();
        let mut position = 0;
        while let Some(item) = items.get(position) {
            prefetch_index(&*items, position + 16 * LEAF);
            let (len, cut) = item.leaf();
            if !(packed
                && starts.last().is_some_and(|&start| position + len - start as usize <= LEAF))
            {
                starts.push(position as u32);
                cuts.push(cut);
            }
            position += len;
        }
        self.nodes.clear();
        let (mut level_start, mut thin_levels) = (0, 0);
        loop {
            group(cuts, groups);
            // Points nested ever closer would make a tall, thin tree. Plain runs overlap, but few
            // levels of them are needed.
            if groups.len() - 1 > cuts.len().div_ceil(4).max(1) {
                thin_levels += 1;
                if packed || thin_levels > 3 || cuts.len() > 256 {
                    groups.clear();
                    groups.extend((0..cuts.len() as u32).step_by(LANES).chain([cuts.len() as u32]));
                }
            }
            starts.push(self.len as u32);
            let (is_twig, first_child) = (self.nodes.is_empty(), level_start);
            level_start = self.nodes.len() as u32;
            self.nodes.reserve(groups.len() + groups.len() / 4);
            self.nodes.extend(groups.windows(2).map(|group| Node {
                min: [[T::INFINITY; LANES]; D],
                max: [[-T::INFINITY; LANES]; D],
                starts: std::array::from_fn(|lane| {
                    starts[group[1].min(group[0] + lane as u32) as usize]
                }),
                first_child: first_child + group[0],
                children: group[1] - group[0],
                is_twig,
            }));
            let count = groups.len() - 1;
            if is_twig {
                self.twigs = count;
            }
            if count == 1 {
                return;
            }
            for (parent, &first) in groups[..count].iter().enumerate() {
                (starts[parent], cuts[parent]) = (starts[first as usize], cuts[first as usize]);
            }
            starts.truncate(count);
            cuts.truncate(count);
        }
    }

    fn fit_bounds(&mut self, max_column: usize) {
        let mut nodes = std::mem::take(&mut self.nodes);
        let piece = self.twigs.div_ceil(self.len.div_ceil(piece_size(self.len)).max(1));
        let (lows, highs) = (self.axes(0), self.axes(max_column));
        map_jobs(nodes[..self.twigs].chunks_mut(piece).collect(), |twigs| {
            vectorized!(simd => {
                for twig in twigs {
                    for lane in 0..twig.children as usize {
                        for axis in 0..D {
                            (twig.min[axis][lane], twig.max[axis][lane]) =
                                extremes(simd, lows[axis], highs[axis], twig.positions(lane));
                        }
                    }
                }
            });
        });
        vectorized!(simd => {
            for parent in self.twigs..nodes.len() {
                for lane in 0..nodes[parent].children as usize {
                    let child = nodes[parent].first_child as usize + lane;
                    for axis in 0..D {
                        nodes[parent].min[axis][lane] = Lanes::new(simd, nodes[child].min[axis]).least();
                        nodes[parent].max[axis][lane] = Lanes::new(simd, nodes[child].max[axis]).greatest();
                    }
                }
            }
        });
        self.nodes = nodes;
    }
}

/// The least of a leaf's `lows` and the greatest of its `highs`.
#[inline(always)]
fn extremes<T: Real, S: Simd>(simd: S, lows: &[T], highs: &[T], leaf: Range<usize>) -> (T, T) {
    // The two vectors overlap unless the leaf is full, which does no harm.
    let (used, last) = (first_lanes(leaf.len()), leaf.start + leaf.len().saturating_sub(LANES));
    let low = Lanes::load(simd, lows, leaf.start).min(Lanes::load(simd, lows, last));
    let high = Lanes::load(simd, highs, leaf.start).max(Lanes::load(simd, highs, last));
    (low.or(used, T::INFINITY).least(), high.or(used, -T::INFINITY).greatest())
}

/// Divides a level at its shallowest cuts into groups of at most [`LANES`].
fn group(cuts: &[u32], groups: &mut Vec<u32>) {
    groups.clear();
    groups.push(0);
    let (mut start, mut ends) = (0, vec![cuts.len()]);
    while let Some(&end) = ends.last() {
        if end - start <= LANES {
            groups.push(end as u32);
            start = end;
            ends.pop();
        } else {
            let inner = &cuts[start + 1..end];
            let shallowest = vectorized!(_ => {
                let mut least = u64::MAX;
                for (at, &cut) in inner.iter().enumerate() {
                    least = least.min(u64::from(cut) << 32 | at as u64);
                }
                least as u32
            });
            ends.push(start + 1 + shallowest as usize);
        }
    }
}
