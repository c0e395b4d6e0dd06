//! Values whose dimension and precision are known only at run time. Each macro compiles its body
//! once for each kind.

use crate::Error;
use crate::error::invalid;

/// A value in 2D or in 3D.
#[derive(Clone, PartialEq)]
pub(crate) enum Dim<P, S> {
    Plane(P),
    Space(S),
}

impl<P, S> Dim<P, S> {
    pub fn dimensions(&self) -> usize {
        if matches!(self, Self::Plane(_)) { 2 } else { 3 }
    }
}

/// A value in `f32` or in `f64`.
pub(crate) enum Precision<S, D> {
    Single(S),
    Double(D),
}

pub(crate) fn bad_dimensions(dimensions: usize) -> Error {
    invalid!("2 or 3 dimensions are needed, not {dimensions}")
}

pub(crate) fn mixed_dimensions() -> Error {
    invalid!("one operand is in 2D and the other in 3D")
}

/// Evaluates `body` with the value in a [`Dim`].
macro_rules! each {
    ($dim:expr, $value:pat => $body:expr) => {
        match $dim {
            $crate::kinds::Dim::Plane($value) => $body,
            $crate::kinds::Dim::Space($value) => $body,
        }
    };
}

/// The [`Dim`] that holds `body`.
macro_rules! map {
    ($dim:expr, $value:pat => $body:expr) => {
        match $dim {
            $crate::kinds::Dim::Plane($value) => $crate::kinds::Dim::Plane($body),
            $crate::kinds::Dim::Space($value) => $crate::kinds::Dim::Space($body),
        }
    };
}

/// One [`Dim`] of the values in two, or an early return if they differ.
macro_rules! zip {
    ($first:expr, $second:expr) => {{
        use $crate::kinds::Dim::{Plane, Space};
        match ($first, $second) {
            (Plane(first), Plane(second)) => Plane((first, second)),
            (Space(first), Space(second)) => Space((first, second)),
            _ => return Err($crate::kinds::mixed_dimensions()),
        }
    }};
}

/// The [`Dim`] that holds `body`, in which the constant `D` is `dimensions`; or an early return.
macro_rules! in_dimensions {
    ($dimensions:expr, $D:ident => $body:expr) => {
        match $dimensions {
            2 => $crate::kinds::Dim::Plane({
                const $D: usize = 2;
                $body
            }),
            3 => $crate::kinds::Dim::Space({
                const $D: usize = 3;
                $body
            }),
            other => return Err($crate::kinds::bad_dimensions(other)),
        }
    };
}

/// The type that holds a tree of any precision and dimension.
macro_rules! any_tree {
    ($tree:ident) => {
        $crate::kinds::Precision<
            $crate::kinds::Dim<zoctree::$tree<f32, 2>, zoctree::$tree<f32, 3>>,
            $crate::kinds::Dim<zoctree::$tree<f64, 2>, zoctree::$tree<f64, 3>>,
        >
    };
}

/// Evaluates `body` with the value in a [`Precision`].
macro_rules! each_precision {
    ($precision:expr, $value:pat => $body:expr) => {
        match $precision {
            $crate::kinds::Precision::Single($value) => $body,
            $crate::kinds::Precision::Double($value) => $body,
        }
    };
}

/// Evaluates `body` with the tree in an [`any_tree`].
macro_rules! each_tree {
    ($trees:expr, $tree:pat => $body:expr) => {
        $crate::kinds::each_precision!($trees, dim => $crate::kinds::each!(dim, $tree => $body))
    };
}

/// Evaluates `body`, in which the type `T` is that of the values in `table`.
macro_rules! in_precision {
    ($table:expr, $T:ident => $body:expr) => {
        in_precision!($table, $T => $body, $body)
    };
    ($table:expr, $T:ident => $single:expr, $double:expr) => {
        match $table.values {
            $crate::Values::F32(_) => {
                type $T = f32;
                $single
            }
            $crate::Values::F64(_) => {
                type $T = f64;
                $double
            }
        }
    };
}

/// The [`any_tree`] that holds `body`, in the precision of `table` and in these dimensions.
macro_rules! new_tree {
    ($table:expr, $dimensions:expr, $T:ident, $D:ident => $body:expr) => {{
        use $crate::kinds::{Precision, in_dimensions, in_precision};
        in_precision!($table, $T =>
            Precision::Single(in_dimensions!($dimensions, $D => $body)),
            Precision::Double(in_dimensions!($dimensions, $D => $body)))
    }};
}

pub(crate) use {
    any_tree, each, each_precision, each_tree, in_dimensions, in_precision, map, new_tree, zip,
};
