//! Meshes against formulas, plain loops and the solids that they stand for.

#[path = "../common/mod.rs"]
mod common;

mod queries;
mod samples;
mod solids;
