//! Plain geometry and Morton keys. Nothing here knows about trees.

mod aabb;
pub(crate) mod cell;
pub(crate) mod connectivity;
pub(crate) mod grid;
pub(crate) mod morton;
pub(crate) mod periodic;
mod pose;
pub(crate) mod ray;
pub(crate) mod real;
mod sphere;
mod state;
pub(crate) mod vector;

pub use aabb::Aabb;
pub use cell::Cell;
pub use connectivity::Connectivity;
pub use grid::Grid;
pub use periodic::PeriodicBox;
pub use pose::Pose;
pub use ray::Ray;
pub use real::Real;
pub use sphere::Sphere;
pub use state::State;
