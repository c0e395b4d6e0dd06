//! The bodies that meet a point, a box or a sphere.

use super::body::{Bodies, Rounded};
use super::{Body, BoxTree, checked_centers};
use crate::arena::Node;
use crate::arena::boxes::Boxes;
use crate::arena::select::{Indices, Sink, Volume};
use crate::batch::collect;
use crate::geometry::periodic::Image;
use crate::simd::vectorized;
use crate::{Aabb, Real, Result, Rows};
use fearless_simd::Simd;

impl<T: Real, const D: usize> BoxTree<T, D> {
    /// The indices of the bodies that meet a point, box or sphere, in no particular order.
    ///
    /// # Errors
    /// The query is inverted, has a negative radius, or is not finite or out of range.
    pub fn meeting(&self, query: &impl Body<T, D>) -> Result<Vec<u32>> {
        query.check()?;
        collect(|indices: &mut Vec<u32>| {
            self.list(&self.query(query), &mut |run| indices.extend_from_slice(run));
            Ok(())
        })
    }

    /// Visits the indices of the bodies that meet `query`, and stores nothing.
    ///
    /// # Errors
    /// As for [`meeting`](Self::meeting).
    pub fn for_each_meeting(
        &self,
        query: &impl Body<T, D>,
        mut visit: impl FnMut(usize),
    ) -> Result<()> {
        query.check()?;
        self.list(&self.query(query), &mut |run| {
            run.iter().for_each(|&index| visit(index as usize))
        });
        Ok(())
    }

    /// The number of bodies that meet `query`.
    ///
    /// # Errors
    /// As for [`meeting`](Self::meeting).
    pub fn count_meeting(&self, query: &impl Body<T, D>) -> Result<usize> {
        query.check()?;
        Ok(self.count(&self.query(query)))
    }

    /// [`meeting`](Self::meeting) for each query.
    ///
    /// # Errors
    /// As for [`meeting`](Self::meeting), or the result would pass 8 GiB.
    pub fn meeting_batch<B: Body<T, D>>(&self, queries: &[B]) -> Result<Rows<u32>> {
        checked_centers(queries)?;
        self.arena.sorted(queries, |query| query.rounded().core.center()).rows(
            |query, indices| {
                self.list(&self.query(query), &mut |run| indices.extend_from_slice(run))
            },
            |query| self.count(&self.query(query)),
        )
    }

    #[inline(always)]
    fn query<B: Body<T, D>>(&self, query: &B) -> Query<'_, T, D> {
        let (body, round) = (query.rounded(), B::ROUND || self.spheres);
        Query {
            bodies: self.bodies(),
            body,
            bounds: if round { body.padded_bounds() } else { body.core },
            round,
        }
    }

    fn count(&self, query: &Query<T, D>) -> usize {
        let mut count = 0;
        self.select(query, &mut count);
        count
    }

    fn list(&self, query: &Query<T, D>, take: &mut dyn FnMut(&[u32])) {
        let mut sink = Indices::new(&self.arena, take);
        self.select(query, &mut sink);
        sink.finish();
    }

    fn select(&self, query: &Query<T, D>, sink: &mut impl Sink<T, D>) {
        vectorized!(simd => self.arena.select(simd, query, &Image::HOME, sink));
    }
}

struct Query<'a, T, const D: usize> {
    bodies: Bodies<'a, T, D>,
    body: Rounded<T, D>,
    bounds: Aabb<T, D>,
    /// Whether either side is a sphere, so that bounds do not settle it.
    round: bool,
}

impl<T: Real, const D: usize> Volume<T, D> for Query<'_, T, D> {
    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, _: &Image<T, D>, node: &Node<T, D>) -> (u32, u32) {
        (Boxes::of_children(simd, node).overlapping(&self.bounds), 0)
    }

    #[inline(always)]
    fn items<S: Simd>(
        &self,
        simd: S,
        _: &Image<T, D>,
        _: [&[T]; D],
        at: usize,
        wanted: u32,
    ) -> u32 {
        wanted
            & if self.round {
                self.bodies.cores_at(simd, at).within(simd, &self.body, T::ZERO, Image::HOME)
            } else {
                self.bodies.bounds.at(simd, at).overlapping(&self.bounds)
            }
    }
}
