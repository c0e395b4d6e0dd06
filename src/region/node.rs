use crate::State;
use crate::shape::block::States;
use crate::simd::low_bits;
use fearless_simd::{mask8x64, prelude::*, u8x64};

/// 64 cells, each empty, partial, full or split. Bit `i` of a mask is the cell whose Morton key
/// ends in the six bits `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Node {
    /// Partial or split: the low bit of each cell's code.
    pub(super) low: u64,
    /// Full or split: the high bit.
    pub(super) high: u64,
}

const _: () = assert!(size_of::<Node>() == 16);

/// The code of a split cell. A leaf's code is its [`State`].
pub(super) const SPLIT: u8 = 3;

impl Node {
    /// The cells that miss the solid.
    #[inline(always)]
    pub fn empty(self) -> u64 {
        !(self.low | self.high)
    }

    /// The leaves that are partial.
    #[inline(always)]
    pub fn partial(self) -> u64 {
        self.low & !self.high
    }

    /// The cells that lie in the solid.
    #[inline(always)]
    pub fn full(self) -> u64 {
        self.high & !self.low
    }

    /// The cells that have a node in the next tier.
    #[inline(always)]
    pub fn split(self) -> u64 {
        self.low & self.high
    }

    /// 64 cells of one code.
    #[inline(always)]
    pub(super) fn filled(code: u8) -> Self {
        Self { low: u64::from(code & 1).wrapping_neg(), high: u64::from(code >> 1).wrapping_neg() }
    }

    /// A shape's answer, with partial cells to be split.
    #[inline(always)]
    pub(super) fn refining(states: States) -> Self {
        Self { low: states.partial(), high: states.touched }
    }

    /// The cells' states, in which a split cell is partial.
    #[inline(always)]
    pub(super) fn states(self) -> States {
        States { full: self.full(), touched: !self.empty() }
    }

    #[inline(always)]
    pub(super) fn code(self, cell: usize) -> u8 {
        (self.low >> cell & 1 | (self.high >> cell & 1) << 1) as u8
    }

    /// Gives `cells` the code `code`.
    #[inline(always)]
    pub(super) fn paint(&mut self, cells: u64, code: u8) {
        let paint = Self::filled(code).only(cells);
        *self = Self { low: self.low & !cells | paint.low, high: self.high & !cells | paint.high };
    }

    /// Empty but for `cells`.
    #[inline(always)]
    pub(super) fn only(self, cells: u64) -> Self {
        Self { low: self.low & cells, high: self.high & cells }
    }

    /// The `width` cells from `start`, moved to the front.
    #[inline(always)]
    pub(super) fn span(self, start: usize, width: usize) -> Self {
        Self { low: self.low >> start, high: self.high >> start }.only(low_bits(width))
    }

    /// Fills empty cells from `start` on with those of `span`.
    #[inline(always)]
    pub(super) fn insert(&mut self, start: usize, span: Self) {
        self.low |= span.low << start;
        self.high |= span.high << start;
    }

    /// The code that the `width` cells from `start` share, or [`SPLIT`] if they differ.
    #[inline(always)]
    pub(super) fn merged_code(self, start: usize, width: usize) -> u8 {
        let Self { low, high } = self.span(start, width);
        // All zeros and all ones are the two patterns that adding one takes to 0 or 1.
        let uniform = (low.wrapping_add(1) | high.wrapping_add(1)) & low_bits(width) <= 1;
        std::hint::select_unpredictable(uniform, (low & 1 | (high & 1) << 1) as u8, SPLIT)
    }

    /// The [`merged_code`](Self::merged_code) of each of the first `count` runs of `each` cells.
    #[inline(always)]
    pub(super) fn summary(self, each: usize, count: usize) -> Self {
        let (changes, mut summary) = (self.changes(), Self::default());
        for run in 0..count {
            let mixed = u64::from(changes >> (run * each) & low_bits(each) >> 1 != 0);
            let Self { low, high } = self.span(run * each, 1);
            summary.insert(run, Self { low: low | mixed, high: high | mixed });
        }
        summary
    }

    /// The cells whose code differs from that of the next.
    #[inline(always)]
    pub(super) fn changes(self) -> u64 {
        self.low ^ self.low >> 1 | self.high ^ self.high >> 1
    }

    /// Whether all 64 cells are equal leaves.
    #[inline(always)]
    pub(super) fn is_uniform(self) -> bool {
        (self.low.wrapping_add(1) | self.high.wrapping_add(1)) >> 1 | self.split() == 0
    }

    /// A byte for each cell, chosen by its code.
    #[inline(always)]
    pub(super) fn bytes<S: Simd>(self, simd: S, by_code: [u8; 4]) -> u8x64<S> {
        let low = mask8x64::from_bitmask(simd, self.low);
        let leaf = low.select(u8x64::splat(simd, by_code[1]), u8x64::splat(simd, by_code[0]));
        let other = low.select(u8x64::splat(simd, by_code[3]), u8x64::splat(simd, by_code[2]));
        mask8x64::from_bitmask(simd, self.high).select(other, leaf)
    }

    #[inline(always)]
    pub(super) fn splits_before(self, cell: usize) -> usize {
        (self.split() & !(u64::MAX << cell)).count_ones() as usize
    }
}

/// The state that a code stands for. A split cell is never uniform, so it is partial.
#[inline(always)]
pub(super) fn state_of(code: u8) -> State {
    match code {
        0 => State::Empty,
        2 => State::Full,
        _ => State::Partial,
    }
}

/// Whether any of `nodes` is uniform, with no branch for each.
#[inline(always)]
pub(super) fn any_uniform(nodes: &[Node]) -> bool {
    let mut any = false;
    for node in nodes {
        any |= node.is_uniform();
    }
    any
}
