use crate::{assert_refused, tree, tree_at, with_file, written};
use zoctree::{Grid, Octree, Shape, Sphere, State, io};

/// A ball with no symmetry in its grid, whose cells are 0.1 wide.
pub fn ball(origin: [f64; 3]) -> Octree {
    let center = [origin[0] + 0.5, origin[1] + 0.7, origin[2] + 1.1];
    Octree::build(&Sphere::new(center, 0.43), Grid::new(origin, 1.6, 4).unwrap()).unwrap()
}

#[test]
fn a_map_on_octomap_cells_is_exact() {
    let ball = ball([-0.3, 0.7, 12.1]);
    let mut bytes = Vec::new();
    assert_eq!(io::write_bt(&ball, State::Partial, &mut bytes).unwrap(), None);
    let map = tree("a.bt", &bytes).unwrap();
    assert_eq!(map.cell_counts(), ball.cell_counts());
    for (cell, state) in ball.leaves() {
        let bounds = cell.bounds(ball.grid());
        assert_eq!(map.classify_point(bounds.min.map(|x| x + 0.05)).unwrap(), state);
    }
    assert_eq!(with_file("a.bt", &bytes, |path| tree_at(path, false)), Ok(map.inner()));
    let occupied = tree("a.bt", written(|file| io::write_bt(&ball, State::Full, file)));
    assert_eq!(occupied, Ok(map.outer()));
    assert_refused(tree("a.bt", &bytes[..bytes.len() - 1]), &format!("byte {}", bytes.len() - 1));
}

#[test]
fn any_other_map_is_resampled_and_holds_the_solid() {
    for (origin, cell) in [([0.03, 0.0, 0.0], 0.1), ([0.0, -5000.0, 0.0], 0.2)] {
        let (ball, mut bytes) = (ball(origin), Vec::new());
        assert_eq!(io::write_bt(&ball, State::Full, &mut bytes).unwrap(), Some(cell));
        let map = tree("a.bt", bytes).unwrap();
        for (leaf, _) in ball.leaves().filter(|&(_, state)| state != State::Empty) {
            assert!(map.contains(leaf.bounds(ball.grid()).min.map(|x| x + 0.01)));
        }
    }
}

#[test]
fn uniform_maps_read_back() {
    let grid = Grid::new([-32768.0; 3], 65536.0, 16).unwrap();
    for text in ["W", "G", "B"] {
        let map = Octree::from_df(text, grid).unwrap();
        assert_eq!(tree("a.bt", written(|file| io::write_bt(&map, State::Partial, file))), Ok(map));
    }
}

#[test]
fn binvox_runs_along_y_then_z_then_x() {
    let header = b"#binvox 1\ndim 3 3 3\ntranslate 1 2 3\nscale 6\ndata\n";
    let voxel = tree("a.binvox", [&header[..], &[0, 11, 1, 1, 0, 15]].concat()).unwrap();
    assert_eq!((voxel.bounds().min, voxel.bounds().max), ([3.0, 6.0, 3.0], [5.0, 8.0, 5.0]));
    assert_refused(tree("a.binvox", [&header[..], &[0, 11]].concat()), "is cut short");

    let ball = ball([-0.3, 0.7, 12.1]);
    assert_eq!(tree("a.binvox", written(|file| io::write_binvox(&ball, file))), Ok(ball.outer()));
}
