import struct
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from zoctree import Grid, Mesh, Region, Scene, Solid, Sphere, State, read_points


@pytest.fixture
def ball():
    return Region.build(Sphere([1, 1, 1], 1), depth=4)


@pytest.mark.filterwarnings("ignore:.*cells are occupied")
@pytest.mark.parametrize("name", ["a.zoct", "a.df", "a.dfp", "a.npy", "a.bt"])
def test_lossless_formats_come_back(ball, tmp_path, name):
    ball.write(tmp_path / name, partial=State.PARTIAL)
    assert Region.read(tmp_path / name, ball.grid, unknown_as_partial=True) == ball


def test_two_color_formats_paint_partial_cells(ball, tmp_path):
    ball.write(tmp_path / "outer.binvox")
    assert Region.read(str(tmp_path / "outer.binvox")) == ball.outer()
    ball.write(tmp_path / "inner.npy", State.EMPTY)
    assert_array_equal(np.load(tmp_path / "inner.npy"), ball.to_dense() == State.FULL)
    ball.write(tmp_path / "outer.stl")
    assert trimesh.load_mesh(tmp_path / "outer.stl").volume == pytest.approx(ball.volume().max)


def test_a_stored_tree_takes_another_depth_and_warns_of_a_missing_grid(ball, tmp_path):
    ball.write(tmp_path / "a.zoct")
    assert Region.read(tmp_path / "a.zoct", depth=2) == ball.coarsen(2)
    ball.write(tmp_path / "a.df")
    with pytest.warns(UserWarning, match="a.df: the file holds no grid"):
        assert Region.read(tmp_path / "a.df").grid == Grid([0, 0, 0], 1, 4)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "disk.stl"
    path.write_text("precious")
    with pytest.raises(ValueError, match="only 3D"):
        Region.build(Sphere([0, 0], 1)).write(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("precious", [path])


def test_bad_paths_and_content_are_told_apart(ball, tmp_path):
    for call in [Region.read, Scene.read, Mesh.read, read_points, ball.write]:
        with pytest.raises(FileNotFoundError, match="missing"):
            call(tmp_path / "missing" / "a.stl")
    with pytest.raises(ValueError, match="the known extensions are"):
        ball.write(tmp_path / "a.docx")
    (tmp_path / "a.obj").write_text("v 0 0 0\nf 0 1 2\n")
    with pytest.raises(ValueError, match="a.obj, line 2"):
        Mesh.read(tmp_path / "a.obj")


def test_scenes_and_meshes(repository):
    scenes = repository / "examples/scenes"
    assert Scene.read(scenes / "wrench.toml").dimensions == 2
    for name in ["part.toml", "bracket.stl"]:
        assert Region.read(scenes / name, depth=5) == Region.build(
            Scene.read(scenes / name), depth=5
        )
    ours, theirs = Mesh.read(scenes / "bracket.stl"), trimesh.load_mesh(scenes / "bracket.stl")
    assert_allclose(ours.vertices()[ours.triangles()], theirs.triangles)
    assert Region.read(scenes / "bracket.stl", surface=True).volume().min == 0


def test_points(random, tmp_path):
    table = random.random((40, 4))
    np.savetxt(tmp_path / "a.csv", table, delimiter=",")
    assert_array_equal(read_points(tmp_path / "a.csv", columns=[3, 0]), table[:, [3, 0]])
    np.save(tmp_path / "a.npy", table[:, :3])
    assert Region.read(tmp_path / "a.npy") == Region.from_points(table[:, :3])
    with pytest.raises(ValueError, match="points, not a solid"):
        Scene.read(tmp_path / "a.npy")


def test_real_lidar(data):
    assert read_points(data / "points/lone-star.laz").shape == (518_862, 3)


def test_pictures(ball):
    def size_of(png):
        assert png.startswith(b"\x89PNG")
        return struct.unpack(">II", png[16:24])

    assert size_of(ball._repr_png_()) == (640, 480)
    assert size_of(Solid.build(Sphere([0, 0], 1))._repr_png_()) == (640, 480)
    options = [{}, {"cut": True}, {"view": (10, 10)}, {"slice": (2, 0.3)}]
    pictures = {ball.to_png(size=(80, 60), **option) for option in options}
    assert [size_of(png) for png in pictures] == [(80, 60)] * 4
    assert ElementTree.fromstring(ball.to_svg(slice=(0, 1))).tag.endswith("svg")
