//! Leaf meshes against plain lists of cells, and solid fractions against formulas.

#[path = "../common/mod.rs"]
mod common;

mod changes;
mod fractions;
mod plain;
mod queries;
