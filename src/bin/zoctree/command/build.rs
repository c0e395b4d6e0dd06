use crate::args::{GridArgs, ReadArgs};
use crate::output::TreeOutputs;
use crate::report::Report;
use crate::source::{self, Source};
use anyhow::Result;
use std::path::PathBuf;
use zoctree::io::{Content, Model};

#[derive(clap::Args)]
pub struct Build {
    /// A scene, a mesh, a file of points or a stored tree
    input: PathBuf,
    #[command(flatten)]
    outputs: TreeOutputs,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Build {
    pub fn run(&self) -> Result<Report> {
        self.outputs.check(&[&self.input])?;
        let mut report = Report::default();
        match source::read(&self.input, &self.read, &self.grid, &mut report)? {
            Content::Plane(model) => self.build(model, &mut report)?,
            Content::Space(model) => self.build(model, &mut report)?,
        }
        Ok(report)
    }

    fn build<const D: usize>(&self, model: Model<D>, report: &mut Report) -> Result<()> {
        let source = Source::new(&self.input, model, &self.grid)?;
        self.outputs.check_source(&source)?;
        let tree = source.build(report)?;
        report.tree(tree.region());
        self.outputs.write(&tree, &self.read, report)
    }
}
