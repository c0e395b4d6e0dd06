use crate::args::{GridArgs, ReadArgs};
use crate::report::{self, Report};
use crate::source::{self, Source};
use anyhow::Result;
use std::path::PathBuf;
use zoctree::io::{Content, Model};
use zoctree::{Aabb, Mesh, Shape};

#[derive(clap::Args)]
pub struct Info {
    /// A stored tree, a scene, a mesh or a file of points
    file: PathBuf,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Info {
    pub fn run(&self) -> Result<Report> {
        let mut report = Report::default();
        let (content, mesh) =
            source::read_with_mesh(&self.file, &self.read, &self.grid, &mut report)?;
        if let Some(mesh) = mesh {
            describe_mesh(&mesh, &mut report);
            if !self.grid.is_given() {
                return Ok(report);
            }
        }
        match content {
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
    describe_bounds(Aabb::around(points), report);
}

fn describe_mesh(mesh: &Mesh, report: &mut Report) {
    let found = mesh.report();
    let counts = [
        ("mesh", [("triangles", found.triangles), ("vertices", found.vertices)]),
        ("parts", [("shells", found.shells), ("cavities", found.cavities)]),
        (
            "edges",
            [
                ("boundary_edges", found.boundary_edges),
                ("nonmanifold_edges", found.nonmanifold_edges),
            ],
        ),
        (
            "repairs",
            [("reversed_faces", found.reversed_faces), ("dropped_faces", found.dropped_faces)],
        ),
    ];
    for (label, counts) in counts {
        let words = counts.map(|(key, count)| {
            report.key(key, count);
            format!("{} {}", key.replace('_', " "), report::count(count as u64))
        });
        report.line(label, words.join(", "));
    }
    report.key("dimensions", 3);
    describe_bounds(mesh.bounds(), report);
    let verdict = if found.certified { "certified" } else { "not certified" };
    report.line("encloses", format!("{}, {verdict}", report::rounded(found.volume)));
    report.key("mesh_volume", found.volume);
    report.key("certified", found.certified);
}

fn describe_bounds<const D: usize>(bounds: Aabb<f64, D>, report: &mut Report) {
    let bounds = (bounds != Aabb::empty()).then_some(bounds);
    report.key("bounds", bounds.map(|Aabb { min, max }| vec![min.to_vec(), max.to_vec()]));
    if let Some(Aabb { min, max }) = bounds {
        report.line("bounds", format!("{} to {}", report::point(min), report::point(max)));
    }
}
