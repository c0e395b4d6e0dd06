use crate::array::{ZoctreeArray, deliver, deliver_rows};
use crate::input::{ZoctreeRays, ZoctreeTable};
use crate::status::{Outcome, ZoctreeStatus, guard, required};
use std::mem::MaybeUninit;
use zoctree_flat::{Bodies, BoxTree, PairOptions};

/// Boxes or spheres, for overlapping pairs and for point, box, sphere and ray queries.
pub struct ZoctreeBoxTree(BoxTree);

/// Builds the tree of `boxes`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_from_boxes(
    boxes: ZoctreeTable,
    tree: Option<&mut MaybeUninit<Box<ZoctreeBoxTree>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        tree.write(Box::new(ZoctreeBoxTree(BoxTree::new(Bodies::Boxes, boxes.get("boxes")?)?)));
        Ok(())
    })
}

/// Builds the tree of `spheres`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_from_spheres(
    spheres: ZoctreeTable,
    tree: Option<&mut MaybeUninit<Box<ZoctreeBoxTree>>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        tree.write(Box::new(ZoctreeBoxTree(BoxTree::new(
            Bodies::Spheres,
            spheres.get("spheres")?,
        )?)));
        Ok(())
    })
}

/// Replaces the bodies, in the same storage. The number of columns tells boxes from spheres. A
/// failure leaves the tree as it was.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_update(
    tree: Option<&mut ZoctreeBoxTree>,
    bodies: ZoctreeTable,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree);
        tree.0.update(bodies.get("bodies")?)?;
        Ok(())
    })
}

/// Frees a tree.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_free(tree: Option<Box<ZoctreeBoxTree>>) {
    drop(tree);
}

/// The indices of the bodies (`u32`) in the tree's order, in which neighbors are close.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_order(
    tree: Option<&ZoctreeBoxTree>,
    order: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, order);
        deliver([order], [tree.0.order()]);
        Ok(())
    })
}

/// The pairs of bodies with a gap of at most `margin`, as rows of two `u32`.
///
/// Unless `other` is null, they are of a body here and one there. Unless `cell` is null, it is a
/// periodic box as for `zoctree_point_tree_periodic`, and a pair appears for each image in reach.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_overlapping_pairs(
    tree: Option<&ZoctreeBoxTree>,
    other: Option<&ZoctreeBoxTree>,
    margin: f64,
    cell: Option<&ZoctreeTable>,
    pairs: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, pairs);
        deliver([pairs], [tree.0.overlapping_pairs(pair_options(other, margin, cell)?)?]);
        Ok(())
    })
}

/// The number of those pairs, with none stored.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_count_pairs(
    tree: Option<&ZoctreeBoxTree>,
    other: Option<&ZoctreeBoxTree>,
    margin: f64,
    cell: Option<&ZoctreeTable>,
    count: Option<&mut MaybeUninit<u64>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, count);
        count.write(tree.0.count_pairs(pair_options(other, margin, cell)?)?);
        Ok(())
    })
}

/// The bodies that meet each query, with `offsets` and `indices` as in a `ZoctreeNeighborList`.
/// The number of columns tells points, spheres and boxes apart.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_meeting_batch(
    tree: Option<&ZoctreeBoxTree>,
    queries: ZoctreeTable,
    offsets: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, offsets, indices);
        deliver_rows([offsets, indices], tree.0.meeting(queries.get("queries")?)?);
        Ok(())
    })
}

/// The distance (real) and the index (`u32`) of the body nearest to each point.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_nearest_batch(
    tree: Option<&ZoctreeBoxTree>,
    points: ZoctreeTable,
    distances: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, distances, indices);
        deliver([distances, indices], tree.0.nearest(points.get("points")?)?);
        Ok(())
    })
}

/// The parameter (real) and the index (`u32`) of the first body on each ray. A miss has infinity
/// and `ZOCTREE_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_box_tree_first_hit_batch(
    tree: Option<&ZoctreeBoxTree>,
    rays: ZoctreeRays,
    t: Option<&mut MaybeUninit<ZoctreeArray>>,
    indices: Option<&mut MaybeUninit<ZoctreeArray>>,
) -> ZoctreeStatus {
    guard(|| {
        required!(tree, t, indices);
        deliver([t, indices], tree.0.first_hit(rays.get()?)?);
        Ok(())
    })
}

fn pair_options<'a>(
    other: Option<&'a ZoctreeBoxTree>,
    margin: f64,
    cell: Option<&'a ZoctreeTable>,
) -> Outcome<PairOptions<'a>> {
    let periodic = cell.map(|cell| cell.get("cell")).transpose()?;
    Ok(PairOptions { other: other.map(|other| &other.0), margin, periodic })
}
