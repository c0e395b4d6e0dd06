//! NumPy arrays of points and of cells.

use crate::volumes::ball;
use crate::{assert_refused, points, tree, with_file, written};
use zoctree::io::{self, Content, Model, ReadOptions};
use zoctree::{Grid, Quadtree, Shape};

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

fn read_npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Result<Vec<[f64; 2]>, String> {
    let bytes = npy(descr, fortran, shape, data);
    with_file("a.npy", bytes, |path| Ok(io::read_points(path, &ReadOptions::default())?.0))
}

fn quadtree(bytes: Vec<u8>) -> Quadtree {
    let loaded = with_file("a.npy", bytes, |path| io::read(path, &ReadOptions::default()));
    match loaded.unwrap().content {
        Content::Plane(Model::UnplacedTree(tree)) => tree,
        other => panic!("not a quadtree: {other:?}"),
    }
}

#[test]
fn npy_arrays_of_any_type_and_order_are_read() {
    let expected = Ok(vec![[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]);
    let (by_row, by_column) = ([1_u8, 2, 3, 4, 5, 6], [1_u8, 3, 5, 2, 4, 6]);
    assert_eq!(read_npy("|u1", "False", "3, 2", &by_row), expected);
    assert_eq!(
        read_npy("<f8", "False", "3, 2", &by_row.map(|n| f64::from(n).to_le_bytes()).concat()),
        expected
    );
    assert_eq!(
        read_npy(">f4", "True", "3, 2", &by_column.map(|n| f32::from(n).to_be_bytes()).concat()),
        expected
    );
    assert_eq!(
        read_npy("<i8", "True", "3, 2", &by_column.map(|n| i64::from(n).to_le_bytes()).concat()),
        expected
    );
    assert_eq!(read_npy("<f8", "False", "0, 2", &[]), Ok(Vec::new()));
}

#[test]
fn a_bad_npy_array_names_its_fault() {
    for (descr, shape, data, cause) in [
        ("<f8", "1000000000000, 2", &[0; 16][..], "cut short"),
        ("<f8", "1, 2", &[0; 17], "extra data"),
        ("<f8", "1, 2", &[0xff; 16], "row 0 (counted from 0): x is NaN"),
        ("<f8", "2, 9", &[], "transpose"),
        ("<f8", "2, 2, 2, 2", &[], "shape [2, 2, 2, 2]"),
        ("<c16", "1, 2", &[0; 32], "<c16"),
        ("|u1", "1, 3", &[0; 3], "3D, but 2D"),
        ("<f8", &"{".repeat(60), &[], "header is damaged"),
    ] {
        let error = read_npy(descr, "False", shape, data).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn dense_arrays_are_indexed_by_x_y_and_z() {
    let mut mask = [0; 24];
    mask[12 + 2 * 4] = 255;
    let voxel = tree("a.npy", npy("|u1", "False", "2, 3, 4", &mask)).unwrap();
    assert_eq!((voxel.bounds().min, voxel.bounds().max), ([0.25, 0.5, 0.0], [0.5, 0.75, 0.25]));
    assert_refused(tree("a.npy", npy("|i1", "False", "2, 3, 4", &mask)), "element 20");
    assert_refused(tree("a.npy", npy("|u1", "False", "999999, 999999, 4", &mask)), "is cut short");
    assert_refused(points("a.npy", npy("|u1", "False", "2, 3, 4", &mask)), "it holds cells");

    let ball = ball([0.0; 3]).placed(Grid::new([0.0; 3], 1.0, 4).unwrap()).unwrap();
    for region in [ball.outer(), ball] {
        assert_eq!(tree("a.npy", written(|file| io::write_dense_npy(&region, file))), Ok(region));
    }
}

#[test]
fn a_flat_mask_is_a_quadtree_indexed_by_x_and_y() {
    // The cells (0, 1) and (2, 0) are set.
    for (fortran, mask) in [("False", [0, 1, 0, 0, 1, 0]), ("True", [0, 0, 1, 1, 0, 0])] {
        assert_eq!(quadtree(npy("|b1", fortran, "3, 2", &mask)).to_df(), "((WWBW(BWWWWW");
    }
}

#[test]
fn a_quadtree_is_written_as_a_flat_array() {
    let region = Quadtree::from_df("((WWBGBWW", Grid::new([0.0; 2], 1.0, 2).unwrap()).unwrap();
    let bytes = written(|file| io::write_dense_npy(&region, file));
    let array = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!((array.shape(), array.strides()), (&[4, 4][..], &[1, 4][..]));
    let rows = [[0.0, 0.0, 1.0, 1.0], [1.0, 0.5, 1.0, 1.0], [0.0; 4], [0.0; 4]];
    assert_eq!(array.into_vec::<f32>().unwrap(), rows.as_flattened());

    let mask = quadtree(written(|file| io::write_dense_npy(&region.outer(), file)));
    assert_eq!(mask.to_df(), "((WWBBBWW");
}
