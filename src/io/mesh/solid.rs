//! From a file's triangles to a shape.

use super::RawMesh;
use crate::Mesh;
use crate::io::{ReadOptions, Result};

impl RawMesh {
    /// The mesh as a shape, with a note if it is not a sound solid.
    pub(in crate::io) fn to_shape(
        &self,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Mesh> {
        let mesh = Mesh::new(&self.vertices, &self.triangles)?;
        if options.surface_only {
            return Ok(mesh.surface_only());
        }
        if mesh.encloses_nothing() {
            notes.push("the mesh encloses nothing; if it is a sheet, give --surface".to_owned());
        } else if !mesh.report().certified {
            notes.push(
                "the mesh is not closed and orientable, so its inside is an estimate and its \
                 cells are not certified"
                    .to_owned(),
            );
        }
        Ok(mesh)
    }
}
