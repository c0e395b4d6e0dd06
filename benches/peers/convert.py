"""Convert the real data to .npy files in C order, with readers other than zoctree's.

points/ goes to clouds/, as N x 3 float64. meshes/ goes to meshes/, as N x 3 float64
vertices and M x 3 uint32 triangles.
"""

import argparse
from pathlib import Path

import igl
import laspy
import numpy as np
import trimesh
from numpy.typing import ArrayLike, NDArray
from plyfile import PlyData

# These have holes, so only the winding number says what is inside them.
OPEN_MESHES = {"stanford-bunny", "teapot"}
SAMPLES = 200_000


def read_cloud(path: Path) -> ArrayLike | None:
    """Return the file's points, or None if it is not a cloud."""
    match path.suffix.lower():
        case ".npy":
            return np.asarray(np.load(path))
        case ".las" | ".laz":
            return np.asarray(laspy.read(path).xyz)
        case ".ply":
            vertices = PlyData.read(path)["vertex"]
            return np.column_stack([vertices[axis] for axis in "xyz"])
    return None


def read_mesh(path: Path) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Return the vertices and triangles, with exactly equal vertices merged."""
    # trimesh's own merging rounds the coordinates first.
    mesh = trimesh.load_mesh(path, process=False)
    corners = np.asarray(mesh.triangles, dtype=np.float64).reshape(-1, 3)
    vertices, first, inverse = np.unique(
        corners, axis=0, return_index=True, return_inverse=True
    )
    # In order of first use, since sorted vertices would lose the file's locality.
    order = np.argsort(first)
    return vertices[order], np.argsort(order)[inverse].reshape(-1, 3)


def sample_winding(
    vertices: NDArray[np.float64], triangles: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Return rows of a uniform point in the bounds and the exact winding number there."""
    rng = np.random.default_rng(0)
    points = rng.uniform(vertices.min(axis=0), vertices.max(axis=0), (SAMPLES, 3))
    return np.column_stack([points, igl.winding_number(vertices, triangles, points)])


def convert_cloud(path: Path, stem: Path) -> None:
    if (cloud := read_cloud(path)) is not None:
        points = np.ascontiguousarray(cloud, dtype="<f8")
        np.save(f"{stem}.npy", points)
        print(f"{path.stem}: {len(points):,} points")


def convert_mesh(path: Path, stem: Path) -> None:
    if path.suffix.lower() not in {".obj", ".ply", ".stl"}:
        return
    vertices, triangles = read_mesh(path)
    np.save(f"{stem}.vertices.npy", np.ascontiguousarray(vertices, dtype="<f8"))
    np.save(f"{stem}.triangles.npy", np.ascontiguousarray(triangles, dtype="<u4"))
    if path.stem in OPEN_MESHES:
        np.save(f"{stem}.winding.npy", sample_winding(vertices, triangles))
    print(f"{path.stem}: {len(vertices):,} vertices, {len(triangles):,} triangles")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("destination", type=Path)
    args = parser.parse_args()
    for source, destination, convert in [
        (args.source / "points", args.destination / "clouds", convert_cloud),
        (args.source / "meshes", args.destination / "meshes", convert_mesh),
    ]:
        destination.mkdir(parents=True, exist_ok=True)
        for path in sorted(source.iterdir()):
            convert(path, destination / path.stem)


if __name__ == "__main__":
    main()
