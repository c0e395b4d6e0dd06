//! Pictures of a tree, with the edges of its merged leaves.

mod camera;
mod frame;
mod light;
mod paint;
mod raster;
mod section;
mod shaded;
mod svg;

use super::{AXIS_NAMES, Error, Result};
use crate::geometry::real::Float;
use crate::{Grid, Region};
use section::Section;
use std::io::Write;

/// The most pixels along a side.
const MAX_SIDE: u32 = 8192;

/// How to draw a tree. Full cells are blue, and partial cells amber.
///
/// An octree is shaded, in a parallel projection with z up. A quadtree or a slice is flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    /// Width and height in pixels, each from 16 to 8,192.
    pub size: [u32; 2],
    /// Where the viewer stands, in degrees: from the x axis toward y, then up toward z.
    pub view: [f64; 2],
    /// Takes away the corner of an octree that faces the viewer.
    pub cut: Option<Cut>,
    /// Draws one plane of an octree.
    pub slice: Option<Slice>,
}

/// Where the three faces of a cut-away meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    /// In the middle of the solid's bounds.
    Middle,
    /// At this point.
    At([f64; 3]),
}

/// A plane across an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    /// 0, 1 or 2 for x, y or z.
    pub axis: usize,
    /// The coordinate on that axis; `None` for the middle of the solid's bounds.
    pub position: Option<f64>,
}

impl Default for Picture {
    fn default() -> Self {
        Self { size: [1200, 900], view: [-55.0, 30.0], cut: None, slice: None }
    }
}

impl Picture {
    /// Checks that a tree on `grid` can be drawn this way.
    ///
    /// # Errors
    /// A value is out of range, the slice misses the grid, or a quadtree is to be cut or sliced.
    pub fn check<const D: usize>(&self, grid: &Grid<D>) -> Result<()> {
        let require =
            |sound: bool, cause: &str| sound.then_some(()).ok_or_else(|| Error::new(cause));
        let size_fits = self.size.iter().all(|side| (16..=MAX_SIDE).contains(side));
        require(size_fits, "a picture's width and height must be from 16 to 8192 pixels")?;
        let view_fits = self.view[0].in_range() && self.view[1].abs() <= 90.0;
        require(view_fits, "a view needs a finite azimuth, and an elevation from -90 to 90")?;
        let is_whole = self.cut.is_none() && self.slice.is_none();
        require(D == 3 || is_whole, "only an octree can be cut or sliced")?;
        if let Some(Cut::At(corner)) = self.cut {
            require(
                corner.iter().all(|value| value.in_range()),
                "the cut's corner must be finite",
            )?;
        }
        let Some(Slice { axis, position }) = self.slice else { return Ok(()) };
        require(axis < D, "a slice's axis must be x, y or z")?;
        let (name, low, high) =
            (AXIS_NAMES[axis], grid.bounds().min[axis], grid.bounds().max[axis]);
        require(
            position.is_none_or(|position| (low..=high).contains(&position)),
            &format!("the slice misses the grid, whose {name} runs from {low} to {high}"),
        )
    }

    /// Whether the picture of a tree in `D` dimensions is flat, as an SVG must be.
    pub fn is_flat<const D: usize>(&self) -> bool {
        D == 2 || self.slice.is_some()
    }

    /// Draws `region` as PNG. `progress` is called from any thread with the rows done and their
    /// total. Cells smaller than a pixel are drawn as their ancestors, so none is lost.
    ///
    /// # Errors
    /// As for [`check`](Self::check), or the stream fails.
    pub fn write_png<const D: usize>(
        &self,
        region: &Region<D>,
        stream: impl Write,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<()> {
        self.check(region.grid())?;
        match (region as &dyn std::any::Any).downcast_ref() {
            Some(octree) if self.slice.is_none() => {
                let shaded = shaded::Shaded::new(octree, self)?;
                raster::write_png(
                    self.size,
                    |pixels, row| shaded.draw(pixels, row),
                    stream,
                    progress,
                )
            }
            _ => {
                let section = Section::new(region, self)?;
                raster::write_png(
                    self.size,
                    |pixels, row| section.draw(pixels, row),
                    stream,
                    progress,
                )
            }
        }
    }

    /// Draws a quadtree, or a slice of an octree, as SVG. Returns the deepest level shown, which
    /// is lowered until cells are a pixel wide and there are at most 200,000.
    ///
    /// # Errors
    /// As for [`check`](Self::check), the picture is not [flat](Self::is_flat), or the stream
    /// fails.
    pub fn write_svg<const D: usize>(&self, region: &Region<D>, stream: impl Write) -> Result<u32> {
        self.check(region.grid())?;
        if !self.is_flat::<D>() {
            return Err(Error::new("an SVG of an octree needs a slice"));
        }
        svg::write(&Section::new(region, self)?, stream)
    }
}
