//! Joining pieces across the walls of nodes, from the root down. Each node is given what lies
//! around it, and works out the same for its children.

use super::pieces::{Pieces, around};
use crate::Connectivity;
use crate::batch::map_jobs;
use crate::geometry::connectivity::axes_crossed;
use crate::geometry::morton::{self, Brick};
use crate::geometry::vector::per_axis;
use crate::region::Region;
use crate::sets::Sets;
use crate::simd::{Bits, vectorized};

/// A smaller tree is joined on one thread.
const SHARED_NODES: usize = 8192;

/// What fills the space of one node.
#[derive(Clone, Copy, PartialEq)]
enum Filling {
    Nothing,
    /// Part of a larger leaf.
    Piece(u32),
    Node(u32),
}

/// What lies in each direction from a node, and last the node itself.
type Surroundings = [Filling; 27];
const ITSELF: usize = 26;

/// A step from a node to one that touches it.
struct Direction {
    /// The cells on that side of a node, and those on the opposite side.
    near: u64,
    far: u64,
    /// The axes that touching cells may still differ on.
    free_axes: usize,
    /// For each cell, the direction of the node that the step leads into, and the cell there.
    targets: [(u8, u8); 64],
}

struct Joiner<'a, const D: usize> {
    region: &'a Region<D>,
    pieces: &'a Pieces,
    directions: Vec<Direction>,
    sets: Sets,
}

pub(super) fn join<const D: usize>(
    region: &Region<D>,
    pieces: &Pieces,
    connectivity: Connectivity,
) -> Sets {
    let offsets: Vec<[i32; D]> = connectivity.offsets().collect();
    let direction = |&offset: &[i32; D]| Direction {
        near: side(offset),
        far: side(offset.map(|step| -step)),
        free_axes: connectivity.axes::<D>() - axes_crossed(offset),
        targets: Brick::<D>::OFFSETS.map(|from| {
            let to = per_axis!(|axis| i32::from(from[axis]) + offset[axis]);
            let node = offsets.iter().position(|&it| it == to.map(|at| at >> Brick::<D>::LEVELS));
            let cell = morton::encode(to.map(|at| at as u32 % Brick::<D>::SIDE as u32));
            (node.unwrap_or(ITSELF) as u8, cell as u8)
        }),
    };
    let directions = offsets.iter().map(direction).collect();
    let joiner = Joiner { region, pieces, directions, sets: Sets::singletons(pieces.len()) };
    joiner.descendants(0, 0, &[Filling::Nothing; 27]);
    joiner.sets
}

/// The cells of a node that touch the one at `offset`.
fn side<const D: usize>(offset: [i32; D]) -> u64 {
    (0..D).fold(u64::MAX, |cells, axis| {
        let below = Brick::<D>::BELOW[axis];
        cells & [below[1], u64::MAX, !below[Brick::<D>::SIDE - 1]][(offset[axis] + 1) as usize]
    })
}

impl<const D: usize> Joiner<'_, D> {
    fn descendants(&self, index: usize, tier: usize, surroundings: &Surroundings) {
        let (region, mut surroundings) = (self.region, *surroundings);
        surroundings[ITSELF] = Filling::Node(index as u32);
        let (cells, tiers_below) =
            (Bits(region.nodes[index].split()), region.tiers().last() - tier);
        let shared = tiers_below >= 3 && region.nodes.len() > SHARED_NODES;
        let (mut own, mut jobs) = ([Filling::Nothing; 27], Vec::new());
        vectorized!(_ => {
            for cell in cells {
                let child = region.child(index, cell);
                self.join_child(child, cell, &surroundings, (tiers_below > 1).then_some(&mut own));
                if shared {
                    jobs.push((child, own));
                } else if tiers_below > 1 {
                    self.descendants(child, tier + 1, &own);
                }
            }
        });
        map_jobs(jobs, |(child, own)| self.descendants(child, tier + 1, &own));
    }

    /// Joins a node to what is around it, and notes that in `own` if it has children.
    #[inline(always)]
    fn join_child(
        &self,
        child: usize,
        cell: usize,
        parents: &Surroundings,
        mut own: Option<&mut Surroundings>,
    ) {
        for (number, direction) in self.directions.iter().enumerate() {
            let (node, cell) = direction.targets[cell % 64];
            let filling = self.within(parents[usize::from(node)], usize::from(cell) % 64);
            if let Some(own) = &mut own {
                own[number] = filling;
            }
            match filling {
                Filling::Piece(other) => {
                    for (piece, cells) in self.pieces.of_node(child) {
                        if cells & direction.near != 0 {
                            self.sets.join(piece, other);
                        }
                    }
                }
                // Two nodes see each other, and the later one joins them.
                Filling::Node(node) if (node as usize) < child => {
                    self.join_nodes(child, node as usize, direction);
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn join_nodes(&self, node: usize, next: usize, direction: &Direction) {
        // The cells on opposite sides of a node are the same pattern, shifted.
        let (near, far) = (direction.near.trailing_zeros(), direction.far.trailing_zeros());
        for (piece, cells) in self.pieces.of_node(node) {
            let across = (cells & direction.near) >> near << far;
            let touched = around::<D>(across, direction.free_axes) & direction.far;
            for (other, cells) in self.pieces.of_node(next) {
                if cells & touched != 0 {
                    self.sets.join(piece, other);
                }
            }
        }
    }

    /// What fills one cell of `filling`.
    #[inline(always)]
    fn within(&self, filling: Filling, cell: usize) -> Filling {
        let Filling::Node(node) = filling else { return filling };
        if self.region.nodes[node as usize].split() >> cell & 1 == 1 {
            return Filling::Node(self.region.child(node as usize, cell) as u32);
        }
        self.pieces.holding(node as usize, cell).map_or(Filling::Nothing, Filling::Piece)
    }
}
