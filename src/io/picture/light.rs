//! Light from point queries, which cost far less than rays.
//!
//! Each sample probes the space around it. The near probes that are free point away from the
//! solid, which gives a normal without the steps of the cells. The share of far probes that are
//! free says how much of the sky the sample sees. A pixel's samples use different probes and pool
//! them, and all pixels use the same ones, so there is no noise.

use super::camera::{Camera, Vector};
use super::paint::ramp;
use super::raster::SAMPLES;
use crate::geometry::vector::{dot, unit};

const NEAR: usize = 16;
const FAR: usize = 16;
/// The probes of one sample: the near ones, then the far ones.
pub(super) const PROBES: usize = NEAR + FAR;

pub(super) struct Light {
    /// For each sample of a pixel, the offsets of its probes.
    pub offsets: [[Vector; PROBES]; SAMPLES],
    near_radius: f64,
    /// How much a cell's own face counts against the smooth normal.
    faceting: f64,
    key: Vector,
    fill: Vector,
    /// Halfway between the key light and the viewer.
    gloss: Vector,
}

/// What the probes of a pixel found.
#[derive(Default)]
pub(super) struct Surroundings {
    outward: Vector,
    free: usize,
    samples: usize,
}

impl Light {
    pub fn new(camera: &Camera, cell_size: f64) -> Self {
        let near_radius = 2.5 * cell_size;
        let far_radius =
            0.07 * camera.frame.pixel * f64::from(camera.frame.size[0].min(camera.frame.size[1]));
        let offset = |sample: usize, probe: usize| {
            // Probes come in opposite pairs, so a flat face frees exactly half of them.
            let sign = if probe.is_multiple_of(2) { 1.0 } else { -1.0 };
            let pair = probe % NEAR / 2 * SAMPLES + sample;
            let radius = match probe {
                ..NEAR => near_radius * (0.7 + 0.3 * scattered(pair)),
                _ => far_radius * (0.15 + 0.85 * scattered(pair)),
            };
            on_hemisphere(pair, NEAR / 2 * SAMPLES).map(|part| sign * radius * part)
        };
        let key = unit([-0.5, 0.6, 0.65]);
        Self {
            offsets: std::array::from_fn(|sample| {
                std::array::from_fn(|probe| offset(sample, probe))
            }),
            near_radius,
            faceting: 0.08 + 0.92 * ramp(cell_size / camera.frame.pixel, 2.0, 12.0),
            key: camera.to_world(key),
            fill: camera.to_world(unit([0.8, -0.1, 0.6])),
            gloss: camera.to_world(unit([key[0], key[1], key[2] + 1.0])),
        }
    }

    /// Adds what one sample's probes found.
    pub fn gather(
        &self,
        sample: usize,
        free: impl Iterator<Item = bool>,
        around: &mut Surroundings,
    ) {
        for (probe, (offset, free)) in self.offsets[sample].iter().zip(free).enumerate() {
            if probe < NEAR {
                (0..3).for_each(|axis| around.outward[axis] += f64::from(free) * offset[axis]);
            } else {
                around.free += usize::from(free);
            }
        }
        around.samples += 1;
    }

    /// The factor on a face's color, and the share of white in it. A `flat` face is not smoothed.
    pub fn on(&self, face: Vector, flat: bool, around: &Surroundings) -> (f64, f64) {
        let faceting = if flat { 1.0 } else { self.faceting };
        // This makes the smooth normal of a flat wall about one long.
        let smoothing =
            (1.0 - faceting) * 4.7 / (self.near_radius * (NEAR * around.samples) as f64);
        let sum = [0, 1, 2].map(|axis| faceting * face[axis] + smoothing * around.outward[axis]);
        let normal = if sum == [0.0; 3] { face } else { unit(sum) };
        let facing = |light: Vector| dot(normal, light).max(0.0);
        let sky = ramp(around.free as f64 / (FAR * around.samples) as f64, 0.04, 0.5);
        let direct = 0.50 + 0.58 * facing(self.key) + 0.16 * facing(self.fill);
        (direct.min(1.02) * (0.45 + 0.55 * sky), 0.22 * sky * facing(self.gloss).powi(24))
    }
}

/// Direction `index` of `count` that cover half a sphere evenly: a Fibonacci spiral.
fn on_hemisphere(index: usize, count: usize) -> Vector {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let z = (index as f64 + 0.5) / count as f64;
    let ((sin, cos), radius) = ((index as f64 * GOLDEN_ANGLE).sin_cos(), (1.0 - z * z).sqrt());
    [radius * cos, radius * sin, z]
}

/// An even sequence between 0 and 1 that does not follow the spiral.
fn scattered(index: usize) -> f64 {
    (index as f64 * std::f64::consts::SQRT_2).fract()
}
