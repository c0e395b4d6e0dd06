//! A scene as a postfix program of `and` and `or`, which gets shorter as the cells get smaller.
//!
//! Classifying a block also marks, for each step, the cells in which it still matters: a shape
//! matters where it is partial and nothing above it has decided the cell, and an operator where
//! both of its operands matter. The steps that matter in one cell form a valid program for it.

use super::index::PointIndex;
use super::{Operator, Term, flush};
use crate::Aabb;
use crate::shape::block::{Block, States};
use crate::shape::family::Family;
use crate::shape::{Face, Part};
use std::collections::VecDeque;
use std::sync::OnceLock;

#[derive(Clone)]
pub(crate) struct Program<const D: usize> {
    pub(super) leaves: Vec<Leaf<D>>,
    /// The whole program, which matters in cell 0 of a block that stands for all space.
    steps: Vec<Step>,
    has_flush_faces: bool,
    index: OnceLock<PointIndex<D>>,
}

#[derive(Clone)]
pub(super) struct Leaf<const D: usize> {
    pub part: Part<D>,
    /// Subtraction is pushed down to the leaves by De Morgan's laws.
    pub negated: bool,
    /// The faces that some face of the scene meets from the other side.
    pub flush_faces: Vec<Face>,
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(super) action: Action,
    /// The cells of a block in which the step matters.
    pub(super) cells: u64,
}

impl Step {
    /// The program for one cell, to be used for any block within it.
    pub(crate) fn for_cell(steps: &[Self], cell: usize) -> impl Iterator<Item = Self> {
        actions(steps, cell).map(|action| Self { action, cells: u64::MAX })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Leaf(u32),
    And,
    Or,
}

/// Space that evaluations reuse.
#[derive(Default)]
pub(crate) struct Scratch {
    values: Vec<States>,
    kept: Vec<Step>,
    /// For each step, the cells where its value is partial.
    partial: Vec<u64>,
    /// For each operand still to be met on the way back, the cells where it could matter.
    open: Vec<u64>,
}

impl<const D: usize> Leaf<D> {
    fn signed(&self, states: States) -> States {
        if self.negated { !states } else { states }
    }
}

/// The program for one cell.
pub(super) fn actions(steps: &[Step], cell: usize) -> impl Iterator<Item = Action> {
    steps.iter().filter(move |step| step.cells >> cell & 1 == 1).map(|step| step.action)
}

impl<const D: usize> Program<D> {
    pub(super) fn new(terms: &VecDeque<Term<D>>) -> Self {
        let (mut leaves, mut steps, mut negations) = (Vec::new(), Vec::new(), Vec::new());
        for term in terms.iter().rev() {
            let negated = negations.pop().unwrap_or(false);
            let action = match term {
                Term::Shape(part) => {
                    leaves.push(Leaf { part: part.clone(), negated, flush_faces: Vec::new() });
                    Action::Leaf(leaves.len() as u32 - 1)
                }
                &Term::Operator(operator) => {
                    negations.extend([negated, negated != (operator == Operator::Subtract)]);
                    if (operator == Operator::Add) != negated { Action::Or } else { Action::And }
                }
            };
            steps.push(Step { action, cells: 1 });
        }
        steps.reverse();
        flush::mark_faces(&mut leaves);
        let has_flush_faces = leaves.iter().any(|leaf| !leaf.flush_faces.is_empty());
        Self { leaves, steps, has_flush_faces, index: OnceLock::new() }
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(super) fn bounds(&self) -> Aabb<f64, D> {
        let of_leaf =
            |leaf: &Leaf<D>| if leaf.negated { Aabb::everything() } else { leaf.part.0.bounds() };
        let (and, or) = (|a: Aabb<f64, D>, b| a.intersection(&b), |a: Aabb<f64, D>, b| a.hull(&b));
        self.fold(actions(&self.steps, 0), of_leaf, and, or, &mut Vec::new())
            .unwrap_or(Aabb::empty())
    }

    pub(super) fn contains(&self, point: [f64; D]) -> bool {
        let in_leaf = |leaf: &Leaf<D>| leaf.part.0.contains(point) != leaf.negated;
        match &self.leaves[..] {
            [only] => in_leaf(only),
            _ => match self.index.get_or_init(|| PointIndex::new(self)).program_at(point) {
                Ok(&[Action::Leaf(only)]) => in_leaf(&self.leaves[only as usize]),
                Ok(actions) => {
                    let actions = actions.iter().copied();
                    self.fold(actions, in_leaf, |a, b| a & b, |a, b| a | b, &mut Vec::new())
                        .unwrap_or(false)
                }
                Err(decided) => decided,
            },
        }
    }

    /// Classifies `block`, which fills `cell` of the block that `steps` came from, and appends the
    /// steps that matter in its partial cells to `kept`.
    pub(crate) fn classify(
        &self,
        block: &Block<D>,
        steps: &[Step],
        cell: usize,
        kept: &mut Vec<Step>,
        scratch: &mut Scratch,
    ) -> States {
        let start = kept.len();
        let of_leaf = |leaf: &Leaf<D>| leaf.part.0.classify_block(block);
        let mut states = self.narrow(steps, cell, block.wanted, of_leaf, kept, scratch);
        if self.has_flush_faces && kept.len() > start + 1 {
            flush::resolve(self, block, &kept[start..], &mut states, scratch);
        }
        states
    }

    /// [`classify`](Self::classify) for cells that will not be divided.
    pub(crate) fn classify_finest(
        &self,
        block: &Block<D>,
        steps: &[Step],
        cell: usize,
        scratch: &mut Scratch,
    ) -> States {
        if self.has_flush_faces {
            let mut kept = std::mem::take(&mut scratch.kept);
            kept.clear();
            let states = self.classify(block, steps, cell, &mut kept, scratch);
            scratch.kept = kept;
            return states;
        }
        let of_leaf = |leaf: &Leaf<D>| leaf.signed(leaf.part.0.classify_block(block));
        self.fold(actions(steps, cell), of_leaf, |a, b| a & b, |a, b| a | b, &mut scratch.values)
            .unwrap_or_default()
    }

    /// [`Shape::classify_family`](crate::Shape::classify_family), where one shape is all that
    /// matters.
    pub(crate) fn classify_family(
        &self,
        family: &Family<D>,
        steps: &[Step],
        states: &mut [States; 64],
    ) -> bool {
        let &[Step { action: Action::Leaf(leaf), .. }] = steps else { return false };
        let leaf = &self.leaves[leaf as usize];
        let done = leaf.part.0.classify_family(family, states);
        if done && leaf.negated {
            let members = family.members.count_ones() as usize;
            states[..members].iter_mut().for_each(|states| *states = !*states);
        }
        done
    }

    /// Runs the steps that matter in `cell` on the states that `of_leaf` gives each shape.
    #[inline]
    pub(super) fn narrow(
        &self,
        steps: &[Step],
        cell: usize,
        wanted: u64,
        of_leaf: impl Fn(&Leaf<D>) -> States,
        kept: &mut Vec<Step>,
        Scratch { values, partial, open, .. }: &mut Scratch,
    ) -> States {
        let value_of = |leaf: u32| {
            let leaf = &self.leaves[leaf as usize];
            leaf.signed(of_leaf(leaf))
        };
        // Copying every step and advancing past those that matter needs no branch.
        let start = kept.len();
        kept.extend_from_slice(steps);
        let mut end = start;
        for step in steps {
            kept[end] = *step;
            end += (step.cells >> cell & 1) as usize;
        }
        kept.truncate(end);
        if let [Step { action: Action::Leaf(leaf), cells }] = &mut kept[start..] {
            let states = value_of(*leaf);
            *cells = states.partial() & wanted;
            return states;
        }

        partial.clear();
        for step in &mut kept[start..] {
            let value = if let Action::Leaf(leaf) = step.action {
                step.cells = u64::MAX;
                value_of(leaf)
            } else {
                let (b, a) = (values.pop().unwrap_or_default(), values.pop().unwrap_or_default());
                step.cells = a.partial() & b.partial();
                if matches!(step.action, Action::And) { a & b } else { a | b }
            };
            partial.push(value.partial());
            values.push(value);
        }
        for (step, partial) in kept[start..].iter_mut().zip(partial).rev() {
            let matters = open.pop().unwrap_or(wanted) & *partial;
            step.cells &= matters;
            if !matches!(step.action, Action::Leaf(_)) {
                open.extend([matters; 2]);
            }
        }
        let mut end = start;
        for at in start..kept.len() {
            kept[end] = kept[at];
            end += usize::from(kept[end].cells != 0);
        }
        kept.truncate(end);
        values.pop().unwrap_or_default()
    }

    /// The value of a program; `None` if it is empty.
    fn fold<V>(
        &self,
        actions: impl Iterator<Item = Action>,
        of_leaf: impl Fn(&Leaf<D>) -> V,
        and: impl Fn(V, V) -> V,
        or: impl Fn(V, V) -> V,
        values: &mut Vec<V>,
    ) -> Option<V> {
        for action in actions {
            let value = match action {
                Action::Leaf(leaf) => of_leaf(&self.leaves[leaf as usize]),
                Action::And => and(values.pop()?, values.pop()?),
                Action::Or => or(values.pop()?, values.pop()?),
            };
            values.push(value);
        }
        values.pop()
    }
}
