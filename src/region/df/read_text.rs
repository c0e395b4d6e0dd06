use super::input::{AHEAD, Input};
use super::parse::Codes;
use crate::region::Node;
use crate::region::node::SPLIT;
use crate::simd::low_bits;
use crate::{Error, Result, State};
use fearless_simd::{prelude::*, u8x64};
use std::hint::select_unpredictable;

pub(super) struct Reader<'a> {
    input: Input<'a>,
    /// The groups that the last leaf completed, each of which a `)` may close.
    closable: u32,
}

impl<'a> Reader<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { input, closable: 0 }
    }

    /// The next byte that is neither white space nor a closing bracket in its place.
    #[inline(always)]
    fn symbol(&mut self) -> Result<Option<u8>> {
        loop {
            match self.input.peek()? {
                Some(b')') if self.closable > 0 => self.closable -= 1,
                Some(b' ' | b'\t' | b'\r' | b'\n') => {}
                symbol => return Ok(symbol),
            }
            self.input.advance(1);
        }
    }

    #[cold]
    fn unexpected(&self, symbol: Option<u8>, children: usize) -> Error {
        self.input.error(match symbol {
            None => format!("the text ends before the tree does; each `(` has {children} children"),
            Some(b')') => format!("`)` comes before its `(` has {children} children"),
            Some(other) => {
                format!("expected `(`, `B`, `W` or `G`, found `{}`", other.escape_ascii())
            }
        })
    }
}

/// The code of each symbol; [`NO_SYMBOL`] for other bytes.
const CODES: [u8; 256] = {
    let mut codes = [NO_SYMBOL; 256];
    (codes[b'W' as usize], codes[b'w' as usize]) = (State::Empty as u8, State::Empty as u8);
    (codes[b'G' as usize], codes[b'g' as usize]) = (State::Partial as u8, State::Partial as u8);
    (codes[b'B' as usize], codes[b'b' as usize]) = (State::Full as u8, State::Full as u8);
    codes[b'(' as usize] = SPLIT;
    codes
};
const NO_SYMBOL: u8 = 4;

impl<const D: usize> Codes<D> for Reader<'_> {
    type Group = ();

    fn error(&self, cause: String) -> Error {
        self.input.error(cause)
    }

    fn start(&mut self) -> Result<()> {
        self.input.peek()?;
        self.input.skip("\u{feff}".as_bytes());
        Ok(())
    }

    #[inline(always)]
    fn next(&mut self, (): &mut ()) -> Result<u8> {
        let symbol = self.symbol()?;
        let code = CODES[usize::from(symbol.unwrap_or(0))];
        if code == NO_SYMBOL {
            return Err(self.unexpected(symbol, 1 << D));
        }
        self.closable = 0;
        self.input.advance(usize::from(code != SPLIT));
        Ok(code)
    }

    #[inline(always)]
    fn open(&mut self) -> Result<()> {
        self.input.advance(1);
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self) {
        self.closable += 1;
    }

    #[inline(always)]
    fn whole_node<S: Simd>(&mut self, simd: S) -> Option<Node> {
        let (node, length, closable) = glance::<S, D>(simd, self.input.ahead()?)?;
        self.input.advance(length);
        self.closable = closable;
        Some(node)
    }

    fn finish(&mut self) -> Result<()> {
        match self.symbol()? {
            None => Ok(()),
            Some(_) => Err(self.input.error("the text goes on after the tree is complete")),
        }
    }
}

/// Reads a node of leaves in plain text with no branch on the data: the node, its length, and the
/// groups that its last leaf completes. Anything else gives `None`.
#[inline(always)]
fn glance<S: Simd, const D: usize>(simd: S, text: &[u8; AHEAD]) -> Option<(Node, usize, u32)> {
    // A bit for each byte of the text.
    let (mut opens, mut grays, mut blacks, mut whites) = (0_u128, 0_u128, 0_u128, 0_u128);
    for half in 0..2 {
        let bytes = u8x64::from_slice(simd, &text[64 * half..][..64]);
        let letters = bytes | 0x20;
        opens |= u128::from(bytes.simd_eq(b'(').to_bitmask()) << (64 * half);
        grays |= u128::from(letters.simd_eq(b'g').to_bitmask()) << (64 * half);
        blacks |= u128::from(letters.simd_eq(b'b').to_bitmask()) << (64 * half);
        whites |= u128::from(letters.simd_eq(b'w').to_bitmask()) << (64 * half);
    }

    let (fan, mut node, mut length) = (1 << D, Node::default(), 1);
    let (mut expected_opens, mut closable) = (1, 1);
    // A quadtree's node has a level between itself and its groups. Where that level has a leaf,
    // its groups all read that one letter.
    let (mut shared_leaf, middle) = (false, 64 / fan / fan);
    for half in [0, 32] {
        // The text of half a node is short enough for 64-bit masks.
        let skip = length % AHEAD;
        let (opens, grays, blacks) =
            ((opens >> skip) as u64, (grays >> skip) as u64, (blacks >> skip) as u64);
        let mut at = 0;
        for group in 0..32 / fan {
            if middle > 1 && group % middle == 0 {
                shared_leaf = opens >> at & 1 == 0;
                at += usize::from(!shared_leaf);
                expected_opens += u32::from(!shared_leaf);
            }
            let (open, gray, black) = (opens >> at & 1 == 1, grays >> at, blacks >> at);
            let low = select_unpredictable(open, gray >> 1, (gray & 1).wrapping_neg());
            let high = select_unpredictable(open, black >> 1, (black & 1).wrapping_neg());
            node.insert(half + group * fan, Node { low, high }.only(low_bits(fan)));
            let stay = shared_leaf && group % middle != middle - 1;
            at += usize::from(!stay) + fan * usize::from(open);
            expected_opens += u32::from(open);
            closable = 1 + u32::from(open) + u32::from(middle > 1 && !shared_leaf);
        }
        length += at;
    }
    let read = (1 << (length % AHEAD)) - 1;
    let plain = (opens | grays | blacks | whites) & read == read;
    (plain && (opens & read).count_ones() == expected_opens).then_some((node, length, closable))
}
