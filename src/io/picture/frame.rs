//! Fitting a solid into a picture.

use crate::geometry::vector::{dot, per_axis};
use crate::{Aabb, Region, Result, State};
use std::borrow::Cow;

/// The boxes that are enough to frame a solid closely.
const OUTLINE_BOXES: usize = 20_000;
/// The part of the picture's width or height that the solid takes.
const FILL: f64 = 0.92;

/// Boxes that cover the solid, or the grid if it is empty.
pub(super) struct Outline<const D: usize>(Vec<Aabb<f64, D>>);

impl<const D: usize> Outline<D> {
    pub fn of(region: &Region<D>) -> Result<Self> {
        let mut boxes = vec![region.grid().bounds()];
        for depth in 1..=region.grid().depth() {
            let coarse = region.coarsen(depth)?;
            let occupied = coarse.leaves().filter(|&(_, state)| state != State::Empty);
            let finer: Vec<_> = occupied.map(|(cell, _)| cell.bounds(region.grid())).collect();
            if !finer.is_empty() {
                boxes = finer;
            }
            if boxes.len() > OUTLINE_BOXES {
                break;
            }
        }
        Ok(Self(boxes))
    }

    pub fn bounds(&self) -> Aabb<f64, D> {
        self.0.iter().fold(Aabb::empty(), |bounds, part| bounds.hull(part))
    }

    /// The least and the greatest position along `direction`.
    fn extent(&self, direction: [f64; D]) -> [f64; 2] {
        let end = |part: &Aabb<f64, D>, sign: f64| {
            let is_high = |axis: usize| sign * direction[axis] > 0.0;
            dot(
                direction,
                per_axis!(|axis| if is_high(axis) { part.max[axis] } else { part.min[axis] }),
            )
        };
        self.0.iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], part| {
            [low.min(end(part, -1.0)), high.max(end(part, 1.0))]
        })
    }
}

/// The map from pixels to positions along a picture's right and up directions.
pub(super) struct Frame {
    pub size: [u32; 2],
    /// The width of a pixel.
    pub pixel: f64,
    center: [f64; 2],
}

impl Frame {
    pub fn around<const D: usize>(
        outline: &Outline<D>,
        axes: [[f64; D]; 2],
        size: [u32; 2],
    ) -> Self {
        let extents = axes.map(|direction| outline.extent(direction));
        let pixel =
            |side: usize| (extents[side][1] - extents[side][0]) / (FILL * f64::from(size[side]));
        Self {
            size,
            pixel: pixel(0).max(pixel(1)),
            center: extents.map(|[low, high]| low.midpoint(high)),
        }
    }

    /// The position of a point that is given in pixels from the top left corner.
    pub fn position(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [width, height] = self.size.map(f64::from);
        [
            self.center[0] + (x - width / 2.0) * self.pixel,
            self.center[1] - (y - height / 2.0) * self.pixel,
        ]
    }

    /// `region` without the levels whose cells could fall between the samples of a pixel.
    pub fn visible<'a, const D: usize>(&self, region: &'a Region<D>) -> Result<Cow<'a, Region<D>>> {
        let depth = (region.grid().side() / self.pixel).log2() as u32;
        Ok(if depth < region.grid().depth() {
            Cow::Owned(region.coarsen(depth)?)
        } else {
            Cow::Borrowed(region)
        })
    }
}
