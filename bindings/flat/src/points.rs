use crate::kinds::{Precision, any_tree, each, each_precision, each_tree, new_tree, zip};
use crate::table::{Number, narrow, vector};
use crate::threads::{SEARCH, SORT, run};
use crate::{Array, ListOptions, NONE, Neighbor, Result, Rows, Shape, Table};

/// A [`zoctree::PointTree`]. Queries and radii are taken in its own precision.
pub struct PointTree(any_tree!(PointTree));

/// A [`zoctree::Cutoff`].
#[derive(Clone, Copy, Debug)]
pub enum Cutoff<'a> {
    /// One radius for all.
    Fixed(f64),
    /// A radius for each row.
    PerQuery(Table<'a>),
    /// The greater of the row's radius and the point's.
    Max(Table<'a>, Table<'a>),
    /// The sum of the row's radius and the point's.
    Sum(Table<'a>, Table<'a>),
}

/// A [`zoctree::NeighborList`] laid out as a sparse matrix, with the columns that were asked for.
#[derive(Debug)]
pub struct NeighborList {
    /// The indices in each row.
    pub rows: Rows,
    /// The distance of each entry.
    pub distances: Option<Array>,
    /// `r[j] - r[i] + shift · cell` for each entry.
    pub vectors: Option<Array>,
    /// The periodic shift of each entry.
    pub shifts: Option<Array>,
}

impl PointTree {
    /// The tree of `points`, in their precision and dimension.
    pub fn new(points: Table, periodic: Option<Table>) -> Result<Self> {
        run(points.len(), SORT, || {
            Ok(Self(new_tree!(points, points.columns, T, D => {
                let points = points.rows::<[T; D]>()?;
                match periodic {
                    Some(cell) => zoctree::PointTree::periodic(&points, cell.periodic_box()?)?,
                    None => zoctree::PointTree::new(&points)?,
                }
            })))
        })
    }

    /// Replaces the points, and the periodic box if one is given.
    pub fn update(&mut self, points: Table, periodic: Option<Table>) -> Result<()> {
        run(points.len(), SORT, || {
            Ok(each_tree!(&mut self.0, tree => match periodic {
                Some(cell) => tree.update_periodic(&points.rows()?, cell.periodic_box()?),
                None => tree.update(&points.rows()?),
            })?)
        })
    }

    /// The number of points.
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

    /// A copy of the points.
    pub fn points(&self) -> Array {
        each_tree!(&self.0, tree => tree.points().into())
    }

    /// The vectors of the periodic box; zero for an open axis.
    pub fn periodic_box(&self) -> Option<Array> {
        each_tree!(&self.0, tree => Some(tree.periodic_box()?.vectors().to_vec().into()))
    }

    /// The indices in Morton order.
    pub fn order(&self) -> Array {
        each_tree!(&self.0, tree => tree.order().to_vec().into())
    }

    /// The point nearest to one query.
    pub fn nearest(&self, query: &[f64]) -> Result<Option<Neighbor<f64>>> {
        Ok(each_tree!(&self.0, tree => tree.nearest(vector("query", query)?)?.map(widen)))
    }

    /// Visits the `k` points nearest to one query, nearest first.
    pub fn k_nearest(
        &self,
        query: &[f64],
        k: usize,
        max_radius: f64,
        visit: &mut dyn FnMut(Neighbor<f64>),
    ) -> Result<()> {
        each_tree!(&self.0, tree => {
            let mut found = Vec::new();
            tree.k_nearest_into(vector("query", query)?, k, narrow(max_radius), &mut found)?;
            found.into_iter().map(widen).for_each(visit);
        });
        Ok(())
    }

    /// Visits the points within `radius` of one query.
    pub fn for_each_within(
        &self,
        query: &[f64],
        radius: f64,
        visit: &mut dyn FnMut(Neighbor<f64>),
    ) -> Result<()> {
        Ok(each_tree!(&self.0, tree => {
            let query = vector("query", query)?;
            tree.for_each_within(query, narrow(radius), |found| visit(widen(found)))
        })?)
    }

    /// The distance and the index of the point nearest to each query, or infinity and [`NONE`].
    pub fn nearest_batch(&self, queries: Table, max_radius: f64) -> Result<[Array; 2]> {
        let ([distances, indices], len) =
            (self.k_nearest_batch(Some(queries), 1, max_radius)?, queries.len());
        Ok(match (self.count(), self.is_single()) {
            (0, true) => [vec![f32::INFINITY; len].into(), vec![NONE; len].into()],
            (0, false) => [vec![f64::INFINITY; len].into(), vec![NONE; len].into()],
            _ => [distances.shaped([len]), indices.shaped([len])],
        })
    }

    /// The distances and the indices of the `k` nearest points of each query or, with no queries,
    /// of the `k` nearest others of each point.
    pub fn k_nearest_batch(
        &self,
        queries: Option<Table>,
        k: usize,
        max_radius: f64,
    ) -> Result<[Array; 2]> {
        let cost = SEARCH + 10 * k.min(self.count());
        run(self.row_count(queries), cost, || {
            each_tree!(&self.0, tree => {
                let (mut nearest, radius) = (Default::default(), narrow(max_radius));
                match queries.map(|queries| queries.rows()).transpose()? {
                    Some(rows) => tree.k_nearest_batch_into(&rows, k, radius, &mut nearest)?,
                    None => tree.k_nearest_others_into(k, radius, &mut nearest)?,
                }
                let (shape, (indices, distances)) =
                    ([nearest.len(), nearest.k()], nearest.into_arrays());
                Ok([Array::from(distances).shaped(shape), Array::from(indices).shaped(shape)])
            })
        })
    }

    /// The points within `cutoff` of each query or, with no queries, of each point.
    pub fn neighbor_list(
        &self,
        queries: Option<Table>,
        cutoff: Cutoff,
        options: ListOptions,
    ) -> Result<NeighborList> {
        run(self.row_count(queries), SEARCH, || {
            each_tree!(&self.0, tree => cutoff.apply(|cutoff| {
                let mut list = Default::default();
                match queries.map(|queries| queries.rows()).transpose()? {
                    Some(rows) => tree.within_batch_into(&rows, cutoff, options, &mut list)?,
                    None => tree.neighbor_list_into(cutoff, options, &mut list)?,
                }
                Ok(NeighborList {
                    rows: list.to_rows().into(),
                    distances: options.distances.then(|| Rows::from(list.to_distance_rows()).items),
                    vectors: options.vectors.then(|| Rows::from(list.to_vector_rows()).items),
                    shifts: options.shifts.then(|| Rows::from(list.to_shift_rows()).items),
                })
            }))
        })
    }

    /// Each pair within `cutoff`, once.
    pub fn pairs_within(&self, cutoff: Cutoff) -> Result<Array> {
        run(self.count(), SEARCH, || {
            let pairs = each_tree!(&self.0, tree => cutoff.apply(|it| Ok(tree.pairs_within(it)?)));
            Ok(pairs?.into())
        })
    }

    /// The number of those pairs.
    pub fn count_pairs(&self, cutoff: Cutoff) -> Result<u64> {
        run(
            self.count(),
            SEARCH,
            || each_tree!(&self.0, tree => cutoff.apply(|cutoff| Ok(tree.count_pairs(cutoff)?))),
        )
    }

    /// The number of points within `cutoff` of each query.
    pub fn count_within(&self, queries: Table, cutoff: Cutoff) -> Result<Array> {
        run(queries.len(), SEARCH, || {
            each_tree!(&self.0, tree => cutoff.apply(|cutoff| {
                Ok(tree.count_within_batch(&queries.rows()?, cutoff)?.into())
            }))
        })
    }

    /// The points in each box.
    pub fn in_box(&self, boxes: Table) -> Result<Rows> {
        run(boxes.len(), SEARCH, || {
            Ok(each_tree!(&self.0, tree => tree.in_box_batch(&boxes.rows()?)?.into()))
        })
    }

    /// The number of points in each box.
    pub fn count_in_box(&self, boxes: Table) -> Result<Array> {
        run(boxes.len(), SEARCH, || {
            Ok(each_tree!(&self.0, tree => tree.count_in_box_batch(&boxes.rows()?)?.into()))
        })
    }

    /// The points in `shape`.
    pub fn in_shape(&self, shape: &Shape) -> Result<Array> {
        Ok(each_precision!(&self.0, dim => {
            each!(zip!(dim, shape.scene()), (tree, scene) => {
                zoctree::serially(|| tree.in_shape(scene))?.into()
            })
        }))
    }

    /// Friends-of-friends: the cluster of each point, and the size of each cluster.
    pub fn clusters(&self, distance: f64) -> Result<[Array; 2]> {
        run(self.count(), SEARCH, || {
            let clusters = each_tree!(&self.0, tree => tree.clusters(narrow(distance))?);
            Ok([clusters.labels.into(), clusters.sizes.into()])
        })
    }

    fn row_count(&self, queries: Option<Table>) -> usize {
        queries.map_or(self.count(), |queries| queries.len())
    }
}

impl Cutoff<'_> {
    /// Calls `work` with the cutoff in the precision that it takes.
    fn apply<T: Number, R>(self, work: impl FnOnce(zoctree::Cutoff<T>) -> Result<R>) -> Result<R> {
        use zoctree::Cutoff::{Fixed, Max, PerQuery, Sum};
        match self {
            Self::Fixed(radius) => work(Fixed(narrow(radius))),
            Self::PerQuery(radii) => work(PerQuery(&radii.numbers()?)),
            Self::Max(rows, points) => work(Max(&rows.numbers()?, &points.numbers()?)),
            Self::Sum(rows, points) => work(Sum(&rows.numbers()?, &points.numbers()?)),
        }
    }
}

fn widen<T: Number>(Neighbor { index, distance }: Neighbor<T>) -> Neighbor<f64> {
    Neighbor { index, distance: distance.into() }
}
