use super::vector::per_axis;

/// What two cells must share, at least, to count as touching.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connectivity {
    /// A face: 6 neighbors, or 4 in 2D.
    #[default]
    Faces,
    /// An edge: 18 neighbors. In 2D a cell's edges are its faces.
    Edges,
    /// A corner: 26 neighbors, or 8 in 2D.
    Corners,
}

impl Connectivity {
    /// The most axes on which the coordinates of touching cells differ.
    pub(crate) fn axes<const D: usize>(self) -> usize {
        match self {
            Self::Faces => 1,
            Self::Edges => D - 1,
            Self::Corners => D,
        }
    }

    /// The steps from a cell to those that touch it. The second half mirrors the first.
    pub(crate) fn offsets<const D: usize>(self) -> impl Iterator<Item = [i32; D]> + Clone {
        let all = (0..3_usize.pow(D as u32)).map(offset_numbered);
        all.filter(move |&offset| (1..=self.axes::<D>()).contains(&axes_crossed(offset)))
    }
}

/// The step whose components, plus one, are the ternary digits of `number`.
#[inline]
pub(crate) fn offset_numbered<const D: usize>(number: usize) -> [i32; D] {
    per_axis!(|axis| (number / 3_usize.pow(axis as u32) % 3) as i32 - 1)
}

pub(crate) fn axes_crossed<const D: usize>(offset: [i32; D]) -> usize {
    offset.iter().filter(|&&step| step != 0).count()
}
