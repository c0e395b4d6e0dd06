//! The `zoctree` program. Each command is a file in `command`; `docs/cli.md` is the manual.

mod args;
mod command;
mod output;
mod periodic;
mod progress;
mod report;
mod source;

use anyhow::Result;
use clap::Parser;
use std::io::{ErrorKind, Write, stderr, stdout};
use std::process::ExitCode;

/// Builds, draws and queries octrees and quadtrees. A file's extension picks its format.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: command::Command,
    /// Print one JSON object in place of the summary
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, display_order = 100, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    let Err(error) = run(&Cli::parse()) else { return ExitCode::SUCCESS };
    // There is nowhere left to report a failure to report.
    let _ = writeln!(stderr(), "error: {}", report::printable(&format!("{error:#}")));
    ExitCode::FAILURE
}

fn run(cli: &Cli) -> Result<()> {
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(cli.threads.unwrap_or(0).into()).build()?;
    let report = pool.install(|| cli.command.run())?;
    let text = if cli.json { report.into_json() } else { report.into_text() };
    match stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => Ok(outcome?),
    }
}
