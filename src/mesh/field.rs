//! The winding number of the caps, at eight close points at once.
//!
//! Its slope is summed as a vector, so that opposite sides of a crack cancel. Only the curvature,
//! which falls off much faster, is summed as a bound.

use super::Point;
use super::caps::{Caps, Part};
use crate::Aabb;
use crate::geometry::vector::{distance_squared, dot, sub};
use crate::simd::vectorized;
use fearless_simd::{f64x8, prelude::*};
use std::f64::consts::{FRAC_PI_2, PI};

/// A part acts as a dipole beyond this many times its radius.
const FAR: f64 = 3.5;

/// The caps' winding number around a point, continued across the caps without its jumps there.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub value: f64,
    pub slope: Point,
    /// How far it may bend away from that plane, within the radius asked for.
    pub bend: f64,
    /// How far off the value may be: infinite within rounding of a cap.
    pub error: f64,
}

type Vectors<S> = [f64x8<S>; 3];

/// A vertex of a rim, as seen from the points.
struct Corner<S: Simd> {
    at: Point,
    offset: Vectors<S>,
    distance: f64x8<S>,
}

/// Sums over the caps, in solid angle.
struct Field<S: Simd> {
    points: Vectors<S>,
    radius: f64,
    /// A ball around all that is within the radius of the points.
    center: Point,
    reach: f64,
    angle: f64x8<S>,
    /// A complex number whose argument is half of what the triangles add to `angle`. Multiplying
    /// these spares an arctangent for each.
    phase: [f64x8<S>; 2],
    slope: Vectors<S>,
    /// Over the radius squared.
    bend: f64x8<S>,
    error: f64x8<S>,
}

impl Caps {
    /// An estimate around each point. With a `radius` of 0, its slope means nothing.
    pub fn estimates(&self, points: [Point; 8], radius: f64) -> [Estimate; 8] {
        let bounds =
            points.iter().fold(Aabb::empty(), |bounds, &point| bounds.hull(&Aabb::at(point)));
        let (center, reach) =
            (bounds.center(), distance_squared(bounds.min, bounds.max).sqrt() / 2.0 + radius);
        let axes = [0, 1, 2].map(|axis| points.map(|point| point[axis]));
        let [value, x, y, z, bend, error] = vectorized!(simd => {
            let zero = f64x8::splat(simd, 0.0);
            let points = [axes[0].simd_into(simd), axes[1].simd_into(simd), axes[2].simd_into(simd)];
            let (phase, slope) = ([zero + 1.0, zero], [zero; 3]);
            let mut field = Field { points, radius, center, reach, angle: zero, phase, slope, bend: zero, error: zero };
            if let Some(whole) = self.parts.last().filter(|whole| field.must_open(whole)) {
                self.open(simd, whole, None, &mut field);
            }
            let Field { angle, phase, slope, bend, error, .. } = field;
            [*(angle + atan2(phase[1], phase[0]) * 2.0), *slope[0], *slope[1], *slope[2], *bend, *error]
        })
        .map(|lanes| lanes.map(|angle| angle * (0.25 / PI)));
        std::array::from_fn(|lane| Estimate {
            value: value[lane],
            slope: [x[lane], y[lane], z[lane]],
            bend: bend[lane] * radius * radius,
            error: error[lane],
        })
    }

    /// Adds a part's triangle and its halves. `ends` are those of a stretch of a longer rim.
    fn open<S: Simd>(
        &self,
        simd: S,
        part: &Part,
        ends: Option<[&Corner<S>; 2]>,
        field: &mut Field<S>,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                let halves = part.halves.map(|half| half.map(|at| &self.parts[at as usize]));
                let Some([last, middle, first]) = part.triangle else {
                    for group in halves.into_iter().flatten() {
                        if field.must_open(group) {
                            self.open(simd, group, None, field);
                        }
                    }
                    return;
                };
                let (middle, own_ends) = (&field.corner(middle), &mut None);
                let [first, last] = match ends {
                    Some(ends) => ends,
                    None => {
                        let [first, last] =
                            own_ends.insert([field.corner(first), field.corner(last)]);
                        field.add_edge(first, last);
                        [&*first, &*last]
                    }
                };
                field.add_triangle(last, middle, first);
                // The slope of the opened triangles comes from their outline alone.
                for (half, ends) in halves.into_iter().zip([[first, middle], [middle, last]]) {
                    match half {
                        Some(half) if field.must_open(half) => {
                            self.open(simd, half, Some(ends), field);
                        }
                        _ => field.add_edge(ends[1], ends[0]),
                    }
                }
            },
        );
    }
}

impl<S: Simd> Field<S> {
    #[inline(always)]
    fn corner(&self, at: Point) -> Corner<S> {
        let [x, y, z] = self.points;
        let offset = [at[0] - x, at[1] - y, at[2] - z];
        Corner { at, offset, distance: dots(offset, offset).sqrt() }
    }

    /// Adds a part as a dipole, unless it is too near for that.
    #[inline(always)]
    fn must_open(&mut self, part: &Part) -> bool {
        if distance_squared(part.center, self.center) <= (FAR * part.radius + self.reach).powi(2) {
            return true;
        }
        let (Corner { offset, distance, .. }, [x, y, z]) = (self.corner(part.center), part.normal);
        let (inverse, nearest) = (distance.recip(), distance - (self.radius + part.radius));
        let (facing, squared) = (offset[0] * x + offset[1] * y + offset[2] * z, inverse * inverse);
        let (cubed, outward) = (squared * inverse, facing * squared * 3.0);
        self.angle += facing * cubed;
        for axis in 0..3 {
            self.slope[axis] += (offset[axis] * outward - part.normal[axis]) * cubed;
        }
        let strength = part.area / (nearest * nearest) * squared;
        self.bend += strength * 3.0;
        // About its centroid, a nearly flat part errs only in the second order.
        self.error += strength * (part.radius * part.radius);
        false
    }

    /// Van Oosterom and Strackee's formula.
    #[inline(always)]
    fn add_triangle(&mut self, a: &Corner<S>, b: &Corner<S>, c: &Corner<S>) {
        let ([la, lb, lc], [a, b, c]) =
            ([a.distance, b.distance, c.distance], [a.offset, b.offset, c.offset]);
        let (volume, product) = (dots(a, crosses(b, c)), la * lb * lc);
        let cosine = product + dots(a, b) * lc + dots(b, c) * la + dots(c, a) * lb;
        let rounding = product * (64.0 * f64::EPSILON);
        let on_cap = volume.abs().simd_le(rounding) & cosine.simd_le(rounding);
        self.error = on_cap.select(f64x8::splat(la.token(), f64::INFINITY), self.error);

        let [x, y] = self.phase;
        let (next_x, next_y) = (x * cosine - y * volume, x * volume + y * cosine);
        // Two angles on one side of the real axis that add up to the other have gone round.
        let below = y.simd_lt(0.0);
        let round = (below ^ next_y.simd_lt(0.0)) & !(below ^ volume.simd_lt(0.0));
        self.angle =
            round.select(below.select(self.angle - 4.0 * PI, self.angle + 4.0 * PI), self.angle);
        let scale = next_x.abs().max(next_y.abs()).recip();
        // Adding zero turns -0.0 into 0.0, so that `atan2` agrees on the side.
        self.phase = [next_x * scale, next_y * scale + 0.0];
    }

    /// The Biot-Savart field of a segment, and a bound on what Taylor's series leaves after that.
    #[inline(always)]
    fn add_edge(&mut self, from: &Corner<S>, to: &Corner<S>) {
        if self.radius == 0.0 {
            return;
        }
        let (a, b, product) = (from.offset, to.offset, from.distance * to.distance);
        let strength = (from.distance + to.distance) / (product * (product + dots(a, b)));
        for (slope, normal) in self.slope.iter_mut().zip(crosses(a, b)) {
            *slope += normal * strength;
        }
        let edge = sub(to.at, from.at);
        let squared = dot(edge, edge).max(f64::MIN_POSITIVE);
        let t = (a[0] * edge[0] + a[1] * edge[1] + a[2] * edge[2]) * (-1.0 / squared);
        let t = t.max(0.0).min(1.0);
        let gap = [a[0] + t * edge[0], a[1] + t * edge[1], a[2] + t * edge[2]];
        let gap_squared = dots(gap, gap);
        let distance = gap_squared.sqrt();
        self.bend += (distance * 2.0).min(squared.sqrt())
            / (gap_squared * (distance - self.radius).max(0.0));
    }
}

#[inline(always)]
fn crosses<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
fn dots<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f64x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Good to 1e-8, and the same on every machine: two halvings of the angle, then Taylor's series.
#[inline(always)]
fn atan2<S: Simd>(y: f64x8<S>, x: f64x8<S>) -> f64x8<S> {
    let ratio = y.abs().min(x.abs()) / y.abs().max(x.abs());
    let half = (ratio * ratio + 1.0).sqrt() + 1.0;
    let t = ratio / (half + (half * half + ratio * ratio).sqrt());
    let square = t * t;
    let mut series = square * (1.0 / 9.0) - 1.0 / 7.0;
    for term in [1.0 / 5.0, -1.0 / 3.0, 1.0] {
        series = series * square + term;
    }
    let angle = series * t * 4.0;
    let angle = y.abs().simd_gt(x.abs()).select(-(angle - FRAC_PI_2), angle);
    x.simd_lt(0.0).select(-(angle - PI), angle).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::vector::{cross, unit};
    use rand::prelude::*;

    fn solid_angle(corners: [Point; 3], point: Point) -> f64 {
        let [a, b, c] = corners.map(|corner| unit(sub(corner, point)));
        2.0 * dot(a, cross(b, c)).atan2(1.0 + dot(a, b) + dot(b, c) + dot(c, a))
    }

    #[test]
    fn an_estimate_holds_the_sum_over_all_triangles() {
        let (mut rng, mut tight) = (rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for _ in 0..200 {
            let (count, wobble) = (rng.random_range(3..60), rng.random_range(0.0..0.3));
            let vertex = |n: u32| {
                let (sin, cos) = (2.0 * PI * f64::from(n % count) / f64::from(count)).sin_cos();
                [cos, sin, 0.1 * f64::from(n / count)].map(|x| x + wobble * rng.random::<f64>())
            };
            let (vertices, mut triangles) = (Vec::from_iter((0..3 * count).map(vertex)), vec![]);
            let rims = (0..3).map(|rim| (rim * count..(rim + 1) * count).collect()).collect();
            let caps = Caps::new(&vertices, rims, &mut triangles);
            let exact = |point| -> f64 {
                triangles
                    .iter()
                    .map(|it| solid_angle(it.points(&vertices), point) / (4.0 * PI))
                    .sum()
            };
            let near: Point = rng.random::<Point>().map(|x| 3.0 * x - 1.5);
            let points = [near; 8].map(|near| near.map(|x| x + 0.2 * rng.random::<f64>()));
            let radius = rng.random_range(0.01..0.3);
            for (point, estimate) in points.into_iter().zip(caps.estimates(points, radius)) {
                let allowed = estimate.error + 0.01;
                assert!((estimate.value - exact(point)).abs() < allowed);
                let step = unit(rng.random::<Point>().map(|x| x - 0.5)).map(|x| x * radius);
                let miss = estimate.value - dot(estimate.slope, step) - exact(sub(point, step));
                assert!((miss - miss.round()).abs() < allowed + estimate.bend);
                tight += usize::from(dot(estimate.slope, step).abs() > allowed + estimate.bend);
            }
        }
        assert!(tight > 100, "the slope must matter, and did in {tight} cases");
    }
}
