//! The points in a ball, a box or a shape.

use super::{Neighbor, PointTree};
use crate::arena::Node;
use crate::arena::probe::Probe;
use crate::arena::select::{Indices, RUN, Sink, Volume};
use crate::batch::{
    DEFAULT_MAX_BYTES, answer_plainly, check_each, collect, collect_rows, too_large,
};
use crate::geometry::periodic::Image;
use crate::geometry::real::check_length;
use crate::geometry::vector::{per_axis, reach, widen};
use crate::simd::lanes::{LANES, Lanes};
use crate::simd::{Bits, vectorized};
use crate::{Aabb, Real, Result, Rows, Shape, State};
use fearless_simd::Simd;

impl<T: Real, const D: usize> PointTree<T, D> {
    /// The indices of the points within `radius` of `query`, in no particular order.
    ///
    /// # Errors
    /// The radius is negative, or a value is not finite or out of range.
    pub fn within(&self, query: [T; D], radius: T) -> Result<Vec<u32>> {
        collect(|indices| self.within_into(query, radius, indices))
    }

    /// [`within`](Self::within), reusing the storage of `indices`.
    ///
    /// # Errors
    /// As for [`within`](Self::within).
    pub fn within_into(&self, query: [T; D], radius: T, indices: &mut Vec<u32>) -> Result<()> {
        let ball = self.ball(query, radius)?;
        indices.clear();
        self.list(&ball, &Aabb::at(ball.center), radius, &mut |run| indices.extend_from_slice(run));
        Ok(())
    }

    /// Visits the points within `radius` of `query`, and stores nothing.
    ///
    /// # Errors
    /// As for [`within`](Self::within).
    pub fn for_each_within(
        &self,
        query: [T; D],
        radius: T,
        mut visit: impl FnMut(Neighbor<T>),
    ) -> Result<()> {
        let ball = self.ball(query, radius)?;
        self.measure(&ball, radius, &mut |indices, squares| {
            for (&index, square) in indices.iter().zip(squares) {
                visit(Neighbor { index: index as usize, distance: square.sqrt() });
            }
        });
        Ok(())
    }

    /// The number of points within `radius` of `query`.
    ///
    /// # Errors
    /// As for [`within`](Self::within).
    pub fn count_within(&self, query: [T; D], radius: T) -> Result<usize> {
        let ball = self.ball(query, radius)?;
        Ok(self.count(&ball, &Aabb::at(ball.center), radius))
    }

    /// The indices of the points in the closed box `query`, in no particular order.
    ///
    /// # Errors
    /// The box is inverted, not finite or out of range.
    pub fn in_box(&self, query: &Aabb<T, D>) -> Result<Vec<u32>> {
        self.check_box(query)?;
        let mut indices = Vec::new();
        self.append_in_box(query, &mut indices);
        Ok(indices)
    }

    /// Visits the indices of the points in `query`, and stores nothing.
    ///
    /// # Errors
    /// As for [`in_box`](Self::in_box).
    pub fn for_each_in_box(&self, query: &Aabb<T, D>, mut visit: impl FnMut(usize)) -> Result<()> {
        self.check_box(query)?;
        self.list(query, query, T::ZERO, &mut |run| {
            run.iter().for_each(|&index| visit(index as usize))
        });
        Ok(())
    }

    /// The number of points in `query`.
    ///
    /// # Errors
    /// As for [`in_box`](Self::in_box).
    pub fn count_in_box(&self, query: &Aabb<T, D>) -> Result<usize> {
        self.check_box(query)?;
        Ok(self.count(query, query, T::ZERO))
    }

    /// [`in_box`](Self::in_box) for each box.
    ///
    /// # Errors
    /// As for [`in_box`](Self::in_box), or the result passes 8 GiB.
    pub fn in_box_batch(&self, queries: &[Aabb<T, D>]) -> Result<Rows<u32>> {
        check_each(queries, |query| self.check_box(query))?;
        self.arena.sorted(queries, Aabb::center).rows(
            |query, indices| self.append_in_box(query, indices),
            |query| self.count(query, query, T::ZERO),
        )
    }

    /// [`count_in_box`](Self::count_in_box) for each box.
    ///
    /// # Errors
    /// As for [`in_box`](Self::in_box).
    pub fn count_in_box_batch(&self, queries: &[Aabb<T, D>]) -> Result<Vec<usize>> {
        check_each(queries, |query| self.check_box(query))?;
        let count = |query: &Aabb<T, D>| self.count(query, query, T::ZERO);
        Ok(self.arena.sorted(queries, Aabb::center).answers(|run| run.iter().map(count).collect()))
    }

    /// The indices of the points that `shape` contains, in no particular order.
    ///
    /// # Errors
    /// The shape has a bad parameter, or is unbounded in a periodic tree.
    pub fn in_shape(&self, shape: &dyn Shape<D>) -> Result<Vec<u32>> {
        collect(|indices| self.append_in_shape(shape, indices))
    }

    /// Visits the indices of the points that `shape` contains, and stores nothing.
    ///
    /// # Errors
    /// As for [`in_shape`](Self::in_shape).
    pub fn for_each_in_shape(
        &self,
        shape: &dyn Shape<D>,
        mut visit: impl FnMut(usize),
    ) -> Result<()> {
        let bounds = self.shape_bounds(shape)?;
        let visit = &mut |run: &[u32]| run.iter().for_each(|&index| visit(index as usize));
        self.list(&AnyShape(shape), &bounds, T::ZERO, visit);
        shape.check()
    }

    /// The number of points that `shape` contains.
    ///
    /// # Errors
    /// As for [`in_shape`](Self::in_shape).
    pub fn count_in_shape(&self, shape: &dyn Shape<D>) -> Result<usize> {
        let count = self.count(&AnyShape(shape), &self.shape_bounds(shape)?, T::ZERO);
        shape.check().map(|()| count)
    }

    /// [`in_shape`](Self::in_shape) for each shape.
    ///
    /// # Errors
    /// As for [`in_shape`](Self::in_shape), or the result passes 8 GiB.
    pub fn in_shape_batch(&self, shapes: &[impl Shape<D>]) -> Result<Rows<u32>> {
        // Only when the rows could be too many are they counted first.
        let longest = if self.tiling.is_some() { u64::MAX } else { self.len() as u64 };
        if longest.saturating_mul(4 * shapes.len() as u64) > DEFAULT_MAX_BYTES {
            let counts = answer_plainly(shapes, 16, |shape| self.count_in_shape(shape))?;
            if counts.iter().map(|&count| 4 * count as u64).sum::<u64>() > DEFAULT_MAX_BYTES {
                return Err(too_large(DEFAULT_MAX_BYTES));
            }
        }
        collect_rows(shapes, 16, |shape, indices| self.append_in_shape(shape, indices))
    }

    #[inline(always)]
    fn ball(&self, query: [T; D], radius: T) -> Result<Ball<T, D>> {
        check_length("query", radius)?;
        self.check_images("radius", radius)?;
        Ok(Ball { center: self.place(query)?, limit: radius.squared_limit() })
    }

    fn check_box(&self, query: &Aabb<T, D>) -> Result<()> {
        query.validate()?;
        self.place(query.center())?;
        self.check_images("box", query.extent() / T::from(2_u8))
    }

    /// The bounds of `shape`, as far as they are needed to find its periodic images.
    fn shape_bounds(&self, shape: &dyn Shape<D>) -> Result<Aabb<T, D>> {
        shape.check()?;
        if self.tiling.is_none() || shape.bounds().is_inverted() {
            return Ok(Aabb::at([T::ZERO; D]));
        }
        let Aabb { min, max } = shape.bounds();
        let bounds = Aabb::new(min.map(T::from_f64), max.map(T::from_f64));
        self.check_images("shape", bounds.extent() / T::from(2_u8))?;
        self.check_box(&bounds).map(|()| bounds)
    }

    fn append_in_box(&self, query: &Aabb<T, D>, indices: &mut Vec<u32>) {
        self.list(query, query, T::ZERO, &mut |run| indices.extend_from_slice(run));
    }

    fn append_in_shape(&self, shape: &dyn Shape<D>, indices: &mut Vec<u32>) -> Result<()> {
        self.list(&AnyShape(shape), &self.shape_bounds(shape)?, T::ZERO, &mut |run| {
            indices.extend_from_slice(run)
        });
        shape.check()
    }

    fn count(&self, volume: &impl Volume<T, D>, bounds: &Aabb<T, D>, radius: T) -> usize {
        let mut count = 0;
        vectorized!(simd => self.select(simd, volume, bounds, radius, &mut count));
        count
    }

    /// Hands on the indices of the matches, a run at a time.
    fn list(
        &self,
        volume: &impl Volume<T, D>,
        bounds: &Aabb<T, D>,
        radius: T,
        take: &mut dyn FnMut(&[u32]),
    ) {
        let mut sink = Indices::new(&self.arena, take);
        vectorized!(simd => self.select(simd, volume, bounds, radius, &mut sink));
        sink.finish();
    }

    /// [`list`](Self::list) with squared distances.
    fn measure(&self, ball: &Ball<T, D>, radius: T, take: &mut dyn FnMut(&[u32], &[T])) {
        let (indices, squares) = ([0; RUN + LANES], [T::ZERO; RUN + LANES]);
        let mut sink =
            Distances { tree: self, center: ball.center, indices, squares, len: 0, take };
        vectorized!(simd => self.select(simd, ball, &Aabb::at(ball.center), radius, &mut sink));
        (sink.take)(&sink.indices[..sink.len], &sink.squares);
    }

    /// Gives `sink` the points in `volume`, which lies within `radius` of `bounds`.
    #[inline(always)]
    fn select<S: Simd>(
        &self,
        simd: S,
        volume: &impl Volume<T, D>,
        bounds: &Aabb<T, D>,
        radius: T,
        sink: &mut impl Sink<T, D>,
    ) {
        for image in self.images(bounds, radius) {
            self.arena.select(simd, volume, &image, sink);
        }
    }
}

struct Ball<T, const D: usize> {
    center: [T; D],
    /// The largest squared distance that is within the radius.
    limit: T,
}

impl<T: Real, const D: usize> Volume<T, D> for Ball<T, D> {
    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, image: &Image<T, D>, node: &Node<T, D>) -> (u32, u32) {
        let (probe, limit) = (
            Probe { simd, bounds: Aabb::at(self.center), image: *image },
            Lanes::splat(simd, self.limit),
        );
        // Testing a leaf's points costs less than a branch to skip them.
        (
            probe.nearest(node).le(limit),
            if node.is_twig { 0 } else { probe.farthest(node).le(limit) },
        )
    }

    #[inline(always)]
    fn items<S: Simd>(
        &self,
        simd: S,
        image: &Image<T, D>,
        axes: [&[T]; D],
        at: usize,
        wanted: u32,
    ) -> u32 {
        let probe = Probe { simd, bounds: Aabb::at(self.center), image: *image };
        wanted & probe.distance_squared(axes, at).le(Lanes::splat(simd, self.limit))
    }
}

impl<T: Real, const D: usize> Volume<T, D> for Aabb<T, D> {
    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, image: &Image<T, D>, node: &Node<T, D>) -> (u32, u32) {
        let (mut met, mut whole) = (u32::MAX, u32::MAX);
        for axis in 0..D {
            let offset = Lanes::splat(simd, image.offset[axis]);
            let (low, high) = (
                Lanes::new(simd, node.min[axis]) + offset,
                Lanes::new(simd, node.max[axis]) + offset,
            );
            let (min, max) = (low.all(self.min[axis]), low.all(self.max[axis]));
            met &= low.le(max) & min.le(high);
            whole &= min.le(low) & high.le(max);
        }
        (met, if node.is_twig { 0 } else { whole })
    }

    #[inline(always)]
    fn items<S: Simd>(
        &self,
        simd: S,
        image: &Image<T, D>,
        axes: [&[T]; D],
        at: usize,
        mut wanted: u32,
    ) -> u32 {
        for axis in 0..D {
            let values = Lanes::load(simd, axes[axis], at) + Lanes::splat(simd, image.offset[axis]);
            wanted &= values.all(self.min[axis]).le(values) & values.le(values.all(self.max[axis]));
        }
        wanted
    }
}

struct AnyShape<'a, const D: usize>(&'a dyn Shape<D>);

impl<T: Real, const D: usize> Volume<T, D> for AnyShape<'_, D> {
    #[inline(always)]
    fn children<S: Simd>(&self, _: S, image: &Image<T, D>, node: &Node<T, D>) -> (u32, u32) {
        let (mut met, mut whole) = (0, 0);
        for lane in 0..node.children as usize {
            let [min, max] = [node.bounds(lane).min, node.bounds(lane).max]
                .map(|corner| in_image(corner, image));
            // A shape speaks of a box's interior, and points lie on the faces of their bounds.
            let margin = 16.0 * f64::EPSILON * reach(min).max(reach(max)) + f64::MIN_POSITIVE;
            let state = self.0.classify(&Aabb::new(min, max).grown(margin));
            met |= u32::from(state != State::Empty) << lane;
            whole |= u32::from(state == State::Full) << lane;
        }
        (met, whole)
    }

    #[inline(always)]
    fn items<S: Simd>(
        &self,
        _: S,
        image: &Image<T, D>,
        axes: [&[T]; D],
        at: usize,
        wanted: u32,
    ) -> u32 {
        let contains =
            |lane: usize| self.0.contains(in_image(per_axis!(|axis| axes[axis][at + lane]), image));
        Bits(wanted.into()).map(|lane| u32::from(contains(lane)) << lane).sum()
    }
}

fn in_image<T: Real, const D: usize>(point: [T; D], image: &Image<T, D>) -> [f64; D] {
    widen(per_axis!(|axis| point[axis] + image.offset[axis]))
}

struct Distances<'a, T, const D: usize> {
    tree: &'a PointTree<T, D>,
    center: [T; D],
    indices: [u32; RUN + LANES],
    squares: [T; RUN + LANES],
    len: usize,
    take: &'a mut dyn FnMut(&[u32], &[T]),
}

impl<T: Real, const D: usize> Sink<T, D> for Distances<'_, T, D> {
    #[inline(always)]
    fn some<S: Simd>(&mut self, simd: S, image: &Image<T, D>, at: usize, mask: u32) {
        let probe = Probe { simd, bounds: Aabb::at(self.center), image: *image };
        probe.distance_squared(self.tree.arena.axes(0), at).store_kept(
            mask,
            &mut self.squares,
            self.len,
        );
        Lanes::load(simd, self.tree.arena.indices(), at).store_kept(
            mask,
            &mut self.indices,
            self.len,
        );
        self.len += mask.count_ones() as usize;
        if self.len > RUN {
            (self.take)(&self.indices[..std::mem::take(&mut self.len)], &self.squares);
        }
    }
}
