//! Points, boxes, spheres and rays against a region.

use super::Region;
use crate::kinds::{each, in_precision};
use crate::table::vector;
use crate::threads::{DEEP_SEARCH, LOOKUP, SEARCH, run, run_large};
use crate::{Array, Bounds, CellCounts, Error, Rays, Result, Rows, State, Table};

/// This many take about 8 GiB, which is the library's limit on a result.
const MAX_LEAVES: usize = 170_000_000;

impl Region {
    /// Bounds on the solid's volume.
    pub fn volume(&self) -> Bounds {
        zoctree::serially(|| each!(&self.0, region => region.volume()))
    }

    /// The full and the partial cells, counted at the finest level.
    pub fn cell_counts(&self) -> CellCounts {
        zoctree::serially(|| each!(&self.0, region => region.cell_counts()))
    }

    /// The bounds, the level and the state of each leaf, in DF order.
    pub fn leaves(&self) -> Result<[Array; 3]> {
        // A node has at most 64 leaves, so most regions need no count.
        if self.node_count() > MAX_LEAVES / 64
            && each!(&self.0, region => region.leaves().nth(MAX_LEAVES).is_some())
        {
            let advice = format!("there are more than {MAX_LEAVES} leaves; coarsen the region");
            return Err(Error::TooLarge(advice));
        }
        run_large(|| {
            each!(&self.0, region => {
                let (bounds, levels, states): (Vec<_>, Vec<_>, Vec<_>) = region
                    .leaves()
                    .map(|(cell, state)| (cell.bounds(region.grid()), cell.level() as u8, state))
                    .collect();
                Ok([bounds.into(), levels.into(), states.into()])
            })
        })
    }

    /// The state of one point.
    pub fn classify_point(&self, point: &[f64]) -> Result<State> {
        Ok(each!(&self.0, region => region.classify_point::<f64>(vector("point", point)?)?))
    }

    /// The state of each point.
    pub fn classify_points(&self, points: Table) -> Result<Array> {
        run(points.len(), LOOKUP, || {
            let states = in_precision!(points, T => {
                each!(&self.0, region => region.classify_points::<T>(&points.rows()?)?)
            });
            Ok(states.into())
        })
    }

    /// The state of each box.
    pub fn classify_boxes(&self, boxes: Table) -> Result<Array> {
        run(boxes.len(), SEARCH, || {
            Ok(each!(&self.0, region => region.classify_boxes::<f64>(&boxes.rows()?)?.into()))
        })
    }

    /// The state of each sphere.
    pub fn classify_spheres(&self, spheres: Table) -> Result<Array> {
        run(spheres.len(), SEARCH, || {
            Ok(each!(&self.0, region => region.classify_spheres::<f64>(&spheres.rows()?)?.into()))
        })
    }

    /// Bounds on the solid's volume in each box.
    pub fn volume_in_box(&self, boxes: Table) -> Result<Array> {
        run(boxes.len(), DEEP_SEARCH, || {
            Ok(each!(&self.0, region => region.volume_in_box_batch::<f64>(&boxes.rows()?)?.into()))
        })
    }

    /// Bounds on the solid's volume in each sphere.
    pub fn volume_in_sphere(&self, spheres: Table) -> Result<Array> {
        run(spheres.len(), DEEP_SEARCH, || {
            Ok(each!(&self.0, region => {
                region.volume_in_sphere_batch::<f64>(&spheres.rows()?)?.into()
            }))
        })
    }

    /// For each ray, the parameter, the normal and the state of its first hit. The normal of a ray
    /// that starts inside is zero, and the state of a miss is empty.
    pub fn first_hit(&self, rays: Rays) -> Result<[Array; 3]> {
        run(rays.len(), SEARCH, || each!(&self.0, region => first_hits(region, rays)))
    }

    /// For each ray, the parameters at which it enters and leaves the solid.
    pub fn intervals(&self, rays: Rays) -> Result<Rows> {
        run(rays.len(), DEEP_SEARCH, || {
            Ok(each!(&self.0, region => region.intervals_batch::<f64>(&rays.assemble()?)?.into()))
        })
    }
}

fn first_hits<const D: usize>(region: &zoctree::Region<D>, rays: Rays) -> Result<[Array; 3]> {
    let (len, run) = (rays.len(), Rays::RUN);
    let (mut t, mut normals, mut states) = (vec![0.0; len], vec![[0; D]; len], vec![0; len]);
    let places = t.chunks_mut(run).zip(normals.chunks_mut(run)).zip(states.chunks_mut(run));
    rays.cast_in_runs(places, |rays, ((t, normals), states)| {
        let miss = (f64::INFINITY, [0; D], State::Empty as u8);
        for (at, hit) in region.first_hit_batch(rays)?.iter().enumerate() {
            (t[at], normals[at], states[at]) =
                hit.as_ref().map_or(miss, |hit| (hit.t, hit.normal, hit.state as u8));
        }
        Ok(())
    })?;
    Ok([t.into(), normals.into(), states.into()])
}
