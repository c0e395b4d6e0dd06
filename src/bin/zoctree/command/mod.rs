mod bench;
mod build;
mod collide;
mod combine;
mod info;
mod neighbors;
mod query;

use crate::report::Report;
use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build the tree of a scene, a mesh or points, or convert, coarsen or draw a stored tree
    Build(build::Build),
    /// Describe a tree, a scene, a mesh or a file of points
    Info(info::Info),
    /// Classify points as full, partial or empty against a solid
    Query(query::Query),
    /// Take the union, intersection, difference or xor of two solids
    Combine(combine::Combine),
    /// Say whether two solids are apart or overlap
    Collide(collide::Collide),
    /// Find each point's nearest neighbors, or all pairs within a distance
    Neighbors(neighbors::Neighbors),
    /// Time the main jobs on this machine, and on your own data
    Bench(bench::Bench),
}

impl Command {
    pub fn run(&self) -> Result<Report> {
        match self {
            Self::Build(build) => build.run(),
            Self::Info(info) => info.run(),
            Self::Query(query) => query.run(),
            Self::Combine(combine) => combine.run(),
            Self::Collide(collide) => collide.run(),
            Self::Neighbors(neighbors) => neighbors.run(),
            Self::Bench(bench) => bench.run(),
        }
    }
}
