"""Box trees against plain NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from zoctree import NONE, BoxTree


def any_boxes(random, count, dimensions):
    low = random.integers(0, 40, (count, dimensions))
    return np.stack([low, low + random.integers(0, 5, low.shape)], axis=1)


def touching(a, b):
    return ((a[:, None, 0] <= b[None, :, 1]) & (b[None, :, 0] <= a[:, None, 1])).all(axis=2)


def listed(pairs):
    return sorted(np.asarray(pairs).tolist())


def test_pairs_of_boxes(random, dimensions, dtype):
    a, b = (any_boxes(random, 400, dimensions).astype(dtype) for _ in range(2))
    tree, other = BoxTree.from_boxes(a), BoxTree.from_boxes(b.reshape(400, -1))
    assert (len(tree), tree.dimensions, tree.dtype) == (400, dimensions, dtype)
    assert listed(tree.overlapping_pairs()) == listed(np.argwhere(np.triu(touching(a, a), 1)))
    assert listed(tree.overlapping_pairs(other)) == listed(np.argwhere(touching(a, b)))
    assert tree.count_pairs(other) == touching(a, b).sum()


def test_pairs_of_spheres_with_a_margin_in_a_periodic_box(random, dimensions):
    centers, radii = random.random((300, dimensions)), random.random(300) / 20
    steps = centers[:, None] - centers
    gaps = np.linalg.norm(steps - steps.round(), axis=2) - np.add.outer(radii, radii)
    tree = BoxTree.from_spheres(np.column_stack([centers, radii]))
    pairs = tree.overlapping_pairs(margin=0.02, periodic=[1] * dimensions)
    assert listed(pairs) == listed(np.argwhere(np.triu(gaps <= 0.02, 1)))


def test_points_spheres_and_boxes_meet_bodies(random, dimensions):
    boxes, queries = any_boxes(random, 500, dimensions), any_boxes(random, 60, dimensions)
    tree, points = BoxTree.from_boxes(boxes), queries[:, 0]
    gaps = np.linalg.norm(points[:, None].clip(boxes[:, 0], boxes[:, 1]) - points[:, None], axis=2)
    spheres = np.column_stack([points, np.full(60, 2.5)])
    for items, met in [
        (queries, touching(queries, boxes)),
        (points, gaps == 0),
        (spheres, gaps <= 2.5),
    ]:
        assert_array_equal(tree.meeting(items).to_sparse().toarray(), met)
    distances, indices = tree.nearest(points)
    assert_allclose(distances, gaps.min(axis=1))
    assert_allclose(gaps[np.arange(60), indices], distances)


def test_rays_hit_the_nearest_body(dtype):
    tree = BoxTree.from_spheres(np.array([[10, 0, 0, 5], [6.5, 4, 0, 0.5]], dtype))
    t, indices = tree.first_hit([0, 4, 0], [[1, 0, 0], [-1, 0, 0]])
    assert (t.tolist(), indices.tolist(), t.dtype) == ([6, np.inf], [1, NONE], dtype)
    assert tree.first_hit([0, 4, 0], [1, 0, 0], max_t=5) == (np.inf, NONE)
    assert tree.first_hit(np.zeros((2, 5, 3)), [1, 0, 0]).t.tolist() == [[5] * 5] * 2
    assert tree.first_hit(np.zeros((0, 3)), [1, 0, 0]).t.shape == (0,)
    with pytest.raises(ValueError, match="there are 2 origins, but 3 directions"):
        tree.first_hit(np.zeros((2, 3)), np.eye(3))


def test_an_update_may_change_the_kind_of_body(random):
    tree, centers = BoxTree.from_boxes([]), random.random((200, 3))
    tree.update(np.column_stack([centers, np.full(200, 0.05)]))
    assert tree.count_pairs() == np.triu(cdist(centers, centers) <= 0.1, 1).sum()
    boxes = any_boxes(random, 300, 3)
    tree.update(boxes)
    with pytest.raises(ValueError, match="box 0 is inverted"):
        tree.update([[[1, 1, 1], [0, 0, 0]]])
    assert tree.count_pairs() == np.triu(touching(boxes, boxes), 1).sum()
    assert sorted(tree.order()) == list(range(300))
