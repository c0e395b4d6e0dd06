//! The one top-down build. All subtrees grow by a tier at a time, in parallel runs of siblings.
//! The size of each tier is known before it is made, so its nodes are written straight to their
//! final place, and a tree past the limit is refused at a fraction of its cost.

use super::node::any_uniform;
use super::tiers::{Site, Tiers};
use super::{Node, Region};
use crate::batch::map_jobs;
use crate::geometry::morton::Brick;
use crate::shape::block::States;
use crate::simd::{Bits, vectorized};
use crate::{Error, Grid, Result, State};
use fearless_simd::Simd;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// The most nodes in one job, and about how long it should take.
const JOB_NODES: usize = 4096;
const JOB_SECONDS: f64 = 100e-6;

/// Limits and feedback for [`Region::build_with`].
#[derive(Clone, Copy)]
pub struct BuildOptions<'a> {
    /// The most nodes, of 16 bytes each, that the build may make before merging. The default,
    /// 100 million, holds a sphere that fills its grid at depth 14. The ceiling is `u32::MAX`.
    pub max_nodes: usize,
    /// Called from any thread with the nodes made so far, and the number known to be needed.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl Default for BuildOptions<'_> {
    fn default() -> Self {
        Self { max_nodes: 100_000_000, progress: None }
    }
}

impl BuildOptions<'_> {
    /// For builds whose size is bounded by that of their input.
    pub(super) const UNLIMITED: Self = Self { max_nodes: usize::MAX, progress: None };
}

/// What a region is built from.
pub(super) trait Source<const D: usize>: Sync {
    /// What a node passes down to its children.
    type Note: Copy + Send + Sync;
    type Scratch: Default;

    /// The node at `site`. A split cell asks for a closer look, and stays partial in the last tier.
    /// Must be `#[inline(always)]`.
    fn node<S: Simd>(
        &self,
        simd: S,
        site: Site<D>,
        context: Context<Self::Note, Self::Scratch>,
    ) -> Node;

    /// Classifies the `members` of the node at `parent` that left `notes`, which are in the last
    /// tier, and returns true, if it has a faster way than [`node`](Self::node).
    #[inline(always)]
    fn family(
        &self,
        _parent: Site<D>,
        _members: u64,
        _notes: &[Self::Note],
        _states: &mut [States; 64],
    ) -> bool {
        false
    }

    /// Called after each tier.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// What a source knows as it makes a node.
pub(super) struct Context<'a, Note, Scratch> {
    /// The parent's notes, and the cell of the parent that the node fills.
    pub inherited: &'a [Note],
    pub cell: usize,
    /// Where the node's own notes go.
    pub notes: &'a mut Vec<Note>,
    pub scratch: &'a mut Scratch,
}

/// A node with split cells.
struct Parent<const D: usize> {
    site: Site<D>,
    split: u64,
    notes: std::ops::Range<usize>,
}

/// What one job leaves for the next tier.
struct Run<N, const D: usize> {
    parents: Vec<Parent<D>>,
    notes: Vec<N>,
    /// Whether some node is uniform, and so has to be merged into its parent.
    redundant: bool,
}

struct Job<'a, N, const D: usize> {
    parents: &'a [Parent<D>],
    notes: &'a [N],
    children: &'a mut [Node],
}

impl<const D: usize> Region<D> {
    pub(super) fn from_source<F: Source<D>>(
        grid: Grid<D>,
        source: &F,
        root_notes: &[F::Note],
        options: &BuildOptions,
    ) -> Result<Self> {
        let (tiers, limit) = (Tiers::of(&grid), options.max_nodes.min(u32::MAX as usize));
        let mut run = Run::new();
        let (site, scratch) = (tiers.root(), &mut F::Scratch::default());
        let context = Context { inherited: root_notes, cell: 0, notes: &mut run.notes, scratch };
        let root = vectorized!(simd => source.node(simd, site, context));
        let mut nodes = vec![run.record(site, root.only(site.cells()), 0, tiers.last() == 0)];

        let (made, needed) = (AtomicUsize::new(1), AtomicUsize::new(1 + run.children()));
        let (mut runs, mut redundant, mut job_nodes) = (vec![run], false, JOB_NODES);
        loop {
            source.check()?;
            let (start, end) = (nodes.len(), needed.load(Relaxed));
            if end > limit {
                return Err(Error::TooManyNodes { limit });
            }
            if start == end {
                break;
            }
            // Fresh zeroed pages cost nothing until the job that fills them touches them.
            let upper = std::mem::replace(&mut nodes, bytemuck::zeroed_vec(end));
            nodes[..start].copy_from_slice(&upper);
            drop(upper);
            let began = Instant::now();
            runs = map_jobs(plan(&runs, &mut nodes[start..], job_nodes), |job| {
                if needed.load(Relaxed) > limit {
                    return Run::new();
                }
                let count = job.children.len();
                let run = vectorized!(simd => job.run(simd, source, grid.depth()));
                needed.fetch_add(run.children(), Relaxed);
                if let Some(progress) = options.progress {
                    progress(made.fetch_add(count, Relaxed) + count, needed.load(Relaxed));
                }
                run
            });
            // A node costs from nanoseconds to microseconds. This tier's pace sizes the next one's
            // jobs, which has no effect on the result.
            let pace = (end - start) as f64 / began.elapsed().as_secs_f64();
            job_nodes = ((pace * JOB_SECONDS) as usize).min(JOB_NODES);
            redundant |= runs.iter().any(|run| run.redundant);
        }
        Ok(if redundant { Self::merged(grid, nodes) } else { Self::from_nodes(grid, nodes) })
    }
}

/// Divides the parents, and the room for their children, into jobs.
fn plan<'a, N, const D: usize>(
    runs: &'a [Run<N, D>],
    mut room: &'a mut [Node],
    job_nodes: usize,
) -> Vec<Job<'a, N, D>> {
    let mut jobs = Vec::new();
    for run in runs {
        let (mut first, mut count) = (0, 0);
        for (index, parent) in run.parents.iter().enumerate() {
            count += parent.split.count_ones() as usize;
            if count >= job_nodes || index + 1 == run.parents.len() {
                let children = room.split_off_mut(..count).expect("room for every child");
                jobs.push(Job {
                    parents: &run.parents[first..=index],
                    notes: &run.notes,
                    children,
                });
                (first, count) = (index + 1, 0);
            }
        }
    }
    jobs
}

impl<N, const D: usize> Job<'_, N, D> {
    #[inline(always)]
    fn run<S: Simd, F: Source<D, Note = N>>(self, simd: S, source: &F, depth: u32) -> Run<N, D> {
        let (mut run, mut scratch, mut next) = (Run::new(), F::Scratch::default(), 0);
        let mut family = [States::default(); 64];
        for parent in self.parents {
            let inherited = &self.notes[parent.notes.clone()];
            let last = parent.site.level + Brick::<D>::LEVELS == depth;
            let children = &mut self.children[next..][..parent.split.count_ones() as usize];
            next += children.len();
            if last && source.family(parent.site, parent.split, inherited, &mut family) {
                for (child, states) in children.iter_mut().zip(&family) {
                    *child = Node { low: states.partial(), high: states.full };
                }
                continue;
            }
            for (cell, child) in Bits(parent.split).zip(children) {
                let (site, first_note) = (parent.site.child(cell), run.notes.len());
                let context =
                    Context { inherited, cell, notes: &mut run.notes, scratch: &mut scratch };
                let node = source.node(simd, site, context);
                *child = run.record(site, node, first_note, last);
            }
        }
        Run { redundant: any_uniform(self.children), ..run }
    }
}

impl<N, const D: usize> Run<N, D> {
    fn new() -> Self {
        Self { parents: Vec::new(), notes: Vec::new(), redundant: false }
    }

    fn children(&self) -> usize {
        self.parents.iter().map(|parent| parent.split.count_ones() as usize).sum()
    }

    /// Keeps what the children of `node` will need, and returns it as it is stored.
    #[inline(always)]
    fn record(&mut self, site: Site<D>, mut node: Node, first_note: usize, last: bool) -> Node {
        if last || node.split() == 0 {
            node.paint(node.split(), State::Partial as u8);
            self.notes.truncate(first_note);
        } else {
            let notes = first_note..self.notes.len();
            self.parents.push(Parent { site, split: node.split(), notes });
        }
        node
    }
}
