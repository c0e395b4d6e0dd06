//! The Rust peers behind a C interface.

mod boxes;
#[path = "../../src/collide.rs"]
#[allow(dead_code, reason = "only the caller makes the enums")]
mod collide;
mod meshes;
mod points;
#[path = "../../src/table.rs"]
mod table;
mod voxels;
