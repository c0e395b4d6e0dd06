//! The value of `--periodic`.

use crate::args::{number, numbers};
use anyhow::{Result, bail, ensure};
use std::array::from_fn;
use zoctree::PeriodicBox;

/// The vectors of a valid box, end to end, with zeros for an open axis.
#[derive(Clone)]
pub struct Periodic(Vec<f64>);

impl Periodic {
    pub fn dimensions(&self) -> usize {
        self.0.len().isqrt()
    }

    pub fn cell<const D: usize>(&self) -> Result<PeriodicBox<D>> {
        ensure!(self.dimensions() == D, "--periodic needs {D} lengths or {} numbers", D * D);
        let vectors: [[f64; D]; D] = from_fn(|a| from_fn(|axis| self.0[a * D + axis]));
        Ok(PeriodicBox::triclinic(vectors, vectors.map(|vector| vector != [0.0; D]))?)
    }
}

pub fn periodic(text: &str) -> Result<Periodic> {
    let periodic = match text.split(',').count() {
        dimensions @ (2 | 3) => {
            let mut vectors = vec![0.0; dimensions * dimensions];
            for (axis, length) in text.split(',').enumerate() {
                if !matches!(length.trim(), "open" | "inf") {
                    let length = number(length)?;
                    ensure!(length > 0.0, "a length must be greater than zero, or `open`");
                    vectors[axis * dimensions + axis] = length;
                }
            }
            Periodic(vectors)
        }
        4 | 9 => Periodic(numbers(text)?),
        _ => bail!("expected 2 or 3 lengths, or the 4 or 9 numbers of the box's vectors"),
    };
    match periodic.dimensions() {
        2 => periodic.cell::<2>().and(Ok(periodic)),
        _ => periodic.cell::<3>().and(Ok(periodic)),
    }
}
