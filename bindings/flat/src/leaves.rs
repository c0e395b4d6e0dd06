use crate::error::invalid;
use crate::files;
use crate::kinds::{Dim, each, in_precision, map, zip};
use crate::threads::{SEARCH, SORT, on_pool, run, run_large};
use crate::{Array, Connectivity, Grid, NONE, Region, Result, Rows, Shape, Table};
use std::path::Path;
use zoctree::Mark;

/// A [`zoctree::LeafMesh`].
pub struct LeafMesh(Dim<zoctree::LeafMesh<2>, zoctree::LeafMesh<3>>);

/// A [`zoctree::LeafMap`].
pub struct LeafMap(Dim<zoctree::LeafMap<2>, zoctree::LeafMap<3>>);

impl LeafMesh {
    /// All cells of one level. `periodic` has a flag for each axis.
    pub fn uniform(grid: &Grid, level: u32, periodic: Option<&[bool]>) -> Result<Self> {
        run_large(|| {
            Ok(Self(map!(grid.0, grid => {
                zoctree::LeafMesh::uniform(grid, level)?.with_periodic(per_axis(periodic)?)
            })))
        })
    }

    /// The leaves of a region, empty ones too.
    pub fn from_region(region: &Region, periodic: Option<&[bool]>) -> Result<Self> {
        run_large(|| {
            Ok(Self(map!(&region.0, region => {
                zoctree::LeafMesh::from_region(region)?.with_periodic(per_axis(periodic)?)
            })))
        })
    }

    /// The number of leaves.
    pub fn count(&self) -> usize {
        each!(&self.0, mesh => mesh.len())
    }

    /// The cube that the leaves tile, and the finest level that they may have.
    pub fn grid(&self) -> Grid {
        Grid(map!(&self.0, mesh => *mesh.grid()))
    }

    /// Which axes are periodic.
    pub fn periodic(&self) -> Vec<bool> {
        each!(&self.0, mesh => mesh.periodic().to_vec())
    }

    /// The level of each leaf.
    pub fn levels(&self) -> Array {
        each!(&self.0, mesh => Vec::from_iter(mesh.leaves().map(|leaf| leaf.level() as u8)).into())
    }

    /// The box of each leaf.
    pub fn bounds(&self) -> Array {
        each!(&self.0, mesh => Vec::from_iter(mesh.leaves().map(|leaf| leaf.bounds())).into())
    }

    /// The middle of each leaf.
    pub fn centers(&self) -> Array {
        each!(&self.0, mesh => Vec::from_iter(mesh.leaves().map(|leaf| leaf.center())).into())
    }

    /// The volume of each leaf.
    pub fn volumes(&self) -> Array {
        each!(&self.0, mesh => Vec::from_iter(mesh.leaves().map(|leaf| leaf.volume())).into())
    }

    /// Divides each leaf with a positive mark, and merges siblings whose marks are all negative.
    pub fn adapt(&mut self, marks: &[i8]) -> Result<LeafMap> {
        let mark =
            |mark: &i8| [Mark::Coarsen, Mark::Keep, Mark::Refine][(mark.signum() + 1) as usize];
        run(marks.len(), SORT, || {
            let marks = Vec::from_iter(marks.iter().map(mark));
            Ok(LeafMap(map!(&mut self.0, mesh => mesh.adapt(&marks)?)))
        })
    }

    /// Divides leaves until those that touch are within one level.
    pub fn balance(&mut self, connectivity: Connectivity) -> Result<LeafMap> {
        on_pool(|| Ok(LeafMap(map!(&mut self.0, mesh => mesh.balance(connectivity)?))))
    }

    /// For each face: the leaves below and above it, its axis, its area, the spacing of those
    /// leaves' centers, and whether it is hanging and whether it is periodic.
    pub fn faces(&self) -> Result<[Array; 6]> {
        let index = |leaf: Option<usize>| leaf.map_or(NONE, |leaf| leaf as u32);
        run(self.count(), SORT, || {
            each!(&self.0, mesh => {
                let faces = mesh.faces();
                Ok([
                    Array::of_each(&faces, |face| [index(face.below()), index(face.above())]),
                    Array::of_each(&faces, |face| face.axis() as u8),
                    Array::of_each(&faces, |&face| mesh.face_area(face)),
                    Array::of_each(&faces, |&face| mesh.face_spacing(face)),
                    Array::of_each(&faces, |face| face.is_hanging()),
                    Array::of_each(&faces, |face| face.is_periodic()),
                ])
            })
        })
    }

    /// The leaves that touch each leaf.
    pub fn neighbor_list(&self, connectivity: Connectivity) -> Result<Rows> {
        run(self.count(), SEARCH, || {
            Ok(each!(&self.0, mesh => mesh.neighbor_list(connectivity).into()))
        })
    }

    /// The leaf at each point, or [`NONE`] outside the grid.
    pub fn locate(&self, points: Table) -> Result<Array> {
        run(points.len(), SORT, || {
            let found = in_precision!(points, T => {
                each!(&self.0, mesh => mesh.locate_batch::<T>(&points.rows()?)?)
            });
            Ok(Array::of_field(&found, NONE, |&leaf| leaf))
        })
    }

    /// The share of each leaf that lies in `shape`, certainly within `tolerance`.
    pub fn solid_fractions(&self, shape: &Shape, tolerance: f64) -> Result<Array> {
        on_pool(|| {
            each!(zip!(&self.0, shape.scene()), (mesh, scene) => {
                Ok(mesh.solid_fractions(scene, tolerance)?.into())
            })
        })
    }

    /// Replaces a `.vtu` file with the mesh and these named values, one for each leaf.
    pub fn write_vtu(&self, path: &Path, values: &[(&str, Table)]) -> Result<()> {
        let numbers =
            values.iter().map(|(_, table)| table.numbers()).collect::<Result<Vec<_>>>()?;
        let named = Vec::from_iter(values.iter().zip(&numbers).map(|(pair, it)| (pair.0, &**it)));
        on_pool(|| {
            files::replace(path, |file| {
                Ok(each!(&self.0, mesh => zoctree::io::write_leaves_vtu(mesh, &named, file))?)
            })
        })
    }
}

impl LeafMap {
    /// Whether any leaf was divided or merged.
    pub fn changed(&self) -> bool {
        each!(&self.0, map => map.changed())
    }

    /// The map from before this change to after a later one.
    pub fn then(&self, later: &Self) -> Result<Self> {
        Ok(Self(map!(zip!(&self.0, &later.0), (map, later) => map.clone().then(later.clone()))))
    }

    /// Carries a value for each old leaf to the new ones, in its own precision.
    pub fn transfer(&self, values: Table) -> Result<Array> {
        Ok(in_precision!(values, T => {
            each!(&self.0, map => map.transfer::<T>(&values.numbers()?)?.into())
        }))
    }

    /// Each old and new leaf that overlap, and the share of the new one that they have in common.
    pub fn overlaps(&self) -> [Array; 3] {
        let narrow = |(old, new, share)| (old as u32, new as u32, share);
        let (old, new, shares): (Vec<u32>, Vec<u32>, Vec<f64>) =
            each!(&self.0, map => map.overlaps().map(narrow).collect());
        [old.into(), new.into(), shares.into()]
    }
}

fn per_axis<const D: usize>(flags: Option<&[bool]>) -> Result<[bool; D]> {
    let wrong_length = |_| invalid!("`periodic` needs a flag for each of {D} axes");
    flags.map_or(Ok([false; D]), |flags| flags.try_into().map_err(wrong_length))
}
