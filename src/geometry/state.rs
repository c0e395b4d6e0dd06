use std::fmt;

/// How a cell, or anything else with an interior, stands to a solid.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    bytemuck::NoUninit,
    bytemuck::CheckedBitPattern,
)]
#[repr(u8)]
pub enum State {
    /// Its interior misses the solid.
    #[default]
    Empty = 0,
    /// It is cut by the surface, or the tree cannot say.
    Partial = 1,
    /// Its interior lies in the solid.
    Full = 2,
}

impl From<bool> for State {
    #[inline]
    fn from(full: bool) -> Self {
        if full { Self::Full } else { Self::Empty }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["empty", "partial", "full"][*self as usize])
    }
}
