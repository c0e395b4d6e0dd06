//! `zoctree collide`.

use crate::Folder;
use serde_json::json;

const BAR: (&str, &str) =
    ("bar.toml", "shape = [{ type = 'box', min = [0, 0, 0], max = [4, 1, 1] }]");
const STRIP: (&str, &str) =
    ("strip.toml", "shape = [{ type = 'box', min = [0, 0], max = [4, 1] }]");

#[test]
fn balls_overlap_then_touch_then_part() {
    let folder = Folder::with(&[]);
    for (x, result) in [(-0.75, "overlapping"), (0.8, "undecided"), (0.85, "apart")] {
        let line = format!("collide ball.toml ball.toml --translate {x},0,0");
        assert_eq!(folder.json(&line)["result"], result);
        assert!(folder.summary(&line).contains(&format!("result   {result}")));
    }
}

#[test]
fn the_second_solid_is_turned_and_then_moved_in_both_dimensions() {
    let folder = Folder::with(&[BAR, STRIP]);
    for (degrees, result) in [(90, "overlapping"), (-90, "apart"), (0, "apart")] {
        for line in [
            format!("collide bar.toml bar.toml --rotate 0,0,1,{degrees} --translate 2,-3,0"),
            format!("collide strip.toml strip.toml --rotate {degrees} --translate 2,-3"),
        ] {
            assert_eq!(folder.json(&line)["result"], result, "{line}");
        }
    }
}

#[test]
fn each_input_is_on_its_own_grid() {
    let folder = Folder::with(&[BAR]);
    folder.summary("build bar.toml --depth 3 -o bar.zoct");
    let inputs = &folder.json("collide bar.zoct ball.toml")["inputs"];
    assert_eq!((&inputs[0]["side"], &inputs[0]["depth"]), (&json!(4.0), &json!(3)));
    assert_eq!((&inputs[1]["path"], &inputs[1]["depth"]), (&json!("ball.toml"), &json!(8)));
}

#[test]
fn poses_and_inputs_that_do_not_fit_are_refused() {
    let folder = Folder::with(&[BAR, STRIP, ("a.df", "(BWWWWWWW")]);
    for (arguments, cause) in [
        ("bar.toml bar.toml --rotate 90", "X,Y,Z,DEGREES"),
        ("bar.toml bar.toml --rotate 0,0,0,90", "zero direction"),
        ("bar.toml bar.toml --translate 1,2", "--translate needs 3 numbers"),
        ("bar.toml bar.toml --translate 1,2,nan", "not a finite number"),
        ("strip.toml strip.toml --rotate 0,0,1,90", "DEGREES alone"),
        ("strip.toml bar.toml", "strip.toml is in 2D"),
        ("bar.toml a.df", "a.df: DF holds no grid"),
    ] {
        let message = folder.refusal(&format!("collide {arguments}"));
        assert!(message.contains(cause), "{message}");
    }
}
