//! Passing over GPS times in version 2 of LAZ's code. `laz` recurses for each change of sequence,
//! so a short file could overflow the stack there.

use laz::decoders::ArithmeticDecoder;
use laz::decompressors::{IntegerDecompressor, IntegerDecompressorBuilder};
use laz::models::{ArithmeticModel, ArithmeticModelBuilder};
use laz::record::FieldDecompressor;
use std::io::{ErrorKind, Read, Result};

/// Times run in up to four sequences. Only their steps decide how the code goes on.
pub(super) struct SkipTime {
    sequences: [Sequence; 4],
    current: usize,
    newest: usize,
    /// The symbols of a sequence that has no step yet, and of one that has.
    at_rest: ArithmeticModel,
    moving: ArithmeticModel,
    integers: IntegerDecompressor,
}

#[derive(Clone, Copy, Default)]
struct Sequence {
    step: i32,
    /// Steps far from that one. The fourth replaces it.
    outliers: u8,
}

/// What a symbol announces.
enum Change {
    Nothing,
    /// A step near this multiple of the usual one, coded in this context.
    Step(i32, u32),
    NewSequence,
    /// A move this many sequences on, and then another symbol.
    Switch(u32),
}

impl SkipTime {
    pub fn new() -> Self {
        Self {
            sequences: Default::default(),
            current: 0,
            newest: 0,
            at_rest: ArithmeticModelBuilder::new(6).build(),
            moving: ArithmeticModelBuilder::new(516).build(),
            integers: IntegerDecompressorBuilder::new().bits(32).contexts(9).build_initialized(),
        }
    }

    fn change(&mut self, decoder: &mut ArithmeticDecoder<impl Read>) -> Result<Change> {
        if self.sequences[self.current].step == 0 {
            return Ok(match decoder.decode_symbol(&mut self.at_rest)? {
                0 => Change::Nothing,
                1 => Change::Step(0, 0),
                2 => Change::NewSequence,
                symbol => Change::Switch(symbol - 2),
            });
        }
        Ok(match decoder.decode_symbol(&mut self.moving)? as i32 {
            0 => Change::Step(0, 7),
            1 => Change::Step(1, 1),
            symbol @ 2..10 => Change::Step(symbol, 2),
            symbol @ 10..500 => Change::Step(symbol, 3),
            500 => Change::Step(500, 4),
            symbol @ 501..510 => Change::Step(500 - symbol, 5),
            510 => Change::Step(-10, 6),
            511 => Change::Nothing,
            512 => Change::NewSequence,
            symbol => Change::Switch(symbol as u32 - 512),
        })
    }
}

impl<R: Read> FieldDecompressor<R> for SkipTime {
    fn size_of_field(&self) -> usize {
        size_of::<f64>()
    }

    fn decompress_first(&mut self, stream: &mut R, field: &mut [u8]) -> Result<()> {
        stream.read_exact(field)
    }

    fn decompress_with(&mut self, decoder: &mut ArithmeticDecoder<R>, _: &mut [u8]) -> Result<()> {
        let mut change = self.change(decoder)?;
        if let Change::Switch(ahead) = change {
            self.current = (self.current + ahead as usize) % 4;
            change = self.change(decoder)?;
        }
        match change {
            Change::Nothing => {}
            Change::Step(multiple, context) => {
                let Sequence { step: usual, outliers } = self.sequences[self.current];
                let step =
                    self.integers.decompress(decoder, usual.wrapping_mul(multiple), context)?;
                self.sequences[self.current] = match (context, outliers) {
                    (0, _) | (4 | 6 | 7, 3) => Sequence { step, outliers: 0 },
                    (4 | 6 | 7, _) => Sequence { step: usual, outliers: outliers + 1 },
                    (1, _) => Sequence { step: usual, outliers: 0 },
                    _ => Sequence { step: usual, outliers },
                };
            }
            Change::NewSequence => {
                // The high half of its first time, then the low half.
                self.integers.decompress(decoder, 0, 8)?;
                decoder.read_int()?;
                self.newest = (self.newest + 1) % 4;
                (self.current, self.sequences[self.newest]) = (self.newest, Sequence::default());
            }
            // A writer switches only to a sequence that fits.
            Change::Switch(_) => return Err(ErrorKind::InvalidData.into()),
        }
        Ok(())
    }
}
