//! All the points within a cutoff, a box or a shape.

use crate::array::{ZoctreeArray, deliver, deliver_rows};
use crate::input::{self, ZoctreeTable};
use crate::points::ZoctreePointTree;
use crate::shape::ZoctreeShape;
use crate::status::{Failure, Outcome, ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::{Cutoff, ListOptions, Table};

/// A cutoff rule: `distance <= radius`.
pub const ZOCTREE_FIXED: u32 = 0;
/// A cutoff rule: `distance <= rows[i]`.
pub const ZOCTREE_PER_QUERY: u32 = 1;
/// A cutoff rule: `distance <= max(rows[i], points[j])`.
pub const ZOCTREE_MAX: u32 = 2;
/// A cutoff rule: `distance <= rows[i] + points[j]`.
pub const ZOCTREE_SUM: u32 = 3;

/// A list flag: within one set, put each pair in the row of just one of its points.
pub const ZOCTREE_HALF: u32 = 1;
/// A list flag: keep the distances.
pub const ZOCTREE_DISTANCES: u32 = 2;
/// A list flag: keep the vectors.
pub const ZOCTREE_VECTORS: u32 = 4;
/// A list flag: keep the periodic shifts.
pub const ZOCTREE_SHIFTS: u32 = 8;

/// When point `j` belongs in row `i`. A rule reads only the members that it names. Within one set,
/// give the same radii as `rows` and as `points`.
#[repr(C)]
pub struct ZoctreeCutoff {
    rule: u32,
    radius: f64,
    rows: ZoctreeTable,
    points: ZoctreeTable,
}

/// The cutoff of one radius for all.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_radius(radius: f64) -> ZoctreeCutoff {
    let none = ZoctreeTable::EMPTY;
    ZoctreeCutoff { rule: ZOCTREE_FIXED, radius, rows: none, points: none }
}

impl ZoctreeCutoff {
    fn get(&self) -> Outcome<Cutoff<'_>> {
        Ok(match self.rule {
            ZOCTREE_FIXED => Cutoff::Fixed(self.radius),
            ZOCTREE_PER_QUERY => Cutoff::PerQuery(self.rows.get("rows")?),
            ZOCTREE_MAX => Cutoff::Max(self.rows.get("rows")?, self.points.get("points")?),
            ZOCTREE_SUM => Cutoff::Sum(self.rows.get("rows")?, self.points.get("points")?),
            other => return Err(Failure::unknown("rule", other)),
        })
    }
}

/// Rows of neighbors, each in no particular order. Columns that were not asked for are empty.
#[repr(C)]
#[derive(Default)]
pub struct ZoctreeNeighborList {
    /// `i64`. Row `i` has the entries from `offsets[i]` up to `offsets[i + 1]`.
    offsets: ZoctreeArray,
    /// `u32`: the `j` of each entry.
    indices: ZoctreeArray,
    /// Real.
    distances: ZoctreeArray,
    /// Real: `r[j] - r[i] + shift * cell`.
    vectors: ZoctreeArray,
    /// `i32`: the periodic image of `j`, in box vectors.
    shifts: ZoctreeArray,
}

/// Frees all the arrays of a list, and leaves them empty.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_neighbor_list_free(list: Option<&mut ZoctreeNeighborList>) {
    drop(list.map(std::mem::take));
}

/// For each point, the others within `cutoff`. A list past 8 GiB is refused.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_neighbor_list(
    tree: Option<&ZoctreePointTree>,
    cutoff: ZoctreeCutoff,
    flags: u32,
    list: Option<&mut MaybeUninit<ZoctreeNeighborList>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, list);
        list.write(find_list(tree, None, &cutoff, flags)?);
        Ok(())
    })
}

/// For each query, the points within `cutoff`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_within_batch(
    tree: Option<&ZoctreePointTree>,
    queries: ZoctreeTable,
    cutoff: ZoctreeCutoff,
    flags: u32,
    list: Option<&mut MaybeUninit<ZoctreeNeighborList>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, list);
        list.write(find_list(tree, Some(queries.get("queries")?), &cutoff, flags)?);
        Ok(())
    })
}

/// The number (`i64`) of points within `cutoff` of each query.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_count_within_batch(
    tree: Option<&ZoctreePointTree>,
    queries: ZoctreeTable,
    cutoff: ZoctreeCutoff,
    counts: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, counts);
        deliver([counts], [tree.0.count_within(queries.get("queries")?, cutoff.get()?)?]);
        Ok(())
    })
}

/// Each pair within `cutoff`, once, as a row of two `u32` with `i <= j`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_pairs_within(
    tree: Option<&ZoctreePointTree>,
    cutoff: ZoctreeCutoff,
    pairs: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, pairs);
        deliver([pairs], [tree.0.pairs_within(cutoff.get()?)?]);
        Ok(())
    })
}

/// The number of those pairs, with none stored.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_count_pairs(
    tree: Option<&ZoctreePointTree>,
    cutoff: ZoctreeCutoff,
    count: Option<&mut MaybeUninit<u64>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, count);
        count.write(tree.0.count_pairs(cutoff.get()?)?);
        Ok(())
    })
}

/// The points in each box, with `offsets` and `indices` as in a `ZoctreeNeighborList`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_in_box_batch(
    tree: Option<&ZoctreePointTree>,
    boxes: ZoctreeTable,
    offsets: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, offsets, indices);
        deliver_rows([offsets, indices], tree.0.in_box(boxes.get("boxes")?)?);
        Ok(())
    })
}

/// The number (`i64`) of points in each box.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_count_in_box_batch(
    tree: Option<&ZoctreePointTree>,
    boxes: ZoctreeTable,
    counts: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, counts);
        deliver([counts], [tree.0.count_in_box(boxes.get("boxes")?)?]);
        Ok(())
    })
}

/// The indices (`u32`) of the points in a shape.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_in_shape(
    tree: Option<&ZoctreePointTree>,
    shape: Option<&ZoctreeShape>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, shape, indices);
        deliver([indices], [tree.0.in_shape(&shape.0)?]);
        Ok(())
    })
}

/// Friends-of-friends: the cluster (`u32`) of each point, and the size (`u32`) of each cluster,
/// largest first.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_point_tree_clusters(
    tree: Option<&ZoctreePointTree>,
    distance: f64,
    labels: Option<&mut MaybeUninit<ZoctreeArray>>,
    sizes: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, labels, sizes);
        deliver([labels, sizes], tree.0.clusters(distance)?);
        Ok(())
    })
}

fn find_list(
    tree: &ZoctreePointTree,
    queries: Option<Table>,
    cutoff: &ZoctreeCutoff,
    flags: u32,
) -> Outcome<ZoctreeNeighborList> {
    let [half, distances, vectors, shifts] = input::flags(
        "flags",
        flags,
        [ZOCTREE_HALF, ZOCTREE_DISTANCES, ZOCTREE_VECTORS, ZOCTREE_SHIFTS],
    )?;
    let options = ListOptions { half, distances, vectors, shifts, ..ListOptions::FULL };
    let list = tree.0.neighbor_list(queries, cutoff.get()?, options)?;
    let [distances, vectors, shifts] = [list.distances, list.vectors, list.shifts]
        .map(|column| column.map(Into::into).unwrap_or_default());
    let (offsets, indices) = (list.rows.offsets.into(), list.rows.items.into());
    Ok(ZoctreeNeighborList { offsets, indices, distances, vectors, shifts })
}
