//! A region against a shape.

use super::{MAX_CONTACTS, Overlap, too_many_contacts};
use crate::geometry::morton;
use crate::region::Region;
use crate::region::tiers::MAX_TIERS;
use crate::region::walk::Visit;
use crate::shape::block::{Block, States};
use crate::shape::scene::program::{Scratch, Step};
use crate::simd::{Bits, vectorized};
use crate::{Cell, Result, Shape};

/// A surface that only ever grazes full leaves is followed through this many nodes in them.
const MAX_PROBES: usize = 1 << 20;

impl<const D: usize> Region<D> {
    /// Whether this region meets `shape`. It stops at the first certain overlap.
    ///
    /// # Errors
    /// The shape has a bad parameter.
    pub fn collide_shape(&self, shape: &dyn Shape<D>) -> Result<Overlap> {
        let (mut overlap, mut probes) = (Overlap::Apart, 0);
        self.walk_with(shape, &mut |visit, block, states| {
            let (node, cut) = (visit.node, states.partial() & visit.node.full());
            if node.full() & states.full != 0
                || Bits(cut).any(|cell| shape.contains(block.cell(cell).center()))
            {
                overlap = Overlap::Overlapping;
                return None;
            }
            probes += cut.count_ones() as usize;
            let followed =
                if visit.site.level < self.grid.depth() && probes < MAX_PROBES { cut } else { 0 };
            if node.partial() & states.touched | cut & !followed != 0 {
                overlap = Overlap::Undecided;
            }
            Some(node.split() & states.touched | followed)
        })?;
        Ok(overlap)
    }

    /// The full or partial cells that `shape` may meet. A cell may be part of a larger merged leaf.
    ///
    /// # Errors
    /// The shape has a bad parameter, or there are more than 2²⁵ cells.
    pub fn shape_contacts(&self, shape: &dyn Shape<D>) -> Result<Vec<Cell<D>>> {
        let mut contacts = Vec::new();
        self.walk_with(shape, &mut |&Visit { site, node, .. }, _, states| {
            let cell =
                |cell| Cell { key: morton::encode(site.coordinates(cell)), level: site.level };
            contacts.extend(Bits(states.touched & (node.full() | node.partial())).map(cell));
            (contacts.len() <= MAX_CONTACTS).then_some(node.split() & states.touched)
        })?;
        if contacts.len() > MAX_CONTACTS {
            Err(too_many_contacts::<Cell<D>>())
        } else {
            Ok(contacts)
        }
    }

    /// [`walk`](Self::walk) with the shape's states for each node. A scene is narrowed on the way.
    fn walk_with(&self, shape: &dyn Shape<D>, visit: Visitor<D>) -> Result<()> {
        shape.check()?;
        let program = shape.as_scene().map(|scene| scene.program());
        let mut steps: [Vec<Step>; MAX_TIERS] = Default::default();
        let (mut full, mut scratch) = ([0; MAX_TIERS], Scratch::default());
        vectorized!(simd => self.walk(#[inline(always)] |here| {
            let (site, tier) = (here.site, here.site.tier);
            let block = Block::new(simd, &self.grid, site.level, site.corner, !here.node.empty());
            let (above, own) = steps.split_at_mut(tier);
            let cell = if tier == 0 { 0 } else { site.whole().key as usize % 64 };
            own[0].clear();
            let states = match program {
                _ if tier > 0 && full[tier - 1] >> cell & 1 == 1 => !States::default(),
                Some(program) => {
                    let inherited = above.last().map_or(program.steps(), Vec::as_slice);
                    program.classify(&block, inherited, cell, &mut own[0], &mut scratch)
                }
                None => shape.classify_block(&block),
            };
            full[tier] = states.full;
            visit(here, &block, states)
        }));
        shape.check()
    }
}

type Visitor<'a, const D: usize> = &'a mut dyn FnMut(&Visit<D>, &Block<D>, States) -> Option<u64>;
