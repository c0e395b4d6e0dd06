//! From any input file to a tree.

use crate::args::{GridArgs, ReadArgs};
use crate::progress;
use crate::report::{self, Report};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use zoctree::io::{self, Content, Format, Model, Role};
use zoctree::{Aabb, BuildOptions, Error, Grid, Mesh, Region, Shape, Solid};

pub fn read(path: &Path, args: &ReadArgs, grid: &GridArgs, report: &mut Report) -> Result<Content> {
    Ok(read_with_mesh(path, args, grid, report)?.0)
}

/// The content, and the mesh that it is a scene of if the file is a mesh.
pub fn read_with_mesh(
    path: &Path,
    args: &ReadArgs,
    grid: &GridArgs,
    report: &mut Report,
) -> Result<(Content, Option<Mesh>)> {
    let mut options = args.options();
    options.dimensions = options.dimensions.or(grid.dimensions());
    let loaded = progress::show("reading", |_| io::read(path, &options))?;
    report.file_notes(path, loaded.notes);
    Ok((loaded.content, loaded.mesh))
}

/// Two inputs of one dimension.
pub enum Both {
    Plane([Model<2>; 2]),
    Space([Model<3>; 2]),
}

pub fn read_both(
    [a, b]: [&Path; 2],
    args: &ReadArgs,
    grid: &GridArgs,
    report: &mut Report,
) -> Result<Both> {
    let differ = |plane: &Path, space: &Path| {
        anyhow::anyhow!("{} is in 2D, but {} is in 3D", plane.display(), space.display())
    };
    match (read(a, args, grid, report)?, read(b, args, grid, report)?) {
        (Content::Plane(a), Content::Plane(b)) => Ok(Both::Plane([a, b])),
        (Content::Space(a), Content::Space(b)) => Ok(Both::Space([a, b])),
        (Content::Plane(_), Content::Space(_)) => Err(differ(a, b)),
        (Content::Space(_), Content::Plane(_)) => Err(differ(b, a)),
    }
}

/// An input with the grid that it will be built on.
pub struct Source<'a, const D: usize> {
    path: &'a Path,
    model: Model<D>,
    args: &'a GridArgs,
    pub grid: Grid<D>,
}

/// A region, with its shape if it has one.
pub enum Tree<const D: usize> {
    Solid(Solid<D>),
    Cells(Region<D>),
}

impl<'a, const D: usize> Source<'a, D> {
    pub fn new(path: &'a Path, model: Model<D>, args: &'a GridArgs) -> Result<Self> {
        let grid = match &model {
            Model::Scene(scene) => args.around(scene.bounds()),
            Model::Points(points) => args.around(Aabb::around(points)),
            Model::Tree(tree) | Model::UnplacedTree(tree) => args.in_place_of(*tree.grid()),
        };
        Ok(Self::on(grid.with_context(|| path.display().to_string())?, path, model, args))
    }

    pub fn on(grid: Grid<D>, path: &'a Path, model: Model<D>, args: &'a GridArgs) -> Self {
        Self { path, model, args, grid }
    }

    pub fn has_shape(&self) -> bool {
        matches!(self.model, Model::Scene(_))
    }

    /// Refuses a tree that could be anywhere.
    pub fn require_position(&self) -> Result<()> {
        ensure!(
            !self.is_unplaced(),
            "{}: {} holds no grid; give --origin and --side",
            self.path.display(),
            self.unplaced_kind()
        );
        Ok(())
    }

    pub fn build(self, report: &mut Report) -> Result<Tree<D>> {
        let loss = if self.args.has_cube() { self.loss() } else { None };
        report.key("clipped", loss.is_some());
        if let Some(loss) = loss {
            report.note(format!("the grid clips the input: {loss}"));
        }
        if self.is_unplaced() {
            let kind = self.unplaced_kind();
            report.note(format!(
                "{kind} holds no grid, so the cube has side 1; --origin and --side place it"
            ));
        }
        let (grid, max_nodes) = (self.grid, self.args.max_nodes);
        let tree = progress::show("building", |progress| {
            let options = BuildOptions { max_nodes, progress: Some(progress) };
            let tree = match self.model {
                Model::Scene(scene) => Tree::Solid(Solid::build_with(scene, grid, &options)?),
                model => Tree::Cells(model.into_region(grid, &options)?),
            };
            let fits = tree.region().nodes().len() <= max_nodes;
            fits.then_some(tree).ok_or(Error::TooManyNodes { limit: max_nodes })
        });
        tree.map_err(|error| match error {
            Error::TooManyNodes { .. } => anyhow::anyhow!("{error} with --max-nodes"),
            other => other.into(),
        })
    }

    fn is_unplaced(&self) -> bool {
        matches!(self.model, Model::UnplacedTree(_)) && !self.args.has_cube()
    }

    fn unplaced_kind(&self) -> &'static str {
        if matches!(Format::of(self.path, Role::Input), Ok(Format::Npy)) {
            "an array"
        } else {
            "DF"
        }
    }

    /// What lies outside the grid, in words.
    fn loss(&self) -> Option<String> {
        let cube = self.grid.bounds();
        let sticks_out = |bounds: Aabb<f64, D>| cube.hull(&bounds) != cube;
        match &self.model {
            Model::Scene(scene) => {
                sticks_out(scene.bounds()).then(|| "the solid's bounds reach outside it".into())
            }
            Model::Points(points) => {
                let outside = points.iter().filter(|&&point| !cube.contains(point)).count() as u64;
                (outside > 0)
                    .then(|| format!("it leaves out {} of the points", report::count(outside)))
            }
            Model::Tree(tree) => {
                sticks_out(tree.bounds()).then(|| "some of the tree's cells lie outside it".into())
            }
            Model::UnplacedTree(_) => None,
        }
    }
}

impl<const D: usize> Tree<D> {
    pub fn region(&self) -> &Region<D> {
        match self {
            Self::Solid(solid) => solid.region(),
            Self::Cells(region) => region,
        }
    }

    pub fn solid(&self) -> Option<&Solid<D>> {
        if let Self::Solid(solid) = self { Some(solid) } else { None }
    }
}
