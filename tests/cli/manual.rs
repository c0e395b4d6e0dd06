//! The commands in the README and in `docs/cli.md`.

use crate::{BALL, Folder};
use npyz::WriterBuilder;

const POINTS: &str = "1 2 3\n1 2 3.25\n7 8 9\n";

/// A folder with every file that the manual names.
fn folder() -> Folder {
    let tables = ["points.csv", "cloud.xyz", "probes.csv"].map(|name| (name, POINTS));
    let folder =
        Folder::with(&[&tables[..], &[("drill.toml", BALL), ("tool.toml", BALL)]].concat());
    std::fs::create_dir_all(folder.path("examples/scenes")).unwrap();
    for scene in std::fs::read_dir("examples/scenes").unwrap().map(|entry| entry.unwrap().path()) {
        std::fs::copy(&scene, folder.path("").join(&scene)).unwrap();
    }
    folder.summary("build examples/scenes/part.toml --depth 5 -o part.zoct");
    let file = std::fs::File::create(folder.path("water.npy")).unwrap();
    let array = npyz::WriteOptions::new().default_dtype().shape(&[2, 3]).writer(file);
    let mut array = array.begin_nd().unwrap();
    array.extend([1.0, 2.0, 3.0, 1.0, 2.0, 3.25]).unwrap();
    array.finish().unwrap();
    folder
}

#[test]
fn each_command_runs_and_prints_what_is_shown() {
    let (folder, mut count) = (folder(), 0);
    let mut lines =
        concat!(include_str!("../../README.md"), include_str!("../../docs/cli.md")).lines();
    while let Some(line) = lines.next() {
        let starts = ["$ zoctree ", "zoctree ", "cargo run --release --features cli -- "];
        let Some(command) = starts.iter().find_map(|start| line.strip_prefix(start)) else {
            continue;
        };
        let brief = if command.starts_with("bench") { " --items 100" } else { "" };
        let printed = folder.summary(&format!("{command}{brief}"));
        if line.starts_with('$') {
            let shown: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
            assert_eq!(printed.lines().collect::<Vec<_>>(), shown);
        }
        count += 1;
    }
    assert!(count > 15);
}
