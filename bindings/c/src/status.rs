//! Errors and panics, as a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use zoctree_flat::{Error, Noted};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names, reason = "C has one namespace")]
pub enum ZoctreeStatus {
    ZoctreeOk = 0,
    /// A pointer that is needed is null.
    ZoctreeNullPointer = 1,
    /// An argument, or the content of a file, cannot be used.
    ZoctreeInvalid = 2,
    /// A tree or a result would pass its size limit.
    ZoctreeTooLarge = 3,
    /// The operating system refused a file or a thread.
    ZoctreeSystem = 4,
    /// A bug in the library. Free a handle that the call was changing.
    ZoctreeInternal = 5,
}

pub struct Failure(ZoctreeStatus, String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn null(name: &str) -> Self {
        Self(ZoctreeStatus::ZoctreeNullPointer, format!("`{name}` is null"))
    }

    #[cold]
    pub fn invalid(message: String) -> Self {
        Self(ZoctreeStatus::ZoctreeInvalid, message)
    }

    /// A number that is none of the header's constants.
    #[cold]
    pub fn unknown(name: &str, value: u32) -> Self {
        Self::invalid(format!("`{name}` cannot be {value}"))
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) => ZoctreeStatus::ZoctreeInvalid,
            Error::TooLarge(_) => ZoctreeStatus::ZoctreeTooLarge,
            Error::System(_) => ZoctreeStatus::ZoctreeSystem,
        };
        Self(status, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed. After a file is read or written, it holds instead a
/// line for each thing that was skipped, assumed or changed. It lasts until the thread's next call.
#[unsafe(no_mangle)]
pub extern "C" fn zoctree_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of an exported function.
#[inline(always)]
pub fn guard(body: impl FnOnce() -> Outcome) -> ZoctreeStatus {
    let Failure(status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return ZoctreeStatus::ZoctreeOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            Failure(ZoctreeStatus::ZoctreeInternal, format!("internal error: {cause}"))
        }
    };
    set_message(&message);
    status
}

/// Leaves the notes on a file as the message.
pub fn noted<V>((value, notes): Noted<V>) -> V {
    set_message(&notes.join("\n"));
    value
}

fn set_message(text: &str) {
    let text = CString::new(text.replace('\0', " ")).unwrap_or_default();
    // A C++ destructor may call in after the thread's storage is gone.
    let _ = MESSAGE.try_with(|message| message.replace(text));
}

/// Unwraps these arguments, or returns the failure that names the null one.
macro_rules! required {
    ($($pointer:ident),*) => {$(
        let Some($pointer) = $pointer else {
            return Err($crate::status::Failure::null(stringify!($pointer)));
        };
    )*};
}
pub(crate) use required;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let message = || MESSAGE.with_borrow(CString::clone);
        assert_eq!(guard(|| panic!("plain")), ZoctreeStatus::ZoctreeInternal);
        assert_eq!(message(), c"internal error: plain");
        let number = std::hint::black_box(7);
        assert_eq!(guard(|| panic!("number {number}")), ZoctreeStatus::ZoctreeInternal);
        assert_eq!(message(), c"internal error: number 7");
    }
}
