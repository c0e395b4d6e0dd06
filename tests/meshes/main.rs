//! Meshes against formulas, plain loops and the solids that they stand for.

#[path = "../common/mod.rs"]
mod common;

mod queries;
#[cfg(feature = "cli")]
mod real_data;
mod samples;
mod solids;
