//! What a command has to say: lines for people, and keys for `--json`.

use indicatif::{BinaryBytes, HumanCount};
use serde_json::{Map, Value};
use std::path::Path;
use zoctree::{Grid, Region};

#[derive(Default)]
pub struct Report {
    lines: Vec<(String, String)>,
    keys: Map<String, Value>,
    notes: Vec<String>,
}

impl Report {
    pub fn line(&mut self, label: &str, text: String) {
        self.lines.push((label.to_owned(), text));
    }

    pub fn key(&mut self, name: &str, value: impl Into<Value>) {
        self.keys.insert(name.to_owned(), value.into());
    }

    /// Something that was skipped, assumed or lost. Both forms show it.
    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub fn file_notes(&mut self, path: &Path, notes: Vec<String>) {
        self.notes.extend(notes.iter().map(|note| format!("{}: {note}", path.display())));
    }

    /// Takes in the report on one of several inputs, whose keys become an entry of `inputs`.
    pub fn input(&mut self, path: &Path, mut own: Self) {
        let is_clipped = |report: &Self| report.keys.get("clipped") == Some(&Value::Bool(true));
        self.key("clipped", is_clipped(self) || is_clipped(&own));
        own.key("path", path.to_string_lossy());
        let named = |(label, text)| (label, format!("{}: {text}", path.display()));
        self.lines.extend(own.lines.into_iter().map(named));
        self.file_notes(path, own.notes);
        if let Value::Array(inputs) = self.keys.entry("inputs").or_insert(Value::Array(Vec::new()))
        {
            inputs.push(own.keys.into());
        }
    }

    pub fn grid<const D: usize>(&mut self, grid: &Grid<D>) {
        let (origin, side, cell) =
            (point(grid.origin()), number(grid.side()), rounded(grid.cell_size()));
        self.line(
            "grid",
            format!("origin {origin}, side {side}, depth {}, cell {cell}", grid.depth()),
        );
        self.key("dimensions", D);
        self.key("origin", grid.origin().to_vec());
        self.key("side", grid.side());
        self.key("depth", grid.depth());
        self.key("cell_size", grid.cell_size());
    }

    pub fn tree<const D: usize>(&mut self, region: &Region<D>) {
        let (nodes, cells, volume) = (region.nodes(), region.cell_counts(), region.volume());
        let (kind, measure) = if D == 2 { ("quadtree", "area") } else { ("octree", "volume") };
        let (node_count, bytes) =
            (count(nodes.len() as u64), BinaryBytes(size_of_val(nodes) as u64));
        self.line(
            kind,
            format!("{node_count} node{}, {bytes}", if nodes.len() == 1 { "" } else { "s" }),
        );
        self.grid(region.grid());
        self.line("cells", format!("{} full, {} partial", count(cells.full), count(cells.partial)));
        let (min, max) = (rounded(volume.min), rounded(volume.max));
        self.line(measure, if cells.partial == 0 { min } else { format!("{min} to {max}") });
        self.key("nodes", nodes.len());
        self.key("full_cells", cells.full);
        self.key("partial_cells", cells.partial);
        self.key("volume", vec![volume.min, volume.max]);
    }

    pub fn into_text(self) -> String {
        let notes = self.notes.into_iter().map(|note| ("note".to_owned(), note));
        let line = |(label, text): (String, String)| format!("{label:9}{}\n", printable(&text));
        self.lines.into_iter().chain(notes).map(line).collect()
    }

    pub fn into_json(mut self) -> String {
        self.keys.insert("notes".to_owned(), self.notes.into());
        format!("{}\n", Value::Object(self.keys))
    }
}

/// `text` with its control characters spelled out, so that a file's name cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let spelled =
        |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.to_string() };
    text.chars().map(spelled).collect()
}

pub fn count(count: u64) -> String {
    HumanCount(count).to_string()
}

/// Every digit, in the form that `--origin` takes.
pub fn point<const D: usize>(point: [f64; D]) -> String {
    point.map(number).join(",")
}

pub fn number(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}

/// Seven significant digits.
pub fn rounded(value: f64) -> String {
    number(format!("{value:.6e}").parse().unwrap_or(value))
}
