//! Storing and drawing a tree.

use super::picture::PictureArgs;
use super::{Batch, Rule};
use crate::progress;
use crate::report::Report;
use crate::source::{Source, Tree};
use anyhow::{Context, Result, bail, ensure};
use std::io::Write;
use std::path::PathBuf;
use zoctree::io::{Format, Role};
use zoctree::{DfFormat, Grid};

const CENTERS_NEED_A_SCENE: &str =
    "--rule centers needs a scene: cells alone have no shape to sample";

#[derive(clap::Args)]
pub struct TreeOutputs {
    /// Write a .zoct, .df, .dfp, .png or .svg file; may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// What partial cells become in .df text [default: outer]
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    picture: PictureArgs,
}

impl TreeOutputs {
    /// The checks that need no input. An option with no file to act on is a mistake.
    pub fn check(&self) -> Result<()> {
        super::check(&self.outputs, Role::Tree, &[])?;
        ensure!(self.rule.is_none() || self.has(Format::Df), "--rule needs a .df output");
        let draws = self.has(Format::Png) || self.has(Format::Svg);
        ensure!(
            draws || !self.picture.is_given(),
            "the picture options need a .png or .svg output"
        );
        Ok(())
    }

    pub fn check_source<const D: usize>(&self, source: &Source<D>) -> Result<()> {
        ensure!(self.rule != Some(Rule::Centers) || source.has_shape(), CENTERS_NEED_A_SCENE);
        self.check_picture(&source.grid)
    }

    /// The checks for a tree on `grid` that will have no shape.
    pub fn check_cells<const D: usize>(&self, grid: &Grid<D>) -> Result<()> {
        ensure!(self.rule != Some(Rule::Centers), CENTERS_NEED_A_SCENE);
        self.check_picture(grid)
    }

    fn check_picture<const D: usize>(&self, grid: &Grid<D>) -> Result<()> {
        let picture = self.picture.picture();
        picture.check(grid)?;
        let svg_fits = picture.is_flat::<D>() || !self.has(Format::Svg);
        ensure!(svg_fits, "an .svg of an octree shows one plane; give --slice, such as --slice z");
        Ok(())
    }

    pub fn write<const D: usize>(&self, tree: &Tree<D>, report: &mut Report) -> Result<()> {
        let (region, picture, mut batch) =
            (tree.region(), self.picture.picture(), Batch::default());
        for path in &self.outputs {
            let (format, rule) = (Format::of(path, Role::Tree)?, self.rule.unwrap_or(Rule::Outer));
            batch.add(path, |file| {
                progress::show("writing", |progress| {
                    match format {
                        Format::Zoct => region.write_zoct(file)?,
                        Format::Df => write_df(tree, rule, file)?,
                        Format::PackedDf => region.write_df(file, DfFormat::Packed)?,
                        Format::Png => picture.write_png(region, file, progress)?,
                        Format::Svg => {
                            let depth = picture.write_svg(region, file)?;
                            if depth < region.leaf_depth() {
                                report
                                    .file_notes(path, vec![format!("drawn down to depth {depth}")]);
                            }
                        }
                        other => bail!("a tree has no {other:?} form"),
                    }
                    Ok((format == Format::Df).then_some(rule))
                })
            })?;
        }
        batch.commit(report)
    }

    fn has(&self, format: Format) -> bool {
        self.outputs
            .iter()
            .any(|path| Format::of(path, Role::Tree).is_ok_and(|found| found == format))
    }
}

fn write_df<const D: usize>(tree: &Tree<D>, rule: Rule, file: &mut impl Write) -> Result<()> {
    match rule {
        Rule::Outer => tree.region().write_df(&mut *file, DfFormat::Text)?,
        Rule::Inner => tree.region().inner().write_df(&mut *file, DfFormat::Text)?,
        Rule::Centers => {
            let solid = tree.solid().context(CENTERS_NEED_A_SCENE)?;
            solid.sample_centers()?.write_df(&mut *file, DfFormat::Text)?;
        }
        Rule::Lossless => tree.region().write_df(&mut *file, DfFormat::LosslessText)?,
    }
    Ok(writeln!(file)?)
}
