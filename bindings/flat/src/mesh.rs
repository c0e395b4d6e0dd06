use crate::files::{Noted, check_readable};
use crate::kinds::Dim;
use crate::threads::{DEEP_SEARCH, SEARCH, on_pool, run};
use crate::{Array, MeshReport, NONE, Rays, ReadOptions, Result, Shape, Table};
use std::path::Path;
use zoctree::Shape as _;
use zoctree::io::{self, RawMesh};

/// A [`zoctree::Mesh`], with the arrays that its triangle indices refer to.
pub struct Mesh {
    mesh: zoctree::Mesh,
    given: RawMesh,
}

impl Mesh {
    /// The solid that `triangles` enclose, or with `surface_only` their surface.
    pub fn new(vertices: Table, triangles: &[[u32; 3]], surface_only: bool) -> Result<Self> {
        let (vertices, triangles) = (vertices.rows()?.into_owned(), triangles.to_vec());
        run(triangles.len(), SEARCH, || Self::of(RawMesh { vertices, triangles }, surface_only))
    }

    /// The mesh in an STL, OBJ or PLY file.
    pub fn read(path: &Path, surface_only: bool) -> Result<Noted<Self>> {
        check_readable(path)?;
        on_pool(|| {
            let (given, notes) = io::read_mesh(path, &ReadOptions::default())?;
            Ok((Self::of(given, surface_only)?, notes))
        })
    }

    /// The mesh as a shape, which shares its storage.
    pub fn shape(&self) -> Shape {
        Shape::of(Dim::Space(self.mesh.clone().into_scene()))
    }

    /// What was found in the mesh.
    pub fn report(&self) -> MeshReport {
        *self.mesh.report()
    }

    /// A copy of the vertices as they were given.
    pub fn vertices(&self) -> Array {
        self.given.vertices.clone().into()
    }

    /// A copy of the triangles as they were given.
    pub fn triangles(&self) -> Array {
        self.given.triangles.clone().into()
    }

    /// For each point, the nearest point of the surface, its distance and its triangle.
    pub fn nearest(&self, points: Table) -> Result<[Array; 3]> {
        run(points.len(), DEEP_SEARCH, || {
            let found = self.mesh.nearest_batch::<f64>(&points.rows()?)?;
            Ok([
                Array::of_field(&found, [f64::NAN; 3], |found| found.point),
                Array::of_field(&found, f64::INFINITY, |found| found.distance),
                Array::of_field(&found, NONE, |found| found.triangle as u32),
            ])
        })
    }

    /// The distance of each point, negative inside.
    pub fn signed_distance(&self, points: Table) -> Result<Array> {
        run(points.len(), DEEP_SEARCH, || {
            Ok(self.mesh.signed_distance_batch::<f64>(&points.rows()?)?.into())
        })
    }

    /// For each ray, the parameter, the triangle and the normal of its first hit.
    pub fn first_hit(&self, rays: Rays) -> Result<[Array; 3]> {
        run(rays.len(), SEARCH, || {
            let hits = self.mesh.first_hit_batch::<f64>(&rays.assemble()?)?;
            Ok([
                Array::of_field(&hits, f64::INFINITY, |hit| hit.t),
                Array::of_field(&hits, NONE, |hit| hit.triangle as u32),
                Array::of_field(&hits, [0.0; 3], |hit| hit.normal),
            ])
        })
    }

    fn of(given: RawMesh, surface_only: bool) -> Result<Self> {
        let mesh = zoctree::Mesh::new(&given.vertices, &given.triangles)?;
        Ok(Self { mesh: if surface_only { mesh.surface_only() } else { mesh }, given })
    }
}
