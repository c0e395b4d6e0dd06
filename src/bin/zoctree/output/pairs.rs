//! Neighbors as `.npy` or `.csv`: a record for each pair, in the order of its first index.

use crate::progress::Progress;
use rayon::prelude::*;
use std::io::{Result, Write};
use std::ops::Range;
use zoctree::io::Format;
use zoctree::{Nearest, NeighborList};

/// The neighbors that one job encodes.
const PIECE: usize = 1 << 14;
const SHIFT_NAMES: [&str; 3] = ["shift_a", "shift_b", "shift_c"];

pub enum PairTable<const D: usize> {
    Nearest(Nearest<f64, D>),
    /// A full list with distances. `once` says that it is within one set, and leaves out mirrors.
    Within {
        list: NeighborList<f64, D>,
        shifts: bool,
        once: bool,
    },
}

struct Record<const D: usize> {
    i: u32,
    j: u32,
    distance: f64,
    shift: [i32; D],
}

impl<const D: usize> PairTable<D> {
    /// The number of records.
    pub fn len(&self) -> usize {
        match self {
            Self::Nearest(nearest) => nearest.indices().len(),
            Self::Within { list, once, .. } => list.pair_count() / if *once { 2 } else { 1 },
        }
    }

    /// Encodes a round of pieces in parallel while the round before is written.
    pub fn write(
        &self,
        format: Format,
        stream: &mut (impl Write + Send),
        progress: Progress,
    ) -> Result<()> {
        let is_npy = format == Format::Npy;
        let (pieces, round) = (self.pieces(), 4 * rayon::current_num_threads());
        let mut ready = vec![if is_npy { self.npy_header() } else { self.csv_header() }];
        for (number, rows) in pieces.chunks(round).chain([&[][..]]).enumerate() {
            progress(pieces.len().min(number * round), pieces.len());
            let (written, next) = rayon::join(
                || ready.iter().try_for_each(|bytes| stream.write_all(bytes)),
                || rows.par_iter().map(|rows| self.encode(rows.clone(), is_npy)).collect(),
            );
            written?;
            ready = next;
        }
        Ok(())
    }

    /// Runs of rows with about [`PIECE`] neighbors each.
    fn pieces(&self) -> Vec<Range<usize>> {
        let (rows, row_len): (usize, &dyn Fn(usize) -> usize) = match self {
            Self::Nearest(nearest) => (nearest.len(), &|_| nearest.k()),
            Self::Within { list, .. } => (list.len(), &|i| list.indices(i).len()),
        };
        let (mut pieces, mut start, mut len) = (Vec::new(), 0, 0);
        for i in 0..rows {
            len += row_len(i);
            if len >= PIECE || i + 1 == rows {
                pieces.push(start..i + 1);
                (start, len) = (i + 1, 0);
            }
        }
        pieces
    }

    fn encode(&self, rows: Range<usize>, is_npy: bool) -> Vec<u8> {
        let (mut bytes, mut records) = (Vec::with_capacity(40 * PIECE), Vec::new());
        let shifts = self.shift_columns();
        for i in rows {
            self.read_row(i, &mut records);
            for record in records.drain(..) {
                if is_npy {
                    record.append_binary(shifts, &mut bytes);
                } else {
                    record.append_text(shifts, &mut bytes);
                }
            }
        }
        bytes
    }

    fn read_row(&self, row: usize, records: &mut Vec<Record<D>>) {
        let i = row as u32;
        match self {
            Self::Nearest(nearest) => records.extend(nearest.row(row).map(|neighbor| Record {
                i,
                j: neighbor.index as u32,
                distance: neighbor.distance,
                shift: [0; D],
            })),
            Self::Within { list, once, .. } => {
                let (distances, shifts) = (list.distances(row), list.shifts(row));
                for (at, &j) in list.indices(row).iter().enumerate() {
                    let shift = shifts.get(at).copied().unwrap_or([0; D]);
                    if !once || (j, shift) > (i, [0; D]) {
                        records.push(Record { i, j, distance: distances[at], shift });
                    }
                }
                records.sort_unstable_by_key(|record| (record.j, record.shift));
            }
        }
    }

    fn shift_columns(&self) -> usize {
        if matches!(self, Self::Within { shifts: true, .. }) { D } else { 0 }
    }

    fn csv_header(&self) -> Vec<u8> {
        let names = [&["i", "j", "distance"], &SHIFT_NAMES[..self.shift_columns()]].concat();
        format!("{}\n", names.join(",")).into_bytes()
    }

    fn npy_header(&self) -> Vec<u8> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        let shape = match self {
            Self::Nearest(nearest) => format!("({}, {})", nearest.len(), nearest.k()),
            Self::Within { .. } => format!("({},)", self.len()),
        };
        let shift = match self.shift_columns() {
            0 => String::new(),
            columns => format!(", ('shift', '<i4', ({columns},))"),
        };
        let fields = format!("[('i', '<u4'), ('j', '<u4'), ('distance', '<f8'){shift}]");
        let text = format!("{{'descr': {fields}, 'fortran_order': False, 'shape': {shape}, }}");
        // The data starts at a multiple of 64 bytes.
        let before = MAGIC.len() + size_of::<u16>();
        let len = (before + text.len() + 1).next_multiple_of(64) - before;
        let text = format!("{text:0$}\n", len - 1);
        [MAGIC, &(len as u16).to_le_bytes(), text.as_bytes()].concat()
    }
}

impl<const D: usize> Record<D> {
    fn append_binary(&self, shifts: usize, bytes: &mut Vec<u8>) {
        bytes.extend(self.i.to_le_bytes());
        bytes.extend(self.j.to_le_bytes());
        bytes.extend(self.distance.to_le_bytes());
        self.shift[..shifts].iter().for_each(|shift| bytes.extend(shift.to_le_bytes()));
    }

    fn append_text(&self, shifts: usize, bytes: &mut Vec<u8>) {
        for index in [self.i, self.j] {
            bytes.extend(itoa::Buffer::new().format(index).as_bytes());
            bytes.push(b',');
        }
        bytes.extend(zmij::Buffer::new().format_finite(self.distance).as_bytes());
        for &shift in &self.shift[..shifts] {
            bytes.push(b',');
            bytes.extend(itoa::Buffer::new().format(shift).as_bytes());
        }
        bytes.push(b'\n');
    }
}
