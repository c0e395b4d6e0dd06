//! Polygons to triangles.

use super::RawMesh;
use crate::geometry::vector::sub;
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

/// Polygons that wait for their vertices, which a file may list last.
#[derive(Default)]
pub(super) struct Faces {
    corners: Vec<u32>,
    /// Where each polygon's corners end.
    ends: Vec<usize>,
}

impl Faces {
    #[inline]
    pub fn add_corner(&mut self, vertex: u32) {
        self.corners.push(vertex);
    }

    /// Makes a polygon of the corners since the last one.
    #[inline]
    pub fn close(&mut self) -> Result<(), String> {
        let count = self.corners.len() - self.ends.last().unwrap_or(&0);
        self.ends.push(self.corners.len());
        if count < 3 {
            Err(format!("a face needs 3 corners, and this has {count}"))
        } else {
            Ok(())
        }
    }

    /// Every corner must be one of `vertices`.
    pub fn into_mesh(self, vertices: Vec<[f64; 3]>) -> RawMesh {
        let mut triangles = Vec::with_capacity(self.corners.len() - 2 * self.ends.len());
        let (mut divider, mut start) = (Divider::default(), 0);
        for end in self.ends {
            match self.corners[start..end] {
                [a, b, c] => triangles.push([a, b, c]),
                ref polygon => {
                    let parts = divider.divide(polygon, &vertices).iter();
                    triangles.extend(parts.map(|part| part.map(|at| polygon[at as usize])));
                }
            }
            start = end;
        }
        RawMesh { vertices, triangles }
    }
}

/// Storage that one polygon leaves to the next.
#[derive(Default)]
struct Divider {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 3]>,
    flat: Vec<[f64; 2]>,
    parts: Vec<u32>,
}

impl Divider {
    /// Triangles of positions in `polygon`, which face the way that it does.
    fn divide(&mut self, polygon: &[u32], vertices: &[[f64; 3]]) -> &[[u32; 3]] {
        let Self { earcut, outline, flat, parts } = self;
        // Far from the origin, the normal would be lost in rounding.
        let first = vertices[polygon[0] as usize];
        outline.clear();
        outline.extend(polygon.iter().map(|&corner| sub(vertices[corner as usize], first)));
        parts.clear();
        parts.extend((2..polygon.len() as u32).flat_map(|last| [0, last - 1, last]));

        // The projection is counterclockwise, so a fan is right unless a part of it is clockwise.
        let has_area = project3d_to_2d(outline, polygon.len(), flat);
        if has_area && parts.as_chunks().0.iter().any(|part| signed_area(flat, part) < 0.0) {
            earcut.earcut(flat.iter().copied(), &[], parts);
            let parts = parts.as_chunks_mut().0;
            if parts.iter().map(|part| signed_area(flat, part)).sum::<f64>() < 0.0 {
                parts.iter_mut().for_each(|part| part.reverse());
            }
        }
        parts.as_chunks().0
    }
}

fn signed_area(points: &[[f64; 2]], triangle: &[u32; 3]) -> f64 {
    let [a, b, c] = triangle.map(|corner| points[corner as usize]);
    let (u, v) = (sub(b, a), sub(c, a));
    0.5 * (u[0] * v[1] - u[1] * v[0])
}
