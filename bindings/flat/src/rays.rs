//! Queries that come as two tables, and that the library takes as one list.

use crate::array::Item;
use crate::error::invalid;
use crate::table::{Number, Row, narrow};
use crate::threads::{tabulate, tabulate_jobs};
use crate::{Array, Result, Table};
use std::borrow::Cow;
use zoctree::Ray;

/// Rays that are assembled at a time by [`Rays::cast_in_runs`].
const RUN: usize = 2048;

/// Rays. One origin, or one direction, may serve them all.
#[derive(Clone, Copy, Debug)]
pub struct Rays<'a> {
    /// Where they start.
    pub origins: Table<'a>,
    /// Any vectors but zero.
    pub directions: Table<'a>,
    /// The parameter at which they end, or infinity.
    pub max_t: f64,
}

/// An answer for each ray.
pub(crate) struct Runs<A>(Vec<Vec<A>>);

impl<'a> Rays<'a> {
    pub(crate) fn len(&self) -> usize {
        self.origins.len().max(self.directions.len())
    }

    pub(crate) fn assemble<T: Number, const D: usize>(&self) -> Result<Vec<Ray<T, D>>> {
        let ends = self.ends()?;
        Ok(tabulate(ends.len, |at| self.ray(ends.get(at))))
    }

    /// For a `cast` so quick that a copy of all the rays would show: a run of them stays in cache.
    pub(crate) fn cast_in_runs<A: Send, const D: usize>(
        &self,
        cast: impl Fn(&[Ray<f64, D>]) -> zoctree::Result<Vec<A>> + Sync,
    ) -> Result<Runs<A>> {
        let ends = self.ends()?;
        let runs = tabulate_jobs(ends.len.div_ceil(RUN), 1, |run| {
            let places = run * RUN..ends.len.min((run + 1) * RUN);
            let rays = Vec::from_iter(places.map(|at| self.ray(ends.get(at))));
            zoctree::serially(|| cast(&rays)).map_err(|mut error| {
                if let zoctree::Error::Input { item, .. } = &mut error {
                    item.index = item.index.map(|index| run * RUN + index);
                }
                error
            })
        });
        Ok(Runs(runs.into_iter().collect::<zoctree::Result<_>>()?))
    }

    fn ends<T: Number, const D: usize>(&self) -> Result<Paired<'a, [T; D], [T; D]>> {
        Paired::new(("origins", self.origins), ("directions", self.directions))
    }

    fn ray<T: Number, const D: usize>(&self, (origin, direction): ([T; D], [T; D])) -> Ray<T, D> {
        Ray { origin, direction, max_t: narrow(self.max_t) }
    }
}

impl<A: Sync> Runs<A> {
    /// One field of each answer.
    pub fn field<V: Item + Send>(&self, field: impl Fn(&A) -> V + Sync) -> Array {
        let len = self.0.iter().map(Vec::len).sum();
        tabulate(len, |at| field(&self.0[at / RUN][at % RUN])).into()
    }
}

/// The rows of two tables, side by side. A table of one row goes with every row of the other.
pub(crate) struct Paired<'a, A: Row, B: Row> {
    first: Cow<'a, [A]>,
    second: Cow<'a, [B]>,
    pub len: usize,
}

impl<'a, A: Row, B: Row> Paired<'a, A, B> {
    pub fn new(first: (&str, Table<'a>), second: (&str, Table<'a>)) -> Result<Self> {
        let len = match (first.1.len(), second.1.len()) {
            (1, len) | (len, 1) => len,
            (a, b) if a == b => a,
            (a, b) => return Err(invalid!("there are {a} {}, but {b} {}", first.0, second.0)),
        };
        Ok(Self { first: first.1.rows()?, second: second.1.rows()?, len })
    }

    pub fn get(&self, at: usize) -> (A, B) {
        (self.first[at.min(self.first.len() - 1)], self.second[at.min(self.second.len() - 1)])
    }
}
