use crate::arena::LEAF;
use crate::batch::check_each;
use crate::error::require_length;
use crate::geometry::real::check_length;
use crate::points::PointTree;
use crate::points::candidates::Reach;
use crate::simd::lanes::{LANES, Lanes};
use crate::{Real, Result};
use fearless_simd::Simd;

/// When two points are neighbors. A plain number converts to [`Fixed`](Self::Fixed).
///
/// Radii go by index. Within one set, give the same slice for both sides.
#[derive(Clone, Copy, Debug)]
pub enum Cutoff<'a, T> {
    /// `distance <= cutoff`.
    Fixed(T),
    /// `distance <= radii[i]`, a radius for each row. This is one-sided, so a half list holds a
    /// pair if either point has the other in range.
    PerQuery(&'a [T]),
    /// `distance <= max(rows[i], points[j])`, as in smoothed-particle hydrodynamics.
    Max(&'a [T], &'a [T]),
    /// `distance <= rows[i] + points[j]`: spheres that touch.
    Sum(&'a [T], &'a [T]),
}

impl<T: Real> From<T> for Cutoff<'_, T> {
    fn from(cutoff: T) -> Self {
        Self::Fixed(cutoff)
    }
}

/// A [`Cutoff`] that is checked, with its radii by position.
pub(super) struct Rule<T> {
    /// The radius of all rows and its squared limit, unless `rows` has one for each.
    fixed: (T, T),
    rows: Vec<T>,
    pub points: Option<PointRadii<T>>,
}

pub(super) struct PointRadii<T> {
    sum: bool,
    /// With spare places, like a column.
    pub radii: Vec<T>,
    /// The greatest radius under each child of each node, and in the whole tree.
    below: Vec<[T; LANES]>,
    greatest: T,
}

impl<T: Real> Rule<T> {
    pub fn new<const D: usize>(
        cutoff: Cutoff<T>,
        rows: &PointTree<T, D>,
        points: &PointTree<T, D>,
    ) -> Result<Self> {
        let greatest =
            |radii: &[T]| radii.iter().fold(T::ZERO, |most, &radius| most.greater(radius));
        let of_points = |radii: &[T], sum: bool| -> Result<_> {
            let radii = by_position("point", points, radii)?;
            Ok(Some(PointRadii {
                sum,
                below: points.arena.greatest_below(&radii),
                greatest: greatest(&radii),
                radii,
            }))
        };
        let row = if std::ptr::eq(rows, points) { "point" } else { "query" };
        let (fixed, rows, of_points) = match cutoff {
            Cutoff::Fixed(radius) => {
                (check_length("cutoff", radius).map(|()| radius)?, Vec::new(), None)
            }
            Cutoff::PerQuery(radii) => (T::ZERO, by_position(row, rows, radii)?, None),
            Cutoff::Max(a, b) => (T::ZERO, by_position(row, rows, a)?, of_points(b, false)?),
            Cutoff::Sum(a, b) => (T::ZERO, by_position(row, rows, a)?, of_points(b, true)?),
        };
        let rule = Self { fixed: (fixed, fixed.squared_limit()), rows, points: of_points };
        points
            .check_images("cutoff", rule.around(fixed.greater(greatest(&rule.rows))).farthest())?;
        Ok(rule)
    }

    /// The least and the greatest radius of the rows at these positions.
    #[inline(always)]
    pub fn radii(&self, positions: std::ops::Range<usize>) -> (T, T) {
        let Some(radii) = self.rows.get(positions) else { return (self.fixed.0, self.fixed.0) };
        radii.iter().fold((T::INFINITY, T::ZERO), |(least, most), &radius| {
            (least.lesser(radius), most.greater(radius))
        })
    }

    /// The rule as a row of this radius sees it.
    #[inline(always)]
    pub fn around(&self, radius: T) -> Around<'_, T> {
        let limit = if self.rows.is_empty() { self.fixed.1 } else { radius.squared_limit() };
        Around { radius, limit, points: self.points.as_ref() }
    }
}

fn by_position<T: Real, const D: usize>(
    name: &'static str,
    tree: &PointTree<T, D>,
    radii: &[T],
) -> Result<Vec<T>> {
    require_length("the array of radii", radii.len(), tree.len())?;
    check_each(radii, |&radius| check_length(name, radius))?;
    Ok(tree.order().iter().map(|&index| radii[index as usize]).chain([T::ZERO; LEAF]).collect())
}

#[derive(Clone, Copy)]
pub(super) struct Around<'a, T> {
    radius: T,
    /// The largest squared distance that is within the row's own radius.
    pub limit: T,
    pub points: Option<&'a PointRadii<T>>,
}

impl<T: Real> Around<'_, T> {
    /// No neighbor is farther than this.
    #[inline(always)]
    fn farthest(&self) -> T {
        match self.points {
            Some(points) if points.sum => self.radius + points.greatest,
            Some(points) => self.radius.greater(points.greatest),
            None => self.radius,
        }
    }
}

/// A row's view of points that have radii of their own.
#[derive(Clone, Copy)]
pub(super) struct Touching<'a, T> {
    pub around: Around<'a, T>,
    pub points: &'a PointRadii<T>,
}

impl<T: Real> Touching<'_, T> {
    /// Which of the points with these squared distances and these radii are neighbors.
    #[inline(always)]
    pub fn test<S: Simd>(&self, squares: Lanes<T, S>, radii: Lanes<T, S>) -> u32 {
        let own = radii.all(self.around.radius);
        squares.map(T::sqrt).le(if self.points.sum { own + radii } else { own.max(radii) })
    }
}

impl<T: Real> Reach<T> for Touching<'_, T> {
    #[inline(always)]
    fn radius(&self) -> T {
        self.around.farthest()
    }

    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, number: usize, squares: Lanes<T, S>) -> u32 {
        self.test(squares, Lanes::new(simd, self.points.below[number]))
    }

    #[inline(always)]
    fn points<S: Simd>(&self, simd: S, at: usize, squares: Lanes<T, S>) -> u32 {
        self.test(squares, Lanes::load(simd, &self.points.radii, at))
    }
}
