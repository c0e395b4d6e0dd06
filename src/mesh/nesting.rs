//! Which shells lie in which, and so which face the wrong way and which are cavities.

use super::index::Index;
use super::shells::Shell;
use super::{MeshReport, OPEN_BODY, Point, Triangle};
use crate::{BoxTree, Result};

/// A shell lies in another if all of this many points on it do.
const SAMPLES: usize = 32;

/// Reverses each inside-out outermost shell with its contents, gives each triangle the number of
/// its body in place of its shell's, and returns the number of bodies, the open one included.
pub(super) fn assign_bodies(
    vertices: &[Point],
    triangles: &mut [Triangle],
    shells: &[Shell],
    reversed: &mut [bool],
    report: &mut MeshReport,
) -> Result<u32> {
    let roots = outermost(vertices, triangles, shells)?;
    let inside_out = |shell: usize| shells[roots[shell]].volume < 0.0;
    let volume =
        |shell: usize| if inside_out(shell) { -shells[shell].volume } else { shells[shell].volume };
    let (mut hollow, mut open) = (vec![false; shells.len()], vec![false; shells.len()]);
    for (shell, &root) in roots.iter().enumerate() {
        hollow[root] |= volume(shell) < 0.0;
        report.cavities += usize::from(volume(shell) < 0.0);
        report.volume += volume(shell);
    }
    // A shell with cavities is one body with all that it holds. Other shells are bodies alone.
    let leader = |shell: usize| if hollow[roots[shell]] { roots[shell] } else { shell };
    (0..shells.len()).for_each(|shell| open[leader(shell)] |= !shells[shell].closed);
    let (mut bodies, mut count) = (vec![OPEN_BODY; shells.len()], OPEN_BODY + 1);
    for shell in (0..shells.len()).filter(|&shell| leader(shell) == shell && !open[shell]) {
        bodies[shell] = count;
        count += 1;
    }
    for (triangle, reversed) in triangles.iter_mut().zip(reversed) {
        let shell = triangle.owner as usize;
        if inside_out(shell) {
            triangle.reverse();
            *reversed ^= true;
        }
        triangle.owner = bodies[leader(shell)];
        report.reversed_faces += usize::from(*reversed);
    }
    Ok(count)
}

/// For each shell, the largest that it lies in, or itself.
fn outermost(vertices: &[Point], triangles: &[Triangle], shells: &[Shell]) -> Result<Vec<usize>> {
    let mut roots: Vec<usize> = (0..shells.len()).collect();
    // Shells that all face one way unite, wherever they lie.
    if shells.iter().all(|shell| shell.volume >= 0.0)
        || shells.iter().all(|shell| shell.volume < 0.0)
    {
        return Ok(roots);
    }
    let (index, samples) =
        (Index::new(vertices.to_vec(), triangles), samples(vertices, triangles, shells));
    let tree = BoxTree::new(&shells.iter().map(|shell| shell.bounds).collect::<Vec<_>>())?;
    let size = |shell: usize| shells[shell].volume.abs();
    let mut by_size = roots.clone();
    by_size.sort_by(|&a, &b| size(b).total_cmp(&size(a)));
    for shell in by_size {
        let holds = |&other: &usize| {
            let inside = |&&point: &&Point| {
                let (winding, on) = index.on_line(point, |line| line.winding(other as u32));
                on.is_some() || winding != 0
            };
            // A ray may leave an open shell through a hole.
            let needed = if shells[other].closed {
                samples[shell].len()
            } else {
                samples[shell].len() / 2 + 1
            };
            let around = shells[other].bounds.hull(&shells[shell].bounds) == shells[other].bounds;
            size(other) > size(shell)
                && around
                && samples[shell].iter().filter(inside).count() >= needed
        };
        let others =
            tree.meeting(&shells[shell].bounds.min)?.into_iter().map(|other| other as usize);
        if let Some(container) = others.filter(holds).max_by(|&a, &b| size(a).total_cmp(&size(b))) {
            roots[shell] = roots[container];
        }
    }
    Ok(roots)
}

/// For each shell, its extreme vertices along some directions: those most likely to stick out.
fn samples(vertices: &[Point], triangles: &[Triangle], shells: &[Shell]) -> Vec<Vec<Point>> {
    let directions: [Point; SAMPLES] = std::array::from_fn(|n| {
        let z = (2 * n + 1) as f64 / SAMPLES as f64 - 1.0;
        let (sin, cos) = (2.4 * n as f64).sin_cos();
        [cos * (1.0 - z * z).sqrt(), sin * (1.0 - z * z).sqrt(), z]
    });
    let (mut extremes, mut seen) =
        (vec![[(f64::NEG_INFINITY, 0); SAMPLES]; shells.len()], vec![u32::MAX; vertices.len()]);
    for triangle in triangles {
        for vertex in triangle.corners.map(|corner| corner as usize) {
            if std::mem::replace(&mut seen[vertex], triangle.owner) != triangle.owner {
                for (extreme, direction) in
                    extremes[triangle.owner as usize].iter_mut().zip(directions)
                {
                    let along = crate::geometry::vector::dot(direction, vertices[vertex]);
                    *extreme = if along > extreme.0 { (along, vertex) } else { *extreme };
                }
            }
        }
    }
    extremes
        .iter()
        .map(|extremes| extremes.iter().map(|&(_, vertex)| vertices[vertex]).collect())
        .collect()
}
