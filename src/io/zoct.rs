//! `.zoct` files of either dimension.

use super::{Content, Error, Model, Result};
use crate::Region;
use std::io::{BufRead, BufReader, Read};

/// Where the header holds the dimension.
const DIMENSIONS_AT: usize = 6;

pub(super) fn read(stream: impl Read) -> Result<Content> {
    let mut stream = BufReader::new(stream);
    let content = match stream.fill_buf()?.get(DIMENSIONS_AT) {
        Some(2) => Content::Plane(Model::Tree(Region::read_zoct(&mut stream)?)),
        _ => Content::Space(Model::Tree(Region::read_zoct(&mut stream)?)),
    };
    match stream.fill_buf()? {
        [] => Ok(content),
        _ => Err(Error::new("the file goes on after the tree is complete")),
    }
}
