use crate::args::{GridArgs, ReadArgs};
use crate::report::{self, Report};
use crate::source::{self, Source};
use anyhow::Result;
use std::path::PathBuf;
use zoctree::Aabb;
use zoctree::io::{Content, Model};

#[derive(clap::Args)]
pub struct Info {
    /// A stored tree, a scene or a file of points
    file: PathBuf,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Info {
    pub fn run(&self) -> Result<Report> {
        let mut report = Report::default();
        match source::read(&self.file, &self.read, &self.grid, &mut report)? {
            Content::Plane(model) => self.describe(model, &mut report)?,
            Content::Space(model) => self.describe(model, &mut report)?,
        }
        Ok(report)
    }

    fn describe<const D: usize>(&self, model: Model<D>, report: &mut Report) -> Result<()> {
        if let Model::Points(points) = &model {
            describe_points(points, report);
            if !self.grid.is_given() {
                return Ok(());
            }
        }
        let tree = Source::new(&self.file, model, &self.grid)?.build(report)?;
        report.tree(tree.region());
        Ok(())
    }
}

fn describe_points<const D: usize>(points: &[[f64; D]], report: &mut Report) {
    report.line("points", format!("{} in {D}D", report::count(points.len() as u64)));
    report.key("dimensions", D);
    report.key("points", points.len());
    let bounds = (!points.is_empty()).then(|| Aabb::around(points));
    report.key("bounds", bounds.map(|Aabb { min, max }| vec![min.to_vec(), max.to_vec()]));
    if let Some(Aabb { min, max }) = bounds {
        report.line("bounds", format!("{} to {}", report::point(min), report::point(max)));
    }
}
