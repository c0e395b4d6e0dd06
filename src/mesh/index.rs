//! The triangles in a tree of boxes. The tree is in `f32`, in a frame where the mesh has size one,
//! and its boxes are padded. It only filters: every answer comes from the `f64` vertices.

use super::{Point, Triangle};
use crate::Aabb;
use crate::arena::{Arena, Stored};
use crate::bodies::body::{Bodies, Boxes};
use crate::geometry::vector::{reach, sub};
use crate::simd::Bits;
use crate::simd::lanes::{LANES, first_lanes};
use fearless_simd::Simd;

/// Many times the rounding of a coordinate in the frame.
pub(super) const PADDING: f32 = 2e-6;

pub(super) struct Index {
    pub vertices: Vec<Point>,
    /// By position in the arena.
    pub triangles: Vec<Triangle>,
    pub arena: Arena<f32, 3>,
    pub bounds: Aabb<f64, 3>,
    center: Point,
    /// The frame's unit is one over this.
    pub scale: f64,
}

/// A triangle's corners in the frame.
#[derive(Clone, Copy)]
struct Facet([[f32; 3]; 3]);

/// The arena's columns are a triangle's bounds, and from here on its corners.
pub(super) const CORNER_COLUMN: usize = 6;

impl Stored<f32, 3> for Facet {
    const COLUMNS: usize = CORNER_COLUMN + 9;
    const MAX_COLUMN: usize = 3;

    #[inline(always)]
    fn center(&self) -> [f32; 3] {
        Aabb::of_triangle(self.0).center()
    }

    #[inline(always)]
    fn column(&self, column: usize) -> f32 {
        match column.checked_sub(CORNER_COLUMN) {
            None => Aabb::of_triangle(self.0).grown(PADDING).column(column),
            Some(at) => self.0[at / 3][at % 3],
        }
    }

    #[inline(always)]
    fn size(&self) -> f32 {
        Aabb::of_triangle(self.0).extent()
    }
}

impl Index {
    pub fn new(vertices: Vec<Point>, triangles: &[Triangle]) -> Self {
        let of_triangle = |triangle: &Triangle| Aabb::of_triangle(triangle.points(&vertices));
        let bounds = triangles
            .iter()
            .fold(Aabb::empty(), |bounds, triangle| bounds.hull(&of_triangle(triangle)));
        let center = if triangles.is_empty() { [0.0; 3] } else { bounds.center() };
        // The padding must also cover the rounding of `f64` at the mesh's place.
        let scale = 1.0 / bounds.extent().max(1e-8 * reach(center)).max(1e-150);
        let mut index = Self {
            vertices,
            triangles: Vec::new(),
            arena: Arena::default(),
            bounds,
            center,
            scale,
        };
        let facet = |triangle: &Triangle| {
            Facet(triangle.points(&index.vertices).map(|point| index.to_frame(point)))
        };
        let facets: Vec<Facet> = triangles.iter().map(facet).collect();
        index
            .arena
            .rebuild(&facets, &Aabb::new(index.to_frame(bounds.min), index.to_frame(bounds.max)));
        index.arena.shrink_to_fit();
        drop(facets);
        index.triangles = index.arena.indices()[..triangles.len()]
            .iter()
            .map(|&at| triangles[at as usize])
            .collect();
        index
    }

    #[inline(always)]
    pub fn to_frame(&self, point: Point) -> [f32; 3] {
        let [x, y, z] = sub(point, self.center);
        let narrowed = |offset: f64| ((offset * self.scale) as f32).clamp(-1e18, 1e18);
        [narrowed(x), narrowed(y), narrowed(z)]
    }

    #[inline(always)]
    pub fn boxes(&self) -> Bodies<'_, f32, 3> {
        Bodies::of(&self.arena, false)
    }

    #[inline(always)]
    pub fn points(&self, position: usize) -> [Point; 3] {
        self.triangles[position].points(&self.vertices)
    }

    /// Visits the positions of the triangles whose boxes meet `window`.
    #[inline(always)]
    pub fn for_each_near<S: Simd>(
        &self,
        simd: S,
        window: &Aabb<f64, 3>,
        mut visit: impl FnMut(usize),
    ) {
        let (window, boxes) =
            (Aabb::new(self.to_frame(window.min), self.to_frame(window.max)), self.boxes());
        self.arena.walk(
            #[inline(always)]
            |node, _| {
                let met = Boxes::of_children(simd, node).overlapping(&window);
                for leaf in Bits(if node.is_twig { (met & node.used()).into() } else { 0 })
                    .map(|lane| node.positions(lane))
                {
                    let near = boxes.bounds_at(simd, leaf.start).overlapping(&window)
                        & first_lanes(leaf.len());
                    let more = boxes.bounds_at(simd, leaf.start + LANES).overlapping(&window)
                        & first_lanes(leaf.len().saturating_sub(LANES));
                    Bits((near | more << LANES).into()).for_each(
                        #[inline(always)]
                        |lane| visit(leaf.start + lane),
                    );
                }
                Some(met)
            },
        );
    }
}
