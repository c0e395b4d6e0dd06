//! Coincident faces. Two shapes that meet in a plane are each partial in the cells that it crosses,
//! though together they may fill or clear them. Cut at the plane, each piece is decided exactly.

use super::program::{Action, Leaf, Program, Scratch, Step};
use crate::shape::Face;
use crate::shape::block::{Block, States};
use crate::simd::Bits;
use crate::{Aabb, State};

/// Gives each leaf those of its faces that another face of the scene opposes.
pub(super) fn mark_faces<const D: usize>(leaves: &mut [Leaf<D>]) {
    let mut faces = Vec::new();
    for (index, leaf) in leaves.iter().enumerate() {
        let turned = |face: Face| Face { solid_below: face.solid_below != leaf.negated, ..face };
        faces.extend(leaf.part.0.faces().into_iter().map(|face| (turned(face), index)));
    }
    for plane in opposed_planes(&mut faces) {
        for &(face, index) in plane {
            leaves[index].flush_faces.push(face);
        }
    }
    leaves.iter_mut().for_each(|leaf| leaf.flush_faces.dedup());
}

/// The groups of faces that share a plane and have solid on both of its sides, in order.
fn opposed_planes<T>(faces: &mut [(Face, T)]) -> impl Iterator<Item = &[(Face, T)]> {
    // Adding zero turns -0.0 into 0.0.
    faces.sort_unstable_by(|(a, _), (b, _)| {
        a.axis.cmp(&b.axis).then((a.position + 0.0).total_cmp(&(b.position + 0.0)))
    });
    faces
        .chunk_by(|(a, _), (b, _)| (a.axis, a.position) == (b.axis, b.position))
        .filter(|plane| plane.iter().any(|(face, _)| face.solid_below != plane[0].0.solid_below))
}

/// The flush faces of `steps`, each with the cells of `block` that it crosses while it matters.
fn crossing_faces<const D: usize>(
    program: &Program<D>,
    block: &Block<D>,
    steps: &[Step],
) -> Vec<(Face, u64)> {
    let mut faces = Vec::new();
    for step in steps {
        if let Action::Leaf(leaf) = step.action {
            let crossed =
                |&face: &Face| (face, step.cells & block.crossed_by(face.axis, face.position));
            let own = program.leaves[leaf as usize].flush_faces.iter().map(crossed);
            faces.extend(own.filter(|&(_, cells)| cells != 0));
        }
    }
    faces
}

/// Decides the cells of `block` that are partial only because of coincident faces.
pub(super) fn resolve<const D: usize>(
    program: &Program<D>,
    block: &Block<D>,
    steps: &[Step],
    states: &mut States,
    scratch: &mut Scratch,
) {
    let mut contested = 0;
    for plane in opposed_planes(&mut crossing_faces(program, block, steps)) {
        let mut sides = [0, 0];
        plane.iter().for_each(|(face, cells)| sides[usize::from(face.solid_below)] |= cells);
        contested |= sides[0] & sides[1];
    }
    for cell in Bits(contested) {
        states.set(cell, classify_pieces(program, block.cell(cell), steps, cell, scratch));
    }
}

/// Cuts at the median plane of the busiest axis, so the recursion is logarithmic.
fn classify_pieces<const D: usize>(
    program: &Program<D>,
    piece: Aabb<f64, D>,
    steps: &[Step],
    cell: usize,
    scratch: &mut Scratch,
) -> State {
    let (block, mut kept) = (Block::single(&piece), Vec::new());
    let of_leaf = |leaf: &Leaf<D>| leaf.part.0.classify_block(&block);
    let state = program.narrow(steps, cell, 1, of_leaf, &mut kept, scratch).get(0);

    let mut faces = crossing_faces(program, &block, &kept);
    let planes: Vec<Face> = opposed_planes(&mut faces).map(|plane| plane[0].0).collect();
    let Some(busiest) = planes.chunk_by(|a, b| a.axis == b.axis).max_by_key(|run| run.len()) else {
        return state;
    };
    let Face { axis, position, .. } = busiest[busiest.len() / 2];
    let (mut lower, mut upper) = (piece, piece);
    (lower.max[axis], upper.min[axis]) = (position, position);
    match classify_pieces(program, lower, &kept, 0, scratch) {
        State::Partial => State::Partial,
        state if state == classify_pieces(program, upper, &kept, 0, scratch) => state,
        _ => State::Partial,
    }
}
