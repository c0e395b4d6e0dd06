//! Pixels from samples, and PNG from pixels.

use super::paint::Color;
use crate::io::{Error, Result};
use rayon::prelude::*;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The samples in a pixel.
pub(super) const SAMPLES: usize = 8;

/// Where a pixel's samples lie. No two share a row or a column, which smooths upright edges best.
pub(super) fn samples(column: usize, row: usize) -> [[f64; 2]; SAMPLES] {
    let offset = |step: usize| ((step % SAMPLES) as f64 + 0.5) / SAMPLES as f64;
    std::array::from_fn(|n| [column as f64 + offset(n), row as f64 + offset(3 * n + 1)])
}

pub(super) fn average(colors: [Color; SAMPLES]) -> [u8; 3] {
    let sum = |channel: usize| colors.iter().map(|color| color[channel]).sum::<f64>();
    [0, 1, 2].map(|channel| (sum(channel) / SAMPLES as f64 + 0.5) as u8)
}

/// `draw` fills the pixels of the row that it is given.
pub(super) fn write_png(
    [width, height]: [u32; 2],
    draw: impl Fn(&mut [[u8; 3]], usize) -> crate::Result<()> + Sync,
    stream: impl Write,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<()> {
    let (mut pixels, done) = (vec![[0; 3]; width as usize * height as usize], AtomicUsize::new(0));
    pixels.par_chunks_mut(width as usize).enumerate().try_for_each(|(row, pixels)| {
        draw(pixels, row).map(|()| progress(done.fetch_add(1, Relaxed) + 1, height as usize))
    })?;
    let mut encoder = png::Encoder::new(stream, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(Error::new)?;
    writer.write_image_data(pixels.as_flattened()).map_err(Error::new)?;
    writer.finish().map_err(Error::new)
}
