//! Options that several commands share.

use anyhow::{Context, Result, ensure};
use zoctree::io::ReadOptions;
use zoctree::{Aabb, BuildOptions, Grid};

pub const DEFAULT_DEPTH: u32 = 8;

#[derive(clap::Args)]
#[command(next_help_heading = "Grid")]
pub struct GridArgs {
    /// How many times the cube is halved [default: 8, or a stored tree's own]
    #[arg(long, value_name = "N", conflicts_with = "cell", allow_negative_numbers = true)]
    depth: Option<u32>,
    /// The size of the finest cells; in a given cube, the most that they may be
    #[arg(long, value_name = "SIZE", value_parser = positive, allow_negative_numbers = true)]
    cell: Option<f64>,
    /// The cube's lowest corner [default: the cube around the input]
    #[arg(long, value_name = "X,Y,Z", requires = "side", allow_hyphen_values = true)]
    #[arg(value_parser = position)]
    origin: Option<Position>,
    /// The length of the cube's edge
    #[arg(long, value_name = "S", requires = "origin", allow_negative_numbers = true)]
    #[arg(value_parser = positive)]
    side: Option<f64>,
    /// Refuse a tree of more nodes than this, at 16 bytes each
    #[arg(long, value_name = "N", default_value_t = BuildOptions::default().max_nodes)]
    pub max_nodes: usize,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files that leave something open")]
pub struct ReadArgs {
    /// Whether DF data is a quadtree or an octree
    #[arg(long, value_name = "2|3", value_parser = clap::value_parser!(u8).range(2..=3))]
    dimensions: Option<u8>,
    /// The columns of a point file that hold the coordinates, counted from 1
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',')]
    columns: Vec<usize>,
    /// Read 1,234 in a text file as a number between 1 and 2
    #[arg(long)]
    decimal_comma: bool,
    /// Take each mesh as a sheet: the cells that it touches are partial, and nothing is inside
    #[arg(long)]
    surface: bool,
    /// What the unknown space of a .bt map is
    #[arg(long, value_name = "STATE", default_value = "empty")]
    unknown: Unknown,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Unknown {
    Empty,
    Partial,
}

/// Two or three coordinates.
#[derive(Clone)]
pub struct Position(pub Vec<f64>);

impl GridArgs {
    pub fn is_given(&self) -> bool {
        self.depth.is_some() || self.cell.is_some() || self.has_cube()
    }

    pub fn has_cube(&self) -> bool {
        self.origin.is_some()
    }

    pub fn dimensions(&self) -> Option<usize> {
        self.origin.as_ref().map(|origin| origin.0.len())
    }

    /// The grid for an input with these `bounds`.
    pub fn around<const D: usize>(&self, bounds: Aabb<f64, D>) -> Result<Grid<D>> {
        let is_unbounded =
            bounds.min.contains(&f64::NEG_INFINITY) || bounds.max.contains(&f64::INFINITY);
        match (self.cube()?, self.cell) {
            (Some(cube), _) => self.divide(cube, DEFAULT_DEPTH),
            _ if is_unbounded => anyhow::bail!("the scene has no end; give --origin and --side"),
            (None, Some(size)) => Ok(Grid::with_cell_size(bounds, size)?),
            (None, None) => Ok(Grid::around(bounds, self.depth.unwrap_or(DEFAULT_DEPTH))?),
        }
    }

    /// The grid for a tree that is `stored` on one already.
    pub fn in_place_of<const D: usize>(&self, stored: Grid<D>) -> Result<Grid<D>> {
        self.divide(self.cube()?.unwrap_or(stored), stored.depth())
    }

    fn cube<const D: usize>(&self) -> Result<Option<Grid<D>>> {
        let (Some(Position(origin)), Some(side)) = (&self.origin, self.side) else {
            return Ok(None);
        };
        let origin =
            origin[..].try_into().with_context(|| format!("--origin needs {D} numbers"))?;
        Ok(Some(Grid::new(origin, side, 0)?))
    }

    fn divide<const D: usize>(&self, cube: Grid<D>, default_depth: u32) -> Result<Grid<D>> {
        let for_size = |size| depth_for(&cube, size);
        Ok(cube.with_depth(self.depth.or(self.cell.map(for_size)).unwrap_or(default_depth))?)
    }
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.dimensions = self.dimensions.map(usize::from);
        options.columns.clone_from(&self.columns);
        options.decimal_comma = self.decimal_comma;
        options.surface_only = self.surface;
        options.unknown_as_partial = self.unknown == Unknown::Partial;
        options
    }
}

/// The least depth at which the cells of `cube` are no larger than `size`.
pub fn depth_for<const D: usize>(cube: &Grid<D>, size: f64) -> u32 {
    // A size that was typed in decimals may be a rounding short of the one that was meant.
    ((cube.side() / size).log2() - 1e-9).ceil() as u32
}

pub fn number(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("`{text}` is not a finite number"))
}

pub fn numbers(text: &str) -> Result<Vec<f64>> {
    text.split(',').map(number).collect()
}

fn positive(text: &str) -> Result<f64> {
    let number = number(text)?;
    ensure!(number > 0.0, "it must be greater than zero");
    Ok(number)
}

pub fn position(text: &str) -> Result<Position> {
    let coordinates = numbers(text)?;
    ensure!(matches!(coordinates.len(), 2 | 3), "expected X,Y or X,Y,Z");
    Ok(Position(coordinates))
}
