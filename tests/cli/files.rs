//! Meshes and volumes, in and out.

use crate::{Folder, NOTCHED};
use serde_json::json;

const BRACKET: &[u8] = include_bytes!("../../examples/scenes/bracket.stl");
const SHEET: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
const CUBE: &str = "--origin 0,0,0 --side 8";

#[test]
fn a_mesh_is_a_solid_or_a_cloud() {
    let folder = Folder::with(&[("p.csv", "20,12,3\n20,0,3\n")]);
    std::fs::write(folder.path("a.stl"), BRACKET).unwrap();
    let mesh = folder.json("info a.stl");
    assert_eq!((&mesh["triangles"], &mesh["certified"]), (&json!(568), &json!(true)));
    assert_eq!(mesh["bounds"], json!([[0.0, -20.0, 0.0], [40.0, 60.0, 50.0]]));
    let (exact, tree) = (mesh["mesh_volume"].as_f64(), folder.json("build a.stl --depth 6"));
    assert!(tree["volume"][0].as_f64() < exact && exact < tree["volume"][1].as_f64());
    let states = folder.json("query a.stl p.csv --exact --depth 4");
    assert_eq!((&states["full"], &states["empty"]), (&json!(1), &json!(1)));
    assert_eq!(folder.json("neighbors a.stl --nearest 1")["points"], mesh["vertices"]);
}

#[test]
fn a_mesh_that_is_no_sound_solid_says_so() {
    let open = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\n";
    let folder = Folder::with(&[("sheet.obj", SHEET), ("open.obj", open)]);
    assert!(folder.summary("build open.obj --depth 2").contains("not certified"));
    assert!(folder.summary("build sheet.obj --depth 2").contains("--surface"));
    let sheet = folder.json("build sheet.obj --depth 2 --surface");
    assert_eq!((&sheet["partial_cells"], &sheet["notes"]), (&json!(16), &json!([])));
}

#[test]
fn each_export_reads_back_as_the_same_solid() {
    let folder = Folder::with(&[("a.toml", NOTCHED)]);
    for name in ["a.stl", "a.obj", "a.ply", "a.bt", "a.binvox", "a.npy"] {
        let built = folder.json(&format!("build a.toml {CUBE} --depth 3 -o {name}"));
        assert_eq!(built["outputs"][0]["rule"], "outer");
        folder.summary(&format!("build {name} {CUBE} --depth 3 -o a.df"));
        assert_eq!(folder.text("a.df"), "(((BBBBBBBWBBBBBBBWWWWWWW\n", "{name}");
    }
}

#[test]
fn a_map_says_when_it_is_resampled_and_keeps_unknown_space_on_request() {
    let folder = Folder::with(&[]);
    let line = "build ball.toml --origin 0.01,0,0 --side 1 --depth 4 --rule lossless -o a.bt";
    assert!(folder.summary(line).contains("resampled"));
    assert_eq!(folder.json("info a.bt")["partial_cells"], 0);
    assert_ne!(folder.json("build a.bt --unknown partial -o b.bt")["partial_cells"], 0);
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert_eq!(bytes("a.bt"), bytes("b.bt"));
}

#[test]
fn an_export_that_cannot_work_is_refused() {
    let folder = Folder::with(&[("a.obj", SHEET), ("p.csv", "1,2\n")]);
    for (line, cause) in [
        ("build a.obj -o a.obj", "is an input"),
        ("build p.csv -o a.stl", "3D"),
        ("build ball.toml -o a.binvox --rule lossless", "two colors"),
        ("build p.csv -o a.npy --depth 17", "limit of 16"),
    ] {
        let output = folder.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause), "{line}: {message}");
    }
    assert_eq!(folder.text("a.obj"), SHEET);
}
