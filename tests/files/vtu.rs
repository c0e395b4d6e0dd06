//! Grids for ParaView, decoded as VTK's format describes them.

use crate::{assert_refused, written};
use bytemuck::{Pod, pod_collect_to_vec, pod_read_unaligned};
use zoctree::{Grid, Octree, Quadtree, io};

/// The appended array called `name`.
fn array<T: Pod>(file: &[u8], name: &str) -> Vec<T> {
    let text = String::from_utf8_lossy(file);
    let (_, tag) = text.split_once(&format!("Name=\"{name}\"")).unwrap();
    let (_, offset) = tag.split_once("offset=\"").unwrap();
    let offset: usize = offset.split('"').next().unwrap().parse().unwrap();
    let (size, data) = file[text.find("\n_").unwrap() + 2 + offset..].split_at(8);
    pod_collect_to_vec(&data[..pod_read_unaligned::<u64>(size) as usize])
}

#[test]
fn vtu_shares_corners_and_keeps_names_as_text() {
    let region = Octree::from_df("(BGWWWWWW", Grid::new([0.0; 3], 1.0, 3).unwrap()).unwrap();
    let bytes = written(|file| io::write_vtu(&region, &[("a<\"b\">&", &[0.5; 8])], file));
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains(r#"NumberOfPoints="27" NumberOfCells="8""#));
    assert!(text.contains(r#"Name="a&lt;&quot;b&quot;&gt;&amp;""#));
    assert!(text.contains("\x08\0\0\0\0\0\0\0\x02\x01\0\0\0\0\0\0"), "the states and their size");
    let refusal = |values| io::write_vtu(&region, &[values], Vec::new()).map_err(|it| it.cause);
    assert_refused(refusal(("a", &[0.5; 7])), "8 is needed");
    assert_refused(refusal(("level", &[0.5; 8])), "`level`");
}

#[test]
fn a_quadtree_has_a_pixel_for_each_leaf() {
    let region = Quadtree::from_df("(B(WGBWWG", Grid::new([10.0, 20.0], 4.0, 3).unwrap()).unwrap();
    let file = written(|file| io::write_vtu(&region, &[], file));
    assert!(String::from_utf8_lossy(&file).contains(r#"NumberOfPoints="14" NumberOfCells="7""#));
    assert_eq!(array::<u8>(&file, "types"), [8; 7]);
    assert_eq!(array::<i64>(&file, "offsets"), [4, 8, 12, 16, 20, 24, 28]);

    let (points, corners) = (array::<[f64; 3]>(&file, "points"), array(&file, "connectivity"));
    let (levels, states) = (array::<u8>(&file, "level"), array::<u8>(&file, "state"));
    let pixel = |corners: &[i64; 4]| corners.map(|corner| points[corner as usize]);
    let found: Vec<_> = corners.iter().map(pixel).zip(levels.into_iter().zip(states)).collect();
    assert_eq!(found.len(), 7);
    for (x, y, level, state) in [
        (10.0, 20.0, 1, 2),
        (12.0, 20.0, 2, 0),
        (13.0, 20.0, 2, 1),
        (12.0, 21.0, 2, 2),
        (13.0, 21.0, 2, 0),
        (10.0, 22.0, 1, 0),
        (12.0, 22.0, 1, 1),
    ] {
        let side = f64::from(4 >> level);
        let square =
            [[x, y, 0.0], [x + side, y, 0.0], [x, y + side, 0.0], [x + side, y + side, 0.0]];
        assert!(found.contains(&(square, (level, state))), "{square:?} is not in {found:?}");
    }
}
