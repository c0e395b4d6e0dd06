//! Periodic boxes, and the images of a point set that a query can reach.

use super::Aabb;
use super::real::{Float, Real, check_values};
use super::vector::{basis, dot, per_axis, perpendicular, reach, unit, widen};
use crate::error::{Fault, Result, require};

/// Shifts, and their sums and differences, fit an `i32`.
const MAX_SHIFT: f64 = 1e9;
const MAX_IMAGES: f64 = 1e7;

/// A box that repeats along some or all of its vectors. Its position does not matter, and points
/// need not lie in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PeriodicBox<const D: usize> {
    /// Zero for an open axis.
    vectors: [[f64; D]; D],
    /// `duals[a] · x` is the part of `x` along vector `a`, as a fraction of it.
    duals: [[f64; D]; D],
    /// The lengths of the duals: one over the distance between opposite faces.
    inverse_widths: [f64; D],
    /// The largest fraction of each vector in the step to a nearest image.
    nearest_reach: [f64; D],
}

impl<const D: usize> PeriodicBox<D> {
    /// The box with these side lengths. An infinite length leaves its axis open.
    ///
    /// # Errors
    /// A length is NaN, out of range or not positive.
    pub fn new(lengths: [f64; D]) -> Result<Self> {
        require(
            !lengths.iter().any(|&length| length <= 0.0),
            "periodic length",
            Fault::NotPositive,
        )?;
        let periodic = lengths.map(|length| length != f64::INFINITY);
        let vector = |axis: usize| {
            basis(axis).map(|c: f64| if periodic[axis] { c * lengths[axis] } else { 0.0 })
        };
        Self::triclinic(per_axis!(|axis| vector(axis)), periodic)
    }

    /// The box spanned by `vectors`, repeating along those marked in `periodic`.
    ///
    /// # Errors
    /// A value is not finite or out of range, or the periodic vectors are zero or parallel.
    pub fn triclinic(vectors: [[f64; D]; D], periodic: [bool; D]) -> Result<Self> {
        const NAME: &str = "periodic box";
        check_values(NAME, vectors.as_flattened())?;
        let vectors = per_axis!(|axis| if periodic[axis] { vectors[axis] } else { [0.0; D] });
        let mut duals = [[0.0; D]; D];
        for axis in (0..D).filter(|&axis| periodic[axis]) {
            let mut others: Vec<[f64; D]> = Vec::new();
            for other in (0..D).filter(|&other| other != axis && periodic[other]) {
                others.push(perpendicular(vectors[other], &others));
            }
            let normal = perpendicular(vectors[axis], &others);
            let width = dot(normal, vectors[axis]);
            require(
                dot(normal, unit(vectors[axis])) > 1e-6 && width > 1.0 / f64::LIMIT,
                NAME,
                Fault::Flat,
            )?;
            duals[axis] = normal.map(|c| c / width);
        }
        // A nearest image is no farther along any vector than half of it.
        let reach_of =
            |a: usize, b: usize| dot(duals[a], duals[b]).abs() * dot(vectors[b], vectors[b]) / 2.0;
        Ok(Self {
            vectors,
            duals,
            inverse_widths: duals.map(|dual| dot(dual, dual).sqrt()),
            nearest_reach: per_axis!(|a| (0..D).map(|b| reach_of(a, b)).sum()),
        })
    }

    /// The vectors of the box; zero for an open axis.
    pub fn vectors(&self) -> [[f64; D]; D] {
        self.vectors
    }

    /// `shift · vectors`: how far an image is from its original.
    #[inline(always)]
    pub fn offset(&self, shift: [i32; D]) -> [f64; D] {
        let shift = per_axis!(|a| f64::from(shift[a]));
        per_axis!(|axis| dot(shift, per_axis!(|a| self.vectors[a][axis])))
    }

    #[inline(always)]
    pub(crate) fn fractions<T: Real>(&self, point: [T; D]) -> [f64; D] {
        per_axis!(|a| dot(self.duals[a], widen(point)))
    }

    /// The range of the fractions of the points in `bounds`.
    #[inline(always)]
    pub(crate) fn fractions_of<T: Real>(&self, bounds: &Aabb<T, D>) -> Aabb<f64, D> {
        let bounds = bounds.widen();
        let half = per_axis!(|axis| (bounds.max[axis] - bounds.min[axis]) / 2.0);
        let (middle, spread) = (
            self.fractions(bounds.center()),
            per_axis!(|a| dot(per_axis!(|axis| self.duals[a][axis].abs()), half)),
        );
        Aabb::new(per_axis!(|a| middle[a] - spread[a]), per_axis!(|a| middle[a] + spread[a]))
    }

    /// No point has two images within this distance of one place.
    pub(crate) fn half_width(&self) -> f64 {
        0.5 / reach(self.inverse_widths)
    }

    /// Checks that a query which spans `diameter` reaches a workable number of images.
    pub(crate) fn check_span(&self, name: &'static str, diameter: f64) -> Result<()> {
        let periodic = self.inverse_widths.iter().filter(|&&inverse| inverse > 0.0);
        check_images(name, periodic.map(|inverse| diameter * inverse))
    }
}

/// Checks the number of images in a search that spans these fractions of the box's vectors.
pub(crate) fn check_images(name: &'static str, spans: impl Iterator<Item = f64>) -> Result<()> {
    require(spans.map(|span| span + 1.0).product::<f64>() <= MAX_IMAGES, name, Fault::TooManyImages)
}

/// One of the copies of a point set.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Image<T, const D: usize> {
    pub shift: [i32; D],
    pub offset: [T; D],
    /// Whether this is a copy, and not the set itself.
    pub shifted: bool,
}

impl<T: Real, const D: usize> Image<T, D> {
    pub const HOME: Self = Self { shift: [0; D], offset: [T::ZERO; D], shifted: false };

    /// The image that the viewer is in, as seen from this one.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self {
            shift: per_axis!(|a| -self.shift[a]),
            offset: per_axis!(|axis| -self.offset[axis]),
            ..self
        }
    }
}

/// A periodic box with the place where a point set is kept.
///
/// Wrapping rounds, so points are wrapped only when they stray well outside the box around the set.
#[derive(Clone, Copy)]
pub(crate) struct Tiling<const D: usize> {
    pub cell: PeriodicBox<D>,
    /// The fractions of the middle of that box.
    center: [f64; D],
    /// The range of the kept points' fractions.
    occupied: Aabb<f64, D>,
}

/// How far from the center a point may be, as a fraction of the box, and not be wrapped.
const LEEWAY: f64 = 0.625;

impl<const D: usize> Tiling<D> {
    /// The tiling for points with this range of fractions.
    pub fn new(cell: PeriodicBox<D>, fractions: Aabb<f64, D>) -> Self {
        let fits = |a: usize| (0.0..2.0 * LEEWAY).contains(&(fractions.max[a] - fractions.min[a]));
        let center = per_axis!(|a| if fits(a) { fractions.center()[a] } else { 0.5 });
        let occupied = Aabb {
            min: per_axis!(|a| if fits(a) { fractions.min[a] } else { 0.5 - LEEWAY }),
            max: per_axis!(|a| if fits(a) { fractions.max[a] } else { 0.5 + LEEWAY }),
        };
        Self { cell, center, occupied }
    }

    /// The tiling for bodies that stay where they are, within this range of fractions.
    pub fn covering(cell: PeriodicBox<D>, occupied: Aabb<f64, D>) -> Self {
        Self { cell, center: occupied.center(), occupied }
    }

    /// Whether points with this range of fractions are all kept as they are.
    #[inline(always)]
    pub fn keeps(&self, fractions: &Aabb<f64, D>) -> bool {
        let kept = Aabb::at(self.center).grown(LEEWAY);
        kept.hull(fractions) == kept
    }

    #[inline(always)]
    pub fn check_fractions(name: &'static str, fractions: [f64; D]) -> Result<()> {
        require(reach(fractions) <= MAX_SHIFT / 2.0, name, Fault::TooFarToWrap)
    }

    /// Where `point` is kept, and the shift from there back to it.
    #[inline(always)]
    pub fn wrap<T: Real>(&self, point: [T; D]) -> ([T; D], [i32; D]) {
        let fractions = self.cell.fractions(point);
        let shift = per_axis!(|a| {
            let off_center = fractions[a] - self.center[a];
            if off_center.abs() <= LEEWAY { 0 } else { off_center.round_ties_even() as i32 }
        });
        let offset = self.cell.offset(shift);
        (per_axis!(|axis| T::from_f64(point[axis].into() - offset[axis])), shift)
    }

    /// The copies of the set, other than itself, that may come within `radius` of `bounds`. With
    /// `nearest_only`, just those that can hold the nearest image of some point.
    #[inline(always)]
    pub fn images<T: Real>(
        &self,
        bounds: &Aabb<T, D>,
        radius: T,
        nearest_only: bool,
    ) -> Images<'_, T, D> {
        let (fractions, bounds, cell) =
            (self.cell.fractions_of(bounds), bounds.widen(), &self.cell);
        let (mut first, mut last) = ([0; D], [0; D]);
        for a in 0..D {
            let far = reach(bounds.min).greater(reach(bounds.max)) * cell.inverse_widths[a];
            // An open axis has no width, and an infinite radius then gives NaN.
            let span = (radius.into() * cell.inverse_widths[a]).greater(0.0);
            let span = if nearest_only { span.lesser(cell.nearest_reach[a]) } else { span };

            let span = span + 16.0 * T::EPSILON.into() * (span + far + cell.nearest_reach[a]);
            first[a] =
                (fractions.min[a] - span - self.occupied.max[a]).ceil().greater(-MAX_SHIFT) as i32;
            last[a] =
                (fractions.max[a] + span - self.occupied.min[a]).floor().lesser(MAX_SHIFT) as i32;
        }
        let any = (0..D).all(|a| first[a] <= last[a]);
        Images { cell, first, last, next: any.then_some(first), float: std::marker::PhantomData }
    }
}

pub(crate) struct Images<'a, T, const D: usize> {
    cell: &'a PeriodicBox<D>,
    first: [i32; D],
    last: [i32; D],
    next: Option<[i32; D]>,
    float: std::marker::PhantomData<T>,
}

impl<T: Real, const D: usize> Iterator for Images<'_, T, D> {
    type Item = Image<T, D>;

    #[inline]
    fn next(&mut self) -> Option<Image<T, D>> {
        loop {
            let shift = self.next?;
            self.next = (0..D).find(|&a| shift[a] < self.last[a]).map(|turning| {
                per_axis!(|a| if a < turning {
                    self.first[a]
                } else {
                    shift[a] + i32::from(a == turning)
                })
            });
            if shift != [0; D] {
                let offset = self.cell.offset(shift).map(T::from_f64);
                return Some(Image { shift, offset, shifted: true });
            }
        }
    }
}
