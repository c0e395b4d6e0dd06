use super::Region;
use crate::error::invalid;
use crate::kinds::{Dim, each, map};
use crate::threads::{SORT, run, run_large};
use crate::{Array, Connectivity, NONE, Result, State, Table};

/// A [`zoctree::Components`].
pub struct Components(Dim<zoctree::Components<2>, zoctree::Components<3>>);

impl Region {
    /// The connected sets of the cells that have this state, largest first.
    pub fn components(&self, state: State, connectivity: Connectivity) -> Result<Components> {
        run_large(|| {
            Ok(Components(map!(&self.0, region => region.components(state, connectivity)?)))
        })
    }
}

impl Components {
    /// The number of components.
    pub fn count(&self) -> usize {
        each!(&self.0, parts => parts.len())
    }

    /// The volume of each.
    pub fn volumes(&self) -> Array {
        each!(&self.0, parts => Array::of_each(parts, |part| part.volume))
    }

    /// The smallest box that holds each.
    pub fn bounds(&self) -> Array {
        each!(&self.0, parts => Array::of_each(parts, |part| part.bounds))
    }

    /// For each component and axis, whether it touches both of the grid's walls.
    pub fn spans(&self) -> Array {
        each!(&self.0, parts => Array::of_each(parts, |part| part.spans))
    }

    /// The component at each point, or [`NONE`].
    pub fn label(&self, points: Table) -> Result<Array> {
        run(points.len(), SORT, || {
            let labels = each!(&self.0, parts => parts.label_batch::<f64>(&points.rows()?)?);
            Ok(Array::of_field(&labels, NONE, |&label| label))
        })
    }

    /// The region whose full cells are those of the components with these labels.
    pub fn region(&self, labels: &[u32]) -> Result<Region> {
        let mut kept = vec![false; self.count()];
        for &label in labels {
            let missing = || invalid!("component {label} does not exist");
            *kept.get_mut(label as usize).ok_or_else(missing)? = true;
        }
        run_large(|| Ok(Region(map!(&self.0, parts => parts.region(|label| kept[label]).into()))))
    }
}
