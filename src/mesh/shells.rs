//! Orienting each connected piece of surface by the majority of its area.

use super::edges::{Groups, Topology};
use super::{LOOKAHEAD, Point, Triangle};
use crate::geometry::vector::{cross, dot, sub};
use crate::{Aabb, BoxTree, Result};

#[derive(Clone, Copy)]
pub(super) struct Shell {
    pub closed: bool,
    pub bounds: Aabb<f64, 3>,
    /// Negative if it faces in. An open shell's is taken about the center of its bounds.
    pub volume: f64,
}

/// Makes the triangles of each patch agree, and gives each the number of its shell.
pub(super) fn orient(
    vertices: &[Point],
    triangles: &mut [Triangle],
    topology: &mut Topology,
) -> Result<Vec<Shell>> {
    // For each patch: its bounds, and the area that faces as its first triangle does, less the rest.
    let mut patches: Vec<(Aabb<f64, 3>, f64)> = Vec::new();
    let scale = Aabb::around(vertices).extent().max(f64::MIN_POSITIVE).recip();
    for number in 0..triangles.len() {
        prefetch_ahead(vertices, triangles, number);
        let ((root, opposite), [a, b, c]) =
            (topology.patches.find(number), triangles[number].points(vertices));
        if root == number {
            triangles[number].owner = patches.len() as u32;
            patches.push((Aabb::empty(), 0.0));
        }
        (triangles[number].owner, topology.reversed[number]) = (triangles[root].owner, opposite);
        let normal = cross(sub(b, a).map(|x| x * scale), sub(c, a).map(|x| x * scale));
        let (bounds, lead) = &mut patches[triangles[number].owner as usize];
        *bounds = bounds.hull(&Aabb::of_triangle([a, b, c]));
        *lead += dot(normal, normal).sqrt() * if opposite { -1.0 } else { 1.0 };
    }
    for (triangle, reversed) in triangles.iter_mut().zip(&mut topology.reversed) {
        *reversed ^= patches[triangle.owner as usize].1 < 0.0;
        if *reversed {
            triangle.reverse();
        }
    }

    let bounds: Vec<_> = patches.iter().map(|patch| patch.0).collect();
    let (mut groups, closed) = join_open_patches(triangles, topology, &bounds)?;
    let (mut shells, mut shell_of) = (Vec::new(), vec![0; patches.len()]);
    for patch in 0..patches.len() {
        let root = groups.find(patch).0;
        if root == patch {
            shell_of[patch] = shells.len();
            shells.push(Shell { closed: true, bounds: Aabb::empty(), volume: 0.0 });
        }
        shell_of[patch] = shell_of[root];
        let shell = &mut shells[shell_of[patch]];
        (shell.closed, shell.bounds) =
            (shell.closed && closed[patch], shell.bounds.hull(&bounds[patch]));
    }
    for number in 0..triangles.len() {
        prefetch_ahead(vertices, triangles, number);
        let triangle = &mut triangles[number];
        triangle.owner = shell_of[triangle.owner as usize] as u32;
        let shell = &mut shells[triangle.owner as usize];
        let [a, b, c] = triangle.points(vertices).map(|point| sub(point, shell.bounds.center()));
        shell.volume += dot(a, cross(b, c)) / 6.0;
    }
    Ok(shells)
}

#[inline(always)]
fn prefetch_ahead(vertices: &[Point], triangles: &[Triangle], number: usize) {
    triangles.get(number + LOOKAHEAD).inspect(|triangle| triangle.prefetch(vertices));
}

/// Groups the patches that only together make a surface, and says of each if its group is closed.
fn join_open_patches(
    triangles: &[Triangle],
    topology: &Topology,
    bounds: &[Aabb<f64, 3>],
) -> Result<(Groups, Vec<bool>)> {
    let (mut groups, mut open) = (Groups::new(bounds.len()), Vec::new());
    let patch_of = |triangle: usize| triangles[triangle].owner as usize;
    for seam in &topology.seams {
        let mut patches: Vec<usize> =
            seam.sides.iter().map(|side| patch_of(side.triangle())).collect();
        // Where very many sheets meet, it is not worth telling which of them end there.
        if patches.len() <= 16 {
            patches
                .retain(|&patch| seam.excess(&topology.reversed, |at| patch_of(at) == patch) != 0);
        }
        patches.iter().for_each(|&patch| groups.join(patches[0], patch, false));
        if seam.excess(&topology.reversed, |_| true) != 0 {
            open.push(patches[0]);
        }
    }
    let mut closed = vec![true; bounds.len()];
    open.iter().for_each(|&patch| closed[groups.find(patch).0] = false);
    (0..bounds.len()).for_each(|patch| closed[patch] = closed[groups.find(patch).0]);

    // A lone open patch does not show which way is out, but those across its cracks help.
    let open: Vec<usize> = (0..bounds.len()).filter(|&patch| !closed[patch]).collect();
    let near = |&patch: &usize| {
        bounds[patch]
            .grown(0.01 * bounds[patch].extent())
            .intersection(&Aabb::at([0.0; 3]).grown(1e150))
    };
    let boxes: Vec<_> = open.iter().map(near).collect();
    let tree = BoxTree::new(&boxes)?;
    for (&patch, bounds) in open.iter().zip(&boxes) {
        tree.for_each_meeting(bounds, |other| groups.join(patch, open[other], false))?;
    }
    Ok((groups, closed))
}
