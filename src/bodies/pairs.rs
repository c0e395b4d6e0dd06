use super::BoxTree;
use super::sweep::{Met, Sweep};
use crate::batch::{
    DEFAULT_MAX_BYTES, UNCOUNTED_BYTES, collect, join_into, map_jobs, too_large, worth_threads,
};
use crate::geometry::periodic::Tiling;
use crate::geometry::real::check_length;
use crate::geometry::vector::per_axis;
use crate::{Aabb, PeriodicBox, Real, Result, Sphere};
use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Rows in one job.
const JOB: usize = 2048;

/// Which pairs of bodies count as overlapping.
#[derive(Clone, Copy, Debug)]
pub struct PairOptions<'a, T: Real, const D: usize> {
    /// Pair this tree's bodies with those of another, as `[own, other]`, and not with each other.
    pub other: Option<&'a BoxTree<T, D>>,
    /// Also pair bodies whose gap is no more than this.
    pub margin: T,
    /// A periodic box, which the bodies need not be wrapped into. A pair then appears once for
    /// each image that overlaps, and a body can pair with itself.
    pub periodic: Option<PeriodicBox<D>>,
    /// A larger list is refused. The default is 8 GiB.
    pub max_bytes: u64,
}

impl<T: Real, const D: usize> Default for PairOptions<'_, T, D> {
    fn default() -> Self {
        Self { other: None, margin: T::ZERO, periodic: None, max_bytes: DEFAULT_MAX_BYTES }
    }
}

impl<T: Real, const D: usize> BoxTree<T, D> {
    /// Each pair of bodies that overlap or touch, once, as `[i, j]` with `i < j`.
    ///
    /// # Errors
    /// The result would pass 8 GiB.
    pub fn overlapping_pairs(&self) -> Result<Vec<[u32; 2]>> {
        collect(|pairs| self.overlapping_pairs_into(&PairOptions::default(), pairs))
    }

    /// Each pair of a body here and a body of `other` that overlap or touch, in that order.
    ///
    /// # Errors
    /// The result would pass 8 GiB.
    pub fn overlapping_pairs_between(&self, other: &Self) -> Result<Vec<[u32; 2]>> {
        collect(|pairs| {
            self.overlapping_pairs_into(
                &PairOptions { other: Some(other), ..Default::default() },
                pairs,
            )
        })
    }

    /// The overlapping pairs under `options`, reusing the storage of `pairs`.
    ///
    /// # Errors
    /// The margin is negative or not finite, or the result would pass its limit; `pairs` is then empty.
    pub fn overlapping_pairs_into(
        &self,
        options: &PairOptions<T, D>,
        pairs: &mut Vec<[u32; 2]>,
    ) -> Result<()> {
        pairs.clear();
        let (search, most) = (PairSearch::new(self, options)?, options.max_bytes / 8);
        // Threads list their pairs apart and then join them, which takes twice the room.
        let uncounted = most.min(UNCOUNTED_BYTES / 16);
        if search.list(uncounted, pairs).is_some() {
            return Ok(());
        }
        *pairs = Vec::new();
        let listed = if uncounted < most && search.count(most) <= most {
            search.list(most, pairs)
        } else {
            None
        };
        listed.ok_or_else(|| too_large(options.max_bytes))
    }

    /// The number of overlapping pairs under `options`.
    ///
    /// # Errors
    /// The margin is negative or not finite.
    pub fn count_pairs(&self, options: &PairOptions<T, D>) -> Result<u64> {
        Ok(PairSearch::new(self, options)?.count(u64::MAX))
    }

    /// Visits each overlapping pair `i`, `j` from the threads of the pool, with the periodic shift
    /// of `j` in box vectors. It stores nothing.
    ///
    /// # Errors
    /// The margin is negative or not finite.
    pub fn for_each_pair(
        &self,
        options: &PairOptions<T, D>,
        visit: impl Fn(usize, usize, [i32; D]) + Sync,
    ) -> Result<()> {
        let search = PairSearch::new(self, options)?;
        let (sweep, [rows, tree]) = (search.sweep(), search.sets());
        map_jobs(sweep.rows.arena.jobs(JOB).collect(), |twigs| {
            sweep.run(twigs, &mut |met| {
                let shift = met.shift;
                met.for_each(|row, body| {
                    let ((i, from), (j, to)) = (rows.original(row), tree.original(body));
                    let shift = per_axis!(|a| shift[a] + from[a] - to[a]);
                    if search.swapped || (sweep.own && j < i) {
                        visit(j, i, shift.map(|n| -n))
                    } else {
                        visit(i, j, shift)
                    }
                });
                Some(())
            })
        });
        Ok(())
    }
}

/// A tree, or a copy whose bodies are wrapped into a periodic box.
struct Set<'a, T: Real, const D: usize> {
    tree: Cow<'a, BoxTree<T, D>>,
    /// By index, the shift from where each body is now to where it was given. Empty if all are 0.
    wraps: Vec<[i32; D]>,
}

impl<'a, T: Real, const D: usize> Set<'a, T, D> {
    /// Bodies are wrapped only if they are spread over so many boxes that it saves work.
    fn new(tree: &'a BoxTree<T, D>, cell: Option<PeriodicBox<D>>) -> Result<Self> {
        let plain = Self { tree: Cow::Borrowed(tree), wraps: Vec::new() };
        let Some(cell) = cell.filter(|_| !tree.is_empty()) else { return Ok(plain) };
        let occupied = plain.occupied(&cell);
        [occupied.min, occupied.max]
            .into_iter()
            .try_for_each(|corner| Tiling::check_fractions("body", corner))?;
        if occupied.extent() <= 2.0 {
            return Ok(plain);
        }
        let (tiling, bodies) = (Tiling::new(cell, Aabb::empty()), tree.bodies());
        let (mut wrapped, mut wraps) = (vec![bodies.get(0); tree.len()], vec![[0; D]; tree.len()]);
        for (position, &index) in tree.order().iter().enumerate() {
            let (mut body, index) = (bodies.get(position), index as usize);
            wraps[index] = tiling.wrap(body.core.center()).1;
            let back = |corner: [T; D]| {
                per_axis!(|axis| T::from_f64(corner[axis].into() - cell.offset(wraps[index])[axis]))
            };
            body.core = Aabb::new(back(body.core.min), back(body.core.max));
            wrapped[index] = body;
        }
        let tree = if tree.spheres {
            BoxTree::new(
                &wrapped
                    .iter()
                    .map(|body| Sphere::new(body.core.min, body.radius))
                    .collect::<Vec<_>>(),
            )
        } else {
            BoxTree::new(&wrapped.iter().map(|body| body.core).collect::<Vec<_>>())
        };
        Ok(Self { tree: Cow::Owned(tree?), wraps })
    }

    /// The range of the bodies' coordinates as fractions of `cell`.
    fn occupied(&self, cell: &PeriodicBox<D>) -> Aabb<f64, D> {
        let leaves = self
            .tree
            .arena
            .twigs()
            .iter()
            .flat_map(|twig| (0..twig.children as usize).map(|leaf| twig.bounds(leaf)));
        leaves.fold(Aabb::empty(), |all, leaf| all.hull(&cell.fractions_of(&leaf)))
    }

    /// The index of the body at a position, and how it was wrapped.
    fn original(&self, position: usize) -> (usize, [i32; D]) {
        let index = self.tree.order()[position] as usize;
        (index, self.wraps.get(index).copied().unwrap_or([0; D]))
    }
}

/// A checked search. The smaller of two sets gives the rows.
struct PairSearch<'a, T: Real, const D: usize> {
    rows: Set<'a, T, D>,
    other: Option<Set<'a, T, D>>,
    swapped: bool,
    margin: T,
    tiling: Option<Tiling<D>>,
}

impl<'a, T: Real, const D: usize> PairSearch<'a, T, D> {
    fn new(tree: &'a BoxTree<T, D>, options: &PairOptions<'a, T, D>) -> Result<Self> {
        let PairOptions { other, margin, periodic, .. } = *options;
        check_length("margin", margin)?;
        let swapped = other.filter(|other| other.len() < tree.len());
        let (rows, other) = swapped.map_or((tree, other), |other| (other, Some(tree)));
        let (rows, other) =
            (Set::new(rows, periodic)?, other.map(|other| Set::new(other, periodic)).transpose()?);
        let mut search = Self { rows, other, swapped: swapped.is_some(), margin, tiling: None };
        if let Some(cell) = periodic.filter(|_| !search.rows.tree.is_empty()) {
            let [rows, tree] = search.sets().map(|set| set.occupied(&cell));
            let reach = cell.fractions_of(&Aabb::at([T::ZERO; D]).grown(margin + margin));
            let span =
                |a: usize| rows.max[a] - rows.min[a] + tree.max[a] - tree.min[a] + reach.max[a];
            crate::geometry::periodic::check_images("largest body", (0..D).map(span))?;
            search.tiling = Some(Tiling::covering(cell, tree));
        }
        Ok(search)
    }

    fn sets(&self) -> [&Set<'a, T, D>; 2] {
        [&self.rows, self.other.as_ref().unwrap_or(&self.rows)]
    }

    fn sweep(&self) -> Sweep<'_, T, D> {
        let [rows, tree] = self.sets().map(|set| &*set.tree);
        Sweep { rows, tree, own: self.other.is_none(), margin: self.margin, tiling: self.tiling }
    }

    /// The number of pairs. It stops soon after passing `enough`.
    fn count(&self, enough: u64) -> u64 {
        let (sweep, total) = (self.sweep(), AtomicU64::new(0));
        map_jobs(sweep.rows.arena.jobs(JOB).collect(), |twigs| {
            sweep.run(twigs, &mut |met| {
                (total.fetch_add(met.count() as u64, Relaxed) <= enough).then_some(())
            })
        });
        total.into_inner()
    }

    /// Fills `pairs`, which is empty. `None` if there are more than `most`.
    fn list(&self, most: u64, pairs: &mut Vec<[u32; 2]>) -> Option<()> {
        let (sweep, total) = (self.sweep(), AtomicU64::new(0));
        let (rows, bodies) = (sweep.rows.order(), sweep.tree.order());
        let fill = |twigs, pairs: &mut Vec<[u32; 2]>| {
            let start = pairs.len();
            sweep.run(twigs, &mut |met: Met<D>| {
                if total.load(Relaxed) + (pairs.len() - start) as u64 > most {
                    return None;
                }
                met.for_each(|row, body| {
                    let (i, j) = (rows[row], bodies[body]);
                    pairs.push(if sweep.own {
                        [i.min(j), i.max(j)]
                    } else if self.swapped {
                        [j, i]
                    } else {
                        [i, j]
                    });
                });
                Some(())
            })?;
            total.fetch_add((pairs.len() - start) as u64, Relaxed);
            Some(())
        };
        let jobs: Vec<_> = sweep.rows.arena.jobs(JOB).collect();
        if worth_threads(jobs.len()) {
            let parts = map_jobs(jobs, |twigs| {
                let mut part = Vec::new();
                fill(twigs, &mut part).map(|()| part)
            });
            join_into(&parts.into_iter().collect::<Option<Vec<_>>>()?, pairs);
        } else {
            jobs.into_iter().try_for_each(|twigs| fill(twigs, pairs))?;
        }
        (pairs.len() as u64 <= most).then_some(())
    }
}
