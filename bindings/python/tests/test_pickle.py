import copy
import pickle

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_array_equal

from zoctree import Aabb, BoxTree, Cone, Mesh, PointTree, Polygon, Region, Scene, Solid, Sphere


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("periodic", [None, "lengths", "vectors"])
def test_a_point_tree_answers_the_same(random, dimensions, dtype, periodic):
    cell = {"lengths": [1.1, np.inf, 0.9][:dimensions], "vectors": np.tri(dimensions)}.get(periodic)
    tree = PointTree(random.uniform(-3, 3, (500, dimensions)).astype(dtype), cell)
    before, after = (
        it.neighbor_list(0.4, distances=True, shifts=True) for it in (tree, again(tree))
    )
    for column in ["offsets", "indices", "distances", "shifts"]:
        assert_array_equal(getattr(again(after), column), getattr(before, column), strict=True)


def test_a_box_tree_answers_the_same(random, dimensions, dtype):
    boxes = np.sort(random.random((80, 2, dimensions), dtype) ** 3, axis=1)
    spheres, points = (
        random.random((80, dimensions + 1), dtype),
        random.normal(size=(50, dimensions)),
    )
    for tree in [BoxTree.from_boxes(boxes), BoxTree.from_spheres(spheres)]:
        assert_array_equal(again(tree).overlapping_pairs(), tree.overlapping_pairs())
        assert_array_equal(again(tree).nearest(points)[0], tree.nearest(points)[0], strict=True)


def test_shapes_build_the_same_cells(repository):
    ball, torus = Sphere([0, 0, 0], 1), trimesh.creation.torus(1, 0.3)
    mesh, part = (
        Mesh(torus.vertices, torus.faces),
        Scene.read(repository / "examples/scenes/part.toml"),
    )
    for shape in [
        Cone([0, 0], [1, 2], 1, 0.5),
        Polygon([[0, 0], [4, 0], [1, 1], [0, 4]]),
        Mesh(torus.vertices, torus.faces, surface=True),
        Scene(),
        Scene().subtract(Sphere([0, 0], 1)),
        (ball - mesh).moved([1, 0, 0], [[0, 1, 0], [0, 0, 1], [1, 0, 0]], 2) | Scene(),
        ball.moved([1, 1, 1]).subtract(Region.build(mesh, depth=4)),
        part & (part.moved([0.1, 0, 0]) | ball),
    ]:
        assert type(again(shape)) is type(shape)
        region = Region.build(shape, depth=5)
        assert again(region) == Region.build(again(again(shape)), depth=5) == region


@pytest.mark.parametrize("changed", ["scene.toml", "part.stl"])
def test_a_scene_whose_files_have_changed_does_not_load(tmp_path, changed):
    trimesh.creation.box().export(tmp_path / "part.stl")
    (tmp_path / "scene.toml").write_text("[[shape]]\ntype = 'mesh'\nfile = 'part.stl'\n")
    stored = pickle.dumps(Scene.read(tmp_path / "scene.toml"))
    assert Region.build(pickle.loads(stored), depth=2).volume()[1] == 1
    (tmp_path / changed).write_bytes((tmp_path / changed).read_bytes() + b"\n")
    with pytest.raises(ValueError, match=f"{changed} has changed"):
        pickle.loads(stored)


def test_a_solid_keeps_the_shape_that_it_was_built_from(random):
    scene, hole = Scene([Sphere([0, 0], 1)]), Region.build(Aabb([0, 0], [1, 1]), depth=1)
    solid, points = Solid.build(scene.subtract(hole), depth=3), random.uniform(-1, 1, (500, 2))
    scene.add(Aabb([-1, -1], [1, 1]))
    hole.carve(Aabb([0, 0], [1, 1]))
    expected = (np.linalg.norm(points, axis=1) <= 1) & (points < 0).any(axis=1)
    assert_array_equal(again(solid).contains(points), expected)


def test_a_copy_is_independent():
    scene = Scene([Aabb([0, 0], [1, 1])])
    region = Region.build(scene)
    copy.copy(scene).add(Aabb([0, 0], [2, 2]))
    copy.deepcopy(region).carve(scene)
    assert (scene.bounds.max(), region.volume().min) == (1, 1)


def test_a_long_chain_needs_no_deep_stack():
    scene = Scene()
    for x in range(50_000):
        scene.add(Sphere([x, 0], 0.25)) if x % 3 else scene.subtract(Sphere([x, 1], 0.25))
    assert_array_equal(again(scene).bounds, scene.bounds)
