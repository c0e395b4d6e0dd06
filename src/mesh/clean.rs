//! Joining vertices, and dropping the triangles that add nothing.

use super::edges::{Groups, Topology};
use super::{LOOKAHEAD, Point, Triangle};
use crate::batch::map_items;
use crate::geometry::vector::widen;
use crate::{Aabb, PointTree, Real, Result};
use prefetch_index::prefetch_index;

/// Vertices on open edges are joined within this fraction of the mesh's size, which is a few
/// roundings to `f32`.
const CRACK: f64 = 1e-6;

/// The distinct vertices, and the triangles on them that have three distinct corners.
pub(super) fn weld<T: Real>(
    given: &[[T; 3]],
    triangles: &[[u32; 3]],
) -> (Vec<Point>, Vec<Triangle>) {
    const FREE: u32 = u32::MAX;
    let mut table = vec![FREE; (given.len() * 3 / 2 + 1).next_power_of_two()];
    let (mut vertices, mask) = (Vec::new(), table.len() - 1);
    // Each vertex's first slot, and then its number.
    let mut numbers = map_items(given, |&vertex| {
        // Adding zero turns -0.0 into 0.0. Coordinates that were `f32` differ only in high bits.
        let mix = |hash: u64, x: &f64| {
            ((hash ^ (x + 0.0).to_bits()).rotate_right(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (mix(widen(vertex).iter().fold(0, mix), &0.0) >> 32) as u32 & mask as u32
    });
    for (at, vertex) in given.iter().map(|&vertex| widen(vertex)).enumerate() {
        let slot_ahead = |steps: usize| numbers.get(at + steps).map_or(0, |&slot| slot as usize);
        prefetch_index(&table, slot_ahead(2 * LOOKAHEAD));
        prefetch_index(&vertices, (table[slot_ahead(LOOKAHEAD)] as usize).min(vertices.len()));
        let mut slot = numbers[at] as usize;
        while table[slot] != FREE && vertices[table[slot] as usize] != vertex {
            slot = (slot + 1) & mask;
        }
        if table[slot] == FREE {
            table[slot] = vertices.len() as u32;
            vertices.push(vertex);
        }
        numbers[at] = table[slot];
    }
    let renumbered = |(corners, source): (&[u32; 3], u32)| Triangle {
        corners: corners.map(|v| numbers[v as usize]),
        source,
        owner: 0,
    };
    let mut kept: Vec<Triangle> = triangles.iter().zip(0..).map(renumbered).collect();
    kept.retain(has_three_corners);
    (vertices, kept)
}

fn has_three_corners(&Triangle { corners: [a, b, c], .. }: &Triangle) -> bool {
    a != b && b != c && c != a
}

/// Closes hairline cracks, and drops repeats. A tidy mesh takes one pass over its edges.
pub(super) fn tidy(vertices: &[Point], triangles: &mut Vec<Triangle>) -> Result<Topology> {
    let mut topology = Topology::new(vertices.len(), triangles);
    if close_cracks(vertices, triangles, &topology)? {
        topology = Topology::new(vertices.len(), triangles);
    }
    if topology.has_repeats {
        let count = triangles.len();
        let two_sided = drop_repeats(triangles);
        if triangles.len() < count {
            topology = Topology::new(vertices.len(), triangles);
        }
        if drop_inner_walls(triangles, &two_sided, &mut topology) {
            topology = Topology::new(vertices.len(), triangles);
        }
    }
    Ok(topology)
}

/// Says if it joined any vertices.
fn close_cracks(
    vertices: &[Point],
    triangles: &mut Vec<Triangle>,
    topology: &Topology,
) -> Result<bool> {
    let mut loose: Vec<u32> = topology
        .seams
        .iter()
        .filter(|seam| seam.sides.len() % 2 == 1)
        .flat_map(|seam| seam.ends)
        .collect();
    if loose.is_empty() {
        return Ok(false);
    }
    loose.sort_unstable();
    loose.dedup();
    let used = triangles.iter().flat_map(|triangle| triangle.points(vertices));
    let size = used.fold(Aabb::empty(), |bounds, point| bounds.hull(&Aabb::at(point))).extent();
    let points: Vec<Point> = loose.iter().map(|&vertex| vertices[vertex as usize]).collect();
    let (tree, mut groups, mut joined) =
        (PointTree::new(&points)?, Groups::new(vertices.len()), false);
    for (&vertex, &point) in loose.iter().zip(&points) {
        let first = tree
            .within(point, (CRACK * size).min(1e150))?
            .into_iter()
            .min()
            .map_or(vertex, |at| loose[at as usize]);
        groups.join(vertex as usize, first as usize, false);
        joined |= first != vertex;
    }
    if joined {
        triangles.iter_mut().for_each(|triangle| {
            triangle.corners = triangle.corners.map(|v| groups.find(v as usize).0 as u32)
        });
        triangles.retain(has_three_corners);
    }
    Ok(joined)
}

/// Keeps the first of each set of triangles with the same corners, and says of each that is kept
/// whether it was given facing both ways.
fn drop_repeats(triangles: &mut Vec<Triangle>) -> Vec<bool> {
    let key = |(triangle, number): (&Triangle, usize)| {
        let ([a, b, c], mut corners) = (triangle.corners, triangle.corners);
        corners.sort_unstable();
        (corners, number, (a < b) ^ (b < c) ^ (c < a))
    };
    let mut keys: Vec<_> = triangles.iter().zip(0..).map(key).collect();
    keys.sort_unstable();
    let mut kept = vec![None; triangles.len()];
    for same in keys.chunk_by(|a, b| a.0 == b.0) {
        kept[same[0].1] = Some(same.iter().any(|other| other.2 != same[0].2));
    }
    retain_by_number(triangles, |number| kept[number].is_some());
    kept.into_iter().flatten().collect()
}

/// Drops the patches that were given facing both ways and end only where others meet: the faces
/// that two parts share. Says if there were any.
fn drop_inner_walls(
    triangles: &mut Vec<Triangle>,
    two_sided: &[bool],
    topology: &mut Topology,
) -> bool {
    // A mesh that is two-sided throughout has no way to tell such walls.
    if two_sided.iter().all(|&both| both) {
        return false;
    }
    let (mut wall, patches) = (vec![false; triangles.len()], &mut topology.patches);
    for shared in [true, false] {
        for seam in topology.seams.iter().filter(|seam| (seam.sides.len() > 2) == shared) {
            seam.sides.iter().for_each(|side| wall[patches.find(side.triangle()).0] = shared);
        }
    }
    (0..triangles.len()).for_each(|number| wall[patches.find(number).0] &= two_sided[number]);
    let count = triangles.len();
    retain_by_number(triangles, |number| !wall[patches.find(number).0]);
    triangles.len() < count
}

fn retain_by_number(triangles: &mut Vec<Triangle>, mut keep: impl FnMut(usize) -> bool) {
    let mut numbers = 0..;
    triangles.retain(|_| numbers.next().is_some_and(&mut keep));
}
