//! Point trees, and their nearest points.

use crate::array::{ZOCTREE_NONE, ZoctreeArray, deliver};
use crate::input::{ZoctreeTable, ZoctreeVector, check_span};
use crate::status::{ZoctreeStatus, guard, required};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use zoctree_flat::{Neighbor, PointTree};

/// Points, for exact neighbor search. Queries and radii are taken in the points' own type.
pub struct ZoctreePointTree(pub PointTree);

/// A stored point and its distance from a query.
#[repr(C)]
pub struct ZoctreeNeighbor {
    index: u32,
    distance: f64,
}

impl From<Neighbor<f64>> for ZoctreeNeighbor {
    fn from(Neighbor { index, distance }: Neighbor<f64>) -> Self {
        Self { index: index as u32, distance }
    }
}

/// Builds the tree of `points`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_new(
    points: ZoctreeTable,
    tree: Option<&mut MaybeUninit<Box<ZoctreePointTree>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        tree.write(Box::new(ZoctreePointTree(PointTree::new(points.get("points")?, None)?)));
        Ok(())
    })
}

/// Builds the tree of `points` in a periodic box, which they need not be wrapped into.
///
/// `cell` is one row of side lengths, with `INFINITY` for an open axis, or a row for each vector,
/// with zeros for an open one. The nearest are counted once, at their nearest image; other queries
/// report each image that matches.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_periodic(
    points: ZoctreeTable,
    cell: ZoctreeTable,
    tree: Option<&mut MaybeUninit<Box<ZoctreePointTree>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        let built = PointTree::new(points.get("points")?, Some(cell.get("cell")?))?;
        tree.write(Box::new(ZoctreePointTree(built)));
        Ok(())
    })
}

/// Replaces the points, whose number may change, in the same storage. Unless `cell` is null, it
/// replaces the periodic box. A failure leaves the tree as it was.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_update(
    tree: Option<&mut ZoctreePointTree>,
    points: ZoctreeTable,
    cell: Option<&ZoctreeTable>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        tree.0.update(points.get("points")?, cell.map(|cell| cell.get("cell")).transpose()?)?;
        Ok(())
    })
}

/// Frees a tree.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_free(tree: Option<Box<ZoctreePointTree>>) {
    drop(tree);
}

/// The indices of the points (`u32`) in Morton order, in which neighbors are close.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_order(
    tree: Option<&ZoctreePointTree>,
    order: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, order);
        deliver([order], [tree.0.order()]);
        Ok(())
    })
}

/// The point nearest to one query. With no points, it is `ZOCTREE_NONE` at infinity.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_nearest(
    tree: Option<&ZoctreePointTree>,
    query: ZoctreeVector,
    nearest: Option<&mut MaybeUninit<ZoctreeNeighbor>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, nearest);
        let found = tree.0.nearest(query.get("query", tree.0.dimensions())?)?;
        let none = ZoctreeNeighbor { index: ZOCTREE_NONE, distance: f64::INFINITY };
        nearest.write(found.map_or(none, Into::into));
        Ok(())
    })
}

/// The `k` points nearest to one query within `max_radius`, which may be infinite, nearest first.
/// `neighbors` has room for `k`, and `count` says how many there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zoctree_point_tree_k_nearest(
    tree: Option<&ZoctreePointTree>,
    query: ZoctreeVector,
    k: usize,
    max_radius: f64,
    neighbors: *mut ZoctreeNeighbor,
    count: Option<&mut MaybeUninit<usize>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, count);
        check_span("neighbors", neighbors, k)?;
        let (query, mut written) = (query.get("query", tree.0.dimensions())?, 0);
        tree.0.k_nearest(query, k, max_radius, &mut |found| {
            // SAFETY: there is room for `k`, and no more are found.
            unsafe { neighbors.add(written).write(found.into()) };
            written += 1;
        })?;
        count.write(written);
        Ok(())
    })
}

/// Calls `visit`, on this thread, for each point within `radius` of one query. It must return
/// normally. `context` is passed on, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_for_each_within(
    tree: Option<&ZoctreePointTree>,
    query: ZoctreeVector,
    radius: f64,
    visit: Option<extern "C" fn(neighbor: ZoctreeNeighbor, context: *mut c_void)>,
    context: *mut c_void,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        required!(visit);
        let query = query.get("query", tree.0.dimensions())?;
        tree.0.for_each_within(query, radius, &mut |found| visit(found.into(), context))?;
        Ok(())
    })
}

/// A row of `distances` (real) and `indices` (`u32`) for each query, nearest first. `k` is cut to
/// the number of points. A row that `max_radius` cuts short ends in infinity and `ZOCTREE_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_k_nearest_batch(
    tree: Option<&ZoctreePointTree>,
    queries: ZoctreeTable,
    k: usize,
    max_radius: f64,
    distances: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, distances, indices);
        let queries = Some(queries.get("queries")?);
        deliver([distances, indices], tree.0.k_nearest_batch(queries, k, max_radius)?);
        Ok(())
    })
}

/// The same for each stored point, among the others.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_k_nearest_others(
    tree: Option<&ZoctreePointTree>,
    k: usize,
    max_radius: f64,
    distances: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, distances, indices);
        deliver([distances, indices], tree.0.k_nearest_batch(None, k, max_radius)?);
        Ok(())
    })
}
