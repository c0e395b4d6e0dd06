use crate::{assert_refused, measures, mesh, points, with_file, written};
use zoctree::io::{self, Content, Model, RawMesh, ReadOptions};
use zoctree::{Aabb, Shape};

const FACET: &str = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 .5 0\n\
                     endloop\nendfacet\n";
pub const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 0 .5 0\nf 1 2 3\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
                       property float z\nelement face 1\nproperty list uchar int vertex_indices\n\
                       end_header\n0 0 0\n1. 0 0\n0 .5 0\n3 0 1 2\n";

pub fn text_stl(name: &str) -> String {
    format!("solid{name}\n{FACET}endsolid{name}\n")
}

fn triangle() -> RawMesh {
    RawMesh {
        vertices: vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.5, 0.0]],
        triangles: vec![[0, 1, 2]],
    }
}

pub fn tetrahedron() -> RawMesh {
    RawMesh {
        vertices: vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]],
        triangles: vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
    }
}

#[test]
fn every_kind_of_stl_loads() {
    let mut binary = written(|file| triangle().write_stl(file));
    binary[..7].copy_from_slice(b"solid a");
    assert_eq!(mesh("a.STL", &binary), Ok(triangle()));
    assert_refused(mesh("a.stl", &binary[..133]), "byte 133: it is cut short");
    let many = RawMesh { triangles: vec![[0, 1, 2]; 1000], ..triangle() };
    let mut binary = written(|file| many.write_stl(file));
    assert_eq!(mesh("a.stl", &binary).unwrap().vertices, many.vertices.repeat(1000));
    binary[84 + 50 * 700 + 44..][..4].fill(0xff);
    assert_refused(mesh("a.stl", &binary), "byte 35084: triangle 700 has a coordinate");
    for name in [String::new(), " a facet".to_owned(), format!(" {}", "n".repeat(200))] {
        assert_eq!(mesh("a.stl", text_stl(&name)), Ok(triangle()));
    }
    assert_eq!(mesh("a.stl", text_stl(" a") + &text_stl(" b")).unwrap().triangles.len(), 2);
}

#[test]
fn text_meshes_load_however_they_were_saved() {
    for (name, text) in [("a.stl", &*text_stl(" a")), ("a.obj", OBJ), ("a.ply", PLY)] {
        for variant in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n  ").replace(' ', "\t "),
            text.replace(" .5", " 0,5"),
            text.to_uppercase(),
            format!("\u{feff}{}", text.trim_end()),
        ] {
            assert_eq!(mesh(name, &variant), Ok(triangle()), "{variant:?}");
        }
        let utf16 = format!("\u{feff}{text}");
        let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(mesh(name, utf16), Ok(triangle()), "{name}");
    }
}

#[test]
fn obj_indices_count_from_one_or_back_from_the_last_vertex() {
    let relative = OBJ.replace("1 2 3", "-3/1 -2//1 \\\n -1/1/1 # a face") + "v 9 9 9\n";
    assert_eq!(mesh("a.obj", relative).unwrap().triangles, [[0, 1, 2]]);
    assert_eq!(mesh("a.obj", "f 1 2 3\n".to_owned() + &OBJ.replace("f 1 2 3", "")), Ok(triangle()));
}

#[test]
fn faults_name_their_line() {
    let stl = text_stl("");
    for (name, text, from, to, words) in [
        ("a.obj", OBJ, "1 2 3", "0 1 2", "a.obj, line 4: the face names vertex 0"),
        ("a.obj", OBJ, "1 2 3", "1 2 4", "line 4: the face names vertex 4"),
        ("a.obj", OBJ, "1 2 3", "1 2 -4", "line 4: the face names vertex -4"),
        ("a.obj", OBJ, "1 2 3", "1 2", "line 4: a face needs 3 corners"),
        ("a.obj", OBJ, "v 1 0 0", "v 1 0", "line 2: the line ends"),
        ("a.obj", OBJ, ".5", "nan", "line 3: the vertex has a coordinate that is not"),
        ("a.obj", OBJ, ".5", "1,234", "line 3: `1,234` has a comma"),
        ("a.stl", &stl, "endsolid\n", "", "line 8: it is cut short"),
        ("a.stl", &stl, "endloop", "vertex 1 1 1", "line 7: it has `vertex`"),
        ("a.ply", PLY, "3 0 1 2", "3 0 1 3", "line 13: face 1 of 1: it has index 3"),
        ("a.ply", PLY, "face 1", "face 99999999999", "face 2 of 99999999999: the file is cut"),
        ("a.ply", PLY, "1. 0 0", "1 0 0 0", "line 11: vertex 2 of 3: the row has more"),
        ("a.ply", PLY, "face 1", "face 0", "line 13: it has more rows"),
        ("a.ply", PLY, "float y", "real y", "line 5: `property real y`"),
    ] {
        assert_refused(mesh(name, text.replace(from, to)), words);
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_its_side() {
    let outline = "v 2 1 3\nv 1 1 3\nv 1 2 3\nv 0 2 3\nv 0 0 3\nv 2 0 3\n";
    for (face, side) in [("f 1 2 3 4 5 6", 1.0), ("f 1 6 5 4 3 2", -1.0)] {
        assert_eq!(
            measures(&mesh("a.obj", format!("{outline}{face}")).unwrap()),
            [3.0 * side, 3.0]
        );
    }
}

/// A PLY header for six vertices and `rows` lists of strips, whose indices are of type `kind`.
fn strips_header(format: &str, rows: usize, kind: &str) -> String {
    let (vertices, _) = PLY.split_once("element face").unwrap();
    let vertices = vertices.replace("ascii", format).replace("vertex 3", "vertex 6");
    format!(
        "{vertices}element tristrips {rows}\nproperty list int {kind} vertex_indices\nend_header\n"
    )
}

/// Two unit squares at z = 3, as the strips in `rows`.
pub fn text_strips(rows: &str) -> String {
    strips_header("ascii", rows.lines().count(), "int")
        + "0 1 3\n0 0 3\n1 1 3\n1 0 3\n2 1 3\n2 0 3\n"
        + rows
}

#[test]
fn the_triangles_of_a_strip_all_face_one_way() {
    let whole = mesh("a.ply", text_strips("6 0 1 2 3 4 5")).unwrap();
    assert_eq!(whole.triangles, [[0, 1, 2], [2, 1, 3], [2, 3, 4], [4, 3, 5]]);
    assert_eq!(measures(&whole), [2.0, 2.0]);
    for rows in ["10 0 1 2 3 -1 2 3 4 5 -1", "4 0 1 2 3\n4 2 3 4 5", "10 0 1 2 3 3 2 2 3 4 5"] {
        assert_eq!(mesh("a.ply", text_strips(rows)).as_ref(), Ok(&whole), "{rows}");
    }
    // After a strip of odd length, the next starts afresh.
    let list = [9, 0, 1, 2, -1, 2, 1, 3, -1, -1].map(i32::to_be_bytes).concat();
    let vertices = whole.vertices.as_flattened().iter().flat_map(|&x| (x as f32).to_be_bytes());
    let body: Vec<u8> = vertices.chain(list).collect();
    for kind in ["int", "uint"] {
        let file = [strips_header("binary_big_endian", 1, kind).as_bytes(), &body].concat();
        assert_eq!(mesh("a.ply", file).unwrap().triangles, whole.triangles[..2]);
    }
    for (rows, words) in [
        ("6 0 1 -1 2 3 4", "line 16: tristrips 1 of 1: a strip needs 3 corners"),
        ("3 0 1 6", "it has index 6"),
        ("3 0 1 -2", "-2.0 is not a count or an index"),
    ] {
        assert_refused(mesh("a.ply", text_strips(rows)), words);
    }
}

#[test]
fn triangles_and_polygons_keep_their_order() {
    let faces = "f 1 2 3\nf 1 2 3 4\nf 2 3 4\nf 2 3 4 1\nf 4 1 2\n";
    let found = mesh("a.obj", format!("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n{faces}")).unwrap();
    let fans = [[0, 1, 2], [0, 1, 2], [0, 2, 3], [1, 2, 3], [1, 2, 3], [1, 3, 0], [3, 0, 1]];
    assert_eq!(found.triangles, fans);
}

#[test]
fn text_of_many_blocks_keeps_every_vertex_and_line_number() {
    const COUNT: usize = 60_000;
    let vertices: Vec<_> = (0..COUNT).map(|n| [n as f64, n as f64 / 7.0, -0.25]).collect();
    let rows = |row: fn(&[f64; 3]) -> String| vertices.iter().map(row).collect::<String>();
    let obj = rows(|[x, y, z]| format!("v \\\r\n{x} \\\r\n{y} \\\r\n{z}\r\n"));
    let (header, _) = PLY.split_once("0 0 0").unwrap();
    let ply = header.replace("vertex 3", &format!("vertex {COUNT}"))
        + &rows(|[x, y, z]| format!("{x} {y} {z}\n"));
    let facets = rows(|[x, y, z]| match *x as usize % 3 {
        0 => format!("facet normal 0 0 0\router loop\rvertex {x} {y} {z}\r"),
        1 => format!("vertex {x} {y} {z}\r"),
        _ => format!("vertex {x} {y} {z}\rendloop\rendfacet\r"),
    });
    for (name, text, sound, unsound, line) in [
        ("a.obj", obj, "f 1 2 3", "f 1 2 999999\nv 0 0 0", 4 * COUNT + 1),
        ("a.ply", ply, "3 0 1 2", "3 0 1 x", COUNT + 10),
        ("a.stl", format!("solid\r{facets}"), "endsolid", "end", COUNT / 3 * 7 + 2),
    ] {
        assert!(mesh(name, text.clone() + sound).unwrap().vertices == vertices, "{name}");
        assert_refused(mesh(name, text + unsound), &format!("line {line}: "));
    }
}

#[test]
fn written_meshes_read_back() {
    let mut solid = tetrahedron();
    let stl = written(|file| solid.write_stl(file));
    assert_eq!(measures(&mesh("a.stl", &stl).unwrap()), measures(&solid));
    assert_eq!(points("a.stl", &stl).unwrap().len(), 4);

    solid.vertices.iter_mut().for_each(|vertex| vertex[1] += 56_483_490.123_456_7);
    assert_eq!(mesh("a.obj", written(|file| solid.write_obj(file))).unwrap(), solid);
    assert_eq!(mesh("a.ply", written(|file| solid.write_ply(file))).unwrap(), solid);
    assert_refused(solid.write_stl(Vec::new()).map_err(|error| error.cause), "too few digits");
    solid.vertices.pop();
    assert_refused(solid.write_obj(Vec::new()).map_err(|error| error.cause), "triangle 1");
}

#[test]
fn a_file_with_no_faces_gives_points() {
    let read = |path: &_| io::read(path, &ReadOptions::default());
    let content = with_file("a.obj", "v 1 2 3\nv 1 2 3\n", read).unwrap().content;
    assert!(
        matches!(content, Content::Space(Model::Points(found)) if found == [[1.0, 2.0, 3.0]; 2])
    );
}

#[test]
fn a_scene_places_a_mesh_from_its_own_folder() {
    let scene = "[[shape]]\ntype = 'mesh'\nfile = 'a.obj'\nscale = 2\ntranslate = [1, 0, 0]\n";
    let read = |path: &std::path::Path| io::read(path, &ReadOptions::default());
    assert_refused(with_file("a.toml", scene, read), "a.toml, line 3: ");
    let loaded = with_file("a.toml", scene, |path| {
        tetrahedron().write_obj(std::fs::File::create(path.with_extension("obj"))?)?;
        read(path)
    });
    let Content::Space(Model::Scene(scene)) = loaded.unwrap().content else { panic!("no scene") };
    assert_eq!(scene.bounds(), Aabb::new([1.0, 0.0, 0.0], [3.0, 4.0, 6.0]));
}
