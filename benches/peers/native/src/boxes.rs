//! parry3d's `Bvh` and rstar's `RTree`.

use std::ops::ControlFlow;

use parry3d::bounding_volume::Aabb;
use parry3d::math::{Vec3A, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::Ray;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};

use crate::collide::{BoxPeer, Refit, Sink, Span};

type Leaf = GeomWithData<Rectangle<[f32; 3]>, u32>;
type Hit = (f32, u32);

const MISS: Hit = (f32::INFINITY, u32::MAX);

struct Children<const N: usize>;

impl<const N: usize> RTreeParams for Children<N> {
    const MIN_SIZE: usize = N / 2;
    const MAX_SIZE: usize = N;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

#[allow(clippy::large_enum_variant, reason = "always boxed")]
enum Tree {
    Parry(Bvh, BvhWorkspace),
    Rstar6(RTree<Leaf, Children<6>>),
    Rstar16(RTree<Leaf, Children<16>>),
}

fn aabb(b: &[f32; 6]) -> Aabb {
    Aabb::new(Vector::from_slice(b), Vector::from_slice(&b[3..]))
}

fn envelope(b: &[f32; 6]) -> AABB<[f32; 3]> {
    AABB::from_bounds([b[0], b[1], b[2]], [b[3], b[4], b[5]])
}

/// A ray, ready for slab tests.
struct Slabs {
    origin: Vec3A,
    inverse: Vec3A,
}

impl Slabs {
    fn new(ray: &[f32; 6]) -> Self {
        // Finite, since zero times infinity would poison a ray that runs along a wall.
        let inverse = Vec3A::from_slice(&ray[3..]).recip().clamp(Vec3A::MIN, Vec3A::MAX);
        Self { origin: Vec3A::from_slice(ray), inverse }
    }

    /// Infinity for a miss.
    fn entry(&self, min: impl Into<Vec3A>, max: impl Into<Vec3A>) -> f32 {
        let a = (min.into() - self.origin) * self.inverse;
        let b = (max.into() - self.origin) * self.inverse;
        let enter = a.min(b).max(Vec3A::ZERO).max_element();
        if enter <= a.max(b).min_element() { enter } else { f32::INFINITY }
    }

    /// rstar casts no rays, so this walks its nodes, nearest child first.
    fn walk<'a>(
        &self,
        root: &'a ParentNode<Leaf>,
        stack: &mut Vec<(f32, &'a ParentNode<Leaf>)>,
    ) -> Hit {
        let mut best = MISS;
        stack.push((0.0, root));
        while let Some((t, node)) = stack.pop() {
            if t >= best.0 {
                continue;
            }
            let start = stack.len();
            for child in node.children() {
                let bounds = child.envelope();
                let t = self.entry(bounds.lower(), bounds.upper());
                if t < best.0 {
                    match child {
                        RTreeNode::Leaf(leaf) => best = (t, leaf.data),
                        RTreeNode::Parent(parent) => stack.push((t, parent)),
                    }
                }
            }
            stack[start..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
        best
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_boxes_build(peer: BoxPeer, boxes: Span<[f32; 6]>) -> Box<Tree> {
    let boxes = unsafe { boxes.get() };
    let parry = |strategy| {
        let bvh = Bvh::from_iter(strategy, boxes.iter().map(aabb).enumerate());
        Tree::Parry(bvh, BvhWorkspace::default())
    };
    let leaves = boxes.iter().zip(0..).map(|(b, i)| Leaf::new(envelope(b).into(), i));
    Box::new(match peer {
        BoxPeer::ParryBinned => parry(BvhBuildStrategy::Binned),
        BoxPeer::ParryPloc => parry(BvhBuildStrategy::Ploc),
        BoxPeer::Rstar6 => Tree::Rstar6(RTree::bulk_load_with_params(leaves.collect())),
        BoxPeer::Rstar16 => Tree::Rstar16(RTree::bulk_load_with_params(leaves.collect())),
    })
}

#[unsafe(no_mangle)]
extern "C" fn peer_boxes_free(_: Box<Tree>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_boxes_update(tree: &mut Tree, boxes: Span<[f32; 6]>, refit: Refit) {
    let Tree::Parry(bvh, workspace) = tree else { unreachable!("checked by the caller") };
    for (b, i) in unsafe { boxes.get() }.iter().zip(0..) {
        // No margin: it would report pairs that do not overlap.
        let _ = bvh.update_partially_if_present(aabb(b), i, 0.0);
    }
    match refit {
        Refit::InPlace => bvh.refit_without_opt(),
        Refit::Reorder => bvh.refit(workspace),
        Refit::Optimize => {
            bvh.optimize_incremental(workspace);
            bvh.refit(workspace);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn peer_boxes_pairs(tree: &mut Tree, pairs: &mut Sink<[u32; 2]>) {
    let Tree::Parry(bvh, workspace) = tree else { unreachable!("checked by the caller") };
    bvh.traverse_bvtt_single_tree::<false>(workspace, &mut |a, b| pairs.push([a, b]));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_boxes_query(
    tree: &Tree,
    boxes: Span<[f32; 6]>,
    out: &mut Sink<u32>,
    ends: *mut usize,
) {
    // rstar's internal iteration keeps no stack of its own.
    fn visit(tree: &RTree<Leaf, impl RTreeParams>, query: &[f32; 6], out: &mut Sink<u32>) {
        let _ = tree.locate_in_envelope_intersecting_int(envelope(query), |leaf| {
            out.push(leaf.data);
            ControlFlow::<()>::Continue(())
        });
    }
    for (row, query) in unsafe { boxes.get() }.iter().enumerate() {
        match tree {
            Tree::Parry(bvh, _) => bvh.intersect_aabb(&aabb(query)).for_each(|i| out.push(i)),
            Tree::Rstar6(tree) => visit(tree, query, out),
            Tree::Rstar16(tree) => visit(tree, query, out),
        }
        unsafe { *ends.add(row) = out.len };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_boxes_first_hits(
    tree: &Tree,
    rays: Span<[f32; 6]>,
    t: *mut f32,
    indices: *mut u32,
) {
    let mut stack = Vec::new();
    for (row, ray) in unsafe { rays.get() }.iter().enumerate() {
        let slabs = Slabs::new(ray);
        let hit = match tree {
            Tree::Parry(bvh, _) => {
                let ray = Ray::new(Vector::from_slice(ray), Vector::from_slice(&ray[3..]));
                let entry = |i, _| bvh.leaf_node(i).map(|b| slabs.entry(b.mins(), b.maxs()));
                bvh.cast_ray(&ray, f32::MAX, entry).map_or(MISS, |(i, t)| (t, i))
            }
            Tree::Rstar6(tree) => slabs.walk(tree.root(), &mut stack),
            Tree::Rstar16(tree) => slabs.walk(tree.root(), &mut stack),
        };
        unsafe { (*t.add(row), *indices.add(row)) = hit };
    }
}
