//! The triangles in a tree of boxes. The tree is in `f32`, in a frame where the mesh has size one,
//! and its boxes are padded. It only filters: every answer comes from the `f64` vertices.

use super::search::Tree;
use super::{Point, Triangle};
use crate::Aabb;
use crate::arena::Arena;
use crate::arena::boxes::Boxes;
use crate::batch::{hull_of, map_items};
use crate::geometry::vector::{reach, sub};
use crate::simd::Bits;
use fearless_simd::Simd;
use std::sync::OnceLock;

/// Many times the rounding of a coordinate in the frame.
pub(super) const PADDING: f32 = 2e-6;

pub(super) struct Index {
    pub vertices: Vec<Point>,
    /// By position in the arena.
    pub triangles: Vec<Triangle>,
    pub arena: Arena<f32, 3>,
    search_tree: OnceLock<Tree>,
    pub bounds: Aabb<f64, 3>,
    center: Point,
    /// The frame's unit, and one over that.
    pub size: f64,
    pub scale: f64,
}

impl Index {
    pub fn new(vertices: Vec<Point>, triangles: &[Triangle]) -> Self {
        let of_triangle = |triangle: &Triangle| Aabb::of_triangle(triangle.points(&vertices));
        let hull = |_, run: &[Triangle]| {
            Ok(run
                .iter()
                .fold(Aabb::empty(), |bounds, triangle| bounds.hull(&of_triangle(triangle))))
        };
        let bounds = hull_of(triangles, hull).expect("taking bounds cannot fail");
        let center = if triangles.is_empty() { [0.0; 3] } else { bounds.center() };
        // The padding must also cover the rounding of `f64` at the mesh's place.
        let size = bounds.extent().max(1e-8 * reach(center)).max(1e-150);
        let mut index = Self {
            vertices,
            triangles: Vec::new(),
            arena: Arena::default(),
            search_tree: OnceLock::new(),
            bounds,
            center,
            size,
            scale: 1.0 / size,
        };
        let boxes = map_items(triangles, |triangle| {
            index.box_in_frame(&Aabb::of_triangle(triangle.points(&index.vertices))).grown(PADDING)
        });
        index.arena.rebuild(&boxes, &index.box_in_frame(&bounds));
        index.arena.shrink_to_fit();
        drop(boxes);
        index.triangles =
            map_items(&index.arena.indices()[..triangles.len()], |&at| triangles[at as usize]);
        index
    }

    /// It is built on this thread alone: one that took other jobs meanwhile could wait for itself.
    pub fn search_tree(&self) -> &Tree {
        self.search_tree.get_or_init(|| Tree::of(self))
    }

    #[inline(always)]
    pub fn box_in_frame(&self, bounds: &Aabb<f64, 3>) -> Aabb<f32, 3> {
        Aabb::new(self.to_frame(bounds.min), self.to_frame(bounds.max))
    }

    #[inline(always)]
    pub fn to_frame(&self, point: Point) -> [f32; 3] {
        let [x, y, z] = sub(point, self.center);
        let narrowed = |offset: f64| ((offset * self.scale) as f32).clamp(-1e18, 1e18);
        [narrowed(x), narrowed(y), narrowed(z)]
    }

    #[inline(always)]
    pub fn points(&self, position: usize) -> [Point; 3] {
        self.triangles[position].points(&self.vertices)
    }

    #[inline(always)]
    pub fn prefetch_corners(&self, position: usize) {
        self.triangles[position].prefetch(&self.vertices);
    }

    #[inline(always)]
    pub fn in_space(&self, bounds: &Aabb<f32, 3>) -> Aabb<f64, 3> {
        let (mut bounds, size) = (bounds.widen(), self.size);
        for axis in 0..3 {
            bounds.min[axis] = bounds.min[axis] * size + self.center[axis];
            bounds.max[axis] = bounds.max[axis] * size + self.center[axis];
        }
        bounds
    }

    /// Shows `near` the triangles whose boxes meet `window`.
    #[inline(always)]
    pub fn for_each_near<S: Simd>(&self, simd: S, window: &Aabb<f64, 3>, near: &mut impl Near) {
        let (window, boxes) = (self.box_in_frame(window), self.arena.boxes());
        self.arena.walk(
            #[inline(always)]
            |node, _| {
                let mut met = Boxes::of_children(simd, node).overlapping(&window) & node.used();
                for lane in Bits(met.into()) {
                    if near.skips(simd, &node.bounds(lane)) {
                        met ^= 1 << lane;
                    } else if node.is_twig {
                        let leaf = node.positions(lane);
                        let lanes = Bits(boxes.overlapping(simd, &leaf, &window).into());
                        for lane in lanes {
                            self.prefetch_corners(leaf.start + lane);
                        }
                        for lane in lanes {
                            near.visit(simd, leaf.start + lane);
                        }
                    }
                }
                Some(met)
            },
        );
    }
}

/// Takes the triangles near something. Both methods must be `#[inline(always)]`.
pub(super) trait Near {
    /// Whether the triangles within these bounds, which are in the frame, can be passed over.
    #[inline(always)]
    fn skips<S: Simd>(&self, _: S, _bounds: &Aabb<f32, 3>) -> bool {
        false
    }

    fn visit<S: Simd>(&mut self, simd: S, position: usize);
}

impl Near for &mut dyn FnMut(usize) {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, _: S, position: usize) {
        self(position);
    }
}
