//! A flat view: a quadtree, or one plane of an octree.

use super::frame::{Frame, Outline};
use super::paint::{self, BACKGROUND, Color, HALF_EDGE};
use super::{Picture, raster};
use crate::geometry::vector::basis;
use crate::{Aabb, Region, Result};
use std::borrow::Cow;

pub(super) struct Section<'a, const D: usize> {
    pub region: Cow<'a, Region<D>>,
    pub frame: Frame,
    /// The axes that point right and up.
    pub axes: [usize; 2],
    /// A point in the plane.
    anchor: [f64; D],
}

impl<'a, const D: usize> Section<'a, D> {
    pub fn new(region: &'a Region<D>, picture: &Picture) -> Result<Self> {
        let outline = Outline::of(region)?;
        let (mut anchor, mut axes) = (outline.bounds().center(), [0, 1]);
        if let Some(slice) = picture.slice {
            anchor[slice.axis] = slice.position.unwrap_or(anchor[slice.axis]);
            axes = [[1, 2], [0, 2], [0, 1]][slice.axis];
        }
        let frame = Frame::around(&outline, axes.map(basis), picture.size);
        Ok(Self { region: frame.visible(region)?, frame, axes, anchor })
    }

    /// The point of the plane at `position` along the picture's axes.
    pub fn point(&self, position: [f64; 2]) -> [f64; D] {
        let mut point = self.anchor;
        (point[self.axes[0]], point[self.axes[1]]) = (position[0], position[1]);
        point
    }

    /// The part of the plane that is in the picture.
    pub fn window(&self) -> Aabb<f64, D> {
        let corners = [[0.0; 2], self.frame.size.map(f64::from)];
        Aabb::around(&corners.map(|corner| self.point(self.frame.position(corner))))
    }

    pub fn draw(&self, pixels: &mut [[u8; 3]], row: usize) -> Result<()> {
        for (column, pixel) in pixels.iter_mut().enumerate() {
            *pixel = raster::average(raster::samples(column, row).map(|sample| self.color(sample)));
        }
        Ok(())
    }

    fn color(&self, sample: [f64; 2]) -> Color {
        let (point, grid) = (self.point(self.frame.position(sample)), self.region.grid());
        let Some((leaf, state)) = self.region.leaf_at(point) else { return BACKGROUND };
        let (Aabb { min, max }, height) = (leaf.bounds(grid), grid.depth() - leaf.level());
        let to_edge = |axis: usize| (point[axis] - min[axis]).min(max[axis] - point[axis]);
        if self.axes.into_iter().any(|axis| to_edge(axis) < HALF_EDGE * self.frame.pixel) {
            paint::edge(state, height, (max[0] - min[0]) / self.frame.pixel)
        } else {
            paint::fill(state, height)
        }
    }
}
