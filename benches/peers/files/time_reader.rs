//! `time-reader READER FILE RUNS` prints the best time in seconds, the items that were read, the
//! rise of the peak of memory in the first run, and the bytes of zoctree's result.

use std::fs::{self, File};
use std::io::BufReader;
use std::time::Instant;
use zoctree::io::{self, Content, Model, ReadOptions};

fn main() {
    let [_, reader, path, runs] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: time-reader READER FILE RUNS");
    };
    let (runs, options) = (runs.parse().expect("a count of runs"), ReadOptions::default());
    match reader.as_str() {
        "points" => report(
            runs,
            || io::read_points::<3>(path, &options).unwrap().0,
            |points| (points.len(), size_of_val(&points[..])),
        ),
        "mesh" => report(
            runs,
            || io::read_mesh(path, &options).unwrap().0,
            |io::RawMesh { vertices, triangles }| {
                (triangles.len(), size_of_val(&vertices[..]) + size_of_val(&triangles[..]))
            },
        ),
        "map" => report(
            runs,
            || io::read(path, &options).unwrap().content,
            |content| match content {
                Content::Space(Model::Tree(map)) => (map.cell_counts().full as usize, 0),
                _ => panic!("not a map"),
            },
        ),
        "tobj" => {
            let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
            report(
                runs,
                || tobj::load_obj(path, &options).unwrap().0,
                |models| (models.iter().map(|model| model.mesh.indices.len() / 3).sum(), 0),
            );
        }
        // `read_stl` would weld the vertices too, which zoctree's reader does not.
        "stl_io" => report(
            runs,
            || {
                let mut stream = BufReader::new(File::open(path).unwrap());
                let triangles = stl_io::create_stl_reader(&mut stream).unwrap();
                triangles.map(Result::unwrap).collect::<Vec<_>>()
            },
            |triangles| (triangles.len(), 0),
        ),
        other => panic!("no reader `{other}`"),
    }
}

/// `size` gives the items and the bytes of a result. Dropping one is not timed.
fn report<T>(runs: usize, read: impl Fn() -> T, size: impl Fn(&T) -> (usize, usize)) {
    let timed = || {
        let start = Instant::now();
        let result = read();
        (start.elapsed().as_secs_f64(), size(&result))
    };
    let before = memory("VmRSS:");
    let (first, (items, bytes)) = timed();
    let peak = memory("VmHWM:") - before;
    let best = (1..runs).map(|_| timed().0).fold(first, f64::min);
    println!("{best} {items} {peak} {bytes}");
}

fn memory(key: &str) -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix("kB"));
    1024 * size.unwrap().trim().parse::<usize>().unwrap()
}
