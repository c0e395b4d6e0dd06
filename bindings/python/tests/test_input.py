"""Any form of array gives the same answers, and bad input names its cause."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial import KDTree

import zoctree
from zoctree import Aabb, BoxTree, Grid, HalfSpace, Mesh, PointTree, Region, Solid, Sphere, Sum


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


FORMS = {
    "list": np.ndarray.tolist,
    "int64": lambda array: array.astype(np.int64),
    "uint16": lambda array: array.astype(np.uint16),
    "float16": lambda array: array.astype(np.float16),
    "big-endian": lambda array: array.astype(">f8"),
    "fortran": np.asfortranarray,
    "columns": lambda array: np.hstack([array, array])[:, :3],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "read-only": lambda array: np.frombuffer(array.tobytes()).reshape(array.shape),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_answers(random, form):
    points, queries = random.integers(0, 1000, (2, 300, 3)).astype(float)
    tree = PointTree(form(points))
    assert tree.dtype == np.float64
    assert_array_equal(tree.k_nearest(form(queries), 3)[0], KDTree(points).query(queries, 3)[0])
    inside = Solid.build(Sphere([0, 0, 0], 800.5), depth=4).contains(form(queries))
    assert_array_equal(inside, np.linalg.norm(queries, axis=1) < 800.5)


def test_a_tree_answers_in_its_own_type(random):
    points = random.random((100, 3), np.float32)
    for given in [points, points.astype(">f4"), np.asfortranarray(points)]:
        rows = PointTree(given).within(points.tolist(), 0, distances=True, vectors=True)
        assert (rows.distances.dtype, rows.vectors.dtype) == (np.float32, np.float32)
        assert_array_equal(rows.indices, np.arange(100))
    assert PointTree(points.astype(float)).nearest(points).distances.dtype == np.float64


def test_numpy_copies_neither_contiguous_input_nor_results(random, dtype):
    points = random.random((100_000, 3), dtype)
    region = Region.build(Sphere([0, 0, 0], 1), depth=4)

    def traced_bytes(points):
        tracemalloc.start()
        PointTree(points).k_nearest(points, 4)
        region.classify_points(points)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert traced_bytes(points) < 50_000 < points.nbytes <= traced_bytes(np.asfortranarray(points))


TREE = PointTree(np.eye(3))
BALL = Region.build(Sphere([0, 0, 0], 1), depth=3)
DISK = Region.build(Sphere([0, 0], 1), depth=3)
MISTAKES = {
    "point 1 has a value that is NaN": lambda: PointTree([[0, 0], [np.nan, 0]]),
    "query 2 has a value that is NaN": lambda: TREE.nearest(np.diag([1, 1, np.inf])),
    "point 0 has a value out of range": lambda: PointTree([[2e200, 0]]),
    "2 or 3 dimensions are needed, not 4": lambda: PointTree(np.eye(4)),
    "the points need an array with a row for each": lambda: PointTree([1, 2, 3]),
    "each point needs 3 numbers here, but has 2": lambda: TREE.nearest(np.zeros((3, 2))),
    "not a single number": lambda: TREE.nearest(1),
    "k must not be negative": lambda: TREE.k_nearest([0, 0, 0], -1),
    "the cutoff has a negative": lambda: TREE.pairs_within(-1),
    "radii has length 2, but 3": lambda: TREE.pairs_within(Sum([1, 1])),
    "limit of 8 bytes": lambda: TREE.neighbor_list(2, max_bytes=8),
    "a periodic box needs 3 lengths": lambda: PointTree(np.eye(3), periodic=[1, 1]),
    "each box needs 6 numbers": lambda: TREE.in_box([[0, 0], [1, 1]]),
    "a box has 4 or 6 numbers, not 5": lambda: BoxTree.from_boxes(np.eye(5)),
    "one tree is in single precision": lambda: BoxTree.from_spheres(np.eye(4)).count_pairs(
        BoxTree.from_spheres(np.eye(4, dtype=np.float32))
    ),
    "the sphere has a negative radius": lambda: Sphere([0, 0], -1),
    "the maximum needs 2 numbers, but has 3": lambda: Aabb([0, 0], [1, 1, 1]),
    "is not rigid": lambda: Sphere([0, 0], 1).moved(rotation=[[2, 0], [0, 1]]),
    "the rotation needs 3 rows of 3": lambda: BALL.collide(BALL, rotation=np.eye(4)),
    "in 2D and the other in 3D": lambda: Sphere([0, 0], 1) | BALL,
    "the grid is in 2D, but 3D": lambda: BALL.resample(DISK.grid),
    "different grids": lambda: BALL | BALL.coarsen(2),
    "unbounded": lambda: Region.build(HalfSpace([0, 0], [0, 1])),
    "depth 22 is past the limit of 21": lambda: Grid([0, 0, 0], 1, 22),
    "point 1 has a value that is NaN or": lambda: Grid.around([[0, 0], [np.nan, 1]], 3),
    "limit of 10 nodes": lambda: Solid.build(Sphere([0, 0, 0], 1), max_nodes=10),
    "a grid or a depth, not both": lambda: Region.build(BALL, BALL.grid, depth=2),
    "ray 1 has a zero direction": lambda: DISK.first_hit([0, 0], [[1, 0], [0, 0]]),
    "ray 5000 has a zero direction": lambda: DISK.first_hit(
        [0, 0], np.tri(2, 5001, 4998).T[:, ::-1]
    ),
    "DF data at byte 2": lambda: Region.from_df("(B?", DISK.grid),
    "only a region in 3D": DISK.surface,
    r"shape \(n, 3\)": lambda: Mesh(np.eye(3), [[0, 1, 2, 0]]),
    "threads must not be negative": lambda: zoctree.set_threads(-1),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_bad_input_is_a_value_error_that_names_the_cause(message):
    with pytest.raises(ValueError, match=message):
        MISTAKES[message]()


@pytest.mark.parametrize("points", [[["a", "b"]], [[1j, 0]], None, [[None, 0]]])
def test_what_is_not_real_numbers_is_a_type_error(points):
    with pytest.raises(TypeError, match="real numbers are needed"):
        PointTree(points)
