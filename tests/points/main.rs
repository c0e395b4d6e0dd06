//! Points against plain loops and known answers.

#[path = "../common/mod.rs"]
mod common;

/// Makes a test of the generic function `$check` for each float type and dimension.
macro_rules! property {
    ($seeds:literal, $check:ident) => {
        mod $check {
            property!(@ $seeds, $check, f32_2d f32 2, f32_3d f32 3, f64_2d f64 2, f64_3d f64 3);
        }
    };
    (@ $seeds:literal, $check:ident, $($name:ident $float:ident $dimensions:literal),*) => {$(
        #[test]
        fn $name() {
            crate::common::for_seeds($seeds, super::$check::<$float, $dimensions>);
        }
    )*};
}

mod bad_input;
mod build;
mod clusters;
mod fold;
mod hard_cases;
mod lists;
mod nearest;
mod periodic;
mod plain;
#[cfg(feature = "cli")]
mod real_data;
mod reproducible;
mod samples;
mod verlet;
mod within;
