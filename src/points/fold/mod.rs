//! Long-range sums, as in Barnes-Hut: far points act together, through a value folded up the tree.

mod cubes;

use super::PointTree;
use crate::batch::{map_items, map_jobs};
use crate::error::{Fault, require};
use crate::geometry::vector::per_axis;
use crate::scatter::Scatter;
use crate::simd::lanes::LANES;
use crate::simd::{inlined, vectorized};
use crate::{Aabb, Real, Result};
use cubes::{BUCKET, Cubes};
use std::ops::Range;

/// The most points that walk together.
const GROUP: usize = 64;
/// Groups in one job.
const JOB: usize = 8;

/// A value for each point and each subtree of a [`PointTree`], from [`PointTree::fold`].
#[derive(Clone, Debug)]
pub struct Folded<T, V, const D: usize> {
    tree: Cubes<T, D>,
    /// Those of the points, then those of the cubes.
    values: Vec<V>,
}

/// Space that one job reuses.
#[derive(Default)]
struct Lists {
    opened: Vec<usize>,
    /// Places in `values`.
    sources: Vec<usize>,
}

impl<T: Real, const D: usize> PointTree<T, D> {
    /// Folds a value, such as a mass and its center, up the tree. `of_point` gives the value of
    /// the point with some index, and `merge` makes one of several, never of none.
    ///
    /// # Errors
    /// The tree is periodic.
    pub fn fold<V: Copy + Send + Sync>(
        &self,
        of_point: impl Fn(usize) -> V + Send + Sync,
        merge: impl Fn(&[V]) -> V,
    ) -> Result<Folded<T, V, D>> {
        require(self.tiling.is_none(), "tree", Fault::Periodic)?;
        let (tree, len) = (Cubes::of(&self.arena), self.len());
        let mut values = map_items(&tree.points, |point| of_point(point.index as usize));
        values.extend(values.first().copied().into_iter().cycle().take(tree.cubes.len()));
        for (number, cube) in tree.cubes.iter().enumerate().rev() {
            values[len + number] = merge(match cube.children.is_empty() {
                true => &values[cube.points()],
                false => &values[len..][cube.children.clone()],
            });
        }
        Ok(Folded { tree, values })
    }
}

impl<T: Real, V: Copy + Send + Sync, const D: usize> Folded<T, V, D> {
    /// The value of all points together; `None` if there are none.
    pub fn total(&self) -> Option<V> {
        self.values.get(self.tree.points.len()).copied()
    }

    /// For each point, the sum of `term(index, point, value)` over all other points, in which a
    /// subtree's value stands in for its points unless it is opened.
    ///
    /// Up to 64 close points walk together. `opens(group, subtree, value)` gets their bounds and
    /// those of a subtree. One that holds the group is always opened. The order of the sums does
    /// not depend on the thread count or the instruction set.
    ///
    /// `term` is vectorized across the group if it is plain arithmetic. Mark a long closure
    /// `#[inline(always)]`. It may be given a point's own value, and that result is dropped.
    ///
    /// ```
    /// use zoctree::PointTree;
    ///
    /// // The potential of equal masses. A value is a mass and the sum of its positions.
    /// let points = [[0.0, 0.0], [3.0, 4.0], [-3.0, 4.0]];
    /// let tree = PointTree::new(&points)?;
    /// let masses = tree.fold(
    ///     |i| [1.0, points[i][0], points[i][1]],
    ///     |parts| [0, 1, 2].map(|at| parts.iter().map(|part| part[at]).sum::<f64>()),
    /// )?;
    /// let potentials = masses.sum(
    ///     |group, subtree, &[m, x, y]| subtree.extent() > 0.5 * group.distance_to([x / m, y / m]),
    ///     |_, at, &[m, x, y]| [-m / (x / m - at[0]).hypot(y / m - at[1])],
    /// );
    /// assert_eq!(potentials[0], [-0.4]);
    /// # Ok::<(), zoctree::Error>(())
    /// ```
    pub fn sum<const N: usize>(
        &self,
        opens: impl Fn(&Aabb<T, D>, &Aabb<T, D>, &V) -> bool + Sync,
        term: impl Fn(usize, [T; D], &V) -> [T; N] + Sync,
    ) -> Vec<[T; N]> {
        const { assert!(N > 0, "a term has at least one number") };
        let mut sums = bytemuck::zeroed_vec::<T>(N * self.tree.points.len());
        let by_index = Scatter::new(&mut sums);
        map_jobs(self.tree.groups(GROUP).chunks(JOB).collect(), |groups| {
            let mut lists = Lists::default();
            for (group, bounds) in groups {
                let count = vectorized!(_ => self.gather(group, bounds, &opens, &mut lists));
                for start in group.clone().step_by(LANES) {
                    let (targets, sources) =
                        (start..group.end.min(start + LANES), &lists.sources[..count]);
                    // Half as many lanes waste less on the last few points.
                    if targets.len() <= LANES / 2 {
                        self.add_up::<{ LANES / 2 }, N>(group, targets, sources, &term, &by_index);
                    } else {
                        self.add_up::<LANES, N>(group, targets, sources, &term, &by_index);
                    }
                }
            }
        });
        drop(by_index);
        bytemuck::cast_vec(sums)
    }

    /// Lists the values that act on a group from outside it, and returns their number. A cube is
    /// written to both lists and kept in one, which takes no branch.
    #[inline(always)]
    fn gather(
        &self,
        group: &Range<usize>,
        bounds: &Aabb<T, D>,
        opens: &impl Fn(&Aabb<T, D>, &Aabb<T, D>, &V) -> bool,
        Lists { opened, sources }: &mut Lists,
    ) -> usize {
        let (cubes, len) = (&self.tree.cubes, self.tree.points.len());
        let (mut done, mut pending, mut count) = (0, usize::from(group.len() < len), 0);
        while done < pending {
            if sources.len() < count.max(pending) + BUCKET {
                sources.resize(2 * (sources.len() + BUCKET), 0);
                opened.resize(sources.len(), 0);
            }
            let (cube, opened, sources) = (&cubes[opened[done]], &mut opened[..], &mut sources[..]);
            done += 1;
            if cube.children.is_empty() {
                for (at, source) in sources[count..][..BUCKET].iter_mut().enumerate() {
                    *source = cube.points().start + at;
                }
                count += cube.points().len();
            }
            let children = cubes[cube.children.clone()].iter();
            for (child, number) in children.zip(cube.children.clone()) {
                let Range { start, end } = child.points();
                let holds = (start < group.end) & (group.start < end);
                let open = holds | opens(bounds, &child.bounds, &self.values[len + number]);
                (opened[pending], sources[count]) = (number, len + number);
                pending += usize::from(open & ((start < group.start) | (group.end < end)));
                count += usize::from(!open);
            }
        }
        count
    }

    /// Writes the sums of up to `WIDTH` points of a group.
    fn add_up<const WIDTH: usize, const N: usize>(
        &self,
        group: &Range<usize>,
        targets: Range<usize>,
        sources: &[usize],
        term: &impl Fn(usize, [T; D], &V) -> [T; N],
        by_index: &Scatter<T>,
    ) {
        // Spare lanes repeat the last point, so `term` sees only real ones.
        let points: [_; WIDTH] = std::array::from_fn(|lane| {
            self.tree.points[(targets.start + lane).min(targets.end - 1)]
        });
        let axes = per_axis!(|axis| points.map(|point| point.at[axis]));
        let sums = vectorized!(_ => {
            let add = inlined!(|mut sums: [[T; WIDTH]; N], source: &V| {
                for lane in 0..WIDTH {
                    let term = term(points[lane].index as usize, per_axis!(|axis| axes[axis][lane]), source);
                    for part in 0..N {
                        sums[part][lane] += term[part];
                    }
                }
                sums
            });
            let mut sums = [[T::ZERO; WIDTH]; N];
            for &source in sources {
                sums = add(sums, &self.values[source]);
            }
            // A member's own lane is put back, which leaves the arithmetic free of conditions.
            let mut all = sums;
            for member in group.clone() {
                let before = all;
                all = add(before, &self.values[member]);
                if let Some(lane) = member.checked_sub(targets.start).filter(|&lane| lane < WIDTH) {
                    for part in 0..N {
                        all[part][lane] = before[part][lane];
                    }
                }
            }
            all
        });
        for (lane, point) in points[..targets.len()].iter().enumerate() {
            let row = by_index.row(N * point.index as usize, N);
            row.zip(&sums).for_each(|(place, part)| place.set(part[lane]));
        }
    }
}
