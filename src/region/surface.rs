use super::Region;
use crate::{Cell, Error, Result, State};
use rustc_hash::FxHashMap;

/// The most squares in a surface. With their vertices they take some 3 GB while it is made.
const MAX_SQUARES: u64 = 1 << 25;

impl Region<3> {
    /// The vertices and triangles of the surface of [`outer`](Self::outer): closed, and facing out.
    /// All squares are as small as the smallest leaf, so that their edges match.
    ///
    /// # Errors
    /// There would be more than 2²⁶ triangles.
    #[allow(clippy::type_complexity, reason = "the two arrays that `Mesh::new` takes")]
    pub fn surface(&self) -> Result<(Vec<[f64; 3]>, Vec<[u32; 3]>)> {
        let outer = self.outer();
        let (depth, mut faces, mut squares) = (outer.leaf_depth(), Vec::new(), 0);
        for (leaf, _) in outer.leaves().filter(|leaf| leaf.1 == State::Full) {
            for (axis, upper) in (0..6).map(|face| (face / 2, face % 2 == 1)) {
                outer.exposed_parts(leaf, axis, upper, &mut |part| {
                    faces.push((part, axis, upper));
                    squares += 1 << (2 * (depth - part.level));
                });
            }
            if squares > MAX_SQUARES {
                return Err(Error::ResultTooLarge {
                    limit: 48 * MAX_SQUARES,
                    advice: "coarsen the region first",
                });
            }
        }
        let (mut vertices, mut triangles, mut numbers) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        for (cell, axis, upper) in faces {
            let (side, across) = (1 << (depth - cell.level), [(axis + 1) % 3, (axis + 2) % 3]);
            for (u, v) in (0..side).flat_map(|u| (0..side).map(move |v| (u, v))) {
                let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[du, dv]| {
                    let mut corner = cell.coordinates().map(|c| c * side);
                    corner[axis] += u32::from(upper) * side;
                    corner[across[0]] += u + du;
                    corner[across[1]] += v + dv;
                    *numbers.entry(corner).or_insert_with(|| {
                        vertices.push(self.grid.cell_bounds(depth, corner).min);
                        vertices.len() as u32 - 1
                    })
                });
                triangles.extend(if upper {
                    [[a, b, c], [a, c, d]]
                } else {
                    [[a, c, b], [a, d, c]]
                });
            }
        }
        Ok((vertices, triangles))
    }

    /// Visits the largest parts of `cell` whose face on one side has nothing against it.
    fn exposed_parts(
        &self,
        cell: Cell<3>,
        axis: usize,
        upper: bool,
        visit: &mut dyn FnMut(Cell<3>),
    ) {
        let mut step = [0; 3];
        step[axis] = if upper { 1 } else { -1 };
        match cell.neighbor(step).map_or(State::Empty, |neighbor| self.state(neighbor)) {
            State::Empty => visit(cell),
            State::Full => {}
            State::Partial => {
                let on_face = cell.children().filter(|child| (child.key >> axis & 1 == 1) == upper);
                on_face.for_each(|child| self.exposed_parts(child, axis, upper, visit));
            }
        }
    }
}
