//! Queries that come as two tables, and that the library takes as one list.

use crate::error::invalid;
use crate::table::{Number, Row, narrow};
use crate::threads::{tabulate, try_each};
use crate::{Result, Table};
use std::borrow::Cow;
use zoctree::Ray;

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

impl<'a> Rays<'a> {
    /// As many as stay in cache.
    pub(crate) const RUN: usize = 2048;

    pub(crate) fn len(&self) -> usize {
        paired_len(self.origins, self.directions)
    }

    pub(crate) fn assemble<T: Number, const D: usize>(&self) -> Result<Vec<Ray<T, D>>> {
        Ok(self.ends()?.collect(|ends| self.ray(ends)))
    }

    /// Calls `cast` on each run of the rays, with that run's place for answers. This is for a cast
    /// so quick that a copy of all the rays would show.
    pub(crate) fn cast_in_runs<P: Send, const D: usize>(
        &self,
        places: impl Iterator<Item = P>,
        cast: impl Fn(&[Ray<f64, D>], P) -> zoctree::Result<()> + Sync,
    ) -> Result<()> {
        let ends = self.ends()?;
        let runs = (0..).step_by(Self::RUN).zip(places).collect();
        Ok(try_each(runs, |(first, place)| {
            let run = first..ends.len.min(first + Self::RUN);
            let rays = Vec::from_iter(run.map(ends.pair()).map(|ends| self.ray(ends)));
            zoctree::serially(|| cast(&rays, place)).map_err(|mut error| {
                if let zoctree::Error::Input { item, .. } = &mut error {
                    item.index = item.index.map(|index| first + index);
                }
                error
            })
        })?)
    }

    fn ends<T: Number, const D: usize>(&self) -> Result<Paired<'a, [T; D], [T; D]>> {
        Paired::new(("origins", self.origins), ("directions", self.directions))
    }

    fn ray<T: Number, const D: usize>(&self, (origin, direction): ([T; D], [T; D])) -> Ray<T, D> {
        Ray { origin, direction, max_t: narrow(self.max_t) }
    }
}

/// The rows of two tables, side by side. A table of one row goes with every row of the other.
pub(crate) struct Paired<'a, A: Row, B: Row> {
    first: Cow<'a, [A]>,
    second: Cow<'a, [B]>,
    len: usize,
}

impl<'a, A: Row, B: Row> Paired<'a, A, B> {
    pub fn new(first: (&str, Table<'a>), second: (&str, Table<'a>)) -> Result<Self> {
        let (a, b, len) = (first.1.len(), second.1.len(), paired_len(first.1, second.1));
        if b != 1 && b != len {
            return Err(invalid!("there are {a} {}, but {b} {}", first.0, second.0));
        }
        Ok(Self { first: first.1.rows()?, second: second.1.rows()?, len })
    }

    /// A value for each pair of rows.
    pub fn collect<V: Send>(&self, value: impl Fn((A, B)) -> V + Sync) -> Vec<V> {
        let pair = self.pair();
        tabulate(self.len, |at| value(pair(at)))
    }

    fn pair(&self) -> impl Fn(usize) -> (A, B) + Sync {
        let (first, second) = (&*self.first, &*self.second);
        let steps = [first.len(), second.len()].map(|len| usize::from(len > 1));
        move |at| (first[at * steps[0]], second[at * steps[1]])
    }
}

fn paired_len(first: Table, second: Table) -> usize {
    if first.len() == 1 { second.len() } else { first.len() }
}
