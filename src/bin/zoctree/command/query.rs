use crate::args::{GridArgs, ReadArgs};
use crate::output::{self, Batch};
use crate::progress;
use crate::report::{self, Report};
use crate::source::{self, Source};
use anyhow::{Result, ensure};
use std::path::PathBuf;
use zoctree::State;
use zoctree::io::{self, Content, Format, Model, Role};

#[derive(clap::Args)]
pub struct Query {
    /// A scene, a mesh, a stored tree, or points whose cells are the solid
    solid: PathBuf,
    /// The points to classify
    points: PathBuf,
    /// Ask the scene or the mesh about points in partial cells, so that each is full or empty
    #[arg(long)]
    exact: bool,
    /// Write each point's state to a .npy or .csv file; may be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Query {
    pub fn run(&self) -> Result<Report> {
        Format::of(&self.points, Role::Points)?;
        output::check(&self.outputs, Role::States, &[&self.solid, &self.points])?;
        let mut report = Report::default();
        match source::read(&self.solid, &self.read, &self.grid, &mut report)? {
            Content::Plane(model) => self.classify(model, &mut report)?,
            Content::Space(model) => self.classify(model, &mut report)?,
        }
        Ok(report)
    }

    fn classify<const D: usize>(&self, model: Model<D>, report: &mut Report) -> Result<()> {
        let source = Source::new(&self.solid, model, &self.grid)?;
        source.require_position()?;
        ensure!(
            !self.exact || source.has_shape(),
            "--exact needs a scene or a mesh: cells alone cannot be exact"
        );
        let options = self.read.options();
        let (points, notes) =
            progress::show("reading", |_| io::read_points::<D>(&self.points, &options))?;
        report.file_notes(&self.points, notes);

        let tree = source.build(report)?;
        let states =
            progress::show("classifying", |_| match tree.solid().filter(|_| self.exact) {
                Some(solid) => {
                    Ok(solid.contains_batch(&points)?.into_iter().map(State::from).collect())
                }
                None => tree.region().classify_points(&points),
            })?;
        report.grid(tree.region().grid());
        self.summarize(&states, report);

        let mut batch = Batch::default();
        for path in &self.outputs {
            batch.add(path, |file| {
                match Format::of(path, Role::States)? {
                    Format::Npy => io::write_states_npy(&states, file)?,
                    _ => io::write_states_csv(&points, &states, file)?,
                }
                Ok(None)
            })?;
        }
        batch.commit(report)
    }

    fn summarize(&self, states: &[State], report: &mut Report) {
        let method = if self.exact { "classified exactly" } else { "classified by cell" };
        report.line("points", format!("{}, {method}", report::count(states.len() as u64)));
        report.key("points", states.len());
        report.key("exact", self.exact);
        for state in [State::Full, State::Partial, State::Empty] {
            let count = states.iter().filter(|&&other| other == state).count();
            report.line(&state.to_string(), report::count(count as u64));
            report.key(&state.to_string(), count);
        }
    }
}
