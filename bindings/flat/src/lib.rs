//! zoctree on flat arrays, with no type parameters: what the Python and C bindings share.
//!
//! A [`Table`] goes in and [`Array`]s come out. Each type here holds the library's type of the same
//! name in whichever dimension and precision its input had, and runs its work on a thread pool
//! that survives a fork. The kernels are compiled here, once for both bindings.

#![deny(unsafe_code)]

mod array;
mod bodies;
mod error;
mod files;
mod grid;
mod kinds;
mod leaves;
mod mesh;
mod points;
mod rays;
mod region;
mod shape;
mod table;
mod threads;

pub use array::{Array, Data, NONE, Rows};
pub use bodies::{Bodies, BoxTree, PairOptions};
pub use error::{Error, Result};
pub use files::{Noted, read_points};
pub use grid::{Grid, Placement};
pub use leaves::{LeafMap, LeafMesh};
pub use mesh::Mesh;
pub use points::{Cutoff, NeighborList, PointTree};
pub use rays::Rays;
pub use region::{Cells, Components, Region, Solid};
pub use shape::{Operator, Pose, Primitive, Shape};
pub use table::{Table, Values};
pub use threads::{set_threads, threads};
pub use zoctree::io::{Cut, Picture, ReadOptions, Slice};
pub use zoctree::{
    Bounds, CellCounts, Connectivity, ListOptions, MeshReport, Neighbor, Overlap, SimdLevel, State,
};
