use super::build::{Context, Source};
use super::tiers::Site;
use super::{BuildOptions, Node, Region};
use crate::shape::block::{Block, States};
use crate::shape::family::Family;
use crate::shape::scene::program::{Scratch, Step};
use crate::{Grid, Result, Scene, Shape};
use fearless_simd::Simd;

impl<const D: usize> Region<D> {
    /// The part of `shape` that lies within `grid`.
    ///
    /// # Errors
    /// The shape has a bad parameter, or the tree passes the default node limit.
    pub fn build(shape: &(impl Shape<D> + ?Sized), grid: Grid<D>) -> Result<Self> {
        Self::build_with(shape, grid, &BuildOptions::default())
    }

    /// [`build`](Self::build) with another node limit, or with reports of progress.
    ///
    /// # Errors
    /// The shape has a bad parameter, or the tree passes the node limit.
    pub fn build_with(
        shape: &(impl Shape<D> + ?Sized),
        grid: Grid<D>,
        options: &BuildOptions,
    ) -> Result<Self> {
        shape.check()?;
        match shape.as_scene() {
            Some(scene) => Self::from_source(
                grid,
                &SceneSource { scene, grid },
                scene.program().steps(),
                options,
            ),
            None => Self::from_source(grid, &ShapeSource { shape, grid }, &[], options),
        }
    }
}

struct ShapeSource<'a, T: ?Sized, const D: usize> {
    shape: &'a T,
    grid: Grid<D>,
}

impl<T: Shape<D> + ?Sized, const D: usize> Source<D> for ShapeSource<'_, T, D> {
    type Note = ();
    type Scratch = ();

    #[inline(always)]
    fn node<S: Simd>(&self, simd: S, site: Site<D>, _: Context<(), ()>) -> Node {
        let block = Block::new(simd, &self.grid, site.level, site.corner, site.cells());
        Node::refining(self.shape.classify_block(&block))
    }

    #[inline(always)]
    fn family(&self, parent: Site<D>, members: u64, _: &[()], states: &mut [States; 64]) -> bool {
        self.shape.classify_family(&family(&self.grid, parent, members), states)
    }

    fn check(&self) -> Result<()> {
        self.shape.check()
    }
}

/// Passes down the steps that still matter, so a cell never asks a shape that is far away.
struct SceneSource<'a, const D: usize> {
    scene: &'a Scene<D>,
    grid: Grid<D>,
}

impl<const D: usize> Source<D> for SceneSource<'_, D> {
    type Note = Step;
    type Scratch = Scratch;

    #[inline(always)]
    fn node<S: Simd>(
        &self,
        simd: S,
        site: Site<D>,
        Context { inherited: steps, cell, notes: kept, scratch }: Context<Step, Scratch>,
    ) -> Node {
        let block = Block::new(simd, &self.grid, site.level, site.corner, site.cells());
        let program = self.scene.program();
        Node::refining(if site.level == self.grid.depth() {
            program.classify_finest(&block, steps, cell, scratch)
        } else {
            program.classify(&block, steps, cell, kept, scratch)
        })
    }

    #[inline(always)]
    fn family(
        &self,
        parent: Site<D>,
        members: u64,
        steps: &[Step],
        states: &mut [States; 64],
    ) -> bool {
        self.scene.program().classify_family(&family(&self.grid, parent, members), steps, states)
    }

    fn check(&self) -> Result<()> {
        self.scene.check()
    }
}

#[inline(always)]
fn family<const D: usize>(grid: &Grid<D>, parent: Site<D>, members: u64) -> Family<'_, D> {
    let Site { level, corner, .. } = parent.child(0);
    Family { grid, level, corner, members }
}
