"""Large inputs, written by libraries other than zoctree."""

from pathlib import Path

import laspy
import numpy as np
import trimesh
from plyfile import PlyData, PlyElement

ROWS, COPIES = 1_000_000, 10
# Each table's number format and separator.
TABLES = {
    "short.xyz": ("%.3f", " "),
    "six-places.csv": ("%.6f", ","),
    "long.txt": ("%.18e", " "),
}


def write(data: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_clouds(folder)
    write_scans(data, folder)
    write_meshes(data, folder)


def write_clouds(folder: Path) -> None:
    """Signs and lengths vary at random, so a parser cannot predict them."""
    points = np.random.default_rng(0).uniform(-200, 200, (ROWS, 3))
    for name, (number, separator) in TABLES.items():
        np.savetxt(folder / name, points, number, separator)
    text = (folder / "six-places.csv").read_bytes()
    (folder / "points.csv").write_bytes(text * COPIES)
    many = np.tile(points, (COPIES, 1))
    np.save(folder / "points.npy", many)
    records = many.view([(axis, "f8") for axis in "xyz"]).ravel()
    PlyData([PlyElement.describe(records, "vertex")]).write(folder / "points.ply")


def write_scans(data: Path, folder: Path) -> None:
    scan = laspy.read(data / "points" / "lone-star.laz")
    scan.points = scan.points[np.arange(ROWS * COPIES) % len(scan.points)]
    scan.write(folder / "points.las")
    scan.write(folder / "points.laz")


def write_meshes(data: Path, folder: Path) -> None:
    mesh = trimesh.load_mesh(data / "meshes" / "armadillo.obj").subdivide().subdivide()
    for suffix in ["obj", "ply", "stl"]:
        mesh.export(folder / f"mesh.{suffix}")
    mesh.export(folder / "mesh-text.stl", "stl_ascii")
