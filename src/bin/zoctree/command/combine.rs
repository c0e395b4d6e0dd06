use crate::args::{DEFAULT_DEPTH, GridArgs, ReadArgs, depth_for};
use crate::output::TreeOutputs;
use crate::progress;
use crate::report::Report;
use crate::source::{self, Both, Source, Tree};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use zoctree::io::Model;
use zoctree::{Aabb, Error, Grid, Shape};

#[derive(clap::Args)]
pub struct Combine {
    /// What to keep
    operation: Operation,
    /// A scene, a mesh, a file of points or a stored tree
    a: PathBuf,
    /// Another, in the same dimension
    b: PathBuf,
    #[command(flatten)]
    outputs: TreeOutputs,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Operation {
    /// What is in either
    Union,
    /// What is in both
    Intersection,
    /// What is in A but not in B
    Difference,
    /// What is in just one
    Xor,
}

impl Combine {
    pub fn run(&self) -> Result<Report> {
        self.outputs.check(&[&self.a, &self.b])?;
        let mut report = Report::default();
        match source::read_both([&self.a, &self.b], &self.read, &self.grid, &mut report)? {
            Both::Plane(models) => self.combine(models, &mut report)?,
            Both::Space(models) => self.combine(models, &mut report)?,
        }
        Ok(report)
    }

    fn combine<const D: usize>(&self, models: [Model<D>; 2], report: &mut Report) -> Result<()> {
        let grid = self.shared_grid(&models)?;
        self.outputs.check_cells(&grid)?;
        // Two trees with no grid still line up with each other.
        let needs_position = !models.iter().all(|model| matches!(model, Model::UnplacedTree(_)));
        let mut operand = |path: &Path, model| -> Result<Tree<D>> {
            let (method, mut own) = (method(&model, &grid), Report::default());
            let source = Source::on(grid, path, model, &self.grid);
            if needs_position {
                source.require_position()?;
            }
            let tree = source.build(&mut own)?;
            own.line("input", format!("{method} on the shared grid"));
            own.key("method", method);
            report.input(path, own);
            Ok(tree)
        };
        let [a, b] = models;
        let (a, b) = (operand(&self.a, a)?, operand(&self.b, b)?);
        let (a, b) = (a.region(), b.region());
        let (name, result) = progress::show("combining", |_| match self.operation {
            Operation::Union => ("union", a.union(b)),
            Operation::Intersection => ("intersection", a.intersection(b)),
            Operation::Difference => ("difference", a.difference(b)),
            Operation::Xor => ("xor", a.xor(b)),
        });
        let (result, limit) = (result?, self.grid.max_nodes);
        ensure!(
            result.nodes().len() <= limit,
            "{} with --max-nodes",
            Error::TooManyNodes { limit }
        );
        report.key("operation", name);
        report.tree(&result);
        self.outputs.write(&Tree::Cells(result), &self.read, report)
    }

    /// A grid that covers both inputs and coarsens neither, unless the options say otherwise.
    fn shared_grid<const D: usize>(&self, models: &[Model<D>; 2]) -> Result<Grid<D>> {
        let both = bounds(&models[0]).hull(&bounds(&models[1]));
        let stored: Vec<Grid<D>> = models.iter().filter_map(stored_grid).collect();
        // A stored tree that stays in its cube gains no partial cells.
        let kept = stored.iter().find(|grid| grid.bounds().hull(&both) == grid.bounds());
        let cube = match kept {
            Some(grid) => self.grid.in_place_of(*grid)?,
            None => self.grid.around(both)?,
        };
        let depth_of = |model: &Model<D>| match model {
            Model::Tree(tree) => depth_for(&cube, tree.grid().cell_size()),
            Model::UnplacedTree(tree) => tree.grid().depth(),
            Model::Scene(_) | Model::Points(_) => DEFAULT_DEPTH,
        };
        let depth = depth_of(&models[0]).max(depth_of(&models[1])).min(Grid::<D>::MAX_DEPTH);
        self.grid.in_place_of(cube.with_depth(depth)?)
    }
}

fn bounds<const D: usize>(model: &Model<D>) -> Aabb<f64, D> {
    match model {
        Model::Scene(scene) => scene.bounds(),
        Model::Points(points) => Aabb::around(points),
        Model::Tree(tree) | Model::UnplacedTree(tree) => tree.bounds(),
    }
}

fn stored_grid<const D: usize>(model: &Model<D>) -> Option<Grid<D>> {
    match model {
        Model::Tree(tree) | Model::UnplacedTree(tree) => Some(*tree.grid()),
        Model::Scene(_) | Model::Points(_) => None,
    }
}

/// How `model` gets onto `grid`.
fn method<const D: usize>(model: &Model<D>, grid: &Grid<D>) -> &'static str {
    match model {
        Model::Scene(_) | Model::Points(_) => "built",
        Model::Tree(tree) if tree.grid() == grid => "kept",
        Model::UnplacedTree(tree) if tree.grid().depth() == grid.depth() => "kept",
        Model::Tree(_) | Model::UnplacedTree(_) => "resampled",
    }
}
