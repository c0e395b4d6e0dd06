use bytemuck::Pod;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// Working space for numbers of any type, aligned so that no whole vector straddles cache lines.
#[derive(Clone, Default)]
pub(crate) struct Buffer(Vec<CacheLine>);

impl Buffer {
    /// The first `len` values. It grows to hold them, and keeps what it held.
    #[inline(always)]
    pub fn room<E: Pod>(&mut self, len: usize) -> &mut [E] {
        let lines = (len * size_of::<E>()).div_ceil(64);
        if lines > self.0.len() {
            self.grow(lines);
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..len]
    }

    #[inline(always)]
    pub fn values<E: Pod>(&self) -> &[E] {
        bytemuck::cast_slice(&self.0)
    }

    #[cold]
    fn grow(&mut self, lines: usize) {
        self.0.resize(lines + lines / 2, CacheLine([0; 8]));
    }
}
