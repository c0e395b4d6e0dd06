//! Output files. All are checked before the work starts, and none is replaced until all are whole.

mod cells;
mod pairs;
mod picture;
mod tree;

pub use pairs::PairTable;
pub use tree::TreeOutputs;

use crate::report::Report;
use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use serde_json::json;
use std::path::{Path, PathBuf};
use zoctree::io::{Format, Role};

/// Checks that each path names a format with `role`, can be written, and is none of `inputs`.
pub fn check(paths: &[PathBuf], role: Role, inputs: &[&Path]) -> Result<()> {
    for path in paths {
        Format::of(path, role)?;
        let is_input = inputs.iter().any(|input| resolved(input) == resolved(path));
        ensure!(!is_input, "{} is an input; choose another name for the output", path.display());
        ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
        AtomicWriteFile::open(resolved(path))
            .and_then(AtomicWriteFile::discard)
            .with_context(|| failed(path))?;
    }
    Ok(())
}

/// Files that are written, but not yet in place. Dropping it discards them.
#[derive(Default)]
pub struct Batch<'a> {
    files: Vec<(&'a Path, AtomicWriteFile, Option<Rule>)>,
}

impl<'a> Batch<'a> {
    /// `write` returns the rule that it painted partial cells by, if it did.
    pub fn add(
        &mut self,
        path: &'a Path,
        write: impl FnOnce(&mut AtomicWriteFile) -> Result<Option<Rule>>,
    ) -> Result<()> {
        let mut file = AtomicWriteFile::open(resolved(path)).with_context(|| failed(path))?;
        let rule = write(&mut file).with_context(|| failed(path))?;
        self.files.push((path, file, rule));
        Ok(())
    }

    pub fn commit(self, report: &mut Report) -> Result<()> {
        let mut outputs = Vec::new();
        for (path, file, rule) in self.files {
            file.commit().with_context(|| failed(path))?;
            let remark = rule.map(|rule| format!(" ({}: {})", rule.name(), rule.meaning()));
            report.line("wrote", format!("{}{}", path.display(), remark.unwrap_or_default()));
            outputs.push(json!({ "path": path.to_string_lossy(), "rule": rule.map(Rule::name) }));
        }
        report.key("outputs", outputs);
        Ok(())
    }
}

/// What a format of two colors makes of partial cells.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Rule {
    /// Black, so that the result holds the solid
    Outer,
    /// White, so that the result lies within the solid
    Inner,
    /// Black where the cell's center is in the scene or the mesh
    Centers,
    /// Kept, as a third color
    Lossless,
}

impl Rule {
    fn name(self) -> &'static str {
        ["outer", "inner", "centers", "lossless"][self as usize]
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::Outer => "partial cells are black",
            Self::Inner => "partial cells are white",
            Self::Centers => "a cell is black if its center is in the solid",
            Self::Lossless => "partial cells are a third color",
        }
    }
}

/// The file that `path` stands for, so that a link is followed rather than replaced.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn failed(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
