use super::Aabb;
use super::real::check_values;
use super::vector::{basis, check_direction, dot, per_axis, perpendicular, unit};
use crate::error::{Fault, Result, require};

/// A rigid motion with a uniform scale: `x` goes to `scale * rotation * x + translation`.
///
/// ```
/// use std::f64::consts::FRAC_PI_2;
/// use zoctree::Pose;
///
/// let turn = Pose::rotation([0.0, 0.0, 1.0], FRAC_PI_2)?;
/// let pose = turn.then(&Pose::translation([0.0, 0.0, 5.0])?);
/// assert_eq!(pose.apply([1.0, 0.0, 0.0]), [0.0, 1.0, 5.0]);
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<const D: usize> {
    /// The rows of the rotation.
    rows: [[f64; D]; D],
    translation: [f64; D],
    scale: f64,
}

impl<const D: usize> Default for Pose<D> {
    /// The pose that moves nothing.
    fn default() -> Self {
        Self { rows: per_axis!(|axis| basis(axis)), translation: [0.0; D], scale: 1.0 }
    }
}

impl<const D: usize> Pose<D> {
    /// A move by `offset`.
    ///
    /// # Errors
    /// The offset is not finite or out of range.
    pub fn translation(offset: [f64; D]) -> Result<Self> {
        check_values("translation", &offset)?;
        Ok(Self { translation: offset, ..Self::default() })
    }

    /// A uniform scaling about the origin.
    ///
    /// # Errors
    /// The factor is not positive and finite.
    pub fn scaling(factor: f64) -> Result<Self> {
        check_values("scale", &[factor])?;
        require(factor > 0.0, "scale", Fault::NotPositive)?;
        Ok(Self { scale: factor, ..Self::default() })
    }

    /// The rotation with these matrix rows. Errors the size of `f32` rounding are removed.
    ///
    /// # Errors
    /// The matrix stretches, shears or mirrors.
    pub fn from_matrix(mut rows: [[f64; D]; D]) -> Result<Self> {
        check_values("matrix", rows.as_flattened())?;
        let error = |a: usize, b: usize| (dot(rows[a], rows[b]) - f64::from(a == b)).abs();
        let orthonormal = (0..D * D).all(|n| error(n / D, n % D) < 1e-5);
        require(orthonormal && determinant(rows) > 0.0, "matrix", Fault::NotRigid)?;
        for axis in 0..D {
            // Quarter turns come out exact, so that aligned faces stay aligned.
            let row = rows[axis].map(|c| if c.abs() < 1e-15 { 0.0 } else { c });
            rows[axis] = perpendicular(row, &rows[..axis]);
        }
        Ok(Self { rows, ..Self::default() })
    }

    /// This pose followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self {
            rows: next.rows.map(|row| self.unrotate(row)),
            translation: next.apply(self.translation),
            scale: self.scale * next.scale,
        }
    }

    /// The pose that undoes this one.
    pub fn inverse(&self) -> Self {
        Self {
            rows: per_axis!(|axis| self.rotate(basis(axis))),
            translation: self.unapply([0.0; D]),
            scale: 1.0 / self.scale,
        }
    }

    /// Where `point` goes.
    #[inline(always)]
    pub fn apply(&self, point: [f64; D]) -> [f64; D] {
        per_axis!(|axis| self.scale * dot(self.rows[axis], point) + self.translation[axis])
    }

    /// The point that goes to `point`.
    #[inline(always)]
    pub(crate) fn unapply(&self, point: [f64; D]) -> [f64; D] {
        self.unrotate(per_axis!(|axis| (point[axis] - self.translation[axis]) / self.scale))
    }

    #[inline(always)]
    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    #[inline(always)]
    pub(crate) fn rotate(&self, vector: [f64; D]) -> [f64; D] {
        per_axis!(|axis| dot(self.rows[axis], vector))
    }

    #[inline(always)]
    pub(crate) fn unrotate(&self, vector: [f64; D]) -> [f64; D] {
        per_axis!(|column| dot(per_axis!(|row| self.rows[row][column]), vector))
    }

    /// Checks that the pose keeps lengths.
    pub(crate) fn check_rigid(&self) -> Result<()> {
        require((self.scale - 1.0).abs() <= 4.0 * f64::EPSILON, "pose", Fault::NotRigid)?;
        check_values("pose", &self.translation)
    }

    /// The bounds of a moved box, which may be infinite.
    pub(crate) fn apply_to_bounds(&self, bounds: &Aabb<f64, D>) -> Aabb<f64, D> {
        if bounds.is_inverted() {
            return *bounds;
        }
        let extreme = |axis: usize, sign: f64| {
            let corner = per_axis!(|other| match sign * self.rows[axis][other] {
                0.0 => 0.0,
                weight if weight > 0.0 => bounds.max[other],
                _ => bounds.min[other],
            });
            self.apply(corner)[axis]
        };
        Aabb::new(per_axis!(|axis| extreme(axis, -1.0)), per_axis!(|axis| extreme(axis, 1.0)))
    }
}

impl Pose<3> {
    /// A right-handed turn about `axis`, through the origin.
    ///
    /// # Errors
    /// The axis is zero, or a value is not finite.
    pub fn rotation(axis: [f64; 3], radians: f64) -> Result<Self> {
        check_direction("rotation axis", axis)?;
        check_values("angle", &[radians])?;
        let [x, y, z] = unit(axis);
        let (sin, cos) = radians.sin_cos();
        let rest = 1.0 - cos;
        Self::from_matrix([
            [cos + x * x * rest, x * y * rest - z * sin, x * z * rest + y * sin],
            [x * y * rest + z * sin, cos + y * y * rest, y * z * rest - x * sin],
            [x * z * rest - y * sin, y * z * rest + x * sin, cos + z * z * rest],
        ])
    }
}

impl Pose<2> {
    /// A counterclockwise turn about the origin.
    ///
    /// # Errors
    /// The angle is not finite.
    pub fn rotation_2d(radians: f64) -> Result<Self> {
        check_values("angle", &[radians])?;
        let (sin, cos) = radians.sin_cos();
        Self::from_matrix([[cos, -sin], [sin, cos]])
    }
}

fn determinant<const D: usize>(rows: [[f64; D]; D]) -> f64 {
    let entry = |r: usize, c: usize| if r < D && c < D { rows[r][c] } else { f64::from(r == c) };
    let diagonal = |start, step| (0..3).map(|r| entry(r, (start + step * r) % 3)).product::<f64>();
    (0..3).map(|start| diagonal(start, 1) - diagonal(start, 2)).sum()
}
