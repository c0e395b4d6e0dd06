//! Choices that several functions take. They are plain integers, because C can put any value in an
//! enum.

use crate::status::{Failure, Outcome};
use zoctree_flat::{Connectivity, State};

/// A state: the interior misses the solid.
pub const ZOCTREE_EMPTY: u8 = 0;
/// A state: the surface cuts it, or the tree cannot say.
pub const ZOCTREE_PARTIAL: u8 = 1;
/// A state: the interior lies in the solid.
pub const ZOCTREE_FULL: u8 = 2;

/// A connectivity: cells touch if they share a face.
pub const ZOCTREE_FACES: u32 = 0;
/// A connectivity: cells touch if they share an edge.
pub const ZOCTREE_EDGES: u32 = 1;
/// A connectivity: cells touch if they share a corner.
pub const ZOCTREE_CORNERS: u32 = 2;

pub fn state_of(name: &str, state: u8) -> Outcome<State> {
    match state {
        ZOCTREE_EMPTY => Ok(State::Empty),
        ZOCTREE_PARTIAL => Ok(State::Partial),
        ZOCTREE_FULL => Ok(State::Full),
        other => Err(Failure::unknown(name, other.into())),
    }
}

pub fn connectivity_of(connectivity: u32) -> Outcome<Connectivity> {
    match connectivity {
        ZOCTREE_FACES => Ok(Connectivity::Faces),
        ZOCTREE_EDGES => Ok(Connectivity::Edges),
        ZOCTREE_CORNERS => Ok(Connectivity::Corners),
        other => Err(Failure::unknown("connectivity", other)),
    }
}
