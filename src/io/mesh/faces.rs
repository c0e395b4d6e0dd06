//! Polygons and strips to triangles.

use super::RawMesh;
use crate::geometry::vector::sub;
use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;

/// Faces in the file's order. Polygons wait for their vertices, which a file may list last.
#[derive(Default)]
pub(super) struct Faces {
    triangles: Vec<[u32; 3]>,
    /// For each larger polygon, the triangles before it and the end of its corners.
    polygons: Vec<(usize, usize)>,
    /// The corners of those polygons, then of the face that is open.
    corners: Vec<u32>,
}

impl Faces {
    #[inline]
    pub fn add_corner(&mut self, vertex: u32) {
        self.corners.push(vertex);
    }

    /// Makes a polygon of the corners since the last face.
    #[inline]
    pub fn close(&mut self) -> Result<(), String> {
        let start = self.open_start();
        match self.corners[start..] {
            [a, b, c] => {
                self.triangles.push([a, b, c]);
                self.corners.truncate(start);
            }
            [_, _, _, ..] => self.polygons.push((self.triangles.len(), self.corners.len())),
            ref few => return Err(too_few("face", few)),
        }
        Ok(())
    }

    /// Makes a strip of the corners since the last face, if there are any.
    pub fn close_strip(&mut self) -> Result<(), String> {
        let start = self.open_start();
        let strip = &self.corners[start..];
        if matches!(strip.len(), 1 | 2) {
            return Err(too_few("strip", strip));
        }
        for (step, corners) in strip.windows(3).enumerate() {
            // Every other triangle runs backward. One that repeats a corner only joins strips.
            let [a, b, c] = [step % 2, 1 - step % 2, 2].map(|at| corners[at]);
            if a != b && b != c && c != a {
                self.triangles.push([a, b, c]);
            }
        }
        self.corners.truncate(start);
        Ok(())
    }

    /// Every corner must be one of `vertices`.
    pub fn into_mesh(self, vertices: Vec<[f64; 3]>) -> RawMesh {
        if self.polygons.is_empty() {
            return RawMesh { vertices, triangles: self.triangles };
        }
        let most = self.triangles.len() + self.corners.len() - 2 * self.polygons.len();
        let (mut triangles, mut divider) = (Vec::with_capacity(most), Divider::default());
        let (mut copied, mut start) = (0, 0);
        for (before, end) in self.polygons {
            triangles.extend_from_slice(&self.triangles[copied..before]);
            let polygon = &self.corners[start..end];
            let parts = divider.divide(polygon, &vertices).iter();
            triangles.extend(parts.map(|part| part.map(|at| polygon[at as usize])));
            (copied, start) = (before, end);
        }
        triangles.extend_from_slice(&self.triangles[copied..]);
        RawMesh { vertices, triangles }
    }

    #[inline]
    fn open_start(&self) -> usize {
        self.polygons.last().map_or(0, |&(_, end)| end)
    }
}

#[cold]
fn too_few(kind: &str, corners: &[u32]) -> String {
    format!("a {kind} needs 3 corners, and this has {}", corners.len())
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
