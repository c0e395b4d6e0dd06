"""Shapes and regions against formulas and dense arrays."""

import operator
from math import pi

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from zoctree import (
    Aabb,
    Capsule,
    Cone,
    Cylinder,
    Grid,
    HalfSpace,
    Overlap,
    Polygon,
    Region,
    Scene,
    Solid,
    Sphere,
    State,
    Torus,
)

CUBE = Aabb([0, 0, 0], [2, 2, 2])
VOLUMES = [
    (Sphere([1, 2, 3], 2), 32 * pi / 3),
    (Sphere([1, 2], 2), 4 * pi),
    (Aabb([0, 0], [3, 2]), 6),
    (Cylinder([0, 0, 0], [0, 3, 4], 2), 20 * pi),
    (Capsule([0, 0, 0], [0, 0, 2], 1), 10 * pi / 3),
    (Cone([0, 0, 0], [0, 0, 3], 1), pi),
    (Cone([0, 0, 0], [0, 0, 3], 2, end_radius=1), 7 * pi),
    (Torus([0, 0, 0], [1, 1, 0], 2, 1), 4 * pi**2),
    (Polygon([[0, 0], [4, 0], [1, 1], [0, 4]]), 4),
    (CUBE & HalfSpace([2, 0, 0], [1, 1, 1]), 4 / 3),
    (CUBE - Sphere([0, 0, 0], 1), 8 - pi / 6),
    (CUBE | CUBE.moved([1, 1, 1]), 15),
    (Scene([CUBE]).subtract(Aabb([0, 0, 0], [1, 1, 1])).moved(scale=2), 56),
]


@pytest.mark.parametrize(("shape", "volume"), VOLUMES, ids=repr)
def test_volumes_are_bracketed_closely(shape, volume):
    least, most = Region.build(shape).volume()
    assert 0.85 * volume < least <= volume <= most < 1.15 * volume


def test_a_pose_scales_then_rotates_then_translates(random):
    rotation = Rotation.from_rotvec([0.3, -0.5, 0.8])
    moved = Aabb([0, 0, 0], [1, 2, 3]).moved([4, 0, 1], rotation.as_matrix(), scale=2)
    points = random.uniform(*moved.bounds, (5000, 3))
    original = rotation.inv().apply(points - [4, 0, 1]) / 2
    expected = ((original >= 0) & (original <= [1, 2, 3])).all(axis=1)
    assert_array_equal(Solid.build(moved, depth=5).contains(points), expected)


def test_operators_leave_a_scene_as_it_was_and_methods_change_it():
    scene = Scene([CUBE])
    larger = scene | CUBE.moved([2, 0, 0])
    assert (scene.bounds[1, 0], larger.bounds[1, 0]) == (2, 4)
    assert scene.add(scene).intersect(Aabb([0, 0, 0], [1, 1, 1])) is scene
    assert (scene.bounds[1, 0], larger.bounds[1, 0]) == (1, 4)


@pytest.mark.parametrize("count", [50, 200_000])
def test_points_in_a_ball(random, dimensions, dtype, count):
    solid = Solid.build(Sphere([0] * dimensions, 1), depth=6)
    points = random.uniform(-1.1, 1.1, (count, dimensions)).astype(dtype)
    radii = np.linalg.norm(points.astype(float), axis=1)
    assert_array_equal(solid.contains(points), radii <= 1)
    states = solid.region.classify_points(points)
    assert (radii[states == State.FULL] <= 1).all() and (radii[states == State.EMPTY] >= 1).all()
    assert (abs(radii[states == State.PARTIAL] - 1) < 0.06).all()
    assert solid.region.classify_points([0] * dimensions) == State.FULL


def test_boxes_spheres_and_rays():
    block = Region.build(Aabb([0, 0, 0], [4, 4, 2]), Grid([0, 0, 0], 8, 4))
    boxes = [[[1, 1, 0], [2, 2, 1]], [[1, 1, 1], [2, 2, 3]], [[5, 5, 5], [6, 6, 6]]]
    spheres = [[2, 2, 1, 0.5], [2, 2, 2, 1], [6, 6, 6, 1]]
    assert (
        block.classify_boxes(boxes).tolist()
        == block.classify_spheres(spheres).tolist()
        == [2, 1, 0]
    )
    assert_allclose(block.volume_in_box(boxes), [[1, 1], [1, 1], [0, 0]], atol=1e-9)
    least, most = block.volume_in_sphere(spheres[1])
    assert 0 < least <= 2 * pi / 3 <= most

    origins = [[1, 1, 5], [1, 1, 1], [6, 6, 6]]
    t, normals, states = block.first_hit(origins, [0, 0, -1])
    assert (t.tolist(), states.tolist()) == ([3, 0, np.inf], [2, 2, 0])
    assert normals.tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]
    offsets, spans = block.intervals(origins, [0, 0, -1])
    assert (offsets.tolist(), spans.tolist()) == ([0, 1, 2, 2], [[3, 5], [0, 1]])


def test_many_rays_keep_their_order(random):
    floor, heights = Region.build(Aabb([0, 0], [8, 1]), depth=3), random.uniform(1, 20, 10_001)
    hits = floor.first_hit(np.column_stack([np.full(10_001, 4), heights]), [0, -1], max_t=15)
    assert_allclose(hits.t, np.where(heights <= 16, heights - 1, np.inf))


def test_dense_arrays_are_indexed_x_first(random, dimensions):
    grid, size = Grid([0] * dimensions, 8, 3), (5, 8, 3)[:dimensions]
    mask = random.random(size) < 0.4
    region = Region.from_dense(mask, grid)
    assert region == Region.from_dense(np.asfortranarray(mask), grid)
    assert region == Region.from_points(np.argwhere(mask) + 0.5, grid)
    assert_array_equal(np.argwhere(region.to_dense()), np.argwhere(mask))
    states = random.integers(0, 3, (8,) * dimensions)
    for kind in [np.uint8, np.int8, np.uint16, np.int64]:
        assert_array_equal(
            Region.from_dense(states.astype(kind), grid, states=True).to_dense(), states
        )
    with pytest.raises(TypeError, match="states=True"):
        Region.from_dense(states, grid)
    with pytest.raises(ValueError, match="a state is 0, 1 or 2"):
        Region.from_dense(states + 256, grid, states=True)


def test_booleans_equal_numpys(random, dimensions):
    grid, masks = Grid([0] * dimensions, 1, 4), random.random((2,) + (16,) * dimensions) < 0.5
    a, b = (Region.from_dense(mask, grid) for mask in masks)
    for combine in [operator.or_, operator.and_, operator.xor]:
        assert_array_equal(combine(a, b).to_dense(), 2 * combine(*masks))
    assert_array_equal((a - b).to_dense(), 2 * (masks[0] & ~masks[1]))
    assert_array_equal((~a).to_dense(), 2 * ~masks[0])


def test_carving_changes_no_other_region():
    solid = Solid.build(Aabb([0, 0, 0], [4, 4, 4]), Grid([0, 0, 0], 8, 3))
    block = solid.region
    block.carve(Aabb([1, 1, 1], [2, 2, 2]))
    assert block.to_df() == "(((BBBBBBBWBBBBBBBWWWWWWW"
    assert Region.from_df(block.to_df(), block.grid) == block
    assert (block.volume().min, solid.region.volume().min) == (63, 64)
    block.add(solid.region)
    block.add(block)
    assert block == solid.region


def test_painting_and_leaves():
    solid = Solid.build(Sphere([0, 0], 1), depth=5)
    disk, cells = solid.region, solid.region.to_dense()
    assert_array_equal(disk.inner().to_dense(), 2 * (cells == State.FULL))
    assert_array_equal(disk.outer().to_dense(), 2 * (cells != State.EMPTY))
    assert disk.cell_counts() == ((cells == 2).sum(), (cells == 1).sum())
    assert Region.from_df(disk.to_df(lossless=True), disk.grid) == disk
    x = (np.arange(32) + 0.5) / 16 - 1
    assert_array_equal(solid.sample_centers().to_dense(), 2 * (np.hypot.outer(x, x) <= 1))
    bounds, levels, states = disk.leaves()
    assert_array_equal(bounds[:, 1, 0] - bounds[:, 0, 0], 2 * 0.5**levels)
    assert_array_equal(disk.classify_boxes(bounds), states)
    assert (0.25**levels).sum() == 1


def test_other_grids_and_offsets():
    disk = Region.build(Sphere([0, 0], 1), depth=8)
    for region, area in [
        (disk.coarsen(6), pi),
        (disk.resample(Grid([-1.3, -1.2], 3, 8)), pi),
        (disk.placed(Grid([5, 5], 4, 8)), 4 * pi),
        (disk.grow(0.5), 2.25 * pi),
        (disk.shrink(0.5), 0.25 * pi),
    ]:
        least, most = region.volume()
        assert 0.85 * area < least <= area <= most < 1.15 * area


def test_grids():
    assert Grid.around([[1, 2], [4, 3]], 5) == Grid([1, 2], 3, 5)
    grid = Grid.with_cell_size([[0, 0, 0], [8.25, 1, 1]], 1)
    assert (grid.origin, grid.side, grid.depth, grid.cell_size) == ((0, 0, 0), 16, 4, 1)
    assert Region.build(CUBE).grid == Grid([0, 0, 0], 2, 8) == eval(repr(Grid([0, 0, 0], 2, 8)))


def test_collision_under_a_pose():
    bar = Region.build(Aabb([0, 0], [4, 1]), depth=2)
    quarter_turn = [[0, -1], [1, 0]]
    assert bar.collide(bar, [2, -2]) is Overlap.APART
    assert bar.collide(bar, [2, -2], quarter_turn) is Overlap.OVERLAPPING
    assert bar.contacts(bar, [3.5, 0.5]).tolist() == [[[[3, 0], [4, 1]], [[0, 0], [1, 1]]]]
    assert not bar.collide_shape(Sphere([2, 3], 1))
    assert bar.shape_contacts(Sphere([2.5, 0.5], 0.2)).tolist() == [[[2, 0], [3, 1]]]


def test_particles_against_a_floor():
    floor = Region.build(Aabb([0, 0], [8, 1]), depth=6)
    distances, points, directions = floor.proximity([[4, 0.75], [4, 7]], max_distance=0.5)
    assert_array_equal(distances, [[-0.25, -0.25], [np.inf, np.inf]])
    assert_array_equal(points, [[4, 1], [np.nan, np.nan]])
    assert_array_equal(directions, [[0, 1], [0, 0]])
    t, points, normals, states = floor.sweep_sphere([4, 5.5, 0.5], [[0, -16], [0, 1]])
    assert (t.tolist(), states.tolist()) == ([0.25, np.inf], [2, 0])
    assert (points[0].tolist(), normals[0].tolist()) == ([4, 1], [0, 1])
