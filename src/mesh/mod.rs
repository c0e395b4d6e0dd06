//! Triangle meshes as solids.
//!
//! A mesh is cleaned and oriented once, and split into *bodies*, which unite. A point is in a body
//! where the body's winding number says so. That number is a count of crossings along a ray, for
//! which the holes of an open body are capped, less the share of the caps themselves.

mod caps;
mod clean;
mod edges;
mod field;
mod index;
mod lattice;
mod nesting;
mod open;
mod raster;
mod search;
mod shells;
mod winding;

pub use search::{MeshHit, SurfacePoint};

use crate::error::{Fault, require};
use crate::geometry::real::check_points;
use crate::shape::Part;
use crate::shape::block::{Block, States, classify_as_block};
use crate::shape::family::Family;
use crate::{Aabb, Pose, Real, Result, Shape};
use caps::Caps;
use index::Index;
use prefetch_index::prefetch_index;
use std::fmt;
use std::sync::Arc;

type Point = [f64; 3];

/// The body that all open shells belong to.
const OPEN_BODY: u32 = 0;
/// How many steps ahead a pass over a large mesh asks for its scattered input.
const LOOKAHEAD: usize = 16;

/// The solid that a triangle mesh encloses, however untidy the mesh is.
///
/// Cavities stay empty and overlapping parts unite. Reversed, repeated and zero-area triangles do
/// no harm. An open mesh is inside where its generalized winding number passes one half, so holes
/// do not leak. Clones share their storage.
///
/// ```
/// use zoctree::{Grid, Mesh, Octree, Shape};
///
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 3, 2]])?;
/// assert_eq!((mesh.report().reversed_faces, mesh.report().certified), (1, true));
/// assert!(Octree::build(&mesh, Grid::around(mesh.bounds(), 6)?)?.volume().contains(1.0 / 6.0));
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh {
    index: Arc<Index>,
    caps: Arc<Caps>,
    bodies: u32,
    surface_only: bool,
    report: MeshReport,
}

/// What was found in a mesh, and done to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshReport {
    /// The triangles given.
    pub triangles: usize,
    /// The distinct vertices that they use.
    pub vertices: usize,
    /// Connected pieces of surface. Open pieces whose bounds touch count as one.
    pub shells: usize,
    /// Shells that lie in another and face the other way.
    pub cavities: usize,
    /// Edges with only one triangle.
    pub boundary_edges: usize,
    /// Edges with more than two.
    pub nonmanifold_edges: usize,
    /// Triangles that faced the wrong way.
    pub reversed_faces: usize,
    /// Triangles left out: repeats, walls between parts, and those with a repeated corner.
    pub dropped_faces: usize,
    /// Whether all shells are closed and orientable, so that regions of the mesh are certified.
    pub certified: bool,
    /// The sum of the shells' signed volumes, which counts an overlap twice.
    pub volume: f64,
}

/// A triangle in use.
#[derive(Clone, Copy)]
struct Triangle {
    corners: [u32; 3],
    /// Its place among those given, or [`Triangle::CAP`].
    source: u32,
    /// Its shell while the mesh is prepared, and then its body.
    owner: u32,
}

impl Triangle {
    const CAP: u32 = u32::MAX;

    #[inline(always)]
    fn points(&self, vertices: &[Point]) -> [Point; 3] {
        let [a, b, c] = self.corners;
        [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
    }

    #[inline(always)]
    fn prefetch(&self, vertices: &[Point]) {
        self.corners.iter().for_each(|&corner| prefetch_index(vertices, corner as usize));
    }

    fn reverse(&mut self) {
        self.corners.swap(1, 2);
    }
}

impl Mesh {
    /// The mesh of `triangles`, which index into `vertices`. Equal vertices are joined, and so are
    /// those on open edges that are within a millionth of the mesh's size.
    ///
    /// # Errors
    /// A vertex is not finite or out of range, a triangle names one that does not exist, or the
    /// mesh is not from 1e-50 to 1e50 across.
    pub fn new<T: Real>(vertices: &[[T; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        check_vertices(vertices)?;
        require(triangles.len().max(vertices.len()) < 1 << 29, "mesh", Fault::TooManyTriangles)?;
        if let Some(bad) = triangles
            .iter()
            .position(|corners| corners.iter().any(|&v| v as usize >= vertices.len()))
        {
            return Err(Fault::NoSuchVertex.of("triangle").at(bad));
        }
        let (vertices, mut kept) = clean::weld(vertices, triangles);
        let mut topology = clean::tidy(&vertices, &mut kept)?;
        let shells = shells::orient(&vertices, &mut kept, &mut topology)?;
        let mut used = vec![false; vertices.len()];
        kept.iter()
            .flat_map(|triangle| triangle.corners)
            .for_each(|corner| used[corner as usize] = true);
        let mut report = MeshReport {
            triangles: triangles.len(),
            vertices: used.iter().filter(|&&used| used).count(),
            shells: shells.len(),
            boundary_edges: topology.boundary_edges,
            nonmanifold_edges: topology.nonmanifold_edges,
            dropped_faces: triangles.len() - kept.len(),
            certified: shells.iter().all(|shell| shell.closed),
            ..MeshReport::default()
        };
        let bodies = nesting::assign_bodies(
            &vertices,
            &mut kept,
            &shells,
            &mut topology.reversed,
            &mut report,
        )?;
        let loops = edges::boundary_loops(&kept, &topology);
        drop((topology, used));
        Ok(Self::assemble(vertices, kept, loops, bodies, report))
    }

    /// The surface alone, for sheets: every closed cell that a triangle touches is partial, and
    /// nothing is inside.
    #[must_use]
    pub fn surface_only(&self) -> Self {
        Self { surface_only: true, ..self.clone() }
    }

    /// What was found in the mesh.
    pub fn report(&self) -> &MeshReport {
        &self.report
    }

    /// Whether the mesh is a flat sheet or empty, and is better used [as a surface](Self::surface_only).
    pub fn encloses_nothing(&self) -> bool {
        self.report.volume.abs() <= 1e-12 * self.index.bounds.extent().powi(3)
    }

    fn assemble(
        vertices: Vec<Point>,
        mut triangles: Vec<Triangle>,
        loops: Vec<Vec<u32>>,
        bodies: u32,
        report: MeshReport,
    ) -> Self {
        let caps = Arc::new(Caps::new(&vertices, loops, &mut triangles));
        Self {
            index: Arc::new(Index::new(vertices, &triangles)),
            caps,
            bodies,
            surface_only: false,
            report,
        }
    }
}

fn check_vertices<T: Real>(vertices: &[[T; 3]]) -> Result<()> {
    check_points("vertex", 0, vertices)?;
    // The tests of sides and angles multiply four lengths.
    let size = Aabb::around(vertices).widen().extent();
    require(size == 0.0 || (1e-50..=1e50).contains(&size), "mesh", Fault::ExtremeSize)
}

impl Shape<3> for Mesh {
    fn bounds(&self) -> Aabb<f64, 3> {
        self.index.bounds
    }

    fn contains(&self, point: Point) -> bool {
        self.holds(point)
    }

    fn contains_each(&self, points: &[Point], inside: &mut [bool]) {
        self.holds_each(points, inside);
    }

    classify_as_block!(3);

    fn check(&self) -> Result<()> {
        if self.index.triangles.is_empty() { Ok(()) } else { self.index.bounds.validate() }
    }

    fn classify_block(&self, block: &Block<3>) -> States {
        self.block_states(block)
    }

    fn classify_family(&self, family: &Family<3>, states: &mut [States; 64]) -> bool {
        self.family_states(family, states);
        true
    }

    fn absorb(&self, pose: &Pose<3>) -> Option<Part<3>> {
        let vertices: Vec<Point> =
            self.index.vertices.iter().map(|&vertex| pose.apply(vertex)).collect();
        check_vertices(&vertices).ok()?;
        let triangles = self
            .index
            .triangles
            .iter()
            .copied()
            .filter(|triangle| triangle.source != Triangle::CAP);
        let moved = Self::assemble(
            vertices,
            triangles.collect(),
            self.caps.loops.clone(),
            self.bodies,
            self.report,
        );
        Some(Part::new(Self { surface_only: self.surface_only, ..moved }))
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("report", &self.report)
            .field("surface_only", &self.surface_only)
            .finish()
    }
}
