//! Numbering the leaves, and linking the branches.

use super::splits::{Family, Splits, count_split, leaves_under};
use crate::batch::map_jobs;
use std::ops::Range;
use std::sync::Arc;

/// A subtree with no more families than this is one job.
const JOB: usize = 2048;

/// The index of a leaf, or the number of a branch under the top bit.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Link(pub u32);

impl Link {
    const BRANCH: u32 = 1 << 31;
    /// A leaf that stands for all that is outside the grid.
    pub const OUTSIDE: Self = Self(Self::BRANCH - 1);

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::BRANCH == 0
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        (self.0 & !Self::BRANCH) as usize
    }
}

#[derive(Clone)]
pub(super) struct Layout<const D: usize> {
    /// The code of each leaf. Maps between meshes share it.
    pub codes: Arc<Vec<u64>>,
    /// The children of each branch.
    links: Vec<Link>,
    pub root: Link,
}

impl<const D: usize> Layout<D> {
    pub fn of(splits: &Splits<D>) -> Self {
        let Some((_, levels)) = splits.0.split_first() else {
            return Self { codes: Arc::new(vec![1]), links: Vec::new(), root: Link(0) };
        };
        let branches = splits.branches();
        let mut codes = vec![0; leaves_under::<D>(branches) as usize];
        let mut links = bytemuck::zeroed_vec(branches << D);
        let mut writer = Writer::<D> {
            pending: levels.iter().map(Vec::as_slice).collect(),
            codes: &mut codes,
            links: &mut links,
            next_leaf: 0,
            next_branch: 0,
        };
        let mut jobs = Vec::new();
        let root = writer.plan(1, 0, &mut jobs);
        map_jobs(jobs, |(mut writer, code)| writer.subtree(code, 0));
        Self { codes: Arc::new(codes), links, root }
    }

    pub fn branches(&self) -> usize {
        self.links.len() >> D
    }

    #[inline(always)]
    pub fn children(&self, branch: Link) -> &[Link] {
        &self.links[branch.number() << D..][..1 << D]
    }

    /// A branch's child, by the low bits of `key`. A leaf is its own child.
    #[inline(always)]
    pub fn child(&self, link: Link, key: u64) -> Link {
        if link.is_leaf() { link } else { self.children(link)[key as usize % (1 << D)] }
    }

    /// The link of the cell with this key, `levels` under `link`, or of a leaf that holds it.
    #[inline(always)]
    pub fn find(&self, mut link: Link, key: u64, levels: u32) -> Link {
        let mut bits = D as u32 * levels;
        while bits > 0 && !link.is_leaf() {
            bits -= D as u32;
            link = self.child(link, key >> bits);
        }
        link
    }

    /// The indices of the leaves under a link.
    #[inline]
    pub fn leaves(&self, link: Link) -> Range<usize> {
        let [first, last] = [0, u64::MAX].map(|corner| {
            let mut link = link;
            while !link.is_leaf() {
                link = self.child(link, corner);
            }
            link.number()
        });
        first..last + 1
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.codes[..]) + size_of_val(&self.links[..])
    }
}

/// Writes a subtree depth first, which meets each level's families in their order.
struct Writer<'a, const D: usize> {
    /// For each level under the subtree's root, the families not yet met.
    pending: Vec<&'a [Family]>,
    /// The room not yet written.
    codes: &'a mut [u64],
    links: &'a mut [Link],
    next_leaf: u32,
    next_branch: u32,
}

impl<const D: usize> Writer<'_, D> {
    fn subtree(&mut self, code: u64, level: usize) -> Link {
        self.branch(code, level, |this, child| this.subtree(child, level + 1))
    }

    /// [`subtree`](Self::subtree), but small subtrees are only given their room, and left as jobs.
    fn plan(&mut self, code: u64, level: usize, jobs: &mut Vec<(Self, u64)>) -> Link {
        let within = |(below, families): (usize, &&[Family])| {
            families.partition_point(|family| family.parent >> (D * below) == code)
        };
        let counts: Vec<usize> = self.pending[level..].iter().enumerate().map(within).collect();
        if counts.iter().sum::<usize>() > JOB {
            return self.branch(code, level, |this, child| this.plan(child, level + 1, jobs));
        }
        let own = self.pending[level..].iter_mut().zip(counts);
        let pending: Vec<_> =
            own.flat_map(|(families, count)| families.split_off(..count)).collect();
        let branches = 1 + pending.iter().map(|families| count_split(families)).sum::<usize>();
        let (leaves, link) =
            (leaves_under::<D>(branches) as usize, self.next_branch | Link::BRANCH);
        let codes = self.codes.split_off_mut(..leaves).expect("counted");
        let links = self.links.split_off_mut(..branches << D).expect("counted");
        jobs.push((Self { pending, codes, links, ..*self }, code));
        self.next_leaf += leaves as u32;
        self.next_branch += branches as u32;
        Link(link)
    }

    /// Writes one branch. `descend` writes each child that is a branch too.
    #[inline(always)]
    fn branch(
        &mut self,
        code: u64,
        level: usize,
        mut descend: impl FnMut(&mut Self, u64) -> Link,
    ) -> Link {
        let link = Link(self.next_branch | Link::BRANCH);
        let links = self.links.split_off_mut(..1 << D).expect("counted");
        self.next_branch += 1;
        let pending = self.pending.get_mut(level);
        let own = pending.filter(|it| it.first().is_some_and(|family| family.parent == code));
        match own.and_then(|families| families.split_off_first()) {
            None => self.leaves(code << D, links),
            Some(family) => {
                for child in 0..1 << D {
                    let code = code << D | child as u64;
                    if family.split >> child & 1 == 1 {
                        links[child] = descend(self, code);
                    } else {
                        self.leaves(code, &mut links[child..=child]);
                    }
                }
            }
        }
        link
    }

    /// Writes a leaf for each of `links`, with codes that count up from `first`.
    #[inline(always)]
    fn leaves(&mut self, first: u64, links: &mut [Link]) {
        let codes = self.codes.split_off_mut(..links.len()).expect("counted");
        for at in 0..links.len() {
            (codes[at], links[at]) = (first + at as u64, Link(self.next_leaf + at as u32));
        }
        self.next_leaf += links.len() as u32;
    }
}
