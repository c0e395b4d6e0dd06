//! parry3d's `Bvh` and rstar. A box is its minimum then its maximum, and touching boxes overlap.

use std::ffi::c_void;

use crate::collide::{BoxPeer, Refit, Sink, Span};

type Handle = *mut c_void;

unsafe extern "C" {
    fn peer_boxes_build(peer: BoxPeer, boxes: Span<[f32; 6]>) -> Handle;
    fn peer_boxes_free(tree: Handle);
    fn peer_boxes_update(tree: Handle, boxes: Span<[f32; 6]>, refit: Refit);
    fn peer_boxes_pairs(tree: Handle, pairs: &mut Sink<[u32; 2]>);
    fn peer_boxes_query(tree: Handle, boxes: Span<[f32; 6]>, out: &mut Sink<u32>, ends: *mut usize);
    fn peer_boxes_first_hits(tree: Handle, rays: Span<[f32; 6]>, t: *mut f32, indices: *mut u32);
}

impl BoxPeer {
    /// Every variant.
    pub const ALL: [Self; 4] = [Self::ParryBinned, Self::ParryPloc, Self::Rstar6, Self::Rstar16];
    /// The variants that find pairs and take steps.
    pub const PARRY: [Self; 2] = [Self::ParryBinned, Self::ParryPloc];

    /// The library's name.
    pub fn library(self) -> &'static str {
        if Self::PARRY.contains(&self) { "parry3d" } else { "rstar" }
    }

    /// The library's version.
    pub fn version(self) -> &'static str {
        if Self::PARRY.contains(&self) { env!("PARRY3D_VERSION") } else { env!("RSTAR_VERSION") }
    }

    /// Builds a tree, which keeps its own copy of the boxes.
    pub fn build(self, boxes: &[[f32; 6]]) -> PeerBoxes {
        assert!(boxes.len() < u32::MAX as usize);
        let tree = unsafe { peer_boxes_build(self, Span::new(boxes)) };
        PeerBoxes { peer: self, tree, len: boxes.len() }
    }
}

impl Refit {
    /// Every variant.
    pub const ALL: [Self; 3] = [Self::InPlace, Self::Reorder, Self::Optimize];
}

/// A tree built by a [`BoxPeer`].
pub struct PeerBoxes {
    peer: BoxPeer,
    tree: Handle,
    len: usize,
}

impl PeerBoxes {
    /// Replaces `pairs` with each overlapping pair, once, either way round. parry3d only.
    pub fn pairs(&mut self, pairs: &mut Vec<[u32; 2]>) {
        assert_eq!(self.peer.library(), "parry3d");
        Sink::fill(pairs, |sink| unsafe { peer_boxes_pairs(self.tree, sink) });
    }

    /// Moves every box, then finds [`Self::pairs`]. parry3d only.
    pub fn step(&mut self, boxes: &[[f32; 6]], refit: Refit, pairs: &mut Vec<[u32; 2]>) {
        assert_eq!((self.peer.library(), boxes.len()), ("parry3d", self.len));
        unsafe { peer_boxes_update(self.tree, Span::new(boxes), refit) };
        self.pairs(pairs);
    }

    /// Replaces both vectors' contents, so that `indices[offsets[i]..offsets[i + 1]]` are the
    /// boxes that overlap query `i`, in no order.
    pub fn overlapping(
        &self,
        queries: &[[f32; 6]],
        indices: &mut Vec<u32>,
        offsets: &mut Vec<usize>,
    ) {
        offsets.clear();
        offsets.resize(queries.len() + 1, 0);
        Sink::fill(indices, |sink| unsafe {
            peer_boxes_query(self.tree, Span::new(queries), sink, offsets[1..].as_mut_ptr())
        });
    }

    /// For each origin and direction, writes the least `t` at which `origin + t * direction` is in
    /// a box, and that box: 0 from inside, infinity and `u32::MAX` for a miss.
    pub fn first_hit_batch(&self, rays: &[[f32; 6]], t_out: &mut [f32], indices: &mut [u32]) {
        assert_eq!([t_out.len(), indices.len()], [rays.len(); 2]);
        let (t_out, indices) = (t_out.as_mut_ptr(), indices.as_mut_ptr());
        unsafe { peer_boxes_first_hits(self.tree, Span::new(rays), t_out, indices) }
    }
}

impl Drop for PeerBoxes {
    fn drop(&mut self) {
        unsafe { peer_boxes_free(self.tree) }
    }
}
