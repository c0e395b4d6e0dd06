//! Every face once. A face lies between two children of some branch, or on the grid's walls, and
//! is found by descending on both sides at once. The descent is no deeper than the grid.

use super::{Layout, LeafMesh, Link};
use crate::batch::map_jobs;
use crate::error::require_length;
use crate::{Aabb, Result};
use std::ops::{AddAssign, SubAssign};

/// Where two leaves meet, or a leaf meets the grid's wall. It is the whole face of the smaller one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    leaves: [u32; 2],
    /// The outside has level 0.
    levels: [u8; 2],
    axis: u8,
    periodic: bool,
}

impl Face {
    /// The axis that it is perpendicular to.
    #[inline]
    pub fn axis(self) -> usize {
        self.axis.into()
    }

    /// The leaf whose upper face it is part of; `None` on the grid's lower wall.
    #[inline]
    pub fn below(self) -> Option<usize> {
        self.leaf(0)
    }

    /// The leaf whose lower face it is part of; `None` on the grid's upper wall.
    #[inline]
    pub fn above(self) -> Option<usize> {
        self.leaf(1)
    }

    /// The level of the smaller leaf.
    #[inline]
    pub fn level(self) -> u32 {
        self.levels[0].max(self.levels[1]).into()
    }

    /// Whether it has a leaf on one side only.
    #[inline]
    pub fn is_boundary(self) -> bool {
        self.leaves.contains(&Link::OUTSIDE.0)
    }

    /// Whether its two leaves differ in size.
    #[inline]
    pub fn is_hanging(self) -> bool {
        self.levels[0] != self.levels[1] && !self.is_boundary()
    }

    /// Whether it joins the two ends of a periodic axis. The leaf below is then at the upper end.
    #[inline]
    pub fn is_periodic(self) -> bool {
        self.periodic
    }

    #[inline]
    fn leaf(self, side: usize) -> Option<usize> {
        (self.leaves[side] != Link::OUTSIDE.0).then_some(self.leaves[side] as usize)
    }
}

impl<const D: usize> LeafMesh<D> {
    /// Visits each face once, on this thread. The mesh need not be balanced.
    pub fn for_each_face(&self, visit: impl FnMut(Face)) {
        let mut walk = Walk { layout: &self.layout, visit };
        walk.subtree(self.layout.root, 0);
        walk.walls(self.periodic);
    }

    /// The faces, in the order of [`for_each_face`](Self::for_each_face).
    pub fn faces(&self) -> Vec<Face> {
        let mut faces = Vec::with_capacity((D + 1) * self.len());
        self.for_each_face(|face| faces.push(face));
        faces
    }

    /// A parallel finite-volume loop. `flux` gives what flows up the axis through a face, which is
    /// taken from `net` of the leaf below and added to that of the leaf above. The order of the
    /// sums does not depend on the thread count.
    ///
    /// # Errors
    /// `net` does not have one element for each leaf.
    pub fn add_fluxes<V: Copy + Send + AddAssign + SubAssign>(
        &self,
        net: &mut [V],
        flux: impl Fn(Face) -> V + Sync,
    ) -> Result<()> {
        require_length("the array of net flows", net.len(), self.len())?;
        let (layout, job_leaves) = (&self.layout, (self.len() / 16).max(4096));
        // The faces within a subtree touch only its own run of leaves.
        let (mut pending, mut rest) = (vec![(layout.root, 0)], &mut *net);
        let (mut jobs, mut trunk) = (Vec::new(), Vec::new());
        while let Some((link, level)) = pending.pop() {
            let leaves = layout.leaves(link);
            if leaves.len() <= job_leaves {
                let own = rest.split_off_mut(leaves.start..).expect("the last leaves left");
                jobs.push((link, level, leaves.start, own));
            } else {
                trunk.push((link, level));
                pending.extend(layout.children(link).iter().map(|&child| (child, level + 1)));
            }
        }
        map_jobs(jobs, |(link, level, first, net)| {
            Walk { layout, visit: adding(net, first, &flux) }.subtree(link, level);
        });
        let mut walk = Walk { layout, visit: adding(net, 0, &flux) };
        trunk.into_iter().for_each(|(branch, level)| walk.between_children(branch, level));
        walk.walls(self.periodic);
        Ok(())
    }

    /// A face's area, or length in 2D.
    #[inline]
    pub fn face_area(&self, face: Face) -> f64 {
        self.grid.size_at(face.level()).powi(D as i32 - 1)
    }

    /// The distance along a face's axis between the centers of its leaves, or from its one leaf's
    /// center to the wall.
    #[inline]
    pub fn face_spacing(&self, face: Face) -> f64 {
        let half = |side: usize| self.grid.size_at(u32::from(face.levels[side]) + 1);
        face.below().map_or(0.0, |_| half(0)) + face.above().map_or(0.0, |_| half(1))
    }

    /// Where a face lies, as a flat box on its smaller leaf.
    ///
    /// # Errors
    /// The face has a leaf that this mesh has not.
    pub fn face_bounds(&self, face: Face) -> Result<Aabb<f64, D>> {
        let side = usize::from(face.levels[1] > face.levels[0] || face.below().is_none());
        let Aabb { mut min, mut max } = self.leaf(face.leaves[side] as usize)?.bounds();
        let axis = face.axis() % D;
        let wall = [max[axis], min[axis]][side];
        (min[axis], max[axis]) = (wall, wall);
        Ok(Aabb { min, max })
    }
}

/// Adds each face's flux to `net`, which starts at leaf `first`.
fn adding<V: Copy + AddAssign + SubAssign>(
    net: &mut [V],
    first: usize,
    flux: &impl Fn(Face) -> V,
) -> impl FnMut(Face) {
    move |face| {
        let flow = flux(face);
        // The outside's index is past all leaves.
        if let Some(below) = net.get_mut(face.leaves[0] as usize - first) {
            *below -= flow;
        }
        if let Some(above) = net.get_mut(face.leaves[1] as usize - first) {
            *above += flow;
        }
    }
}

struct Walk<'a, F, const D: usize> {
    layout: &'a Layout<D>,
    visit: F,
}

impl<F: FnMut(Face), const D: usize> Walk<'_, F, D> {
    fn subtree(&mut self, link: Link, level: u8) {
        if link.is_leaf() {
            return;
        }
        for &child in self.layout.children(link).iter().filter(|child| !child.is_leaf()) {
            self.subtree(child, level + 1);
        }
        self.between_children(link, level);
    }

    #[inline(always)]
    fn between_children(&mut self, branch: Link, level: u8) {
        let children = self.layout.children(branch);
        for axis in 0..D as u8 {
            for pair in 0..1 << (D - 1) {
                let leaves = facing(pair, axis).map(|child| children[child].0);
                self.meet(Face { leaves, levels: [level + 1; 2], axis, periodic: false });
            }
        }
    }

    fn walls(&mut self, periodic: [bool; D]) {
        let (root, outside) = (self.layout.root.0, Link::OUTSIDE.0);
        for (periodic, axis) in periodic.into_iter().zip(0..) {
            let (joined, open) = ([[root; 2]], [[outside, root], [root, outside]]);
            for &leaves in if periodic { &joined[..] } else { &open } {
                self.meet(Face { leaves, levels: [0; 2], axis, periodic });
            }
        }
    }

    /// Visits the faces that make up `wall`, whose sides may still be branches.
    #[inline(always)]
    fn meet(&mut self, wall: Face) {
        if Link(wall.leaves[0] | wall.leaves[1]).is_leaf() {
            (self.visit)(wall);
        } else {
            let Face { leaves: [below, above], levels, axis, periodic } = wall;
            self.divide(Link(below), Link(above), levels, axis, periodic);
        }
    }

    fn divide(&mut self, below: Link, above: Link, levels: [u8; 2], axis: u8, periodic: bool) {
        let levels =
            [levels[0] + u8::from(!below.is_leaf()), levels[1] + u8::from(!above.is_leaf())];
        for pair in 0..1 << (D - 1) {
            let [lower, upper] = facing(pair, axis).map(|child| child as u64);
            let leaves = [self.layout.child(below, upper).0, self.layout.child(above, lower).0];
            self.meet(Face { leaves, levels, axis, periodic });
        }
    }
}

/// The lower and the upper child in one of the pairs that differ only on `axis`.
#[inline(always)]
fn facing(pair: usize, axis: u8) -> [usize; 2] {
    let lower = pair + (pair >> axis << axis);
    [lower, lower | 1 << axis]
}
