/// The result of anything that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused, in the kinds that a caller may want to tell apart.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument, or the content of a file, cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// A tree or a result would pass its size limit.
    #[error("{0}")]
    TooLarge(String),
    /// The operating system refused a file or a thread.
    #[error(transparent)]
    System(#[from] std::io::Error),
}

impl From<zoctree::Error> for Error {
    #[cold]
    fn from(error: zoctree::Error) -> Self {
        use zoctree::Error::{Io, ResultTooLarge, TooManyNodes};
        match error {
            TooManyNodes { .. } | ResultTooLarge { .. } => Self::TooLarge(error.to_string()),
            Io(error) => Self::System(error),
            _ => Self::Invalid(error.to_string()),
        }
    }
}

impl From<zoctree::io::Error> for Error {
    fn from(error: zoctree::io::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;
