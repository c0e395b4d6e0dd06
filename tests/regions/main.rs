//! Regions against the classic pointer tree, dense grids, formulas and plain loops.

#[path = "../common/mod.rs"]
mod common;

mod booleans;
mod build;
mod cells;
mod collide;
mod components;
mod df;
mod distance;
mod offsets;
mod queries;
mod rays;
mod resample;
mod samples;
mod scenes;
mod shapes;
mod storage;
