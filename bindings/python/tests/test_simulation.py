"""Leaf meshes, components and clusters against plain NumPy and scipy."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from zoctree import NONE, Grid, LeafMesh, PointTree, Region, Solid, Sphere, State


@pytest.fixture
def mesh(random, dimensions):
    mesh = LeafMesh.uniform(Grid([0] * dimensions, 1, 8), 1)
    for _ in range(4):
        mesh.refine(np.arange(len(mesh)) == mesh.locate([0.49] * dimensions))
    mesh.refine(random.random(len(mesh)) < 0.2)
    return mesh


def touching(mesh, shared_axes):
    """Whether two leaves meet, and overlap along at least that many axes."""
    low, high = mesh.bounds().transpose(1, 0, 2)
    common = np.minimum(high[:, None], high) - np.maximum(low[:, None], low)
    meet = (common >= 0).all(axis=2) & ((common > 0).sum(axis=2) >= shared_axes)
    return meet & ~np.eye(len(mesh), dtype=bool)


def assert_same_partition(a, b):
    assert len(np.unique(a)) == len(np.unique(b)) == len(np.unique(np.column_stack([a, b]), axis=0))


def test_leaves_tile_the_grid(mesh, dimensions, dtype):
    assert_array_equal(mesh.volumes(), 0.5 ** (dimensions * mesh.levels()))
    assert mesh.volumes().sum() == 1
    assert_array_equal(mesh.centers(), mesh.bounds().mean(axis=1))
    assert_array_equal(mesh.locate(mesh.centers().astype(dtype)), np.arange(len(mesh)))
    assert mesh.locate([2] * dimensions) == NONE


@pytest.mark.parametrize(("connectivity", "lost_axes"), [("faces", 1), ("corners", 3)])
def test_balance_and_neighbors(mesh, dimensions, connectivity, lost_axes):
    assert mesh.balance(connectivity).changed and not mesh.balance(connectivity).changed
    near, levels = touching(mesh, dimensions - lost_axes), mesh.levels().astype(int)
    assert_array_equal(mesh.neighbor_list(connectivity).to_sparse().toarray(), near)
    assert abs(np.subtract.outer(levels, levels))[near].max() == 1


def test_faces(mesh, dimensions):
    faces, levels, centers = mesh.faces(), mesh.levels(), mesh.centers()
    inner = (faces.leaves != NONE).all(axis=1)
    (below, above), axes = faces.leaves[inner].T, faces.axes[inner]
    assert sorted(np.sort(faces.leaves[inner]).tolist()) == (
        np.argwhere(np.triu(touching(mesh, dimensions - 1))).tolist()
    )
    assert faces.areas[~inner].sum() == 2 * dimensions and not faces.periodic.any()
    assert_array_equal(faces.spacings[inner], centers[above, axes] - centers[below, axes])
    assert_array_equal(faces.hanging[inner], levels[below] != levels[above])


def test_a_periodic_axis_has_no_walls():
    faces = LeafMesh.uniform(Grid([0, 0], 1, 2), 2, periodic=[True, False]).faces()
    assert faces.axes[faces.periodic].tolist() == [0] * 4
    assert faces.axes[(faces.leaves == NONE).any(axis=1)].tolist() == [1] * 8


def test_values_follow_their_leaves(random, mesh, dtype):
    values, count = random.random(len(mesh), dtype), len(mesh)
    total = values @ mesh.volumes()
    change = mesh.adapt(np.where(mesh.levels() > 3, -1, 1)).then(mesh.balance())
    moved, (old, new, shares) = change.transfer(values), change.overlaps()
    assert (moved.dtype, moved @ mesh.volumes()) == (dtype, pytest.approx(total))
    assert_allclose(moved, np.bincount(new, values[old] * shares), 1e-6)
    assert len(mesh) != count
    while mesh.coarsen(np.ones(len(mesh), bool)).changed:
        pass
    assert len(mesh) == 1


def test_a_refused_change_leaves_the_mesh():
    mesh = LeafMesh.uniform(Grid([0, 0], 1, 1), 1)
    for marks, message in [([1, 0, 0, 0], "past the limit"), ([0, 0], "length 2, but 4")]:
        with pytest.raises(ValueError, match=message):
            mesh.adapt(marks)
    with pytest.raises(ValueError, match="corners"):
        mesh.balance("vertices")
    assert len(mesh) == 4


def test_a_mesh_pickles(dimensions):
    depth = {2: 31, 3: 21}[dimensions]
    mesh = LeafMesh.uniform(Grid([0] * dimensions, 1, depth), 0, [True, False, True][:dimensions])
    for _ in range(depth):
        mesh.refine(np.arange(len(mesh)) == mesh.locate([0.9] * dimensions))
    mesh.balance()
    again = pickle.loads(pickle.dumps(mesh))
    assert (again.grid, again.periodic) == (mesh.grid, mesh.periodic)
    assert_array_equal(again.bounds(), mesh.bounds())


def test_fractions_add_up_to_a_disk(tmp_path):
    disk = Sphere([0, 0], 1)
    solid = Solid.build(disk, depth=4)
    mesh = LeafMesh.from_region(solid.region)
    fractions = mesh.solid_fractions(disk, 0.001)
    assert fractions @ mesh.volumes() == pytest.approx(np.pi, abs=0.001)
    boxes, shares = solid.cut_cells(0.001)
    assert (solid.region.classify_boxes(boxes) == State.PARTIAL).all()
    assert solid.region.volume().min + shares.sum() / 64 == pytest.approx(np.pi, abs=0.001)
    mesh.write_vtu(tmp_path / "disk.vtu", share=fractions)
    header = (tmp_path / "disk.vtu").read_bytes().split(b"<AppendedData")[0]
    assert b'Name="share"' in header and f'NumberOfCells="{len(mesh)}"'.encode() in header


@pytest.mark.parametrize(("connectivity", "rank"), [("faces", 1), ("edges", 2), ("corners", 3)])
def test_components_equal_scipys(random, connectivity, rank):
    mask = random.random((16, 16, 16)) < 0.15
    labels, count = ndimage.label(mask, ndimage.generate_binary_structure(3, rank))
    parts = Region.from_dense(mask, Grid([0, 0, 0], 16, 4)).components(State.FULL, connectivity)
    ours = parts.label(np.stack(np.indices(mask.shape), axis=-1) + 0.5)
    assert len(parts) == count
    assert_same_partition(ours.ravel(), labels.ravel())
    assert_array_equal(parts.volumes(), np.sort(np.bincount(labels[mask])[1:])[::-1])
    assert_array_equal(parts.region([0, 2]).to_dense() > 0, np.isin(ours, [0, 2]))
    cells = np.argwhere(ours == 0)
    assert_array_equal(parts.bounds()[0], [cells.min(axis=0), cells.max(axis=0) + 1])
    assert_array_equal(parts.spans()[0], np.ptp(cells, axis=0) == 15)


def test_clusters_equal_scipys(random, dimensions):
    points = random.random((3000, dimensions))
    theirs = KDTree(points)
    expected = connected_components(theirs.sparse_distance_matrix(theirs, 0.02))[1]
    labels, sizes = PointTree(points).clusters(0.02)
    assert_same_partition(labels, expected)
    assert_array_equal(sizes, np.bincount(labels))
