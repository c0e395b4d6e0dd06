"""Point trees against scipy and vesin."""

import numpy as np
import pytest
import vesin
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from zoctree import NONE, Max, PointTree, Sphere, Sum


def as_set(pairs):
    found = set(map(tuple, np.asarray(pairs).tolist()))
    assert len(found) == len(pairs)
    return found


def entries(rows):
    return as_set(np.column_stack([rows.owners(), rows.indices]))


@pytest.mark.parametrize("count", [100, 20_000])
def test_k_nearest_equal_scipys(random, dimensions, dtype, count):
    points, queries = random.random((2, count, dimensions)).astype(dtype)
    distances, indices = PointTree(points).k_nearest(queries, 7)
    expected = KDTree(points).query(queries, 7)
    assert (distances.dtype, indices.shape) == (dtype, (count, 7))
    assert_allclose(distances, expected[0], rtol=4 * np.finfo(dtype).eps)
    if dtype == np.float64:
        assert_array_equal(indices, expected[1])
    assert_allclose(np.linalg.norm(points[indices] - queries[:, None], axis=2), distances, 1e-6)


def test_results_have_scipys_shapes(random):
    points = random.random((50, 3))
    ours, theirs = PointTree(points), KDTree(points)
    for shape in [(3,), (1, 3), (4, 5, 3), (0, 3)]:
        queries = random.random(shape)
        for found, k in [(ours.nearest(queries), 1), (ours.k_nearest(queries, 2), 2)]:
            for mine, expected in zip(found, theirs.query(queries, k)):
                assert np.shape(mine) == np.shape(expected)
                assert_allclose(mine, expected)


def test_a_maximum_radius_leaves_gaps(random):
    points, queries = random.random((2, 300, 3))
    distances, indices = PointTree(points).k_nearest(queries, 4, max_radius=0.1)
    expected = KDTree(points).query(queries, 4, distance_upper_bound=0.1)
    assert_allclose(distances, expected[0])
    assert_array_equal(indices, np.where(expected[1] == 300, NONE, expected[1]))


def test_too_few_points_give_short_rows(dtype):
    two, none = PointTree(np.eye(2, dtype=dtype)), PointTree(np.empty((0, 2), dtype))
    assert [two.k_nearest([[0, 0]], k).indices.shape[1] for k in (5, 0, 2**62)] == [2, 0, 2]
    assert none.nearest([0, 0]) == (np.inf, NONE)
    assert none.nearest([[0, 0]]).distances.dtype == dtype
    assert none.pairs_within(1).shape == (0, 2)
    assert len(PointTree([])) == len(two.within([], 1)) == len(two.nearest([]).indices) == 0


def test_the_nearest_others_leave_a_point_out(random):
    points = random.random((500, 3))
    assert_array_equal(
        PointTree(points).k_nearest_others(3).indices, KDTree(points).query(points, 4)[1][:, 1:]
    )


def test_pairs_equal_scipys(random, dimensions):
    points = random.random((5000, dimensions))
    tree, expected = PointTree(points), KDTree(points).query_pairs(0.03)
    assert as_set(tree.pairs_within(0.03)) == expected
    assert (
        tree.count_pairs(0.03) == len(expected) == len(tree.neighbor_list(0.03, half=True).indices)
    )


def test_radius_queries_equal_scipys(random, dimensions):
    points, queries = random.random((3000, dimensions)), random.random((200, dimensions))
    tree = PointTree(points)
    for radius in [0.1, random.random(200) / 5]:
        expected = KDTree(points).query_ball_point(queries, radius, return_sorted=True)
        assert [sorted(row) for row in tree.within(queries, radius)] == list(expected)
        assert tree.count_within(queries, radius).tolist() == [len(row) for row in expected]
    assert sorted(tree.within(queries[-1], 0.1)[-1]) == sorted(tree.within(queries, 0.1)[199])


def test_radii_combine(random, dtype):
    points, queries = random.integers(0, 64, (2, 200, 3)).astype(dtype)
    radii, reaches = random.integers(0, 9, (2, 200)) + 0.25
    tree, apart = PointTree(points), ~np.eye(200, dtype=bool)
    for rule, combine in [(Max, np.maximum), (Sum, np.add)]:
        near = cdist(points, points) <= combine.outer(radii, radii)
        assert entries(tree.neighbor_list(rule(radii))) == as_set(np.argwhere(near & apart))
        near = cdist(queries, points) <= combine.outer(reaches, radii)
        assert entries(tree.within(queries, rule(reaches, radii))) == as_set(np.argwhere(near))


def test_lists_go_into_scipy_sparse(random):
    points, queries = random.random((400, 3)), random.random((90, 3))
    tree, theirs = PointTree(points), KDTree(points)
    rows = tree.within(queries, 0.2, distances=True)
    before, matrix = rows.indices.copy(), rows.to_sparse()
    matrix.sort_indices()
    expected = KDTree(queries).sparse_distance_matrix(theirs, 0.2)
    assert_allclose(matrix.toarray(), expected.toarray())
    assert_array_equal(rows.indices, before)
    graph = theirs.sparse_distance_matrix(theirs, 0.1)
    assert_array_equal(
        connected_components(tree.neighbor_list(0.1).to_sparse())[1], connected_components(graph)[1]
    )


def test_boxes_and_shapes_select_as_numpy_does(random, dimensions, dtype):
    points = random.integers(0, 12, (2000, dimensions)).astype(dtype)
    boxes = np.sort(random.integers(0, 12, (30, 2, dimensions)), axis=1)
    inside = ((points >= boxes[:, :1]) & (points <= boxes[:, 1:])).all(axis=2)
    tree = PointTree(points)
    assert entries(tree.in_box(boxes)) == as_set(np.argwhere(inside))
    assert_array_equal(tree.count_in_box(boxes.reshape(30, -1)), inside.sum(axis=1))
    assert tree.count_in_box(boxes[0]) == inside[0].sum()
    in_ball = np.flatnonzero(np.linalg.norm(points - 5, axis=1) <= 3.5)
    assert sorted(tree.in_shape(Sphere([5] * dimensions, 3.5))) == list(in_ball)


def test_a_periodic_box_agrees_with_scipys(random, dimensions):
    sides = np.array([2.0, 3.0, 4.0][:dimensions])
    points, queries = random.random((2, 1000, dimensions)) * sides
    tree = PointTree(points + sides * random.integers(-3, 4, points.shape), periodic=sides)
    theirs = KDTree(points, boxsize=sides)
    assert_array_equal(tree.k_nearest(queries, 5).indices, theirs.query(queries, 5)[1])
    assert as_set(tree.pairs_within(0.3)) == theirs.query_pairs(0.3)


def assert_agrees_with_vesin(points, cell, periodic, cutoff):
    tree = PointTree(points, periodic=cell * np.array(periodic)[:, None])
    rows = tree.neighbor_list(cutoff, distances=True, vectors=True, shifts=True)
    ours = rows.owners(), rows.indices, rows.shifts, rows.distances, rows.vectors
    theirs = vesin.NeighborList(cutoff=cutoff, full_list=True).compute(
        points, cell, periodic, "ijSdD"
    )
    ours, theirs = (np.column_stack(columns) for columns in (ours, theirs))
    ours, theirs = (table[np.lexsort(table[:, :5].T)] for table in (ours, theirs))
    assert len(ours) > len(points)
    assert_allclose(ours, theirs, atol=1e-12, rtol=0)


@pytest.mark.parametrize("periodic", [[True] * 3, [True, False, True]])
@pytest.mark.parametrize("cutoff", [0.9, 3.5])
def test_triclinic_lists_equal_vesins(random, periodic, cutoff):
    cell = np.array([[3, 0, 0], [1, 3, 0], [0.5, -1, 4]])
    assert_agrees_with_vesin(random.uniform(-1, 2, (150, 3)) @ cell, cell, periodic, cutoff)


def test_a_real_triclinic_frame_equals_vesins(data):
    cell = np.array([[8.0017, 0, 0], [0, 8.0017, 0], [4.00085, 4.00085, 5.65806]])
    points = np.load(data / "points/md_adk_triclinic.npy")
    assert_agrees_with_vesin(points, cell, [True] * 3, 0.2505)


def test_an_update_takes_new_points_and_a_new_box(random):
    tree, points = PointTree(random.random((10, 3))), random.random((700, 3))
    tree.update(points)
    assert as_set(tree.pairs_within(0.1)) == KDTree(points).query_pairs(0.1)
    tree.update(points, periodic=[1, 1, 1])
    assert as_set(tree.pairs_within(0.1)) == KDTree(points, boxsize=1).query_pairs(0.1)
    assert_array_equal(tree.periodic, np.eye(3))
    assert_array_equal(tree.points(), points)
    assert sorted(tree.order()) == list(range(700))
    assert repr(tree) == "<periodic PointTree of 700 points in 3D, float64>"
