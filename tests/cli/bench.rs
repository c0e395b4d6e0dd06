use crate::Folder;
use serde_json::{Value, json};

fn jobs(report: &Value) -> Vec<(&str, u64)> {
    let jobs = report["jobs"].as_array().unwrap();
    assert!(jobs.iter().all(|job| job["seconds"].as_f64().unwrap() > 0.0));
    jobs.iter().map(|job| (job["job"].as_str().unwrap(), job["count"].as_u64().unwrap())).collect()
}

#[test]
fn with_no_file_it_times_each_kind_of_tree_as_it_is_told() {
    let report = Folder::with(&[]).json("bench --items 500 --depth 4 --threads 1 --simd baseline");
    assert_eq!(
        [&report["simd"], &report["threads"], &report["depth"]],
        [&json!("Baseline"), &json!(1), &json!(4)]
    );
    for job in [
        ("classify points", 500),
        ("rays on cells", 50),
        ("16 nearest", 500),
        ("overlapping boxes", 500),
    ] {
        assert!(jobs(&report).contains(&job), "{job:?}");
    }
}

#[test]
fn a_file_gets_the_jobs_that_suit_it() {
    let pyramid = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let folder =
        Folder::with(&[("a.csv", "0,0\n3,4\n6,8\n"), ("one.xyz", "1 2 3\n"), ("a.obj", pyramid)]);
    let cloud = folder.json("bench a.csv");
    assert_eq!(
        [&cloud["dimensions"], &cloud["radius"], &cloud["pairs"]],
        [&json!(2), &json!(10.0), &json!(3)]
    );
    assert_eq!(jobs(&cloud)[..2], [("build point tree", 3), ("nearest", 3)]);
    assert!(folder.summary("bench a.obj --items 100 --depth 3").contains("rays on triangles"));
    assert!(folder.refusal("bench one.xyz").contains("one.xyz: timing needs at least two points"));
}
