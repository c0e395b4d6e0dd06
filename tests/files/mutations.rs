//! Damaged files give an answer or an error: no panic, no hang and no huge allocation.

use crate::{meshes, volumes, written};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use zoctree::State;
use zoctree::io::{self, ReadOptions};

const INSERTS: [&str; 12] = [
    "\n",
    " ",
    "-",
    "0",
    "\\",
    "#",
    "é",
    "nan",
    "1e149",
    "4294967295",
    "-9223372036854775808",
    "/",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Xoshiro256PlusPlus) {
    let at = random.random_range(0..bytes.len());
    match random.random_range(0..8) {
        0 => bytes.truncate(at + 1),
        1 if bytes.len() > 1 => drop(bytes.remove(at)),
        2 | 3 => bytes[at] ^= 1 << random.random_range(0..8),
        4 => bytes[at] = random.random(),
        _ => drop(bytes.splice(at..at, INSERTS[random.random_range(0..INSERTS.len())].bytes())),
    }
}

#[test]
fn damaged_files_are_read_or_refused_by_name() {
    let (solid, ball) = (meshes::tetrahedron(), volumes::ball([0.0; 3]).coarsen(2).unwrap());
    let concave = "v 2 1 3\nv 1 1 3\nv 1 2 3\nv 0 2 3\nf 4 5 6 7 -6 2/1\nf 1 3 2 \\\n4\n";
    let samples = [
        ("text.stl", meshes::text_stl(" a").into_bytes()),
        ("binary.stl", written(|file| solid.write_stl(file))),
        ("a.obj", [meshes::OBJ, concave].concat().into_bytes()),
        ("text.ply", meshes::PLY.into()),
        ("strips.ply", meshes::text_strips("9 0 1 2 3 -1 2 3 4 5").into_bytes()),
        ("binary.ply", written(|file| solid.write_ply(file))),
        ("a.bt", written(|file| io::write_bt(&ball, State::Partial, file))),
        ("a.binvox", written(|file| io::write_binvox(&ball, file))),
        ("a.npy", written(|file| io::write_dense_npy(&ball.outer(), file))),
    ];
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Xoshiro256PlusPlus::seed_from_u64(7));
    for (name, sample) in samples {
        let (path, mut refused) = (folder.path().join(name), 0);
        const ROUNDS: usize = 3000;
        for _ in 0..ROUNDS {
            let mut bytes = sample.clone();
            (0..random.random_range(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
            std::fs::write(&path, &bytes).unwrap();
            let memory = allocation_counter::measure(|| {
                if let Err(error) = io::read(&path, &ReadOptions::default()) {
                    assert_eq!(error.path.as_ref(), Some(&path));
                    refused += 1;
                }
            });
            assert!(memory.bytes_max < 1 << 22, "{name}: {bytes:?}");
            // Overwriting a file makes some file systems wait for the disk.
            std::fs::remove_file(&path).unwrap();
        }
        assert!((1..ROUNDS).contains(&refused), "{name}: {refused} were refused");
    }
}
