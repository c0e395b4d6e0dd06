//! Unions, differences and intersections of shapes.

mod flush;
mod index;
pub(crate) mod program;

use super::block::{Block, States, classify_as_block};
use super::{Part, Shape};
use crate::{Aabb, Error, Pose, Result};
use program::Program;
use std::collections::VecDeque;
use std::fmt;
use std::sync::OnceLock;

/// Shapes that are added, subtracted and intersected in order, starting from nothing.
///
/// A scene is a shape, so scenes nest as groups. Coincident axis-aligned faces are resolved
/// together: a flush hole leaves no film, and boxes that abut leave no seam.
///
/// ```
/// use zoctree::{Aabb, Cylinder, Grid, Octree, Ray, Scene};
///
/// let washer = Scene::new()
///     .add(Aabb::new([0.0, 0.0, 0.3], [1.0, 1.0, 0.7]))
///     .subtract(Cylinder::new([0.5, 0.5, 0.3], [0.5, 0.5, 0.7], 0.2));
/// let region = Octree::build(&washer, Grid::new([0.0; 3], 1.0, 6)?)?;
/// assert_eq!(region.first_hit(&Ray::new([0.5, 0.5, 2.0], [0.0, 0.0, -1.0]))?, None);
/// # Ok::<(), zoctree::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Scene<const D: usize> {
    /// The expression in postfix order. Groups are spliced in, so nothing ever recurses.
    terms: VecDeque<Term<D>>,
    program: OnceLock<Box<Program<D>>>,
}

#[derive(Clone)]
enum Term<const D: usize> {
    Shape(Part<D>),
    Operator(Operator),
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Intersect,
}

impl<const D: usize> Scene<D> {
    /// The empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// What is in the scene so far, or in `shape`.
    #[must_use]
    #[allow(clippy::should_implement_trait, reason = "one of three verbs, as in scene files")]
    pub fn add(self, shape: impl Shape<D> + 'static) -> Self {
        self.join(Operator::Add, shape.into_scene())
    }

    /// What is in the scene so far, but not in `shape`.
    #[must_use]
    pub fn subtract(self, shape: impl Shape<D> + 'static) -> Self {
        self.join(Operator::Subtract, shape.into_scene())
    }

    /// What is in the scene so far, and in `shape`.
    #[must_use]
    pub fn intersect(self, shape: impl Shape<D> + 'static) -> Self {
        self.join(Operator::Intersect, shape.into_scene())
    }

    pub(super) fn of(part: Part<D>) -> Self {
        Self::from_terms(VecDeque::from([Term::Shape(part)]))
    }

    pub(super) fn with_pose(self, pose: &Pose<D>) -> Self {
        let moved = |term| match term {
            Term::Shape(part) => Term::Shape(part.with_pose(pose)),
            operator => operator,
        };
        Self::from_terms(self.terms.into_iter().map(moved).collect())
    }

    pub(crate) fn program(&self) -> &Program<D> {
        self.program.get_or_init(|| Box::new(Program::new(&self.terms)))
    }

    fn from_terms(terms: VecDeque<Term<D>>) -> Self {
        Self { terms, program: OnceLock::new() }
    }

    fn join(self, operator: Operator, other: Self) -> Self {
        let (mut left, mut right) = (self.terms, other.terms);
        if left.is_empty() || right.is_empty() {
            return Self::from_terms(match operator {
                Operator::Add if left.is_empty() => right,
                Operator::Add | Operator::Subtract => left,
                Operator::Intersect => VecDeque::new(),
            });
        }
        // Moving the shorter list keeps deep nesting from costing its square.
        if left.len() >= right.len() {
            left.append(&mut right);
        } else {
            left.into_iter().rev().for_each(|term| right.push_front(term));
            left = right;
        }
        left.push_back(Term::Operator(operator));
        Self::from_terms(left)
    }

    fn parts(&self) -> impl Iterator<Item = &Part<D>> {
        self.terms.iter().filter_map(|term| match term {
            Term::Shape(part) => Some(part),
            Term::Operator(_) => None,
        })
    }
}

impl<S: Shape<D> + 'static, const D: usize> FromIterator<S> for Scene<D> {
    /// The union of the shapes.
    fn from_iter<I: IntoIterator<Item = S>>(shapes: I) -> Self {
        shapes.into_iter().fold(Self::new(), Self::add)
    }
}

impl<const D: usize> fmt::Debug for Scene<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Scene of {} shapes", self.parts().count())
    }
}

impl<const D: usize> Shape<D> for Scene<D> {
    fn bounds(&self) -> Aabb<f64, D> {
        self.program().bounds()
    }

    fn contains(&self, point: [f64; D]) -> bool {
        self.program().contains(point)
    }

    fn contains_each(&self, points: &[[f64; D]], inside: &mut [bool]) {
        match self.terms.front() {
            Some(Term::Shape(only)) if self.terms.len() == 1 => {
                only.0.contains_each(points, inside)
            }
            _ => {
                inside.iter_mut().zip(points).for_each(|(inside, &at)| *inside = self.contains(at))
            }
        }
    }

    classify_as_block!(D);

    fn check(&self) -> Result<()> {
        self.parts().enumerate().try_for_each(|(index, part)| {
            part.0.check().map_err(|error| match error {
                Error::Input { item, fault } if item.index.is_none() && self.terms.len() > 1 => {
                    fault.of("shape").at(index)
                }
                error => error,
            })
        })
    }

    fn classify_block(&self, block: &Block<D>) -> States {
        let program = self.program();
        program.classify_finest(block, program.steps(), 0, &mut Default::default())
    }

    fn as_scene(&self) -> Option<&Self> {
        Some(self)
    }

    fn into_scene(self) -> Self {
        self
    }
}
