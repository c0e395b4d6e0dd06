//! The classic algorithm on a plain recursive pointer tree: the oracle of the tests and the
//! baseline of the benchmarks. It shares no code with the library.

use zoctree::State;

/// An octree for `N = 8`, a quadtree for `N = 4`.
#[derive(Clone, Debug, PartialEq)]
pub enum Classic<const N: usize> {
    White,
    Black,
    /// A cut cell that is not split.
    Gray,
    Split(Box<[Classic<N>; N]>),
}

#[derive(Clone, Copy)]
pub struct Cube<const D: usize> {
    pub min: [f64; D],
    pub side: f64,
}

impl<const D: usize> Cube<D> {
    pub const UNIT: Self = Self { min: [0.0; D], side: 1.0 };

    fn child(self, index: usize) -> Self {
        let side = self.side / 2.0;
        let min = std::array::from_fn(|axis| self.min[axis] + side * (index >> axis & 1) as f64);
        Self { min, side }
    }

    pub fn against_sphere(self, center: [f64; D], radius: f64) -> State {
        let (mut near, mut far) = (0.0, 0.0);
        for axis in 0..D {
            let (low, high) =
                (self.min[axis] - center[axis], self.min[axis] + self.side - center[axis]);
            near += low.max(-high).max(0.0).powi(2);
            far += high.max(-low).powi(2);
        }
        verdict(far < radius * radius, near > radius * radius)
    }

    pub fn against_box(self, min: [f64; D], max: [f64; D]) -> State {
        let high = |axis: usize| self.min[axis] + self.side;
        if (0..D).any(|axis| high(axis) <= min[axis] || self.min[axis] >= max[axis]) {
            return State::Empty;
        }
        verdict((0..D).all(|axis| min[axis] <= self.min[axis] && high(axis) <= max[axis]), false)
    }
}

fn verdict(inside: bool, outside: bool) -> State {
    match (inside, outside) {
        (true, _) => State::Full,
        (_, true) => State::Empty,
        _ => State::Partial,
    }
}

impl<const N: usize> Classic<N> {
    /// The textbook rule: classify only while `p > 1`, and paint black at `p = 1`.
    pub fn textbook<const D: usize>(
        cube: Cube<D>,
        p: u32,
        solid: &impl Fn(Cube<D>) -> State,
    ) -> Self {
        match if p > 1 { solid(cube) } else { State::Full } {
            State::Empty => Self::White,
            State::Full => Self::Black,
            State::Partial => Self::split(|child| Self::textbook(cube.child(child), p - 1, solid)),
        }
    }

    /// Stops at `depth`, where a cut cell stays gray, so that it does the work that zoctree does.
    pub fn build<const D: usize>(
        cube: Cube<D>,
        depth: u32,
        solid: &impl Fn(Cube<D>) -> State,
    ) -> Self {
        match solid(cube) {
            State::Empty => Self::White,
            State::Full => Self::Black,
            State::Partial if depth == 0 => Self::Gray,
            State::Partial => Self::split(|child| Self::build(cube.child(child), depth - 1, solid)),
        }
    }

    fn split(child: impl FnMut(usize) -> Self) -> Self {
        Self::Split(Box::new(std::array::from_fn(child)))
    }

    /// The tree with gray leaves replaced by `gray`, and equal siblings merged.
    pub fn merged(&self, gray: &Self) -> Self {
        match self {
            Self::Gray => gray.clone(),
            Self::Split(children) => {
                let merged: [Self; N] = std::array::from_fn(|child| children[child].merged(gray));
                let leaves = !matches!(merged[0], Self::Split(_));
                if leaves && merged.iter().all(|child| *child == merged[0]) {
                    merged[0].clone()
                } else {
                    Self::Split(Box::new(merged))
                }
            }
            leaf => leaf.clone(),
        }
    }

    pub fn to_df(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    fn write(&self, text: &mut String) {
        match self {
            Self::White => text.push('W'),
            Self::Black => text.push('B'),
            Self::Gray => text.push('G'),
            Self::Split(children) => {
                text.push('(');
                children.iter().for_each(|child| child.write(text));
            }
        }
    }

    pub fn from_df(text: &mut std::str::Bytes) -> Self {
        match text.next() {
            Some(b'W') => Self::White,
            Some(b'B') => Self::Black,
            Some(b'G') => Self::Gray,
            Some(b'(') => Self::split(|_| Self::from_df(text)),
            other => panic!("not DF text: {other:?}"),
        }
    }

    /// The state shared by the leaves that `query` meets, or partial. The tree must be merged.
    pub fn classify<const D: usize>(
        &self,
        cube: Cube<D>,
        query: &impl Fn(Cube<D>) -> State,
    ) -> State {
        match self.colors_met(cube, query) {
            0b01 | 0 => State::Empty,
            0b10 => State::Full,
            _ => State::Partial,
        }
    }

    /// Bit 0 for white and bit 1 for black; stops once it has both.
    fn colors_met<const D: usize>(&self, cube: Cube<D>, query: &impl Fn(Cube<D>) -> State) -> u8 {
        match (query(cube), self) {
            (State::Empty, _) => 0,
            (_, Self::White) => 0b01,
            (_, Self::Black) => 0b10,
            (_, Self::Gray) | (State::Full, _) => 0b11,
            (_, Self::Split(children)) => {
                let mut met = 0;
                for (index, child) in children.iter().enumerate() {
                    met |= child.colors_met(cube.child(index), query);
                    if met == 0b11 {
                        break;
                    }
                }
                met
            }
        }
    }
}
