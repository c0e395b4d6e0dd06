"""Meshes against trimesh."""

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

from zoctree import NONE, Mesh, Region, Solid, Sphere


@pytest.fixture(params=["torus", "fandisk"])
def theirs(request):
    if request.param == "torus":
        return trimesh.creation.torus(2, 0.7, major_sections=24, minor_sections=12)
    return trimesh.load_mesh(request.getfixturevalue("data") / "meshes/fandisk.obj")


@pytest.fixture
def ours(theirs):
    return Mesh(theirs.vertices, theirs.faces)


@pytest.fixture
def points(random, theirs):
    return random.uniform(*theirs.bounds, (300, 3))


def test_containment_and_volume(ours, theirs, points):
    solid = Solid.build(ours, depth=6)
    assert_array_equal(solid.contains(points), theirs.contains(points))
    assert solid.region.volume().min < theirs.volume < solid.region.volume().max
    assert ours.report().certified and ours.report().volume == pytest.approx(theirs.volume)
    assert_array_equal(ours.bounds, theirs.bounds)


def test_nearest_points_and_signed_distances(ours, theirs, points):
    nearest, distances, triangles = ours.nearest(points)
    assert_allclose(distances, trimesh.proximity.closest_point(theirs, points)[1], atol=1e-6)
    assert_allclose(
        nearest, trimesh.triangles.closest_point(theirs.triangles[triangles], points), atol=1e-9
    )
    assert_allclose(
        ours.signed_distance(points), -theirs.nearest.signed_distance(points), atol=1e-6
    )


def test_rays(random, ours, theirs, points):
    directions = random.normal(size=points.shape)
    t, triangles, normals = ours.first_hit(points, directions)
    expected, hit = theirs.ray.intersects_first(points, directions), np.isfinite(t)
    assert_array_equal(triangles, np.where(expected < 0, NONE, expected))
    assert_allclose(normals[hit], theirs.face_normals[expected[hit]], atol=1e-9)
    off_plane = points[hit] + t[hit, None] * directions[hit] - theirs.triangles[expected[hit], 0]
    assert_allclose((off_plane * normals[hit]).sum(axis=1), 0, atol=1e-9)


def test_a_sheet_is_a_surface():
    sheet = Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]], surface=True)
    full, partial = Region.build(sheet, depth=3).cell_counts()
    assert (full, partial > 32, sheet.report().boundary_edges) == (0, True, 3)


def test_the_surface_of_a_region_is_closed():
    ball = Region.build(Sphere([0, 0, 0], 1), depth=4)
    surface = trimesh.Trimesh(*ball.surface())
    assert surface.is_watertight and surface.volume == pytest.approx(ball.volume().max)


@pytest.mark.parametrize("corner", [3, -1, 2**32, 2**32 + 1])
def test_a_missing_vertex_is_named(corner):
    with pytest.raises(ValueError, match="triangle 1 names a vertex that does not exist"):
        Mesh(np.eye(3), [[0, 1, 2], [0, 1, corner]])
