use super::vector::per_axis;
use super::{Aabb, Connectivity, Grid, morton};
use crate::error::{Error, Fault, Result, require};

/// A cube of the subdivision: a level, and a Morton key among the cells of that level.
///
/// Level 0 is the whole grid. A child's index is `x + 2y + 4z`, and its key is its parent's key
/// followed by that index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell<const D: usize> {
    pub(crate) key: u64,
    pub(crate) level: u32,
}

impl<const D: usize> Cell<D> {
    /// The whole grid.
    pub const ROOT: Self = Self { key: 0, level: 0 };

    /// The cell with this level and key.
    ///
    /// # Errors
    /// The level is past [`Grid::MAX_DEPTH`], or has no such key.
    pub fn new(level: u32, key: u64) -> Result<Self> {
        check_depth(level, Grid::<D>::MAX_DEPTH)?;
        require(key >> (D as u32 * level) == 0, "cell", Fault::OutsideGrid)?;
        Ok(Self { key, level })
    }

    /// The cell at these coordinates, counted in cells of `level`.
    ///
    /// # Errors
    /// The level is past [`Grid::MAX_DEPTH`], or has no such cell.
    pub fn from_coordinates(level: u32, coordinates: [u32; D]) -> Result<Self> {
        check_depth(level, Grid::<D>::MAX_DEPTH)?;
        require(coordinates.iter().all(|c| c >> level == 0), "cell", Fault::OutsideGrid)?;
        Ok(Self { key: morton::encode(coordinates), level })
    }

    /// How many times the grid was halved to reach this cell.
    pub fn level(self) -> u32 {
        self.level
    }

    /// The Morton key among the cells of this level.
    pub fn key(self) -> u64 {
        self.key
    }

    /// The position along each axis, counted in cells of this level.
    #[inline(always)]
    pub fn coordinates(self) -> [u32; D] {
        morton::decode(self.key)
    }

    /// The cell that this one is a child of; `None` for the root.
    pub fn parent(self) -> Option<Self> {
        Some(Self { key: self.key >> D, level: self.level.checked_sub(1)? })
    }

    /// The children in key order; none at [`Grid::MAX_DEPTH`].
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        let count = if self.level < Grid::<D>::MAX_DEPTH { 1 << D } else { 0 };
        (0..count).map(move |child| Self { key: self.key << D | child, level: self.level + 1 })
    }

    /// The cell of this level that lies `offset` cells away, if it is in the grid.
    pub fn neighbor(self, offset: [i32; D]) -> Option<Self> {
        let here = self.coordinates();
        let there = per_axis!(|axis| here[axis].checked_add_signed(offset[axis])?);
        Self::from_coordinates(self.level, there).ok()
    }

    /// The cells of this level that share a face, an edge or a corner with this one.
    pub fn neighbors(self) -> impl Iterator<Item = Self> {
        Connectivity::Corners.offsets().filter_map(move |offset| self.neighbor(offset))
    }

    /// Where the cell lies in `grid`.
    #[inline(always)]
    pub fn bounds(self, grid: &Grid<D>) -> Aabb<f64, D> {
        grid.cell_bounds(self.level, self.coordinates())
    }
}

pub(crate) fn check_depth(depth: u32, limit: u32) -> Result<()> {
    if depth <= limit { Ok(()) } else { Err(Error::TooDeep { depth, limit }) }
}
