//! The meshes that are timed.

use std::collections::HashMap;
use std::path::Path;

pub struct Surface {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

pub const NAMES: [&str; 10] = [
    "fandisk",
    "rocker-arm",
    "armadillo",
    "horse",
    "rear_case",
    "gears",
    "stanford-bunny",
    "teapot",
    "drone_propeller",
    "subdivided",
];

/// An array that `setup.sh` made.
pub fn array<T: npyz::Deserialize + Copy, const N: usize>(name: &str, part: &str) -> Vec<[T; N]> {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("target/meshes/{name}.{part}.npy"));
    let bytes = std::fs::read(path).expect("run setup.sh");
    npyz::NpyFile::new(&bytes[..]).unwrap().into_vec().unwrap().as_chunks().0.to_vec()
}

impl Surface {
    /// A real mesh, scaled into the unit cube. `subdivided` is the rocker arm in 1.3 million
    /// triangles, of which some are divided again to make two million.
    pub fn new(name: &str) -> Self {
        if name == "subdivided" {
            return (0..3)
                .fold(Self::new("rocker-arm"), |surface, _| surface.quartered())
                .with_centroids(2_000_000);
        }
        let vertices: Vec<[f64; 3]> = array(name, "vertices");
        let zoctree::Aabb { min, max } = zoctree::Aabb::around(&vertices);
        let size = (0..3).map(|axis| max[axis] - min[axis]).fold(0.0, f64::max);
        let fitted = |v: &[f64; 3]| {
            [0, 1, 2].map(|a| (0.5 + 0.998 * (v[a] - (min[a] + max[a]) / 2.0) / size) as f32)
        };
        Self {
            vertices: vertices.iter().map(fitted).collect(),
            triangles: array(name, "triangles"),
        }
    }

    fn add_mean(&mut self, of: &[u32]) -> u32 {
        let sum = |axis: usize| of.iter().map(|&v| self.vertices[v as usize][axis]).sum::<f32>();
        self.vertices.push([0, 1, 2].map(|axis| sum(axis) / of.len() as f32));
        self.vertices.len() as u32 - 1
    }

    fn quartered(mut self) -> Self {
        let mut middles = HashMap::new();
        for [a, b, c] in std::mem::take(&mut self.triangles) {
            let [ab, bc, ca] = [(a, b), (b, c), (c, a)].map(|(u, v)| {
                *middles.entry((u.min(v), u.max(v))).or_insert_with(|| self.add_mean(&[u, v]))
            });
            self.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        self
    }

    fn with_centroids(mut self, count: usize) -> Self {
        let divided = (count - self.triangles.len()) / 2;
        for [a, b, c] in self.triangles.split_off(self.triangles.len() - divided) {
            let center = self.add_mean(&[a, b, c]);
            self.triangles.extend([[a, b, center], [b, c, center], [c, a, center]]);
        }
        self
    }
}
