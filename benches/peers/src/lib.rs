//! Other libraries, wrapped so that zoctree can be timed and checked against them.
//!
//! Each peer runs on one thread, and loops over a batch in its own code. Run `setup.sh` first.

mod boxes;
mod collide;
mod meshes;
mod p4est;
mod points;
mod table;
mod vdb;
mod vesin;
mod voxels;

pub use boxes::PeerBoxes;
pub use collide::{BoxPeer, PeerPose, PoseRoute, Refit, SphereRoute};
pub use meshes::{EmbreeMesh, EmbreeQuality, EmbreeRoute, ParryMesh, vdb_mesh_interior};
pub use p4est::{P4est, Refinement};
pub use points::{Float, PeerTree, PointPeer, PointSearch};
pub use vdb::{NanoMask, VdbMask, VdbOp, VdbStream};
pub use vesin::{VESIN_VERSION, vesin_half_list};
pub use voxels::ParryVoxels;

use std::ffi::{CStr, c_char};

/// Reads a string that a peer keeps for the life of the process.
unsafe fn static_str(text: *const c_char) -> &'static str {
    unsafe { CStr::from_ptr(text) }.to_str().expect("ASCII")
}
