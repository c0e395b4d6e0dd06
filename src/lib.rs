//! A flat, pointer-free octree and quadtree for bulk point and volume queries.
//!
//! ```
//! use zoctree::{Grid, Octree, Sphere, State};
//!
//! let grid = Grid::new([0.0; 3], 1.0, 8)?; // corner, side, depth
//! let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), grid)?;
//!
//! let states = ball.classify_points(&[[0.5, 0.5, 0.5], [0.0, 0.0, 0.0]])?;
//! assert_eq!(states, [State::Full, State::Empty]);
//! assert!(ball.volume().contains(4.0 / 3.0 * std::f64::consts::PI * 0.064));
//! assert_eq!(Octree::from_df(&ball.to_df(), grid)?, ball.outer());
//! # Ok::<(), zoctree::Error>(())
//! ```
//!
//! A [`Region`] holds a [`Shape`] as cells of a [`Grid`], and a [`Solid`] keeps the shape too, for
//! exact answers. A [`PointTree`] finds neighbors, and a [`BoxTree`] overlapping bodies.
//! A [`LeafMesh`] is an adaptive mesh for a solver.
//!
//! Names follow one pattern:
//!
//! | Name | Form |
//! |---|---|
//! | `nearest` | One query |
//! | `nearest_batch` | A slice of queries, on the caller's rayon pool. The batches of `classify_point` and its kin are plurals. |
//! | `…_into` | Reuses the storage of an earlier result |
//! | `for_each_…`, `count_…` | Stores nothing |
//!
//! No result depends on the thread count or on the [`SimdLevel`].

mod arena;
mod batch;
mod bodies;
mod error;
mod geometry;
#[cfg(feature = "io")]
pub mod io;
mod leaves;
mod mesh;
mod points;
mod region;
mod scatter;
mod sets;
mod shape;
mod simd;

pub use batch::{Rows, serially};
pub use bodies::{Body, BodyHit, BoxTree, PairOptions};
pub use error::{Error, Fault, Item, Result};
pub use geometry::{Aabb, Cell, Connectivity, Grid, PeriodicBox, Pose, Ray, Real, Sphere, State};
pub use leaves::{Face, Leaf, LeafMap, LeafMesh, Mark};
pub use mesh::{Mesh, MeshHit, MeshReport, SurfacePoint};
pub use points::{
    Clusters, Cutoff, Folded, ListOptions, Nearest, Neighbor, NeighborList, Pair, PointTree,
    VerletList,
};
pub use region::{
    Bounds, BuildOptions, CellCounts, Component, Components, Contact, DfFormat, Hit, Interval,
    Node, Octree, Overlap, Proximity, Quadtree, Region, Solid,
};
pub use shape::{Capsule, Cone, Cylinder, HalfSpace, Polygon, Scene, Sdf, Shape, Torus};
pub use simd::SimdLevel;

/// Runs the examples of the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/points.md")]
struct PointsManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/solids.md")]
struct SolidsManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/meshes.md")]
struct MeshesManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/simulation.md")]
struct SimulationManual;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/collision.md")]
struct CollisionManual;
