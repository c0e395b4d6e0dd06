use super::block::{Block, Cells, Kernel, States, classify_as_block};
use super::planar::ROUNDING;
use super::span::Verdict;
use super::{Face, Part, Shape};
use crate::error::{Fault, require};
use crate::geometry::real::check_points;
use crate::geometry::vector::{dot, reach, sub};
use crate::{Aabb, Pose, Result};
use fearless_simd::{mask64x8, prelude::*};
use std::ops::Range;

type Point = [f64; 2];

/// A closed polygon, convex or not, in either winding order.
///
/// Where it crosses itself, the even-odd rule decides. For holes, subtract in a
/// [`Scene`](crate::Scene).
#[derive(Clone, Debug)]
pub struct Polygon {
    /// The vertices, with the first again at the end.
    ring: Vec<Point>,
    /// A binary heap of the bounds of runs of edges: run `i` has the halves `2i` and `2i + 1`.
    runs: Vec<Aabb<f64, 2>>,
}

impl Polygon {
    /// The polygon through `vertices`. The last joins the first.
    pub fn new(vertices: &[Point]) -> Self {
        let ring: Vec<Point> = vertices.iter().chain(vertices.first()).copied().collect();
        let slots = vertices.len().next_power_of_two();
        let mut runs = vec![Aabb::empty(); 2 * slots];
        for (run, edge) in runs[slots..].iter_mut().zip(ring.windows(2)) {
            *run = Aabb::around(edge);
        }
        for run in (1..slots).rev() {
            runs[run] = runs[2 * run].hull(&runs[2 * run + 1]);
        }
        Self { ring, runs }
    }

    /// Visits the edges that a ray from within `window` towards +x can cross, and says whether
    /// each touches the window. A run wholly to the right is crossed as often, modulo two, as
    /// the line between its ends, and is visited as that one edge.
    fn edges_around(&self, window: &Aabb<f64, 2>, visit: &mut impl FnMut(Edge, bool)) {
        self.visit_run(1, 0..self.runs.len() / 2, window, visit);
    }

    fn visit_run(
        &self,
        run: usize,
        edges: Range<usize>,
        window: &Aabb<f64, 2>,
        visit: &mut impl FnMut(Edge, bool),
    ) {
        let rightward = Aabb::new(window.min, [f64::MAX, window.max[1]]);
        if !self.runs[run].overlaps(&rightward) {
            return;
        }
        let touches = self.runs[run].overlaps(window);
        if touches && edges.len() > 1 {
            let middle = edges.start + edges.len() / 2;
            self.visit_run(2 * run, edges.start..middle, window, visit);
            self.visit_run(2 * run + 1, middle..edges.end, window, visit);
        } else {
            let (a, b) = (self.ring[edges.start], self.ring[edges.end.min(self.ring.len() - 1)]);
            visit(if a[1] <= b[1] { Edge(a, b) } else { Edge(b, a) }, touches);
        }
    }
}

/// An edge, lower end first.
#[derive(Clone, Copy)]
struct Edge(Point, Point);

/// As a kernel, `inside` marks the cells from whose center a ray towards +x crosses the edge, and
/// `outside` those whose interior the edge misses.
impl Kernel<2> for (Edge, bool) {
    #[inline(always)]
    fn test<S: Simd>(&self, cells: &Cells<S, 2>) -> Verdict<S> {
        let (Edge(a, b), touches) = *self;
        let [x, y] = cells.spans;
        let level = y.center().simd_ge(a[1]) & y.center().simd_lt(b[1]);
        if !touches {
            return Verdict { inside: level, outside: mask64x8::splat(x.low.token(), true) };
        }
        let rightward = [b[1] - a[1], a[0] - b[0]];
        let side = (x - a[0]) * rightward[0] + (y - a[1]) * rightward[1];
        let rounding = ROUNDING * reach(rightward) * (cells.reach + reach(a));
        let beside = side.low.simd_gt(rounding) | side.high.simd_lt(-rounding);
        let beyond = x.between(a[0].min(b[0]), a[0].max(b[0])) & y.between(a[1], b[1]);
        Verdict { inside: level & side.center().simd_lt(0.0), outside: beside | beyond.outside }
    }
}

impl Shape<2> for Polygon {
    fn bounds(&self) -> Aabb<f64, 2> {
        self.runs[1]
    }

    fn contains(&self, point: Point) -> bool {
        let exact = |[x, y]: Point| robust::Coord { x, y };
        let (mut inside, mut on_edge) = (false, false);
        self.edges_around(&Aabb::new(point, point), &mut |Edge(a, b), touches| {
            let left =
                if touches { robust::orient2d(exact(a), exact(b), exact(point)) } else { 1.0 };
            on_edge |= left == 0.0;
            inside ^= left > 0.0 && (a[1]..b[1]).contains(&point[1]);
        });
        inside || on_edge
    }

    classify_as_block!(2);

    fn check(&self) -> Result<()> {
        require(self.ring.len() > 3, "polygon", Fault::TooFewVertices)?;
        check_points("polygon vertex", 0, &self.ring)
    }

    fn classify_block(&self, block: &Block<2>) -> States {
        let (mut inside, mut cut) = (0, 0);
        self.edges_around(&block.bounds(), &mut |edge, touches| {
            let [crossed, missed] = block.test(&(edge, touches));
            inside ^= crossed;
            cut |= !missed;
        });
        States { full: inside & !cut, touched: inside | cut }
    }

    fn faces(&self) -> Vec<Face> {
        let edges = || self.ring.windows(2).map(|edge| (edge[0], sub(edge[1], edge[0])));
        let outward = |[x, y]: Point| [y, -x];
        let area: f64 = edges().map(|(a, step)| dot(sub(a, self.ring[0]), outward(step))).sum();
        let face = |(a, step): (Point, Point)| {
            let axis = (0..2).find(|&axis| step[axis] == 0.0 && step[1 - axis] != 0.0)?;
            Some(Face { axis, position: a[axis], solid_below: outward(step)[axis] * area > 0.0 })
        };
        edges().filter_map(face).collect()
    }

    fn absorb(&self, pose: &Pose<2>) -> Option<Part<2>> {
        let vertices = self.ring.split_last().map_or(&[][..], |(_, vertices)| vertices);
        Some(Part::new(Self::new(&vertices.iter().map(|&v| pose.apply(v)).collect::<Vec<_>>())))
    }
}
