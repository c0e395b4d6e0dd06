//! The options of a picture.

use crate::args::{number, numbers};
use anyhow::{Context, Result};
use zoctree::io::{Cut, Picture, Slice};

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub struct PictureArgs {
    /// The size in pixels [default: 1200x900]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    size: Option<[u32; 2]>,
    /// front, back, left, right, top, bottom, or AZIMUTH,ELEVATION in degrees [default: -55,30]
    #[arg(long, value_parser = view, allow_hyphen_values = true)]
    view: Option<[f64; 2]>,
    /// Cut away the corner that faces the viewer, to show the cells inside
    #[arg(long)]
    cut: bool,
    /// Cut as far as this point [default: the middle of the solid]
    #[arg(long, value_name = "X,Y,Z", value_parser = corner, allow_hyphen_values = true)]
    cut_at: Option<[f64; 3]>,
    /// Draw one plane, such as z=0.5, or z for the middle of the solid
    #[arg(long, value_name = "AXIS[=AT]", value_parser = slice)]
    #[arg(conflicts_with_all = ["view", "cut", "cut_at"])]
    slice: Option<Slice>,
}

impl PictureArgs {
    pub fn is_given(&self) -> bool {
        self.picture() != Picture::default()
    }

    pub fn picture(&self) -> Picture {
        let default = Picture::default();
        Picture {
            size: self.size.unwrap_or(default.size),
            view: self.view.unwrap_or(default.view),
            cut: self.cut_at.map(Cut::At).or(self.cut.then_some(Cut::Middle)),
            slice: self.slice,
        }
    }
}

fn size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.map(Into::into).context("expected a size such as 1200x900")
}

fn view(text: &str) -> Result<[f64; 2]> {
    Ok(match text.to_lowercase().as_str() {
        "front" => [-90.0, 0.0],
        "back" => [90.0, 0.0],
        "left" => [180.0, 0.0],
        "right" => [0.0, 0.0],
        "top" => [-90.0, 90.0],
        "bottom" => [-90.0, -90.0],
        angles => (numbers(angles).ok().and_then(|angles| angles.try_into().ok())).context(
            "expected front, back, left, right, top, bottom, or two angles such as 30,20",
        )?,
    })
}

fn corner(text: &str) -> Result<[f64; 3]> {
    numbers(text)?.try_into().ok().context("expected X,Y,Z")
}

fn slice(text: &str) -> Result<Slice> {
    let (name, position) = text.split_once('=').map_or((text, None), |(name, at)| (name, Some(at)));
    let axis = ["x", "y", "z"].iter().position(|axis| axis.eq_ignore_ascii_case(name.trim()));
    let axis = axis.context("expected x, y or z, perhaps with a position, as in z=0.5")?;
    Ok(Slice { axis, position: position.map(number).transpose()? })
}
