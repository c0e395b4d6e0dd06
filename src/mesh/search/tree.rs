//! The triangles in a tree that is split by surface area.
//!
//! The Morton tree is quick to build, and is all that a solid needs. Rays and nearest points visit
//! far fewer boxes in this one, which is built when the first of them is asked for.

use crate::Aabb;
use crate::arena::MAX_HEIGHT;
use crate::arena::wave::LEAF_ENTRY;
use crate::geometry::real::Float;
use crate::geometry::vector::{cross, distance_squared, dot, sub, unit, widen};
use crate::mesh::Triangle;
use crate::mesh::index::{Index, PADDING};
use crate::simd::lanes::LANES;
use std::ops::Range;

/// From this depth on, parts are halved, which takes at most seven more levels.
const EVEN_DEPTH: usize = 8;
const _: () = assert!(EVEN_DEPTH + 7 <= MAX_HEIGHT);
/// A split is chosen among the walls of so many bins, by a sample of about so many triangles.
const BINS: usize = 16;
const SAMPLE: usize = 256;

/// The position in a leaf's unused lanes.
pub(super) const UNUSED: u32 = u32::MAX;

#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Node {
    /// For each axis, the lower and the upper walls of the children. Unused lanes are inverted.
    pub walls: [[[f32; LANES]; 2]; 3],
    pub children: [u32; LANES],
    /// Each child is also within a disk. A flat patch fills that far better than a box, so a distant
    /// point need not look at every patch that is nearly as close as the closest.
    pub centers: [[f32; LANES]; 3],
    pub normals: [[f32; LANES]; 3],
    pub radii: [f32; LANES],
    pub half_heights: [f32; LANES],
}

#[repr(C, align(64))]
pub(super) struct Leaf {
    /// For each axis, the coordinates of the three corners, in the index's frame.
    pub corners: [[[f32; LANES]; 3]; 3],
    pub positions: [u32; LANES],
}

pub(in crate::mesh) struct Tree {
    /// The root first.
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb<f32, 3>,
    position: u32,
}

type Corners = [[f32; 3]; 3];

/// Adjacent items, and their bounds.
#[derive(Clone)]
struct Part(Range<usize>, Aabb<f32, 3>);

impl Tree {
    pub fn of(index: &Index) -> Self {
        let in_frame = |position: usize| index.points(position).map(|point| index.to_frame(point));
        let real =
            (0..index.triangles.len()).filter(|&at| index.triangles[at].source != Triangle::CAP);
        let item = |at| Item {
            bounds: Aabb::of_triangle(in_frame(at)).grown(PADDING),
            position: at as u32,
        };
        let mut items: Vec<Item> = real.map(item).collect();
        let (mut parts, mut leaves) = (vec![vec![]], Vec::new());
        let mut pending = vec![(0, 0, Part::of(&items, 0..items.len()))];
        pending.retain(|_| !items.is_empty());
        while let Some((number, depth, part)) = pending.pop() {
            for part in part.divide(&mut items, depth >= EVEN_DEPTH) {
                let child = if part.0.len() <= LANES {
                    leaves.push(part.0.clone());
                    LEAF_ENTRY | (leaves.len() as u32 - 1)
                } else {
                    pending.push((parts.len(), depth + 1, part.clone()));
                    parts.push(Vec::new());
                    parts.len() as u32 - 1
                };
                parts[number].push((child, part));
            }
        }
        let corners: Vec<_> = items.iter().map(|item| in_frame(item.position as usize)).collect();
        let leaf = |run: Range<usize>| Leaf::new(&items[run.clone()], &corners[run]);
        let nodes = parts.iter().map(|children| Node::new(children, &corners)).collect();
        Self { nodes, leaves: leaves.into_iter().map(leaf).collect() }
    }
}

impl Leaf {
    fn new(items: &[Item], triangles: &[Corners]) -> Self {
        let mut leaf = Self { corners: [[[0.0; LANES]; 3]; 3], positions: [UNUSED; LANES] };
        for (lane, (item, triangle)) in items.iter().zip(triangles).enumerate() {
            leaf.positions[lane] = item.position;
            for (corner, point) in triangle.iter().enumerate() {
                (0..3).for_each(|axis| leaf.corners[axis][corner][lane] = point[axis]);
            }
        }
        leaf
    }
}

impl Node {
    fn new(children: &[(u32, Part)], triangles: &[Corners]) -> Self {
        let walls = [[[f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]]; 3];
        let mut node = Self { walls, ..bytemuck::Zeroable::zeroed() };
        for (lane, (child, Part(range, bounds))) in children.iter().enumerate() {
            let (triangles, middle) = (&triangles[range.clone()], bounds.center());
            let normal = mean_normal(triangles);
            let (mut low, mut high, mut square) = (f32::INFINITY, f32::NEG_INFINITY, 0.0_f32);
            for offset in triangles.as_flattened().iter().map(|&point| sub(point, middle)) {
                let height = dot(offset, normal);
                square = distance_squared(offset, normal.map(|x| x * height)).greater(square);
                (low, high) = (low.lesser(height), high.greater(height));
            }
            for axis in 0..3 {
                node.walls[axis][0][lane] = bounds.min[axis];
                node.walls[axis][1][lane] = bounds.max[axis];
                node.centers[axis][lane] = middle[axis] + normal[axis] * (low + high) / 2.0;
                node.normals[axis][lane] = normal[axis];
            }
            node.children[lane] = *child;
            node.radii[lane] = square.sqrt() + PADDING;
            node.half_heights[lane] = (high - low) / 2.0 + PADDING;
        }
        node
    }
}

/// The unit normal of a sample. Any direction gives a true bound.
fn mean_normal(triangles: &[Corners]) -> [f32; 3] {
    let mut sum = [0.0; 3];
    for &[a, b, c] in triangles.iter().step_by(triangles.len().div_ceil(SAMPLE)) {
        sum = sub(sum, cross(widen(sub(b, a)), widen(sub(c, a))));
    }
    if sum == [0.0; 3] { [1.0, 0.0, 0.0] } else { unit(sum).map(|x| x as f32) }
}

impl Part {
    fn of(items: &[Item], range: Range<usize>) -> Self {
        let bounds =
            items[range.clone()].iter().fold(Aabb::empty(), |all, it| all.hull(&it.bounds));
        Self(range, bounds)
    }

    /// The children of a node: the largest part is split until the lanes are full.
    fn divide(self, items: &mut [Item], evenly: bool) -> Vec<Self> {
        let mut parts = vec![self];
        let size = |part: &Self| if evenly { part.0.len() as f32 } else { area(&part.1) };
        while parts.len() < LANES {
            let crowded = (0..parts.len()).filter(|&at| parts[at].0.len() > LANES);
            let largest = crowded.max_by(|&a, &b| size(&parts[a]).total_cmp(&size(&parts[b])));
            let Some(Self(range, bounds)) = largest.map(|at| parts.swap_remove(at)) else { break };
            let own = &mut items[range.clone()];
            let split = if evenly { None } else { split_by_area(own) };
            let middle = range.start + split.unwrap_or_else(|| halve(own, &bounds));
            parts
                .extend([range.start..middle, middle..range.end].map(|half| Self::of(items, half)));
        }
        parts
    }
}

fn area(bounds: &Aabb<f32, 3>) -> f32 {
    let [x, y, z] = sub(bounds.max, bounds.min);
    x * y + y * z + z * x
}

/// Moves the items on the lower side of the best wall to the front, and returns their number.
/// `None` if no wall parts them.
fn split_by_area(items: &mut [Item]) -> Option<usize> {
    let stride = items.len().div_ceil(SAMPLE);
    let sample = || items.iter().step_by(stride);
    let centers = sample().fold(Aabb::empty(), |all, it| all.hull(&Aabb::at(it.bounds.center())));
    let rates = [0, 1, 2].map(|axis| BINS as f32 / (centers.max[axis] - centers.min[axis]));
    let bin_of = |item: &Item, axis: usize| {
        let bin = (item.bounds.center()[axis] - centers.min[axis]) * rates[axis];
        usize::from(bin as u8).min(BINS - 1)
    };
    let mut bins = [[(0, Aabb::empty()); BINS]; 3];
    for item in sample() {
        for axis in 0..3 {
            let bin = &mut bins[axis][bin_of(item, axis)];
            *bin = (bin.0 + stride, bin.1.hull(&item.bounds));
        }
    }
    // A leaf costs the same however full it is.
    let add = |(count, bounds): &mut (usize, Aabb<f32, 3>), bin: &(usize, Aabb<f32, 3>)| {
        (*count, *bounds) = (*count + bin.0, bounds.hull(&bin.1));
        if *count == 0 { f32::INFINITY } else { area(bounds) * count.div_ceil(LANES) as f32 }
    };
    let mut best = (f32::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let [mut lower, mut upper] = [(0, Aabb::empty()); 2];
        let below = bins.each_ref().map(|bin| add(&mut lower, bin));
        for wall in (1..BINS).rev() {
            let cost = below[wall - 1] + add(&mut upper, &bins[wall]);
            best = if cost < best.0 { (cost, Some((axis, wall))) } else { best };
        }
    }
    let ((axis, wall), mut count) = (best.1?, 0);
    for at in 0..items.len() {
        let is_lower = bin_of(&items[at], axis) < wall;
        items.swap(at, count);
        count += usize::from(is_lower);
    }
    Some(count)
}

fn halve(items: &mut [Item], bounds: &Aabb<f32, 3>) -> usize {
    let axis = (0..3).find(|&axis| bounds.max[axis] - bounds.min[axis] == bounds.extent());
    let center = |item: &Item| item.bounds.center()[axis.unwrap_or(0)];
    items.select_nth_unstable_by(items.len() / 2, |a, b| center(a).total_cmp(&center(b)));
    items.len() / 2
}
