use crate::args::{GridArgs, Position, ReadArgs, numbers, position};
use crate::progress;
use crate::report::Report;
use crate::source::{self, Both, Source, Tree};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use zoctree::io::Model;
use zoctree::{Overlap, Pose};

#[derive(clap::Args)]
pub struct Collide {
    /// A scene, a mesh, a file of points or a stored tree, which stays where it is
    a: PathBuf,
    /// Another, which is turned and then moved
    b: PathBuf,
    /// Move B by this much
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    translate: Option<Position>,
    /// Turn B about this axis through the origin; in 2D, give DEGREES alone
    #[arg(long, value_name = "X,Y,Z,DEGREES", value_parser = turn, allow_hyphen_values = true)]
    rotate: Option<Turn>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone)]
enum Turn {
    Plane(Pose<2>),
    Space(Pose<3>),
}

impl Collide {
    pub fn run(&self) -> Result<Report> {
        let mut report = Report::default();
        let both = source::read_both([&self.a, &self.b], &self.read, &self.grid, &mut report)?;
        match (both, &self.rotate) {
            (Both::Plane(models), None) => self.collide(models, &Pose::default(), &mut report)?,
            (Both::Space(models), None) => self.collide(models, &Pose::default(), &mut report)?,
            (Both::Plane(models), Some(Turn::Plane(turn))) => {
                self.collide(models, turn, &mut report)?
            }
            (Both::Space(models), Some(Turn::Space(turn))) => {
                self.collide(models, turn, &mut report)?
            }
            (Both::Plane(_), Some(_)) => bail!("in 2D, --rotate needs DEGREES alone"),
            (Both::Space(_), Some(_)) => bail!("in 3D, --rotate needs X,Y,Z,DEGREES"),
        }
        Ok(report)
    }

    fn collide<const D: usize>(
        &self,
        [a, b]: [Model<D>; 2],
        turn: &Pose<D>,
        report: &mut Report,
    ) -> Result<()> {
        let pose = turn.then(&self.translation()?);
        let (a, b) = (self.build(&self.a, a, report)?, self.build(&self.b, b, report)?);
        let overlap = progress::show("colliding", |_| a.region().collide(b.region(), &pose))?;
        report.line("result", overlap.to_string());
        report.key("result", overlap.to_string());
        report.key("dimensions", D);
        if overlap == Overlap::Undecided {
            report.note(
                "the solids touch, or meet only in partial cells; a greater --depth may tell",
            );
        }
        Ok(())
    }

    fn translation<const D: usize>(&self) -> Result<Pose<D>> {
        let Some(Position(offset)) = &self.translate else { return Ok(Pose::default()) };
        let offset =
            offset[..].try_into().with_context(|| format!("--translate needs {D} numbers"))?;
        Ok(Pose::translation(offset)?)
    }

    fn build<const D: usize>(
        &self,
        path: &Path,
        model: Model<D>,
        report: &mut Report,
    ) -> Result<Tree<D>> {
        let (source, mut own) = (Source::new(path, model, &self.grid)?, Report::default());
        source.require_position()?;
        own.grid(&source.grid);
        let tree = source.build(&mut own)?;
        report.input(path, own);
        Ok(tree)
    }
}

fn turn(text: &str) -> Result<Turn> {
    Ok(match numbers(text)?[..] {
        [degrees] => Turn::Plane(Pose::rotation_2d(degrees.to_radians())?),
        [x, y, z, degrees] => Turn::Space(Pose::rotation([x, y, z], degrees.to_radians())?),
        _ => bail!("expected X,Y,Z,DEGREES, or DEGREES in 2D"),
    })
}
