//! An octree, ray cast a row of pixels at a time.

use super::Picture;
use super::camera::{Camera, Vector};
use super::frame::Outline;
use super::light::{Light, PROBES, Surroundings};
use super::paint::{self, BACKGROUND, Color, HALF_EDGE};
use super::raster::{self, SAMPLES};
use crate::geometry::vector::basis;
use crate::{Aabb, Hit, Octree, Ray, Result, State};
use std::borrow::Cow;

/// The pixels that are drawn together. Their probes stay in the cache.
const RUN: usize = 128;

pub(super) struct Shaded<'a> {
    region: Cow<'a, Octree>,
    camera: Camera,
    light: Light,
}

/// What a sample sees, before it is lit.
struct Spot {
    point: Vector,
    normal: Vector,
    color: Color,
    /// Whether it lies on a face of the cut or of a full cell, which are truly flat.
    flat: bool,
}

impl<'a> Shaded<'a> {
    pub fn new(region: &'a Octree, picture: &Picture) -> Result<Self> {
        let camera = Camera::new(&Outline::of(region)?, picture);
        let region = camera.frame.visible(region)?;
        Ok(Self { light: Light::new(&camera, region.grid().cell_size()), region, camera })
    }

    pub fn draw(&self, pixels: &mut [[u8; 3]], row: usize) -> Result<()> {
        let (mut probes, mut states) = (Vec::new(), Vec::new());
        for (pixels, first) in pixels.chunks_mut(RUN).zip((0..).step_by(RUN)) {
            let spots = self.spots(first..first + pixels.len(), row)?;
            probes.clear();
            for (spot, offsets) in spots.iter().zip(self.light.offsets.iter().cycle()) {
                let Some(Spot { point: [x, y, z], .. }) = spot else { continue };
                probes.extend(offsets.iter().map(|[dx, dy, dz]| [x + dx, y + dy, z + dz]));
            }
            self.region.classify_points_into(&probes, &mut states)?;
            let mut answers = probes.chunks(PROBES).zip(states.chunks(PROBES));
            for (pixel, spots) in pixels.iter_mut().zip(spots.chunks(SAMPLES)) {
                let mut around = Surroundings::default();
                let seen = (0..SAMPLES).filter(|&sample| spots[sample].is_some());
                for (sample, (probes, states)) in seen.zip(&mut answers) {
                    let is_free =
                        |(&probe, &state)| (state == State::Empty) | self.camera.is_cut_away(probe);
                    self.light.gather(sample, probes.iter().zip(states).map(is_free), &mut around);
                }
                *pixel = raster::average(std::array::from_fn(|sample| {
                    spots[sample].as_ref().map_or(BACKGROUND, |spot| self.lit(spot, &around))
                }));
            }
        }
        Ok(())
    }

    fn spots(&self, columns: std::ops::Range<usize>, row: usize) -> Result<Vec<Option<Spot>>> {
        let samples = columns.flat_map(|column| raster::samples(column, row));
        let (rays, cuts): (Vec<_>, Vec<_>) = samples.map(|sample| self.camera.ray(sample)).unzip();
        let hits = self.region.first_hit_batch(&rays)?.into_iter().zip(&rays).zip(cuts);
        Ok(hits.map(|((hit, ray), cut)| self.spot(&hit?, ray, cut)).collect())
    }

    fn spot(&self, hit: &Hit<3>, ray: &Ray<f64, 3>, cut_axis: Option<usize>) -> Option<Spot> {
        let (grid, back, pixel) = (self.region.grid(), self.camera.back, self.camera.frame.pixel);
        let axis = hit.normal.iter().position(|&part| part != 0).or(cut_axis)?;
        let (leaf, state) = self.region.leaf_at(hit.cell.bounds(grid).center())?;
        let (point, Aabb { min, max }) = (ray.at(hit.t), leaf.bounds(grid));
        // The face is seen at a slant, so a step across an edge is shorter in the picture.
        let is_near_edge = |(across, along): (usize, usize)| {
            let distance = (point[across] - min[across]).min(max[across] - point[across]);
            distance * back[axis].abs()
                < HALF_EDGE * pixel * (1.0 - back[along] * back[along]).sqrt()
        };
        let (first, second, height) = ((axis + 1) % 3, (axis + 2) % 3, grid.depth() - leaf.level());
        let color = if is_near_edge((first, second)) || is_near_edge((second, first)) {
            paint::edge(state, height, (max[0] - min[0]) / pixel)
        } else {
            paint::fill(state, height)
        };
        let normal = basis(axis).map(|part| part * back[axis].signum());
        Some(Spot { point, normal, color, flat: hit.inside || state == State::Full })
    }

    fn lit(&self, spot: &Spot, around: &Surroundings) -> Color {
        let (factor, gloss) = self.light.on(spot.normal, spot.flat, around);
        paint::mix(paint::shaded(spot.color, factor), [255.0; 3], gloss)
    }
}
