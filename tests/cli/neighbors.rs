//! `zoctree neighbors`.

use crate::common::{Random, point};
use crate::{Folder, real_data};
use rand::prelude::*;
use serde_json::json;

const LINE: (&str, &str) = ("p.csv", "x,y\n0.5,0\n9.5,0\n2,0\n2,4\n");
const QUERIES: (&str, &str) = ("q.csv", "x,y\n1,0\n50,0\n");

/// The type, shape and data of a `.npy` file.
fn read_npy(folder: &Folder, name: &str) -> (String, Vec<u64>, Vec<u8>) {
    let bytes = std::fs::read(folder.path(name)).unwrap();
    let mut data = &bytes[..];
    let header = npyz::NpyHeader::from_reader(&mut data).unwrap();
    assert_eq!((bytes.len() - data.len()) % 64, 0);
    (header.dtype().descr(), header.shape().to_vec(), data.to_vec())
}

#[test]
fn pairs_are_listed_once_in_order_and_counted_alike() {
    let folder = Folder::with(&[LINE, QUERIES]);
    let (open, periodic) = ("i,j,distance\n", "i,j,distance,shift_a,shift_b\n");
    for (options, header, rows) in [
        ("--within 4", open, "0,2,1.5\n2,3,4.0\n"),
        ("--within 0", open, ""),
        ("--within 1 --queries q.csv", open, "0,0,0.5\n0,2,1.0\n"),
        ("--within 1.5 --periodic 10,open", periodic, "0,1,1.0,-1,0\n0,2,1.5,0,0\n"),
        ("--within 1.5 --periodic -10,0,0,0", periodic, "0,1,1.0,1,0\n0,2,1.5,0,0\n"),
        ("--within 0.5 --periodic 20,0,1.5,4", periodic, "0,3,0.0,0,-1\n"),
        ("--within 0.5 --periodic 50,inf --queries q.csv", periodic, "0,0,0.5,0,0\n1,0,0.5,1,0\n"),
        ("--nearest 1", open, "0,2,1.5\n1,2,7.5\n2,0,1.5\n3,2,4.0\n"),
        ("--nearest 1 --periodic 10,10", open, "0,1,1.0\n1,0,1.0\n2,0,1.5\n3,2,4.0\n"),
        ("--nearest 2 --queries q.csv", open, "0,0,0.5\n0,2,1.0\n1,1,40.5\n1,2,48.0\n"),
        ("--nearest 0", open, ""),
    ] {
        let mut written = folder.json(&format!("neighbors p.csv {options} -o a.csv"));
        assert_eq!(folder.text("a.csv"), [header, rows].concat(), "{options}");
        assert_eq!(written["pairs"], rows.lines().count());
        written["outputs"] = json!([]);
        assert_eq!(folder.json(&format!("neighbors p.csv {options}")), written);
    }
}

#[test]
fn a_point_pairs_once_with_each_two_opposite_images_of_itself() {
    let folder = Folder::with(&[("p.xyz", "0 0 0\n")]);
    folder.summary("neighbors p.xyz --within 1.1 --periodic 1,open,1 -o a.csv -o a.npy");
    assert_eq!(
        folder.text("a.csv"),
        "i,j,distance,shift_a,shift_b,shift_c\n0,0,1.0,0,0,1\n0,0,1.0,1,0,0\n"
    );
    let (fields, shape, data) = read_npy(&folder, "a.npy");
    assert!(fields.contains("'shift', '<i4', (3,)"), "{fields}");
    let record = |shift: [i32; 3]| {
        [&[0; 8], &1.0_f64.to_le_bytes(), shift.map(i32::to_le_bytes).as_flattened()].concat()
    };
    assert_eq!((shape, data), (vec![2], [record([0, 0, 1]), record([1, 0, 0])].concat()));
}

#[test]
fn long_outputs_equal_a_plain_loop_in_both_formats() {
    let random = &mut Random::seed_from_u64(0);
    let points: Vec<[f64; 3]> = (0..2000).map(|_| point(random, 0.0, 1.0)).collect();
    let text: String = points.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
    let (mut within, mut nearest) = (Vec::new(), Vec::new());
    for (p, i) in points.iter().zip(0_u32..) {
        let distance =
            |q: &[f64; 3]| (0..3).map(|a| (q[a] - p[a]) * (q[a] - p[a])).sum::<f64>().sqrt();
        let mut row: Vec<_> = points.iter().zip(0..).map(|(q, j)| (i, j, distance(q))).collect();
        within.extend(row.iter().copied().filter(|&(_, j, distance)| i < j && distance <= 0.3));
        row.sort_by(|a, b| a.2.total_cmp(&b.2));
        nearest.extend_from_slice(&row[1..=90]);
    }
    let folder = Folder::with(&[("p.xyz", &text)]);
    for (options, pairs, shape) in [
        ("--within 0.3 --threads 2", &within, vec![within.len() as u64]),
        ("--nearest 90 --threads 1", &nearest, vec![2000, 90]),
    ] {
        folder.summary(&format!("neighbors p.xyz {options} -o a.csv -o a.npy"));
        let values =
            |row: &str| Vec::from_iter(row.split(',').map(|cell| cell.parse::<f64>().unwrap()));
        let expected = pairs.iter().map(|&(i, j, distance)| [i.into(), j.into(), distance]);
        assert!(folder.text("a.csv").lines().skip(1).map(values).eq(expected), "{options}");
        let bytes = pairs.iter().flat_map(|(i, j, distance)| {
            [&i.to_le_bytes()[..], &j.to_le_bytes(), &distance.to_le_bytes()].concat()
        });
        let array = read_npy(&folder, "a.npy");
        assert!(array.1 == shape && array.2.into_iter().eq(bytes), "{options}");
    }
}

#[test]
fn the_summary_gives_the_distance_to_the_last_neighbor_and_notes_a_short_count() {
    let folder = Folder::with(&[LINE, ("none.csv", "")]);
    let one = folder.json("neighbors p.csv --nearest 1");
    assert_eq!(
        (&one["last_distance"], &one["mean_last_distance"]),
        (&json!([1.5, 7.5]), &json!(3.625))
    );
    assert!(
        folder.summary("neighbors p.csv --nearest 9").contains("enough points for the 3 nearest")
    );
    let none = folder.json("neighbors none.csv --nearest 2 -o a.npy");
    assert_eq!((&none["pairs"], &none["last_distance"]), (&json!(0), &json!(null)));
    assert_eq!(read_npy(&folder, "a.npy").1, [0, 0]);
}

#[test]
fn the_size_limit_applies_only_to_what_is_written() {
    let folder = Folder::with(&[LINE]);
    for options in ["--max-bytes 0", "--max-bytes 144 -o a.csv", "--max-bytes 0.5k -o a.csv"] {
        assert_eq!(folder.json(&format!("neighbors p.csv --within 99 {options}"))["pairs"], 6);
        assert_eq!(folder.json(&format!("neighbors p.csv --nearest 3 {options}"))["pairs"], 12);
    }
}

#[test]
fn a_refused_search_names_its_cause_and_leaves_the_output_alone() {
    let folder = Folder::with(&[LINE, QUERIES, ("old.csv", "kept"), ("space.xyz", "1 2 3\n")]);
    for (options, cause) in [
        ("--json", "--nearest <K>|--within <R>"),
        ("--nearest 1 --within 1", "cannot be used with"),
        ("--nearest -1", "invalid value '-1'"),
        ("--within -1", "must not be negative"),
        ("--within nan", "not a finite number"),
        ("--within 1 --periodic 5", "2 or 3 lengths"),
        ("--within 1 --periodic 5,0", "greater than zero, or `open`"),
        ("--within 1 --periodic 1,2,2,4", "zero or parallel"),
        ("--within 1 --periodic 5,5,5", "2D, but 3D"),
        ("--within 1 --periodic 5,5,5 --dimensions 2", "needs 2 lengths"),
        ("--within 1e9 --periodic 5,5", "periodic images"),
        ("--within 1 --queries space.xyz", "3D, but 2D"),
        ("--within 1 --queries missing.csv", "missing.csv"),
        ("--within 1 --queries ball.toml", "cannot read points from"),
        ("--within 1 --queries q.csv -o q.csv", "is an input"),
        ("--within 1 -o a.png", ".npy, .csv"),
        ("--within 99 --max-bytes 143", "leave out -o"),
        ("--nearest 3 --max-bytes 143", "--max-bytes"),
        ("--within 1 --max-bytes lots", "expected a size"),
    ] {
        let output =
            folder.command(&format!("neighbors p.csv -o old.csv {options}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
            "{options}: {message}"
        );
        assert_eq!(folder.text("old.csv"), "kept");
    }
}

#[test]
#[ignore = "needs ZOCTREE_DATA"]
fn a_real_triclinic_system_has_its_known_pairs() {
    let folder = Folder::with(&[]);
    let cell = "8.0017,0,0,0,8.0017,0,4.00085,4.00085,5.65806";
    let mut command =
        folder.command(&format!("neighbors --within 0.3505 --periodic {cell} -o a.csv"));
    assert!(
        command
            .arg(real_data().join("points/md_adk_triclinic.npy"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.text("a.csv").lines().skip(1).count(), 544_664);
}
