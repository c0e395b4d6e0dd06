//! Whether a point is inside, by exact signs.
//!
//! The ray runs along x, the shorter way out. One that would meet an edge or a vertex is taken as
//! moved by (0, ε, ε²), so it crosses exactly one of the triangles there.

use super::index::Index;
use super::{Mesh, OPEN_BODY, Point, Triangle};
use crate::Aabb;
use crate::arena::join::{Frontier, Window};
use crate::geometry::vector::{reach, sub};
use crate::simd::{Buffer, vectorized};
use robust::{Coord, Coord3D};

/// Rays that descend the tree together.
const LINES: usize = 32;

/// Twice the signed area of three points seen along `axis`, with an exact sign.
#[inline(always)]
fn turn(axis: usize, points: [Point; 3]) -> f64 {
    let [a, b, c] =
        points.map(|point| Coord { x: point[(axis + 1) % 3], y: point[(axis + 2) % 3] });
    robust::orient2d(a, b, c)
}

/// Positive if `point` is behind the triangle, with an exact sign.
#[inline(always)]
fn behind([a, b, c]: [Point; 3], point: Point) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|[x, y, z]| Coord3D { x, y, z });
    robust::orient3d(a, b, c, point)
}

/// Whether the moved ray passes to the left of the edge from `a` to `b`.
#[inline(always)]
fn passes_left(a: Point, b: Point, point: Point) -> bool {
    match turn(0, [a, b, point]) {
        0.0 if a[2] != b[2] => a[2] > b[2],
        0.0 => b[1] > a[1],
        area => area > 0.0,
    }
}

/// Whether a point in the triangle's plane and bounds lies on it.
fn is_within([a, b, c]: [Point; 3], point: Point) -> bool {
    let within = |axis: usize| {
        let turns = [[a, b, point], [b, c, point], [c, a, point]].map(|points| turn(axis, points));
        turns.iter().all(|&area| area >= 0.0) || turns.iter().all(|&area| area <= 0.0)
    };
    (0..3).all(within)
}

/// Whether the ray from `point` passes beside the triangle by more than rounding. It has no branch.
#[inline(always)]
fn surely_misses(corners: [Point; 3], point: Point) -> bool {
    let (mut left, mut right) = (false, false);
    for corner in 0..3 {
        let (a, b) = (sub(corners[corner], point), sub(corners[(corner + 1) % 3], point));
        let (ahead, back) = (a[1] * b[2], a[2] * b[1]);
        let rounding = 4.0 * f64::EPSILON * (ahead.abs() + back.abs()) + f64::MIN_POSITIVE;
        left |= ahead - back > rounding;
        right |= back - ahead > rounding;
    }
    left & right
}

/// The ray from a point, as the positions of the triangles that it may meet.
pub(super) struct Line<'a> {
    index: &'a Index,
    point: Point,
    positions: &'a [u32],
}

impl Index {
    fn runs_forward(&self, point: Point) -> bool {
        point[0] >= self.bounds.center()[0]
    }

    fn ray_bounds(&self, point: Point) -> Aabb<f64, 3> {
        let end = [f64::NEG_INFINITY, f64::INFINITY][usize::from(self.runs_forward(point))];
        Aabb::at(point).hull(&Aabb::at([end, point[1], point[2]]))
    }

    /// What `answer` makes of the line from `point`.
    pub(super) fn on_line<R>(&self, point: Point, answer: impl FnOnce(Line) -> R) -> R {
        let mut positions = Vec::with_capacity(16);
        let mut keep: &mut dyn FnMut(usize) = &mut |position| {
            positions
                .extend((!surely_misses(self.points(position), point)).then_some(position as u32));
        };
        vectorized!(simd => self.for_each_near(simd, &self.ray_bounds(point), &mut keep));
        answer(Line { index: self, point, positions: &positions })
    }

    /// [`on_line`](Self::on_line) for each point. The points take each step together, so that they
    /// wait for memory together too.
    fn on_lines(&self, points: &[Point], answers: &mut [bool], answer: impl Fn(Line) -> bool) {
        let (mut frontier, mut near, mut missed) =
            (Frontier::default(), Buffer::default(), Vec::new());
        let (mut windows, mut positions, mut owners) = (Vec::new(), Vec::new(), Vec::new());
        for (points, answers) in points.chunks(LINES).zip(answers.chunks_mut(LINES)) {
            let window = |&point| Window {
                bounds: self.box_in_frame(&self.ray_bounds(point)),
                end: u32::MAX,
            };
            windows.extend(points.iter().map(window));
            let mut ends = [0; LINES + 1];
            vectorized!(simd => {
                let mut meetings = self.arena.join(simd, &windows, true, &mut frontier);
                for number in 0..points.len() {
                    positions.extend_from_slice(meetings.take(simd, number, &mut near));
                    owners.resize(positions.len(), number as u8);
                }
                positions.iter().for_each(|&position| self.prefetch_corners(position as usize));
                let pairs = positions.iter().zip(&owners);
                missed.extend(pairs.map(#[inline(always)] |(&at, &owner)| surely_misses(self.points(at as usize), points[usize::from(owner)])));
                let mut kept = 0;
                for (at, (owner, missed)) in owners.drain(..).map(usize::from).zip(missed.drain(..)).enumerate() {
                    positions[kept] = positions[at];
                    kept += usize::from(!missed);
                    ends[owner + 1] = kept;
                }
            });
            for (number, (&point, place)) in points.iter().zip(answers).enumerate() {
                ends[number + 1] = ends[number + 1].max(ends[number]);
                let positions = &positions[ends[number]..ends[number + 1]];
                *place = answer(Line { index: self, point, positions });
            }
            positions.clear();
            windows.clear();
        }
    }
}

impl Line<'_> {
    /// Visits each triangle that `counts` and that the ray crosses, with 1 if the ray leaves by it
    /// and -1 if it enters. Returns such a triangle that the point lies on, if any, and not a cap
    /// if there is a choice.
    fn crossings(
        &self,
        counts: impl Fn(&Triangle) -> bool,
        mut visit: impl FnMut(&Triangle, i32),
    ) -> Option<Triangle> {
        let Self { index, point, positions } = *self;
        let (mut on, forward) = (None::<Triangle>, index.runs_forward(point));
        for triangle in
            positions.iter().map(|&at| &index.triangles[at as usize]).filter(|it| counts(it))
        {
            let [a, b, c] = triangle.points(&index.vertices);
            let left = passes_left(a, b, point);
            let side = behind([a, b, c], point);
            if side == 0.0 {
                if Aabb::of_triangle([a, b, c]).contains(point) && is_within([a, b, c], point) {
                    on = on.filter(|other| other.source != Triangle::CAP).or(Some(*triangle));
                }
            } else if left == passes_left(b, c, point) && left == passes_left(c, a, point) {
                let leaves = left == forward;
                if leaves == (side > 0.0) {
                    visit(triangle, if leaves { 1 } else { -1 });
                }
            }
        }
        on
    }

    /// The winding number of one body or shell with its caps, and a triangle of it that the point
    /// lies on.
    pub fn winding(&self, owner: u32) -> (i32, Option<Triangle>) {
        let mut winding = 0;
        let on = self.crossings(|triangle| triangle.owner == owner, |_, sign| winding += sign);
        (winding, on)
    }

    /// Whether the point is in or on one of the bodies that are not `left_out`.
    pub fn is_in_closed_body(&self, left_out: &[u32]) -> bool {
        let (mut first, mut others) = ((u32::MAX, 0), Vec::new());
        let on = self.crossings(
            |triangle| !left_out.contains(&triangle.owner),
            |triangle, sign| {
                if first.0 == u32::MAX || first.0 == triangle.owner {
                    first = (triangle.owner, first.1 + sign);
                } else {
                    others.push((triangle.owner, sign));
                }
            },
        );
        others.sort_unstable();
        let mut bodies = others.chunk_by(|a, b| a.0 == b.0);
        on.is_some()
            || first.1 > 0
            || bodies.any(|crossings| crossings.iter().map(|crossing| crossing.1).sum::<i32>() > 0)
    }
}

impl Mesh {
    pub(super) fn holds(&self, point: Point) -> bool {
        self.index.bounds.contains(point)
            && self.index.on_line(point, |line| self.holds_start(line))
    }

    pub(super) fn holds_each(&self, points: &[Point], inside: &mut [bool]) {
        self.index.on_lines(points, inside, |line| {
            self.index.bounds.contains(line.point) && self.holds_start(line)
        });
    }

    pub(super) fn capped_winding(&self, point: Point, body: u32) -> i32 {
        self.index.on_line(point, |line| line.winding(body).0)
    }

    fn holds_start(&self, line: Line) -> bool {
        if self.surface_only {
            return line
                .crossings(|triangle| triangle.source != Triangle::CAP, |_, _| ())
                .is_some();
        }
        (self.bodies > OPEN_BODY + 1 && line.is_in_closed_body(&[OPEN_BODY]))
            || (!self.caps.is_empty() && self.in_open_body(line))
    }

    /// Whether the start of `line` is in or on the open body.
    fn in_open_body(&self, line: Line) -> bool {
        let decide = |line: Line| {
            let (winding, on) = line.winding(OPEN_BODY);
            if let Some(triangle) = on {
                return (triangle.source != Triangle::CAP).then_some(true);
            }
            let [of_caps, ..] = self.caps.estimates([line.point; 8], 0.0);
            (of_caps.error < f64::INFINITY)
                .then(|| (f64::from(winding) - of_caps.value).abs() > 0.5)
        };
        // The winding number is smooth across a cap, though its two parts jump there.
        let (point, step) =
            (line.point, 1e-9 * self.index.bounds.extent() + 1e-13 * reach(line.point));
        let nudged = |nudge: Point| self.index.on_line(sub(point, nudge.map(|x| x * step)), decide);
        decide(line)
            .or_else(|| [[0.31, 0.57, 0.76], [0.83, -0.41, 0.29]].into_iter().find_map(nudged))
            .unwrap_or(true)
    }
}
