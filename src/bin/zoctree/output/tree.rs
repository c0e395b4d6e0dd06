//! Storing and drawing a tree.

use super::cells::{self, CENTERS_NEED_A_SCENE};
use super::picture::PictureArgs;
use super::{Batch, Rule};
use crate::args::ReadArgs;
use crate::progress;
use crate::report::Report;
use crate::source::{Source, Tree};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use zoctree::Grid;
use zoctree::io::{Format, Role};

#[derive(clap::Args)]
pub struct TreeOutputs {
    /// Write a tree (.zoct, .df, .dfp), a volume (.bt, .binvox, .npy, .vtu), a surface (.stl, .obj,
    /// .ply) or a picture (.png, .svg); may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// What partial cells become in .df, .bt, .binvox, .npy and surfaces [default: outer]
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    picture: PictureArgs,
}

impl TreeOutputs {
    /// The checks that need no input. An option with no file to act on is a mistake.
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        // A tree may be rewritten in place, but cells must not replace a mesh or a cloud.
        let is_original = |input: &&Path| Format::of(input, Role::Points).is_ok();
        let originals: Vec<_> = inputs.iter().copied().filter(is_original).collect();
        super::check(&self.outputs, Role::Tree, &originals)?;
        ensure!(
            self.rule.is_none() || self.formats().any(cells::takes_a_rule),
            "--rule needs a .df, .bt, .binvox, .npy, .stl, .obj or .ply output"
        );
        ensure!(
            self.rule != Some(Rule::Lossless) || !self.formats().any(cells::has_two_colors),
            "binvox and surfaces have two colors, so they cannot take --rule lossless"
        );
        let draws = self.has(Format::Png) || self.has(Format::Svg);
        ensure!(
            draws || !self.picture.is_given(),
            "the picture options need a .png or .svg output"
        );
        Ok(())
    }

    pub fn check_source<const D: usize>(&self, source: &Source<D>) -> Result<()> {
        ensure!(self.rule != Some(Rule::Centers) || source.has_shape(), CENTERS_NEED_A_SCENE);
        self.check_grid(&source.grid)
    }

    /// The checks for a tree on `grid` that will have no shape.
    pub fn check_cells<const D: usize>(&self, grid: &Grid<D>) -> Result<()> {
        ensure!(self.rule != Some(Rule::Centers), CENTERS_NEED_A_SCENE);
        self.check_grid(grid)
    }

    fn check_grid<const D: usize>(&self, grid: &Grid<D>) -> Result<()> {
        ensure!(
            D == 3 || !self.formats().any(cells::needs_an_octree),
            "the input is 2D, but .bt, .binvox and surfaces are 3D"
        );
        let picture = self.picture.picture();
        picture.check(grid)?;
        let svg_fits = picture.is_flat::<D>() || !self.has(Format::Svg);
        ensure!(svg_fits, "an .svg of an octree shows one plane; give --slice, such as --slice z");
        Ok(())
    }

    pub fn write<const D: usize>(
        &self,
        tree: &Tree<D>,
        read: &ReadArgs,
        report: &mut Report,
    ) -> Result<()> {
        let (region, picture, mut batch) =
            (tree.region(), self.picture.picture(), Batch::default());
        for path in &self.outputs {
            let format = Format::of(path, Role::Tree)?;
            // Unknown space that was kept on the way in stays unknown on the way out.
            let keeps_unknown = format == Format::Bt && read.options().unknown_as_partial;
            let rule =
                self.rule.unwrap_or(if keeps_unknown { Rule::Lossless } else { Rule::Outer });
            batch.add(path, |file| {
                progress::show("writing", |progress| {
                    match format {
                        Format::Png => picture.write_png(region, file, progress)?,
                        Format::Svg => {
                            let depth = picture.write_svg(region, file)?;
                            if depth < region.leaf_depth() {
                                report
                                    .file_notes(path, vec![format!("drawn down to depth {depth}")]);
                            }
                        }
                        _ => {
                            let note = cells::write(tree, format, rule, file)?;
                            report.file_notes(path, note.into_iter().collect());
                        }
                    }
                    Ok(cells::takes_a_rule(format).then_some(rule))
                })
            })?;
        }
        batch.commit(report)
    }

    fn has(&self, format: Format) -> bool {
        self.formats().any(|found| found == format)
    }

    fn formats(&self) -> impl Iterator<Item = Format> {
        self.outputs.iter().filter_map(|path| Format::of(path, Role::Tree).ok())
    }
}
