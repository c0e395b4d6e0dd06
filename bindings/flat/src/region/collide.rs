//! Solids and particles against a region.

use super::Region;
use crate::kinds::{each, zip};
use crate::rays::Paired;
use crate::threads::{DEEP_SEARCH, SEARCH, run};
use crate::{Array, Overlap, Pose, Result, Shape, State, Table};
use zoctree::serially;

impl Region {
    /// Whether this region meets `other` under a rigid pose.
    pub fn collide(&self, other: &Self, pose: Pose) -> Result<Overlap> {
        serially(|| Ok(each!(zip!(&self.0, &other.0), (a, b) => a.collide(b, &pose.typed()?)?)))
    }

    /// The bounds of each pair of cells in contact, each in the grid of its own region.
    pub fn contacts(&self, other: &Self, pose: Pose) -> Result<Array> {
        each!(zip!(&self.0, &other.0), (a, b) => {
            let pose = pose.typed()?;
            let contacts = serially(|| a.contacts(b, &pose))?.into_iter();
            let bounds = contacts.map(|[i, j]| [i.bounds(a.grid()), j.bounds(b.grid())]);
            Ok(Vec::from_iter(bounds).into())
        })
    }

    /// Whether this region meets `shape`.
    pub fn collide_shape(&self, shape: &Shape) -> Result<Overlap> {
        each!(zip!(&self.0, shape.scene()), (region, scene) => {
            Ok(serially(|| region.collide_shape(scene))?)
        })
    }

    /// The bounds of the cells in contact with `shape`.
    pub fn shape_contacts(&self, shape: &Shape) -> Result<Array> {
        each!(zip!(&self.0, shape.scene()), (region, scene) => {
            let cells = serially(|| region.shape_contacts(scene))?.into_iter();
            Ok(Vec::from_iter(cells.map(|cell| cell.bounds(region.grid()))).into())
        })
    }

    /// For each point, bounds on its signed distance, the nearest point of the surface and the
    /// direction out. Beyond `max_distance` they are infinite, NaN and zero.
    pub fn proximity(&self, points: Table, max_distance: f64) -> Result<[Array; 3]> {
        run(points.len(), DEEP_SEARCH, || {
            each!(&self.0, region => {
                let found = region.proximity_batch(&points.rows()?, max_distance)?;
                Ok([
                    Array::of_field(&found, [f64::INFINITY; 2], |near| {
                        [near.distance.min, near.distance.max]
                    }),
                    Array::of_field(&found, [f64::NAN; _], |near| near.point),
                    Array::of_field(&found, [0.0; _], |near| near.direction),
                ])
            })
        })
    }

    /// For each moving sphere, the part of the motion done at first contact, and the point, the
    /// normal and the state there. With no contact they are infinite, NaN, zero and empty.
    pub fn sweep_sphere(&self, spheres: Table, motions: Table) -> Result<[Array; 4]> {
        run(spheres.len().max(motions.len()), SEARCH, || {
            each!(&self.0, region => {
                let moves = Paired::new(("spheres", spheres), ("motions", motions))?;
                let moves = moves.collect(|pair| pair);
                let found = region.sweep_sphere_batch::<f64>(&moves)?;
                Ok([
                    Array::of_field(&found, f64::INFINITY, |contact| contact.t),
                    Array::of_field(&found, [f64::NAN; _], |contact| contact.point),
                    Array::of_field(&found, [0.0; _], |contact| contact.normal),
                    Array::of_field(&found, State::Empty, |contact| contact.state),
                ])
            })
        })
    }
}
