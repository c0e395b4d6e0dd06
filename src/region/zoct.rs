//! The `.zoct` storage format, as specified in `docs/formats.md`.

use super::{Node, Region};
use crate::simd::vectorized;
use crate::{Error, Grid, Result};
use std::io::{ErrorKind, Read, Write};

const MAGIC: [u8; 4] = *b"ZOCT";
const VERSION: u16 = 1;
/// Nodes read or written at a time. A false count cannot claim memory that the data does not fill.
const CHUNK: usize = 1 << 12;

/// All numbers are little-endian.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    version: [u8; 2],
    dimensions: u8,
    depth: u8,
    origin: [[u8; 8]; 3],
    side: [u8; 8],
    nodes: [u8; 8],
}

impl<const D: usize> Region<D> {
    /// Writes the grid and the tree as `.zoct`.
    ///
    /// # Errors
    /// The stream fails.
    pub fn write_zoct(&self, mut stream: impl Write) -> Result<()> {
        let header = Header {
            magic: MAGIC,
            version: VERSION.to_le_bytes(),
            dimensions: D as u8,
            depth: self.grid.depth() as u8,
            origin: [0, 1, 2]
                .map(|axis| self.grid.origin().get(axis).unwrap_or(&0.0).to_le_bytes()),
            side: self.grid.side().to_le_bytes(),
            nodes: (self.nodes.len() as u64).to_le_bytes(),
        };
        let mut checksum = crc32fast::Hasher::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            stream.write_all(bytes)
        };
        write(bytemuck::bytes_of(&header))?;
        let mut chunk = Vec::new();
        for nodes in self.nodes.chunks(CHUNK) {
            chunk.clear();
            chunk.extend(nodes.iter().map(little_endian));
            write(bytemuck::cast_slice(&chunk))?;
        }
        stream.write_all(&checksum.finalize().to_le_bytes())?;
        Ok(stream.flush()?)
    }

    /// Reads one `.zoct` tree and checks all of it. The stream is left at the tree's end.
    ///
    /// # Errors
    /// The data is cut short, damaged, of a later version or of the other dimension, or the
    /// stream fails.
    pub fn read_zoct(mut stream: impl Read) -> Result<Self> {
        let mut read = |bytes: &mut [u8]| match stream.read_exact(bytes) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                Err(damaged("it is cut short"))
            }
            other => Ok(other?),
        };
        let mut header: Header = bytemuck::Zeroable::zeroed();
        read(bytemuck::bytes_of_mut(&mut header))?;
        header.check(D)?;
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(bytemuck::bytes_of(&header));

        let count = u32::try_from(u64::from_le_bytes(header.nodes));
        let count = count.map_err(|_| damaged("its node count is impossible"))? as usize;
        let (mut nodes, mut chunk) = (Vec::new(), vec![Node::default(); CHUNK.min(count)]);
        while nodes.len() < count {
            let chunk = &mut chunk[..CHUNK.min(count - nodes.len())];
            read(bytemuck::cast_slice_mut(chunk))?;
            checksum.update(bytemuck::cast_slice(chunk));
            if nodes.len() == nodes.capacity() {
                nodes.reserve_exact((4 * nodes.len()).max(CHUNK).min(count - nodes.len()));
            }
            nodes.extend(chunk.iter().map(little_endian));
        }
        let mut stored = [0; 4];
        read(&mut stored)?;
        if u32::from_le_bytes(stored) != checksum.finalize() {
            return Err(damaged("its checksum does not match"));
        }

        let origin = std::array::from_fn(|axis| f64::from_le_bytes(header.origin[axis]));
        let grid = Grid::new(origin, f64::from_le_bytes(header.side), header.depth.into());
        let region = Self::link(grid.map_err(damaged)?, nodes).filter(Self::is_canonical);
        region.ok_or_else(|| damaged("its nodes do not form a merged tree"))
    }

    /// The invariants that linking does not establish.
    fn is_canonical(&self) -> bool {
        let last_tier = &self.nodes[self.first_child.len() - 1..];
        let mut sound = self.nodes[0] == self.nodes[0].only(self.tiers().root().cells());
        vectorized!(_ => {
            for node in &self.nodes[1..] {
                sound &= !node.is_uniform();
            }
            for node in last_tier {
                sound &= node.split() == 0;
            }
        });
        sound
    }
}

impl Header {
    fn check(&self, dimensions: usize) -> Result<()> {
        let version = u16::from_le_bytes(self.version);
        if self.magic != MAGIC {
            Err(damaged("it is not a .zoct tree"))
        } else if version != VERSION {
            Err(damaged(format!(
                "it has format version {version}, and this release reads {VERSION}"
            )))
        } else if usize::from(self.dimensions) != dimensions {
            Err(damaged(format!("it has {} dimensions, not {dimensions}", self.dimensions)))
        } else {
            Ok(())
        }
    }
}

/// Converts to or from the stored byte order.
fn little_endian(node: &Node) -> Node {
    Node { low: node.low.to_le(), high: node.high.to_le() }
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}
