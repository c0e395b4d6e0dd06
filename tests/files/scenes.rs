//! Scene files against formulas, and pictures against geometry.

use std::f64::consts::PI;
use zoctree::io::{self, Content, Cut, Model, Picture, ReadOptions, Slice};
use zoctree::{Aabb, Grid, Octree, Quadtree, Region, Scene, Shape, Sphere};

fn read(text: &str) -> io::Result<Content> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.toml"), text).unwrap();
    Ok(io::read(folder.path().join("scene.toml"), &ReadOptions::default())?.content)
}

fn solid(text: &str) -> Scene<3> {
    let Content::Space(Model::Scene(scene)) = read(text).unwrap() else { panic!("not 3D") };
    scene
}

#[test]
fn each_shape_has_the_volume_of_its_formula() {
    fn check<const D: usize>(scene: &Scene<D>, depth: u32, expected: f64) {
        let volume =
            Region::build(scene, Grid::around(scene.bounds(), depth).unwrap()).unwrap().volume();
        assert!(volume.contains(expected) && volume.max < 1.2 * expected, "{volume:?}, {expected}");
    }
    let ends = "start = [0, 0, 0], end = [0, 3, 0]";
    for (shapes, expected) in [
        ("type = 'Sphere', center = [1, 2, 3], radius = 0.5, scale = 2", 4.0 / 3.0 * PI),
        ("type = 'box', min = [0, 0, 0], max = [1, 2, 3], rotate = [1, 1, 0, 30]", 6.0),
        (&format!("type = 'cylinder', {ends}, radius = 1"), 3.0 * PI),
        (&format!("type = 'capsule', {ends}, radius = 1"), 13.0 / 3.0 * PI),
        (&format!("type = 'cone', {ends}, radius = 1"), PI),
        (&format!("type = 'cone', {ends}, radius = 2, end_radius = 1"), 7.0 * PI),
        ("type = 'torus', center = [0, 0, 0], major_radius = 2, minor_radius = 1", 4.0 * PI * PI),
        ("type = 'polygon', vertices = [[0, 0], [4, 0], [0, 3.0]], rotate = 10", 6.0),
        (
            "type = 'circle', center = [0, 0], radius = 2 },\n\
             { type = 'half_space', op = 'intersect', point = [0, 0], normal = [1, 1]",
            2.0 * PI,
        ),
    ] {
        match read(&format!("shape = [{{ {shapes} }}]")).unwrap() {
            Content::Plane(Model::Scene(scene)) => check(&scene, 9, expected),
            Content::Space(Model::Scene(scene)) => check(&scene, 8, expected),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_group_is_scaled_then_rotated_then_translated() {
    let scene = solid(
        "[[shape]]\ntype = 'group'\ntranslate = [10, 0, 0]\nrotate = [0, 0, 1, 90]\nscale = 2\n\
         [[shape.shape]]\ntype = 'box'\nmin = [0, 0, 0]\nmax = [3, 1, 1]\n\
         [[shape.shape]]\ntype = 'box'\nop = 'subtract'\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n",
    );
    assert_eq!(scene.bounds(), Aabb::new([8.0, 0.0, 0.0], [10.0, 6.0, 2.0]));
    assert!(scene.contains([9.0, 3.0, 1.0]) && !scene.contains([9.0, 1.0, 1.0]));
}

#[test]
fn a_mistake_in_a_scene_is_an_error_with_its_line() {
    for (rest, line, cause) in [
        ("radius = 1\nraduis = 2", 5, "unknown key `raduis`"),
        ("", 1, "needs `radius`"),
        ("radius = -1", 4, "zero or more"),
        ("radius = nan", 4, "finite"),
        ("radius = '1'", 4, "needs a number"),
        ("radius = 1,5", 4, "not valid TOML"),
        ("radius = 1\ntranslate = [1, 2]", 5, "[x, y, z]"),
        ("radius = 1\nrotate = [0, 0, 0, 9]", 5, "zero direction"),
        ("radius = 1\nscale = 0", 5, "greater than zero"),
        ("radius = 1\nop = 'subtract'", 1, "first shape"),
        ("radius = 1\n[[shapes]]", 5, "unknown key `shapes`"),
        ("radius = 1\n[[shape]]\ntype = 'blob'", 6, "one of sphere"),
        ("radius = 1\n[[shape]]\ntype = 'polygon'", 5, "3D scene cannot have a polygon"),
        ("radius = 1\n[[shape]]\ntype = 'box'\nmin = [1, 1, 1]\nmax = [0, 2, 2]", 5, "inverted"),
    ] {
        let text = format!("[[shape]]\ntype = 'sphere'\ncenter = [0, 0, 0]\n{rest}\n");
        let error = read(&text.replace('\n', "\r\n")).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn long_scenes_load_and_endless_nesting_is_refused() {
    let sphere = |n| format!("[[shape]]\ntype = 'sphere'\ncenter = [{n}, 0, 0]\nradius = 0.25\n");
    assert_eq!(solid(&(0..100_000).map(sphere).collect::<String>()).bounds().max[0], 99_999.25);
    let nested = |depth| {
        format!("shape = [{}{}]", "{ type = 'group', shape = [".repeat(depth), "] }".repeat(depth))
    };
    assert!(read(&nested(30)).is_ok() && read(&nested(100_000)).is_err());
}

/// The shares of the picture that are blue and amber.
fn shares<const D: usize>(region: &Region<D>, picture: Picture) -> [f64; 2] {
    let mut bytes = Vec::new();
    Picture { size: [100, 100], ..picture }.write_png(region, &mut bytes, &|_, _| ()).unwrap();
    let mut pixels = [[0_u8; 3]; 100 * 100];
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    [1, -1].map(|sign| {
        let is_tinted =
            |[red, _, blue]: &&[u8; 3]| sign * (i32::from(*blue) - i32::from(*red)) > 40;
        pixels.iter().filter(is_tinted).count() as f64 / 1e4
    })
}

#[test]
fn a_small_far_ball_fills_its_picture_and_a_cut_shows_full_cells() {
    let grid = Grid::new([6e6; 3], 1024.0, 15).unwrap();
    let ball = Octree::build(&Sphere::new([6e6 + 300.3; 3], 1.0), grid).unwrap();
    let (disk, top) = (PI * 0.46 * 0.46, Picture { view: [-90.0, 90.0], ..Picture::default() });
    let slice = Some(Slice { axis: 0, position: None });
    for (picture, inside) in [
        (top, 0.0),
        (Picture { cut: Some(Cut::Middle), ..top }, 0.25),
        (Picture { slice, ..top }, 1.0),
    ] {
        let [blue, amber] = shares(&ball, picture);
        assert!((blue + amber - disk).abs() < 0.05, "{blue} + {amber}");
        assert!((0.8 * inside * disk..=inside * disk).contains(&blue), "{blue}");
    }
}

#[test]
fn an_svg_has_a_square_for_each_leaf_up_to_a_bound() {
    let svg = |region: &Quadtree, side| {
        let mut bytes = Vec::new();
        Picture { size: [side; 2], ..Picture::default() }.write_svg(region, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap().matches('M').count()
    };
    let grid = |depth| Grid::new([0.0; 2], 1.0, depth).unwrap();
    assert_eq!(svg(&Quadtree::from_df("(BW(BWGWB", grid(2)).unwrap(), 100), 7);
    let checkers: Vec<bool> = (0..1 << 20).map(|n| (n + (n >> 10)) % 2 == 0).collect();
    let checkers = Quadtree::from_dense(&checkers, [1024; 2], grid(10)).unwrap();
    assert_eq!(svg(&checkers, 4000), 256 * 256);
}
