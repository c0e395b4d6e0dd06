use crate::error::invalid;
use crate::kinds::{Precision, any_tree, each_precision, each_tree, new_tree, zip};
use crate::table::{Number, narrow};
use crate::threads::{SEARCH, SORT, run};
use crate::{Array, NONE, Rays, Result, Rows, Table};
use zoctree::{Aabb, Sphere};

/// A [`zoctree::BoxTree`]. Queries are taken in its own precision.
pub struct BoxTree(any_tree!(BoxTree));

/// What the rows of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bodies {
    /// A lowest and a highest corner.
    Boxes,
    /// A center and a radius.
    Spheres,
}

/// A [`zoctree::PairOptions`].
#[derive(Clone, Copy, Default)]
pub struct PairOptions<'a> {
    /// Pair with this tree's bodies, which has the same precision and dimension.
    pub other: Option<&'a BoxTree>,
    /// Also pair bodies whose gap is no more than this.
    pub margin: f64,
    /// The lengths or the vectors of a periodic box.
    pub periodic: Option<Table<'a>>,
}

/// Evaluates `body` with a tree and the library's options for it.
macro_rules! with_options {
    ($trees:expr, $options:expr, $tree:ident, $typed:ident => $body:expr) => {{
        use Precision::{Double, Single};
        let both = match (&$trees.0, &$options.other.unwrap_or($trees).0) {
            (Single(own), Single(other)) => Single(zip!(own, other)),
            (Double(own), Double(other)) => Double(zip!(own, other)),
            _ => return Err(invalid!("one tree is in single precision and the other in double")),
        };
        each_tree!(both, ($tree, other) => {
            let $typed = zoctree::PairOptions {
                other: $options.other.and(Some(other)),
                margin: narrow($options.margin),
                periodic: $options.periodic.map(|cell| cell.periodic_box()).transpose()?,
                ..Default::default()
            };
            $body
        })
    }};
}

impl BoxTree {
    /// The tree of `bodies`, in their precision and dimension.
    pub fn new(kind: Bodies, bodies: Table) -> Result<Self> {
        let dimensions = match (kind, bodies.columns) {
            (Bodies::Boxes, columns @ (4 | 6)) => columns / 2,
            (Bodies::Spheres, columns @ (3 | 4)) => columns - 1,
            (Bodies::Boxes, other) => {
                return Err(invalid!("a box has 4 or 6 numbers, not {other}"));
            }
            (_, other) => return Err(invalid!("a sphere has 3 or 4 numbers, not {other}")),
        };
        run(bodies.len(), SORT, || {
            Ok(Self(new_tree!(bodies, dimensions, T, D => match kind {
                Bodies::Boxes => zoctree::BoxTree::new(&bodies.rows::<Aabb<T, D>>()?)?,
                Bodies::Spheres => zoctree::BoxTree::new(&bodies.rows::<Sphere<T, D>>()?)?,
            })))
        })
    }

    /// Replaces the bodies. The length of a row tells boxes from spheres.
    pub fn update(&mut self, bodies: Table) -> Result<()> {
        run(bodies.len(), SORT, || each_tree!(&mut self.0, tree => update(tree, bodies)))
    }

    /// The number of bodies.
    pub fn count(&self) -> usize {
        each_tree!(&self.0, tree => tree.len())
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        each_precision!(&self.0, dim => dim.dimensions())
    }

    /// Whether the tree is in `f32`.
    pub fn is_single(&self) -> bool {
        matches!(self.0, Precision::Single(_))
    }

    /// A copy of the bodies.
    pub fn bodies(&self) -> (Bodies, Array) {
        each_tree!(&self.0, tree => match tree.spheres() {
            Some(spheres) => {
                let numbers = spheres.iter().flat_map(|s| s.center.into_iter().chain([s.radius]));
                let shape = [spheres.len(), self.dimensions() + 1];
                (Bodies::Spheres, Array::from(Vec::from_iter(numbers)).shaped(shape))
            }
            None => (Bodies::Boxes, tree.boxes().unwrap_or_default().into()),
        })
    }

    /// The indices in the tree's order.
    pub fn order(&self) -> Array {
        each_tree!(&self.0, tree => tree.order().to_vec().into())
    }

    /// The pairs of bodies that touch.
    pub fn overlapping_pairs(&self, options: PairOptions) -> Result<Array> {
        run(self.paired_count(options), SORT, || {
            with_options!(self, options, tree, options => {
                let mut pairs = Vec::new();
                tree.overlapping_pairs_into(&options, &mut pairs)?;
                Ok(pairs.into())
            })
        })
    }

    /// The number of those pairs.
    pub fn count_pairs(&self, options: PairOptions) -> Result<u64> {
        run(
            self.paired_count(options),
            SORT,
            || with_options!(self, options, tree, options => Ok(tree.count_pairs(&options)?)),
        )
    }

    /// The bodies that meet each query. The length of a row tells points, spheres and boxes apart.
    pub fn meeting(&self, queries: Table) -> Result<Rows> {
        run(queries.len(), SEARCH, || each_tree!(&self.0, tree => meeting(tree, queries)))
    }

    /// The distance and the index of the body nearest to each point.
    pub fn nearest(&self, points: Table) -> Result<[Array; 2]> {
        run(points.len(), SEARCH, || {
            each_tree!(&self.0, tree => {
                let found = tree.nearest_batch(&points.rows()?)?;
                Ok([
                    Array::of_field(&found, narrow(f64::INFINITY), |found| found.distance),
                    Array::of_field(&found, NONE, |found| found.index as u32),
                ])
            })
        })
    }

    /// The parameter and the index of the first body on each ray.
    pub fn first_hit(&self, rays: Rays) -> Result<[Array; 2]> {
        run(rays.len(), SEARCH, || {
            each_tree!(&self.0, tree => {
                let hits = tree.first_hit_batch(&rays.assemble()?)?;
                Ok([
                    Array::of_field(&hits, narrow(f64::INFINITY), |hit| hit.t),
                    Array::of_field(&hits, NONE, |hit| hit.index as u32),
                ])
            })
        })
    }

    fn paired_count(&self, options: PairOptions) -> usize {
        self.count() + options.other.map_or(0, Self::count)
    }
}

fn update<T: Number, const D: usize>(
    tree: &mut zoctree::BoxTree<T, D>,
    bodies: Table,
) -> Result<()> {
    if bodies.columns == D + 1 {
        Ok(tree.update(&bodies.rows::<Sphere<T, D>>()?)?)
    } else {
        Ok(tree.update(&bodies.rows::<Aabb<T, D>>()?)?)
    }
}

fn meeting<T: Number, const D: usize>(
    tree: &zoctree::BoxTree<T, D>,
    queries: Table,
) -> Result<Rows> {
    let rows = match queries.columns {
        columns if columns <= D => tree.meeting_batch(&queries.rows::<[T; D]>()?),
        columns if columns == D + 1 => tree.meeting_batch(&queries.rows::<Sphere<T, D>>()?),
        _ => tree.meeting_batch(&queries.rows::<Aabb<T, D>>()?),
    };
    Ok(rows?.into())
}
