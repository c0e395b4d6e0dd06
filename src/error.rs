use std::fmt;

/// The result of anything that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A point, shape or query that cannot be used.
    #[error("{item} {fault}")]
    Input {
        /// Which one.
        item: Item,
        /// What is wrong with it.
        fault: Fault,
    },
    /// A depth past what a Morton key, or the tree in hand, holds.
    #[error("depth {depth} is past the limit of {limit}")]
    TooDeep {
        /// The depth asked for.
        depth: u32,
        /// The largest depth allowed.
        limit: u32,
    },
    /// A boolean of two regions on different grids.
    #[error("the regions are on different grids; `resample` one onto the grid of the other")]
    DifferentGrids,
    /// A tree past its node limit.
    #[error(
        "the tree needs more than the limit of {limit} nodes; lower the depth or raise the limit"
    )]
    TooManyNodes {
        /// The limit in force.
        limit: usize,
    },
    /// A leaf mesh past its limit.
    #[error("the mesh needs more than the limit of {limit} leaves; refine less or raise the limit")]
    TooManyLeaves {
        /// The limit in force.
        limit: usize,
    },
    /// A result past its size limit.
    #[error("the result needs more than the limit of {limit} bytes; {advice}")]
    ResultTooLarge {
        /// The limit in force, in bytes.
        limit: u64,
        /// What to do instead.
        advice: &'static str,
    },
    /// An array whose length does not fit the rest of the call.
    #[error("{name} has length {found}, but {expected} is needed")]
    Length {
        /// Which array.
        name: &'static str,
        /// The length that fits.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// DF text or packed DF that does not spell a tree.
    #[error("DF data at byte {position}: {cause}")]
    Df {
        /// Offset from the start of the data, from 0.
        position: u64,
        /// What is wrong there.
        cause: String,
    },
    /// Bytes that are not a `.zoct` tree of this kind.
    #[error("cannot load the tree: {0}")]
    Damaged(String),
    /// A stream failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The input that an [`Error::Input`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// Its kind, such as `"point"`.
    pub name: &'static str,
    /// Its position, if it is one of many.
    pub index: Option<usize>,
}

/// What is wrong with an [`Item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Fault {
    #[error("has a value that is NaN or infinite")]
    NotFinite,
    #[error("has a value out of range (the limit is 1e18 for f32 and 1e150 for f64)")]
    OutOfRange,
    #[error("has a negative radius or length")]
    Negative,
    #[error("must be greater than zero")]
    NotPositive,
    #[error("is inverted: its minimum is above its maximum")]
    Inverted,
    #[error("has a zero direction")]
    ZeroDirection,
    #[error("is not rigid: it scales, shears or mirrors")]
    NotRigid,
    #[error("needs at least three vertices")]
    TooFewVertices,
    #[error("is unbounded, so it needs a given grid")]
    Unbounded,
    #[error("has cells too small to tell apart at its coordinates; lower the depth")]
    CellsTooSmall,
    #[error("lies outside the grid")]
    OutsideGrid,
    #[error("has vectors that are zero or parallel")]
    Flat,
    #[error("names an axis that does not exist")]
    NoSuchAxis,
    #[error("is more than half a billion periodic boxes from the origin")]
    TooFarToWrap,
    #[error("reaches more than ten million periodic images")]
    TooManyImages,
    #[error("has more than four billion items")]
    TooManyItems,
    #[error("has more than half a billion triangles or vertices")]
    TooManyTriangles,
    #[error("is not from 1e-50 to 1e50 across; scale it")]
    ExtremeSize,
    #[error("names a vertex that does not exist")]
    NoSuchVertex,
    #[error("does not exist")]
    Missing,
    #[error("cannot be measured to that tolerance in reasonable time; allow a larger one")]
    TooFine,
    #[error("is periodic, so a sum over all its images has no end")]
    Periodic,
}

impl Fault {
    /// This fault in a lone item.
    #[cold]
    pub(crate) fn of(self, name: &'static str) -> Error {
        Error::Input { item: Item { name, index: None }, fault: self }
    }
}

impl Error {
    /// Says which of many items an input error is about.
    #[cold]
    pub(crate) fn at(mut self, index: usize) -> Self {
        if let Self::Input { item, .. } = &mut self {
            item.index = Some(index);
        }
        self
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            Some(index) => write!(f, "{} {index}", self.name),
            None => write!(f, "the {}", self.name),
        }
    }
}

/// Checks that the array called `name` has the `expected` length.
pub(crate) fn require_length(name: &'static str, found: usize, expected: usize) -> Result<()> {
    if found == expected { Ok(()) } else { Err(Error::Length { name, expected, found }) }
}

/// `Ok` if `sound`, else `fault` in the item called `name`.
#[inline(always)]
pub(crate) fn require(sound: bool, name: &'static str, fault: Fault) -> Result<()> {
    if sound { Ok(()) } else { Err(fault.of(name)) }
}
