//! A mesh as a list of cells, with every question answered by comparing all pairs.

use crate::common::{Random, point};
use rand::prelude::*;
use zoctree::{Cell, Connectivity, Grid, LeafMesh};

pub const CONNECTIVITIES: [Connectivity; 3] =
    [Connectivity::Faces, Connectivity::Edges, Connectivity::Corners];

/// A mesh that is refined toward a few points, some of them by a wall. It is not balanced.
pub fn any_mesh<const D: usize>(random: &mut Random) -> LeafMesh<D> {
    let depth = random.random_range(0..=[8, 5][D - 2]);
    let mesh = LeafMesh::uniform(Grid::new([0.0; D], 1.0, depth).unwrap(), 0).unwrap();
    let mut mesh = mesh.with_periodic(std::array::from_fn(|_| random.random_bool(0.4)));
    for _ in 0..random.random_range(0..4) {
        let at = point::<D>(random, -0.2, 1.2).map(|x| x.clamp(0.0, 1.0));
        let level = depth.saturating_sub(random.random_range(0..2));
        mesh.refine(|leaf| leaf.level() < level && leaf.bounds().contains(at)).unwrap();
    }
    mesh
}

pub fn cells<const D: usize>(mesh: &LeafMesh<D>) -> Vec<Cell<D>> {
    mesh.leaves().map(|leaf| leaf.cell).collect()
}

/// A cell's walls on each axis, in units of the finest cell that there can be.
pub fn walls<const D: usize>(cell: Cell<D>) -> [[u64; 2]; D] {
    cell.coordinates().map(|at| [0, 1].map(|end| (u64::from(at) + end) << (32 - cell.level())))
}

pub fn overlap([a, b]: [[u64; 2]; 2]) -> bool {
    a[0] < b[1] && b[0] < a[1]
}

/// Whether `b` starts where `a` ends.
pub fn follows([a, b]: [[u64; 2]; 2], periodic: bool) -> bool {
    a[1] == b[0] || periodic && a[1] == 1 << 32 && b[0] == 0
}

pub fn touch<const D: usize>(
    [a, b]: [[[u64; 2]; D]; 2],
    connectivity: Connectivity,
    periodic: [bool; D],
) -> bool {
    let apart = || (0..D).filter(|&axis| !overlap([a[axis], b[axis]]));
    let abut = |axis: usize| {
        follows([a[axis], b[axis]], periodic[axis]) || follows([b[axis], a[axis]], periodic[axis])
    };
    apart().all(abut) && (1..=[1, D - 1, D][connectivity as usize]).contains(&apart().count())
}

/// Divides each cell that touches a much smaller one, until none does.
pub fn balanced<const D: usize>(mesh: &LeafMesh<D>, connectivity: Connectivity) -> Vec<Cell<D>> {
    let mut cells = cells(mesh);
    loop {
        let all: Vec<_> = cells.iter().map(|&cell| (cell, walls(cell))).collect();
        let too_large = |cell: Cell<D>, own| {
            let mut smaller = all.iter().filter(|other| other.0.level() > cell.level() + 1);
            smaller.any(|other| touch([own, other.1], connectivity, mesh.periodic()))
        };
        let parts = |&(cell, own): &(Cell<D>, _)| match too_large(cell, own) {
            true => cell.children().collect(),
            false => vec![cell],
        };
        cells = all.iter().flat_map(parts).collect();
        if cells.len() == all.len() {
            return cells;
        }
    }
}

/// The leaves that recursion gives, in Morton order.
pub fn divided<const D: usize>(cell: Cell<D>, divide: &impl Fn(Cell<D>) -> bool) -> Vec<Cell<D>> {
    match divide(cell) {
        true => cell.children().flat_map(|child| divided(child, divide)).collect(),
        false => vec![cell],
    }
}

/// Merges each run of all siblings that `merge` takes, by their parent and their place in `cells`.
pub fn merged_once<const D: usize>(
    cells: &[Cell<D>],
    merge: impl Fn(Cell<D>, usize) -> bool,
) -> Vec<Cell<D>> {
    let (mut result, mut at) = (Vec::new(), 0);
    while at < cells.len() {
        let whole =
            |parent: &Cell<D>| parent.children().eq(cells[at..].iter().copied().take(1 << D));
        let parent = cells[at].parent().filter(whole).filter(|&parent| merge(parent, at));
        result.push(parent.unwrap_or(cells[at]));
        at += if parent.is_some() { 1 << D } else { 1 };
    }
    result
}
