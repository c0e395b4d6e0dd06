//! Bodies against plain loops and known answers.

#[path = "../common/mod.rs"]
mod common;

/// Declares a test that runs a generic case over seeds. Each float type and dimension is slow to
/// compile, so two of the four stand for all.
macro_rules! property {
    ($seeds:literal, fn $name:ident($random:ident) $body:block) => {
        #[test]
        fn $name() {
            fn case<T: zoctree::Real, const D: usize>($random: &mut crate::common::Random) $body
            crate::common::for_seeds($seeds, case::<f32, 3>);
            crate::common::for_seeds($seeds, case::<f64, 2>);
        }
    };
}

mod bad_input;
mod hard_cases;
mod pairs;
mod queries;
mod samples;
