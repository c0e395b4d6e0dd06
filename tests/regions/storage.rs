use crate::samples::*;
use zoctree::*;

/// Written by format version 1. It must load in every later release.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.zoct");

fn stored<const D: usize>(region: &Region<D>) -> Vec<u8> {
    let mut bytes = Vec::new();
    region.write_zoct(&mut bytes).unwrap();
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    match Octree::read_zoct(bytes) {
        Err(Error::Damaged(cause)) => cause,
        other => panic!("expected a refusal, got {other:?}"),
    }
}

/// The sample with some bytes replaced, and a checksum that fits them.
fn forged(at: usize, bytes: &[u8]) -> Vec<u8> {
    let mut body = VERSION_1[..VERSION_1.len() - 4].to_vec();
    body[at..at + bytes.len()].copy_from_slice(bytes);
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

property!(60, fn trees_round_trip(random) {
    let region = any_region::<D>(random);
    assert_eq!(Region::read_zoct(&stored(&region)[..]).unwrap(), region);
});

#[test]
fn a_large_tree_round_trips() {
    let ball = Octree::build(&Sphere::new([0.5; 3], 0.4), unit_grid(9)).unwrap();
    assert_eq!(Octree::read_zoct(&stored(&ball)[..]).unwrap(), ball);
}

#[test]
fn the_stored_sample_of_version_1_opens() {
    let grid = Grid::new([-1.0, 2.0, 0.5], 3.0, 3).unwrap();
    let expected = Octree::from_df("(B(G(BWGWBWGWWWWBBWGWW(WWWWWWW(WWWWWWWBWB", grid).unwrap();
    assert_eq!(Octree::read_zoct(VERSION_1).unwrap(), expected);
    assert_eq!(stored(&expected), VERSION_1);
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for length in 0..VERSION_1.len() {
        assert!(refusal(&VERSION_1[..length]).contains("cut short"));
    }
    for bit in 0..8 * VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        refusal(&bytes);
    }
}

#[test]
fn a_true_checksum_does_not_excuse_a_false_tree() {
    assert!(refusal(&forged(4, &[2])).contains("version 2"));
    assert!(refusal(&forged(6, &[2])).contains("2 dimensions"));
    assert!(refusal(&forged(7, &[22])).contains("depth 22"));
    assert!(refusal(&forged(32, &f64::NAN.to_le_bytes())).contains("NaN"));
    assert!(refusal(&forged(40, &(1_u64 << 60).to_le_bytes())).contains("count"));
    assert!(refusal(&forged(40, &u64::from(u32::MAX).to_le_bytes())).contains("cut short"));
    // A root with too many splits, a cell outside the grid, a uniform node, a split too deep.
    for bytes in
        [forged(48, &[0xff]), forged(49, &[1]), forged(64, &[0; 16]), forged(64, &[0xff; 9])]
    {
        assert!(refusal(&bytes).contains("merged tree"));
    }
}
