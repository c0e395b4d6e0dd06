//! A radix sort from the top bits down, which stops at the leaves and so finds them.
//!
//! A crowded cell that has used up its key is keyed again within its own bounds, so outliers and
//! deep clusters cost a pass each and never make a large leaf.

use super::keys::Keyer;
use super::{LEAF, Stored};
use crate::batch::{map_jobs, piece_size};
use crate::{Aabb, Real};
use std::ops::Range;

/// The most key bits that one pass sorts by.
const MAX_DIGIT: u32 = 12;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Item {
    /// The Morton key. In the end, the first item of each leaf holds its length and cut instead.
    pub key: u32,
    pub index: u32,
}

impl Item {
    /// The length of the leaf that starts here, and the depth of the cut before it, counted in
    /// halvings: neighbors with a deeper cut between them are closer kin.
    pub fn leaf(self) -> (usize, u32) {
        (self.key as usize & 0xff, self.key >> 8)
    }
}

/// Items that share a key prefix, and are too many for a leaf.
#[derive(Clone)]
struct Task {
    items: Range<usize>,
    /// The key bits not yet sorted by.
    bits: u32,
    depth: u32,
    cut: u32,
}

struct Sorter<'a, B> {
    bodies: &'a [B],
    items: &'a mut [Item],
    spare: &'a mut [Item],
    tasks: Vec<Task>,
    /// Where each bucket of the last pass starts, and where the last ends.
    starts: Vec<u32>,
}

/// Fills `items` with the leaves of `bodies` in order. `bounds` holds the bodies' centers.
pub(super) fn sort<T: Real, B: Stored<T, D>, const D: usize>(
    bodies: &[B],
    bounds: &Aabb<T, D>,
    items: &mut [Item],
    spare: &mut [Item],
) {
    let (piece, keyer) = (piece_size(bodies.len()), Keyer::for_all(bodies, bounds));
    let pieces = bodies.chunks(piece).zip(spare.chunks_mut(piece)).zip((0..).step_by(piece));
    map_jobs(pieces.collect(), |((bodies, items), first): ((&[B], &mut [Item]), u32)| {
        keyer.fill(bodies, items, |body| *body, move |_, at| first + at as u32);
    });
    let mut sorter = Sorter { bodies, items, spare, tasks: Vec::new(), starts: Vec::new() };
    sorter.divide(
        Task { items: 0..bodies.len(), bits: keyer.bits_with_class(), depth: 1, cut: 0 },
        true,
    );

    // Large tasks share each pass among the threads. The rest are shared out whole.
    while let Some(large) = sorter.tasks.iter().position(|task| task.items.len() > piece) {
        let task = sorter.tasks.swap_remove(large);
        sorter.run(task, true);
    }
    let Sorter { mut items, mut spare, mut tasks, .. } = sorter;
    tasks.sort_unstable_by_key(|task| task.items.start);
    let (mut jobs, mut done) = (Vec::new(), 0);
    for tasks in tasks.chunk_by(|a, b| a.items.start / piece == b.items.start / piece) {
        let len = tasks[tasks.len() - 1].items.end - done;
        let moved =
            |task: &Task| Task { items: task.items.start - done..task.items.end - done, ..*task };
        let [items, spare] =
            [&mut items, &mut spare].map(|all| all.split_off_mut(..len).expect("in range"));
        jobs.push(Sorter {
            bodies,
            items,
            spare,
            tasks: tasks.iter().rev().map(moved).collect(),
            starts: Vec::new(),
        });
        done += len;
    }
    map_jobs(jobs, |mut sorter| {
        while let Some(task) = sorter.tasks.pop() {
            sorter.run(task, false);
        }
    });
}

impl<B> Sorter<'_, B> {
    fn run<T: Real, const D: usize>(&mut self, mut task: Task, shared: bool)
    where
        B: Stored<T, D>,
    {
        let (items, bodies) = (&self.items[task.items.clone()], self.bodies);
        let spare = &mut self.spare[..items.len()];
        if task.bits > 0 {
            spare.copy_from_slice(items);
            return self.divide(task, shared);
        }
        let center = |item: &Item| bodies[item.index as usize].center();
        let bounds =
            items.iter().fold(Aabb::empty(), |bounds, item| bounds.hull(&Aabb::at(center(item))));
        if bounds.extent() < T::TINY {
            return self.halve(task.items, task.depth, task.cut);
        }
        Keyer::new(&bounds).fill(items, spare, center, |item, _| item.index);
        task.bits = Keyer::<T, D>::BITS;
        self.divide(task, shared);
    }

    /// Moves the task's items from the front of `spare` to their place, in order of their next digit.
    fn divide(&mut self, task: Task, shared: bool) {
        let len = task.items.len();
        let (from, to) = (&self.spare[..len], &mut self.items[task.items.clone()]);
        let digit = len.max(8).ilog2().saturating_sub(1).min(MAX_DIGIT).min(task.bits);
        let (shift, buckets) = (task.bits - digit, 1 << digit);
        let bucket = move |item: &Item| (item.key >> shift) as usize & (buckets - 1);
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        if shared && piece_size(len) < len {
            scatter_in_parallel(from, to, bucket, &mut self.starts);
        } else {
            scatter(from, to, bucket, &mut self.starts[1..][..buckets]);
        }
        self.split(task.items.start, 0..buckets, Task { bits: shift, ..task });
    }

    /// Halves a run of buckets, which start at `base`, until the parts are leaves or single buckets.
    fn split(&mut self, base: usize, buckets: Range<usize>, task: Task) {
        let start = |bucket: usize| base + self.starts[bucket] as usize;
        let (items, middle) =
            (start(buckets.start)..start(buckets.end), buckets.start + buckets.len() / 2);
        if items.len() <= LEAF {
            self.halve(items, task.depth, task.cut);
        } else if buckets.len() == 1 {
            self.tasks.push(Task { items, ..task });
        } else {
            let cut = if start(middle) == items.start { task.cut } else { task.depth };
            let task = Task { depth: task.depth + 1, ..task };
            self.split(base, buckets.start..middle, task.clone());
            self.split(base, middle..buckets.end, Task { cut, ..task });
        }
    }

    /// Marks `items` as a leaf or, if they coincide and are too many, as several.
    #[inline]
    fn halve(&mut self, items: Range<usize>, depth: u32, cut: u32) {
        if items.len() > LEAF {
            let middle = items.start + items.len().next_power_of_two() / 2;
            self.halve(items.start..middle, depth + 1, cut);
            self.halve(middle..items.end, depth + 1, depth);
        } else if !items.is_empty() {
            self.items[items.start].key = cut << 8 | items.len() as u32;
        }
    }
}

/// A stable counting sort. `ends` starts as zeros, and is left with the end of each bucket.
#[inline(always)]
fn scatter(from: &[Item], to: &mut [Item], bucket: impl Fn(&Item) -> usize, ends: &mut [u32]) {
    for item in from {
        ends[bucket(item)] += 1;
    }
    let mut total = 0;
    for end in ends.iter_mut() {
        total += std::mem::replace(end, total);
    }
    for item in from {
        let end = &mut ends[bucket(item)];
        to[*end as usize] = *item;
        *end += 1;
    }
}

/// [`scatter`] with each piece of `from` given its own stretch of each bucket.
fn scatter_in_parallel(
    from: &[Item],
    mut to: &mut [Item],
    bucket: impl Fn(&Item) -> usize + Sync + Copy,
    starts: &mut [u32],
) {
    let (buckets, piece) = (starts.len() - 1, from.len().div_ceil(crate::batch::threads().max(4)));
    let counts = map_jobs(from.chunks(piece).collect(), |items| {
        let mut counts = vec![0_u32; buckets];
        items.iter().for_each(|item| counts[bucket(item)] += 1);
        counts
    });
    let mut places: Vec<_> = counts.iter().map(|_| Vec::with_capacity(buckets)).collect();
    for bucket in 0..buckets {
        starts[bucket + 1] = starts[bucket];
        for (counts, places) in counts.iter().zip(&mut places) {
            places.push(to.split_off_mut(..counts[bucket] as usize).expect("counted").iter_mut());
            starts[bucket + 1] += counts[bucket];
        }
    }
    map_jobs(from.chunks(piece).zip(places).collect(), |(items, mut places)| {
        for item in items {
            *places[bucket(item)].next().expect("counted") = *item;
        }
    });
}
