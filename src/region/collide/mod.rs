//! Collision: regions against regions, shapes, points and moving spheres.

mod proximity;
mod regions;
mod search;
mod shapes;
mod sweep;

pub use proximity::Proximity;
pub use sweep::Contact;

use crate::Error;
use std::fmt;

/// The most cells, or pairs of cells, in a list of contacts.
const MAX_CONTACTS: usize = 1 << 25;

/// Whether the interiors of two solids meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Overlap {
    /// They certainly do not.
    Apart,
    /// Only partial cells meet, or cells touch within rounding. A greater depth may tell.
    Undecided,
    /// They certainly do.
    Overlapping,
}

impl fmt::Display for Overlap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["apart", "undecided", "overlapping"][*self as usize])
    }
}

fn too_many_contacts<C>() -> Error {
    let limit = (MAX_CONTACTS * size_of::<C>()) as u64;
    Error::ResultTooLarge { limit, advice: "coarsen the regions, or ask only whether they collide" }
}
