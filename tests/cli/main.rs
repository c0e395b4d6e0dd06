//! The program, run as a user runs it.
#![cfg(feature = "cli")]

mod bench;
mod collide;
mod combine;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod manual;
mod neighbors;

use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::Command;
use zoctree::io::{self, ReadOptions};
use zoctree::{Aabb, Grid, Shape, Solid};

const BALL: &str = "[[shape]]\ntype = 'sphere'\ncenter = [0.5, 0.5, 0.5]\nradius = 0.4\n";
const NOTCHED: &str = "shape = [{ type = 'box', min = [0, 0, 0], max = [4, 4, 4] },
    { type = 'box', op = 'subtract', min = [1, 1, 1], max = [2, 2, 2] }]";

/// A scratch folder with `ball.toml` in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files.iter().chain(&[("ball.toml", BALL)]) {
            std::fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_zoctree"));
        command.current_dir(&self.0).args(line.split(' '));
        command
    }

    fn summary(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The message of a command that must fail.
    fn refusal(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.summary(&format!("{line} --json"))).unwrap()
    }
}

#[test]
fn a_scene_gives_its_known_df_text_and_volume() {
    let folder = Folder::with(&[("a.toml", NOTCHED)]);
    let tree = folder.json("build a.toml --origin 0,0,0 --side 8 --cell 1 -o a.df");
    assert_eq!(folder.text("a.df"), "(((BBBBBBBWBBBBBBBWWWWWWW\n");
    assert_eq!((&tree["depth"], &tree["volume"]), (&json!(3), &json!([63.0, 63.0])));
    assert_eq!((&tree["full_cells"], &tree["partial_cells"]), (&json!(63), &json!(0)));
    let by_default = folder.json("info a.toml");
    assert_eq!((&by_default["depth"], &by_default["side"]), (&json!(8), &json!(4.0)));
}

#[test]
fn lossless_forms_convert_and_coarsen_alike_in_both_dimensions() {
    let folder = Folder::with(&[("disk.toml", &BALL.replace("[0.5, ", "["))]);
    for (scene, cube) in
        [("ball.toml", "--origin -1,0,0 --side 2"), ("disk.toml", "--origin -1,0 --side 2")]
    {
        let built = folder.json(&format!(
            "build {scene} {cube} --depth 5 --rule lossless -o a.zoct -o a.df -o a.DFP"
        ));
        let coarse = folder.json(&format!("info {scene} {cube} --depth 3"));
        for stored in ["a.zoct".to_owned(), format!("a.df {cube}"), format!("a.DFP {cube}")] {
            folder.summary(&format!("build {stored} -o b.zoct"));
            assert_eq!(
                std::fs::read(folder.path("a.zoct")).ok(),
                std::fs::read(folder.path("b.zoct")).ok()
            );
            assert_eq!(folder.json(&format!("info {stored} --depth 3")), coarse);
        }
        for key in ["dimensions", "depth", "full_cells", "partial_cells"] {
            assert_eq!(folder.json("info a.df")[key], built[key]);
        }
    }
}

#[test]
fn each_two_color_rule_is_named_and_paints_the_cells_that_a_loop_finds() {
    let folder = Folder::with(&[]);
    // The rules judge a cell by its nearest point, its center and its farthest corner.
    for (rule, reach) in [("outer", -0.5), ("centers", 0.0), ("inner", 0.5)] {
        let along = |index: i32| ((f64::from(index % 16) - 7.5).abs() + reach) / 16.0;
        let is_black = |n: &i32| along(*n).hypot(along(n / 16)).hypot(along(n / 256)) < 0.4;
        let line =
            format!("build ball.toml --origin 0,0,0 --side 1 --depth 4 --rule {rule} -o a.df");
        assert!(folder.summary(&line).contains(&format!("a.df ({rule}:")));
        assert_eq!(folder.json("info a.df")["full_cells"], (0..4096).filter(is_black).count());
    }
}

#[test]
fn only_a_given_grid_clips_and_the_summary_says_so() {
    let folder = Folder::with(&[("a.xyz", "0 0 0\n8.25 1 1\n"), ("a.toml", NOTCHED)]);
    let cloud = folder.json("build a.xyz --cell 1");
    assert_eq!(
        (&cloud["depth"], &cloud["full_cells"], &cloud["clipped"]),
        (&json!(4), &json!(2), &json!(false))
    );
    folder.summary("build a.toml --depth 2 -o a.zoct");
    for input in ["a.xyz", "a.toml", "a.zoct"] {
        assert!(
            folder
                .summary(&format!("build {input} --origin 0,0,0 --side 2 --depth 3"))
                .contains("clips")
        );
        assert_eq!(
            folder.json(&format!("build {input} --origin -1,-1,-1 --side 16"))["clipped"],
            false
        );
    }
    assert_eq!(folder.json("info a.zoct --origin 0,0,0 --side 2")["volume"], json!([7.0, 7.0]));
}

#[test]
fn a_query_writes_each_state_in_order() {
    let folder =
        Folder::with(&[("p.csv", "z;y;x\n0,5;0,5;0,5\n0,5;0,5;0,899\n0;0;5648349,895035\n")]);
    let counts = folder.json("query ball.toml p.csv --depth 4 -o a.npy");
    assert_eq!([&counts["full"], &counts["partial"], &counts["empty"]], [1, 1, 1]);
    let array = std::fs::read(folder.path("a.npy")).unwrap();
    assert!(array.starts_with(b"\x93NUMPY") && array.ends_with(b"\n\x02\x01\x00"));
    folder.summary("query ball.toml p.csv --depth 4 --exact -o a.csv --threads 1");
    let rows = "x,y,z,state\n0.5,0.5,0.5,full\n0.899,0.5,0.5,full\n5648349.895035,0.0,0.0,empty\n";
    assert_eq!(folder.text("a.csv"), rows);
}

#[test]
fn a_failure_names_its_cause_and_leaves_the_outputs_alone() {
    let files = [
        ("old.df", "W"),
        ("bad.df", "(BWW\n(WBXW"),
        ("bad.zoct", "ZOCT"),
        ("p.csv", "1,2\n"),
        ("open.toml", "shape = [{ type = 'half-space', point = [0, 0], normal = [1, 1] }]"),
    ];
    let folder = Folder::with(&files);
    for (line, cause) in [
        ("build missing.toml -o old.df", "missing.toml"),
        ("build ball.toml -o old.df -o a.jpg", ".binvox, .vtu, .png, .svg"),
        ("build ball.toml -o old.df -o nowhere/a.png", "cannot write nowhere/a.png"),
        ("build ball.toml -o old.df -o a.svg", "--slice"),
        ("build ball.toml -o old.df -o a.png --slice z=7", "misses the grid"),
        ("build ball.toml -o old.df -o a.png --size 0x9", "16 to 8192"),
        ("build ball.toml -o old.df -o a.png --size 8193x99", "16 to 8192"),
        ("build ball.toml -o old.df --cut", ".png"),
        ("build ball.toml -o old.df --depth 22", "limit of 21"),
        ("build ball.toml -o old.df --max-nodes 10", "--max-nodes"),
        ("build ball.toml -o old.df --origin 0,0 --side 1", "3D, but 2D"),
        ("build ball.toml -o old.df --cell -1", "greater than zero"),
        ("build open.toml -o old.df", "--origin and --side"),
        ("build p.csv -o old.df --rule centers", "needs a scene"),
        ("build bad.df -o old.df", "line 2: column 4"),
        ("build bad.zoct -o old.df", "cut short"),
        ("info old.df", "--dimensions"),
        ("query old.df p.csv --dimensions 2", "--origin and --side"),
        ("query p.csv p.csv --exact", "needs a scene"),
        ("query ball.toml p.csv", "2D, but 3D"),
        ("query ball.toml p.csv -o ./p.csv", "is an input"),
    ] {
        let output = folder.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
            "{line}: {message}"
        );
        assert_eq!(folder.text("old.df"), "W");
        assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), files.len() + 1);
    }
}

#[test]
fn a_closed_pipe_is_not_a_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(Folder::with(&[]).command("info ball.toml").stdout(writer).status().unwrap().success());
}

#[test]
fn the_example_scenes_draw_alike_on_any_number_of_threads() {
    let part = include_str!("../../examples/scenes/part.toml");
    let folder = Folder::with(&[
        ("part.toml", part),
        ("wrench.toml", include_str!("../../examples/scenes/wrench.toml")),
    ]);
    for input in ["part.toml --cut", "part.toml --slice y -o a.svg", "wrench.toml -o a.svg"] {
        let [one, two] = [1, 2].map(|threads| {
            folder.summary(&format!(
                "build {input} --depth 5 --size 64x48 -o a.png --threads {threads}"
            ));
            std::fs::read(folder.path("a.png")).unwrap()
        });
        assert!(one.starts_with(b"\x89PNG") && one == two);
    }
}

fn real_data() -> PathBuf {
    std::env::var_os("ZOCTREE_DATA").expect("ZOCTREE_DATA names the folder of real data").into()
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn real_point_files_match_their_facts() {
    let facts: Value =
        serde_json::from_slice(&std::fs::read(real_data().join("facts.json")).unwrap()).unwrap();
    let files: Vec<_> = facts["files"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, facts)| facts["kind"] == "points")
        .collect();
    assert!(files.len() >= 7);
    for (name, facts) in files {
        let output =
            Folder::with(&[]).command("info --json").arg(real_data().join(name)).output().unwrap();
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        // One scan has triangle strips too, so it is a mesh.
        let count = found.get("points").unwrap_or(&found["vertices"]);
        assert_eq!((count, &found["bounds"]), (&facts["count"], &facts["bounds"]), "{name}");
    }
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn real_water_is_classified_as_a_plain_loop_does() {
    let scene = "shape = [{ type = 'sphere', center = [5.5, 5.5, 5.5], radius = 4.5 },
        { type = 'box', op = 'subtract', min = [5.5, 5.5, 5.5], max = [11, 11, 11] }]";
    let (folder, water) =
        (Folder::with(&[("a.toml", scene)]), real_data().join("points/md_water_cubic.npy"));
    let (points, _) = io::read_points::<3>(&water, &ReadOptions::default()).unwrap();
    let is_inside = |point: &[f64; 3]| {
        let [x, y, z] = point.map(|value| value - 5.5);
        (x * x + y * y + z * z).sqrt() <= 4.5 && !Aabb::new([5.5; 3], [11.0; 3]).contains(*point)
    };
    let expected: Vec<bool> = points.iter().map(is_inside).collect();

    let file = io::read(folder.path("a.toml"), &ReadOptions::default()).unwrap();
    let io::Content::Space(io::Model::Scene(scene)) = file.content else { panic!("not a scene") };
    let grid = Grid::around(scene.bounds(), 8).unwrap();
    assert!(Solid::build(scene, grid).unwrap().contains_batch(&points).unwrap() == expected);

    assert!(
        folder
            .command("query a.toml --exact -o a.csv")
            .arg(water)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(folder.text("a.csv").lines().skip(1).map(|row| row.ends_with("full")).eq(expected));
}
