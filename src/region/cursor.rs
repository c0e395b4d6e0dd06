//! The tree seen one level at a time, whatever the nodes that hold it.

use super::node::{SPLIT, state_of};
use super::{Node, Region};
use crate::geometry::Real;
use crate::simd::{Bits, low_bits};
use crate::{Cell, State};

/// A cell of any level: the span of a node's cells that it covers.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a, const D: usize> {
    region: &'a Region<D>,
    index: usize,
    start: usize,
    width: usize,
}

impl<'a, const D: usize> Cursor<'a, D> {
    #[inline(always)]
    pub fn root(region: &'a Region<D>) -> Self {
        Self { region, index: 0, start: 0, width: region.tiers().width(0) }
    }

    /// The cursor for `cell`, or for a leaf that holds it.
    #[inline(always)]
    pub fn at(region: &'a Region<D>, cell: Cell<D>) -> Self {
        let (mut cursor, mut bits) = (Self::root(region), D as u32 * cell.level);
        while bits > 0 && cursor.width > 1 {
            let step = bits.min(cursor.width.ilog2());
            bits -= step;
            cursor = cursor.part((cell.key >> bits) as usize % (1 << step), cursor.width >> step);
        }
        cursor
    }

    #[inline(always)]
    pub fn code(self) -> u8 {
        self.node().merged_code(self.start, self.width)
    }

    #[inline(always)]
    pub fn is_split(self) -> bool {
        self.code() == SPLIT
    }

    /// The child with this index. A node's leaf is its own child.
    #[inline(always)]
    pub fn child(self, child: usize) -> Self {
        if self.width == 1 { self } else { self.part(child, self.width >> D) }
    }

    /// The node's cells that this one covers, moved to the front, and their number.
    #[inline(always)]
    pub fn span(self) -> (Node, usize) {
        (self.node().span(self.start, self.width), self.width)
    }

    #[inline(always)]
    fn part(self, part: usize, width: usize) -> Self {
        let start = self.start + part * width;
        if width == 1 && self.node().code(start) == SPLIT {
            return self.enter(start);
        }
        Self { start, width, ..self }
    }

    /// The codes of the `count` cells, at most 64, that this one divides into.
    #[inline(always)]
    pub fn divided(self, count: usize) -> Node {
        if self.width >= count {
            return self.summarized(count);
        }
        // The node holds the upper levels, and each of its children a part of the lower.
        let (own, each) = (self.node().span(self.start, self.width), count / self.width);
        let mut divided = Node::default();
        for cell in Bits(!own.empty()) {
            let part = match own.code(cell) {
                SPLIT => self.enter(self.start + cell).summarized(each),
                code => Node::filled(code).only(low_bits(each)),
            };
            divided.insert(cell * each, part);
        }
        divided
    }

    #[inline(always)]
    fn summarized(self, count: usize) -> Node {
        let (node, each) = (self.node(), self.width / count);
        if each == 1 {
            return node.span(self.start, count);
        }
        node.span(self.start, self.width).summary(each, count)
    }

    #[inline(always)]
    fn enter(self, cell: usize) -> Self {
        Self { index: self.region.child(self.index, cell), start: 0, width: 64, ..self }
    }

    #[inline(always)]
    fn node(self) -> Node {
        self.region.nodes[self.index]
    }
}

impl<const D: usize> Region<D> {
    /// The state of a cell of any level. A cell that is divided further is partial.
    pub fn state(&self, cell: Cell<D>) -> State {
        state_of(Cursor::at(self, cell).code())
    }

    /// The merged leaf that holds `point`; `None` if the point is outside the grid or NaN.
    pub fn leaf_at<T: Real>(&self, point: [T; D]) -> Option<(Cell<D>, State)> {
        let Cell { key, level: depth } = self.grid.cell_at(point)?;
        let (mut cursor, mut level) = (Cursor::root(self), 0);
        while cursor.is_split() {
            level += 1;
            cursor = cursor.child((key >> (D as u32 * (depth - level))) as usize % (1 << D));
        }
        Some((Cell { key: key >> (D as u32 * (depth - level)), level }, state_of(cursor.code())))
    }

    /// The merged leaves in depth-first order, empty ones too.
    pub fn leaves(&self) -> impl Iterator<Item = (Cell<D>, State)> {
        let mut pending = vec![(Cell::ROOT, Cursor::root(self))];
        std::iter::from_fn(move || {
            loop {
                let (cell, cursor) = pending.pop()?;
                if !cursor.is_split() {
                    return Some((cell, state_of(cursor.code())));
                }
                let open = |child: Cell<D>| (child, cursor.child(child.key as usize % (1 << D)));
                pending.extend(cell.children().rev().map(open));
            }
        })
    }

    /// The level of the smallest merged leaf: the least depth that holds this tree.
    pub fn leaf_depth(&self) -> u32 {
        let (tier, nodes) = self.tier_ranges(0, 0..1).last().unwrap_or((0, 0..1));
        let mut level = self.tiers().level(tier);
        let used = self.tiers().width(tier);
        let uniform = |width: usize| {
            let starts = || (0..used).step_by(width);
            let mut nodes = self.nodes[nodes.clone()].iter();
            nodes.all(|node| starts().all(|start| node.merged_code(start, width) != SPLIT))
        };
        let mut width = 1 << D;
        while width <= used && uniform(width) {
            (level, width) = (level - 1, width << D);
        }
        level
    }
}
