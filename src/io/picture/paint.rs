//! The colors of cells and their edges.

use crate::State;

/// Red, green and blue in sRGB, from 0 to 255.
pub(super) type Color = [f64; 3];

pub(super) const BACKGROUND: Color = [255.0; 3];
/// Half the width of an edge, in pixels. The cell on each side draws its half.
pub(super) const HALF_EDGE: f64 = 0.5;

const EMPTY: Color = [250.0, 251.0, 252.0];
const PARTIAL: Color = [255.0, 196.0, 100.0];
const SMALL_FULL: Color = [158.0, 212.0, 245.0];
const LARGE_FULL: Color = [52.0, 126.0, 218.0];

pub(super) fn mix(from: Color, to: Color, share: f64) -> Color {
    [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// 0 up to `low`, 1 from `high`, and a straight line between.
pub(super) fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// `color` under less light. Its weak channels fade faster, which keeps shadows from turning gray.
pub(super) fn shaded(color: Color, light: f64) -> Color {
    color.map(|channel| channel * light * (1.0 - 0.9 * (1.0 - light) * (1.0 - channel / 255.0)))
}

/// The color of a leaf that is `height` levels above the finest. Larger full leaves are darker.
pub(super) fn fill(state: State, height: u32) -> Color {
    match state {
        State::Empty => EMPTY,
        State::Partial => PARTIAL,
        State::Full => mix(SMALL_FULL, LARGE_FULL, 1.0 - 0.68_f64.powi(height as i32)),
    }
}

/// The color of the edge of a leaf that is `pixels` wide. Edges fade before they would hide it.
pub(super) fn edge(state: State, height: u32, pixels: f64) -> Color {
    let (ink, strength) = match state {
        State::Empty => ([176.0, 186.0, 198.0], ramp(pixels, 0.0, 10.0)),
        State::Partial => ([128.0, 66.0, 10.0], 0.6 * ramp(pixels, 2.0, 10.0)),
        State::Full => ([10.0, 36.0, 84.0], 0.9 * ramp(pixels, 1.0, 12.0)),
    };
    mix(fill(state, height), ink, strength)
}
