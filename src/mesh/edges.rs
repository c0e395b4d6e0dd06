//! How triangles join at their edges.

use super::{LOOKAHEAD, Triangle};
use crate::batch::{map_jobs, piece_size};
use prefetch_index::prefetch_index;

/// Sets of items, in which each item is either like its set's root or opposite to it.
pub(super) struct Groups(Vec<u32>);

impl Groups {
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).map(|item| item << 1).collect())
    }

    /// The item's root, which is its set's lowest item, and whether the two are opposite.
    #[inline]
    pub fn find(&mut self, mut item: usize) -> (usize, bool) {
        let mut opposite = 0;
        while self.0[item] as usize >> 1 != item {
            // Halving the path keeps later searches short.
            let link = self.0[item];
            self.0[item] = self.0[link as usize >> 1] ^ (link & 1);
            opposite ^= self.0[item] & 1;
            item = self.0[item] as usize >> 1;
        }
        (item, opposite == 1)
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize, opposite: bool) {
        let ((a, a_opposite), (b, b_opposite)) = (self.find(a), self.find(b));
        if a != b {
            self.0[a.max(b)] =
                (a.min(b) as u32) << 1 | u32::from(opposite ^ a_opposite ^ b_opposite);
        }
    }
}

/// A triangle's use of an edge.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Side {
    /// The edge's higher vertex.
    high: u32,
    /// The triangle's number, then a bit for whether it runs from the higher vertex to the lower.
    triangle: u32,
}

impl Side {
    pub fn triangle(self) -> usize {
        self.triangle as usize >> 1
    }

    /// Whether the triangle ran from the higher vertex to the lower, as it was given.
    pub fn downward(self) -> bool {
        self.triangle & 1 == 1
    }
}

/// An edge that is not simply shared by two triangles that can be made to agree.
pub(super) struct Seam {
    /// The lower vertex and the higher.
    pub ends: [u32; 2],
    pub sides: Vec<Side>,
}

impl Seam {
    /// How many more of its triangles run up the edge than down it, of those that `counts` takes.
    pub fn excess(&self, reversed: &[bool], counts: impl Fn(usize) -> bool) -> i32 {
        let sides = self.sides.iter().filter(|side| counts(side.triangle()));
        sides.map(|side| if side.downward() == reversed[side.triangle()] { 1 } else { -1 }).sum()
    }
}

pub(super) struct Topology {
    /// Triangles joined across edges that have exactly two.
    pub patches: Groups,
    pub seams: Vec<Seam>,
    pub boundary_edges: usize,
    pub nonmanifold_edges: usize,
    /// Whether some two triangles have the same corners.
    pub has_repeats: bool,
    /// Whether each triangle now faces the other way than it was given.
    pub reversed: Vec<bool>,
}

impl Topology {
    pub fn new(vertices: usize, triangles: &[Triangle]) -> Self {
        let edges = |triangle: &Triangle| {
            let [a, b, c] = triangle.corners;
            [(a, b), (b, c), (c, a)]
        };
        // A counting sort by the lower vertex leaves a handful of sides to match in each bucket.
        let mut ends = vec![0_u32; vertices];
        triangles.iter().flat_map(edges).for_each(|(a, b)| ends[a.min(b) as usize] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));
        let mut sides: Vec<Side> = bytemuck::zeroed_vec(total as usize);
        for (triangle, number) in triangles.iter().zip(0_u32..) {
            for (a, b) in edges(triangle) {
                let end = &mut ends[a.min(b) as usize];
                sides[*end as usize] =
                    Side { high: a.max(b), triangle: number << 1 | u32::from(a > b) };
                *end += 1;
            }
        }

        let (patches, reversed) = (Groups::new(triangles.len()), vec![false; triangles.len()]);
        let mut topology = Self {
            patches,
            seams: Vec::new(),
            boundary_edges: 0,
            nonmanifold_edges: 0,
            has_repeats: false,
            reversed,
        };
        sort_buckets(&mut sides, &ends);
        let mut start = 0;
        for (&end, low) in ends.iter().zip(0..) {
            for edge in sides[start..end as usize].chunk_by(|a, b| a.high == b.high) {
                start += edge.len();
                for ahead in sides[start..].iter().skip(4 * LOOKAHEAD).take(2) {
                    prefetch_index(triangles, ahead.triangle());
                    prefetch_index(&topology.patches.0, ahead.triangle());
                }
                topology.add_edge([low, edge[0].high], edge, triangles);
            }
        }
        topology
    }

    #[inline]
    fn add_edge(&mut self, ends: [u32; 2], sides: &[Side], triangles: &[Triangle]) {
        if let &[a, b] = sides {
            let corner_sum = |side: Side| triangles[side.triangle()].corners.iter().sum::<u32>();
            self.has_repeats |= corner_sum(a) == corner_sum(b);
            let opposite = a.downward() == b.downward();
            let (first, second) =
                (self.patches.find(a.triangle()), self.patches.find(b.triangle()));
            if first.0 != second.0 {
                return self.patches.join(first.0, second.0, opposite ^ first.1 ^ second.1);
            }
            // Otherwise this is the twist of a surface with one side.
            if opposite == (first.1 != second.1) {
                return;
            }
        }
        self.boundary_edges += usize::from(sides.len() == 1);
        self.nonmanifold_edges += usize::from(sides.len() > 2);
        self.has_repeats |= sides.len() > 2;
        self.seams.push(Seam { ends, sides: sides.to_vec() });
    }
}

/// Sorts each of the runs of `sides` that have these `ends`.
fn sort_buckets(mut sides: &mut [Side], ends: &[u32]) {
    let mut done = 0;
    let jobs = ends.chunks(piece_size(ends.len())).map(|ends| {
        let first = std::mem::replace(&mut done, ends[ends.len() - 1]);
        (sides.split_off_mut(..(done - first) as usize).expect("counted"), first, ends)
    });
    map_jobs(jobs.collect(), |(mut sides, mut start, ends)| {
        for &end in ends {
            let len = end - std::mem::replace(&mut start, end);
            let bucket = sides.split_off_mut(..len as usize).expect("counted");
            bucket
                .sort_unstable_by_key(|side| u64::from(side.high) << 32 | u64::from(side.triangle));
        }
    });
}

/// The rims of the open body, as closed walks in the direction of the triangles that they bound.
pub(super) fn boundary_loops(triangles: &[Triangle], topology: &Topology) -> Vec<Vec<u32>> {
    let mut edges = Vec::new();
    for seam in &topology.seams {
        let (excess, [low, high]) = (
            seam.excess(&topology.reversed, |at| triangles[at].owner == super::OPEN_BODY),
            seam.ends,
        );
        edges.extend((0..excess.abs()).map(|_| if excess > 0 { (low, high) } else { (high, low) }));
    }
    edges.sort_unstable();
    // As many edges leave a vertex as reach it, so a walk can end only where it began.
    let (mut taken, mut loops) = (vec![0; edges.len()], Vec::new());
    for &(start, _) in &edges {
        let (mut walk, mut vertex) = (Vec::new(), start);
        loop {
            let first = edges.partition_point(|edge| edge.0 < vertex);
            let next = taken.get(first).and_then(|taken| edges.get(first + taken));
            let Some(&(_, to)) = next.filter(|edge| edge.0 == vertex) else { break };
            taken[first] += 1;
            walk.push(std::mem::replace(&mut vertex, to));
            if vertex == start {
                break;
            }
        }
        if walk.len() >= 3 {
            loops.push(walk);
        }
    }
    loops
}
