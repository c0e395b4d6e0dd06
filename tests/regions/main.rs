//! Regions against the classic pointer tree, dense grids, formulas and plain loops.

#[path = "../common/mod.rs"]
mod common;

mod build;
mod cells;
mod df;
mod queries;
mod rays;
mod samples;
mod scenes;
mod shapes;
mod storage;
