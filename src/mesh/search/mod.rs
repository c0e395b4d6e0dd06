//! Finding the triangle with the least of some measure: the first on a ray, or the nearest.
//!
//! Many searches advance in rounds, as in [`crate::arena::wave`], with a third kind of step: the
//! exact test of the triangles that a leaf lets pass.

mod nearest;
mod rays;
mod tree;

pub use nearest::SurfacePoint;
pub use rays::MeshHit;
pub(super) use tree::Tree;

use super::index::Index;
use crate::Result;
use crate::arena::wave::{LEAF_ENTRY, Queue, Stack, WAVE};
use crate::batch::{answer_chunks, collect};
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::vectorized;
use fearless_simd::Simd;
use prefetch_index::prefetch_index;
use tree::{Leaf, Node, UNUSED};

/// A tree of more nodes than this is unlikely to be in cache.
const CACHED_NODES: usize = 512;

/// One search. Measures are in the index's frame. All methods must be `#[inline(always)]`.
trait Seeker: Copy + Default {
    /// The cache lines at the start of a node that it reads.
    const NODE_LINES: usize;

    /// For each child, no more than the measure of any triangle in it.
    fn to_boxes<S: Simd>(&self, simd: S, node: &Node) -> Lanes<f32, S>;

    /// No more than the measure of each triangle.
    fn to_triangles<S: Simd>(&self, simd: S, leaf: &Leaf) -> Lanes<f32, S>;

    /// Tests a triangle exactly.
    fn offer<S: Simd>(&mut self, simd: S, index: &Index, position: usize);

    /// Only what measures less than this can beat the best so far.
    fn bound(&self) -> f32;
}

#[derive(Clone, Copy)]
struct Slot<K> {
    seeker: K,
    stack: Stack<f32>,
    /// The triangles of the present leaf that may beat the best, the likeliest, and the measures of all.
    candidates: u32,
    likeliest: usize,
    triangles: [f32; LANES],
}

impl Index {
    fn search<K: Seeker>(&self, seeker: K) -> K {
        let mut slots = [Slot::new(seeker)];
        self.advance(&mut slots);
        slots[0].seeker
    }

    /// A search for each query. The error is that of the first that cannot `start`.
    fn search_batch<Q: Sync, K: Seeker, A: Clone + Default + Send>(
        &self,
        queries: &[Q],
        start: impl Fn(&Q) -> Result<K> + Sync,
        finish: impl Fn(&K) -> A + Sync,
    ) -> Result<Vec<A>> {
        collect(|answers| {
            answer_chunks(queries, answers, 16 * WAVE, |first, queries, answers| {
                let mut slots = vec![Slot::new(K::default()); queries.len().min(WAVE)];
                let waves = queries.chunks(WAVE).zip(answers.chunks_mut(WAVE));
                for ((queries, answers), first) in waves.zip((first..).step_by(WAVE)) {
                    for ((slot, query), index) in slots.iter_mut().zip(queries).zip(first..) {
                        slot.seeker = start(query).map_err(|error| error.at(index))?;
                    }
                    self.advance(&mut slots[..queries.len()]);
                    for (answer, slot) in answers.iter_mut().zip(&slots) {
                        *answer = finish(&slot.seeker);
                    }
                }
                Ok(())
            })
        })
    }

    /// Runs the searches in up to [`WAVE`] slots to their ends.
    fn advance<K: Seeker>(&self, slots: &mut [Slot<K>]) {
        let tree = self.search_tree();
        if tree.leaves.is_empty() {
            return;
        }
        vectorized!(simd => {
            let [mut at_nodes, mut at_leaves, mut to_test, mut to_pop] = [Queue::EMPTY; 4];
            for (number, slot) in slots.iter_mut().enumerate() {
                slot.stack.start(0);
                at_nodes.push_if(true, number);
            }
            // Each kind of step lets the memory that another asked for arrive.
            while at_nodes.len + at_leaves.len + to_test.len > 0 {
                for number in to_test.iter() {
                    self.prefetch_corners(slots[number].position(tree));
                }
                for number in at_nodes.iter() {
                    slots[number].open(simd, tree);
                    to_pop.push_if(true, number);
                }
                for number in to_test.iter() {
                    slots[number].test(simd, self, tree);
                    to_pop.push_if(true, number);
                }
                (at_nodes.len, to_test.len) = (0, 0);
                for number in at_leaves.iter() {
                    let slot = &mut slots[number];
                    slot.sift(simd, tree);
                    prefetch_index(&self.triangles, slot.position(tree));
                    to_test.push_if(slot.candidates != 0, number);
                    to_pop.push_if(slot.candidates == 0, number);
                }
                at_leaves.len = 0;
                for number in to_pop.iter() {
                    slots[number].stack.pop(simd, number, &mut at_nodes, &mut at_leaves);
                }
                to_pop.len = 0;
                for number in at_nodes.iter().take_while(|_| tree.nodes.len() > CACHED_NODES) {
                    let rows = tree.nodes[slots[number].stack.at as usize].walls.as_flattened();
                    (0..K::NODE_LINES).for_each(|row| prefetch_index(rows, row));
                }
                for number in at_leaves.iter() {
                    let rows = slots[number].leaf(tree).corners.as_flattened();
                    (0..=rows.len()).for_each(|row| prefetch_index(rows, row));
                }
            }
        });
    }
}

impl<K: Seeker> Slot<K> {
    fn new(seeker: K) -> Self {
        Self { seeker, stack: Stack::EMPTY, candidates: 0, likeliest: 0, triangles: [0.0; LANES] }
    }

    #[inline(always)]
    fn open<S: Simd>(&mut self, simd: S, tree: &Tree) {
        let node = &tree.nodes[self.stack.at as usize];
        let measures = self.seeker.to_boxes(simd, node);
        let wanted = measures.lt(measures.all(self.seeker.bound()));
        self.stack.push(Lanes::new(simd, node.children), measures, wanted);
    }

    #[inline(always)]
    fn leaf<'a>(&self, tree: &'a Tree) -> &'a Leaf {
        &tree.leaves[(self.stack.at ^ LEAF_ENTRY) as usize]
    }

    /// That of the likeliest candidate.
    #[inline(always)]
    fn position(&self, tree: &Tree) -> usize {
        self.leaf(tree).positions[self.likeliest % LANES] as usize
    }

    #[inline(always)]
    fn sift<S: Simd>(&mut self, simd: S, tree: &Tree) {
        let leaf = self.leaf(tree);
        let measures = self.seeker.to_triangles(simd, leaf);
        measures.store(&mut self.triangles, 0);
        self.narrow(measures, Lanes::new(simd, leaf.positions).lt(Lanes::splat(simd, UNUSED)));
    }

    #[inline(always)]
    fn narrow<S: Simd>(&mut self, measures: Lanes<f32, S>, lanes: u32) {
        self.candidates = lanes & measures.lt(measures.all(self.seeker.bound()));
        self.likeliest = measures.or(self.candidates, f32::INFINITY).least_lane();
    }

    /// Tests the candidates, and drops from the stack what can no longer win.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, index: &Index, tree: &Tree) {
        while self.candidates != 0 {
            self.seeker.offer(simd, index, self.position(tree));
            self.narrow(Lanes::new(simd, self.triangles), self.candidates & !(1 << self.likeliest));
        }
        self.stack.prune(simd, self.seeker.bound());
    }
}
