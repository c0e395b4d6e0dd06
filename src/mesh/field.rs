//! The winding number of the caps, at eight close points at once.

use super::Point;
use super::caps::{Caps, Part};
use crate::Aabb;
use crate::geometry::vector::{distance_squared, dot, sub};
use crate::simd::vectorized;
use fearless_simd::{f64x8, prelude::*};
use std::f64::consts::{FRAC_PI_2, PI};

/// A part acts as a dipole beyond this many times its radius.
const FAR: f64 = 3.5;

type Vectors<S> = [f64x8<S>; 3];

/// Sums over the caps, in solid angle.
struct Field<S: Simd> {
    points: Vectors<S>,
    radius: f64,
    /// A ball around all that is within the radius of the points.
    center: Point,
    reach: f64,
    angle: f64x8<S>,
    /// A bound on the gradient within the radius.
    gradient: f64x8<S>,
    /// How far off the angle may be: infinite within rounding of a cap.
    error: f64x8<S>,
}

impl Caps {
    /// The winding number at each point, and a bound on how far it may be from that within `radius`,
    /// apart from its jumps at the caps.
    pub fn windings(&self, points: [Point; 8], radius: f64) -> [(f64, f64); 8] {
        let bounds =
            points.iter().fold(Aabb::empty(), |bounds, &point| bounds.hull(&Aabb::at(point)));
        let (center, reach) =
            (bounds.center(), distance_squared(bounds.min, bounds.max).sqrt() / 2.0 + radius);
        let axes = [0, 1, 2].map(|axis| points.map(|point| point[axis]));
        let (angles, changes) = vectorized!(simd => {
            let zero = f64x8::splat(simd, 0.0);
            let points = [axes[0].simd_into(simd), axes[1].simd_into(simd), axes[2].simd_into(simd)];
            let mut field = Field { points, radius, center, reach, angle: zero, gradient: zero, error: zero };
            if let Some(whole) = self.parts.last() {
                self.add(simd, whole, true, &mut field);
            }
            (*field.angle, *if radius > 0.0 { field.gradient * radius + field.error } else { field.error })
        });
        std::array::from_fn(|lane| (angles[lane] / (4.0 * PI), changes[lane] / (4.0 * PI)))
    }

    /// Says if the part was opened. If not, the chord that it hangs from is an edge of the field.
    fn add<S: Simd>(&self, simd: S, part: &Part, whole_rim: bool, field: &mut Field<S>) -> bool {
        simd.vectorize(
            #[inline(always)]
            || {
                if distance_squared(part.center, field.center)
                    > (FAR * part.radius + field.reach).powi(2)
                {
                    field.add_dipole(part);
                    return false;
                }
                let mut opened = [false; 2];
                for (opened, half) in opened.iter_mut().zip(part.halves) {
                    *opened = half.is_some_and(|half| {
                        self.add(simd, &self.parts[half as usize], part.triangle.is_none(), field)
                    });
                }
                if let Some([last, middle, first]) = part.triangle {
                    field.add_triangle([last, middle, first]);
                    for (is_edge, a, b) in [
                        (!opened[0], first, middle),
                        (!opened[1], middle, last),
                        (whole_rim, last, first),
                    ] {
                        if is_edge && field.radius > 0.0 {
                            field.add_edge(a, b);
                        }
                    }
                }
                true
            },
        )
    }
}

impl<S: Simd> Field<S> {
    /// The vectors from the points to `to`.
    #[inline(always)]
    fn towards(&self, to: Point) -> Vectors<S> {
        let [x, y, z] = self.points;
        [-(x - to[0]), -(y - to[1]), -(z - to[2])]
    }

    #[inline(always)]
    fn add_dipole(&mut self, part: &Part) {
        let offset = self.towards(part.center);
        let squared = dots(offset, offset);
        let (distance, [x, y, z]) = (squared.sqrt(), part.normal);
        self.angle += (offset[0] * x + offset[1] * y + offset[2] * z) / (squared * distance);
        let nearest = distance - (self.radius + part.radius);
        let strength = (nearest * nearest * nearest).recip() * part.area;
        self.gradient += strength * 2.0;
        // About its centroid, a nearly flat part errs only in the second order.
        self.error += strength * (0.5 * part.radius * part.radius) / distance;
    }

    /// Van Oosterom and Strackee's formula.
    #[inline(always)]
    fn add_triangle(&mut self, [a, b, c]: [Point; 3]) {
        let (a, b, c) = (self.towards(a), self.towards(b), self.towards(c));
        let (la, lb, lc) = (dots(a, a).sqrt(), dots(b, b).sqrt(), dots(c, c).sqrt());
        let volume = dots(
            a,
            [b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]],
        );
        let (product, cosine) = (la * lb * lc, dots(a, b) * lc + dots(b, c) * la + dots(c, a) * lb);
        let rounding = product * (64.0 * f64::EPSILON);
        let on_cap = volume.abs().simd_le(rounding) & (product + cosine).simd_le(rounding);
        self.error = on_cap.select(f64x8::splat(la.token(), f64::INFINITY), self.error);
        self.angle += on_cap.select(rounding, atan2(volume, product + cosine) * 2.0);
    }

    /// Bounds the Biot-Savart field of a segment.
    #[inline(always)]
    fn add_edge(&mut self, a: Point, b: Point) {
        let (edge, to_a) = (sub(b, a), self.towards(a));
        let squared = dot(edge, edge).max(f64::MIN_POSITIVE);
        let t = ((to_a[0] * edge[0] + to_a[1] * edge[1] + to_a[2] * edge[2]) * (-1.0 / squared))
            .max(0.0)
            .min(1.0);
        let gap = [to_a[0] + t * edge[0], to_a[1] + t * edge[1], to_a[2] + t * edge[2]];
        let inverse = (dots(gap, gap).sqrt() - self.radius).max(1e-300).recip();
        self.gradient += (inverse * squared.sqrt()).min(2.0) * inverse;
    }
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
