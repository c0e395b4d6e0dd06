use super::real::{Real, all_in_range, check_values};
use super::vector::{distance_squared, per_axis, widen};
use crate::error::{Fault, Result, require};

/// A closed axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Aabb<T, const D: usize> {
    /// The lowest corner.
    pub min: [T; D],
    /// The highest corner.
    pub max: [T; D],
}

impl<T: Real, const D: usize> Aabb<T, D> {
    /// The box between two corners.
    #[inline(always)]
    pub const fn new(min: [T; D], max: [T; D]) -> Self {
        Self { min, max }
    }

    /// The bounds of nothing: the box that changes no [`hull`](Self::hull).
    #[inline(always)]
    pub fn empty() -> Self {
        Self::new([T::INFINITY; D], [-T::INFINITY; D])
    }

    /// The bounds of all space.
    pub fn everything() -> Self {
        Self::new([-T::INFINITY; D], [T::INFINITY; D])
    }

    /// The smallest box that holds `points`.
    #[inline(always)]
    pub fn around(points: &[[T; D]]) -> Self {
        // A lane of the flat array always holds the same axis, so this needs no shuffles.
        const WIDTH: usize = 48;
        let (mut low, mut high) = ([T::INFINITY; WIDTH], [-T::INFINITY; WIDTH]);
        let (rows, rest) = points.as_flattened().as_chunks::<WIDTH>();
        for row in rows {
            for lane in 0..WIDTH {
                (low[lane], high[lane]) =
                    (row[lane].lesser(low[lane]), row[lane].greater(high[lane]));
            }
        }
        let lanes = low
            .as_chunks()
            .0
            .iter()
            .zip(high.as_chunks().0)
            .map(|(&min, &max)| Self::new(min, max));
        let rest = rest.as_chunks().0.iter().map(|&point| Self::at(point));
        lanes.chain(rest).fold(Self::empty(), |bounds, part| part.hull(&bounds))
    }

    /// The box that is one point.
    #[inline(always)]
    pub(crate) const fn at(point: [T; D]) -> Self {
        Self::new(point, point)
    }

    #[inline(always)]
    pub(crate) fn of_triangle([a, b, c]: [[T; D]; 3]) -> Self {
        Self::at(a).hull(&Self::at(b)).hull(&Self::at(c))
    }

    /// The length of the longest side.
    #[inline(always)]
    pub fn extent(&self) -> T {
        let mut longest = T::ZERO;
        for axis in 0..D {
            longest = longest.greater(self.max[axis] - self.min[axis]);
        }
        longest
    }

    /// The distance from `point` to the nearest point of the box: 0 if it is inside.
    #[inline(always)]
    pub fn distance_to(&self, point: [T; D]) -> T {
        let nearest = per_axis!(|axis| point[axis].greater(self.min[axis]).lesser(self.max[axis]));
        distance_squared(point, nearest).sqrt()
    }

    /// The smallest box that holds both.
    #[inline(always)]
    pub fn hull(&self, other: &Self) -> Self {
        Self {
            min: per_axis!(|axis| self.min[axis].lesser(other.min[axis])),
            max: per_axis!(|axis| self.max[axis].greater(other.max[axis])),
        }
    }

    /// Whether `point` lies in the box or on it.
    #[inline(always)]
    pub fn contains(&self, point: [T; D]) -> bool {
        self.overlaps(&Self::at(point))
    }

    /// Whether the boxes share a point.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut overlap = true;
        for axis in 0..D {
            overlap &= (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis]);
        }
        overlap
    }

    /// The point midway between the corners.
    #[inline(always)]
    pub fn center(&self) -> [T; D] {
        per_axis!(|axis| (self.min[axis] + self.max[axis]) / T::from(2_u8))
    }

    /// The part that both boxes share, or [`empty`](Self::empty).
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let shared = Self {
            min: per_axis!(|axis| self.min[axis].greater(other.min[axis])),
            max: per_axis!(|axis| self.max[axis].lesser(other.max[axis])),
        };
        if shared.is_inverted() { Self::empty() } else { shared }
    }

    #[inline(always)]
    pub(crate) fn is_inverted(&self) -> bool {
        !self.overlaps(self)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.min.iter().chain(&self.max).all(|&value| value.into().is_finite())
    }

    /// The box with every face moved out by `margin`.
    #[inline(always)]
    pub(crate) fn grown(&self, margin: T) -> Self {
        Self {
            min: per_axis!(|axis| self.min[axis] - margin),
            max: per_axis!(|axis| self.max[axis] + margin),
        }
    }

    #[inline(always)]
    pub(crate) fn widen(&self) -> Aabb<f64, D> {
        Aabb::new(widen(self.min), widen(self.max))
    }

    /// Whether [`validate`](Self::validate) passes, with no branch.
    #[inline(always)]
    pub(crate) fn is_sound(&self) -> bool {
        all_in_range(&self.min) & all_in_range(&self.max) & !self.is_inverted()
    }

    #[inline(always)]
    pub(crate) fn validate(&self) -> Result<()> {
        check_values("box", &self.min)?;
        check_values("box", &self.max)?;
        require(!self.is_inverted(), "box", Fault::Inverted)
    }
}
