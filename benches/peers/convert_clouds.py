"""Convert a folder of point clouds to N x 3 float64 .npy files, in C order."""

import argparse
from pathlib import Path

import laspy
import numpy as np
from numpy.typing import ArrayLike
from plyfile import PlyData


def read(path: Path) -> ArrayLike | None:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("destination", type=Path)
    args = parser.parse_args()
    args.destination.mkdir(parents=True, exist_ok=True)
    for path in sorted(args.source.iterdir()):
        if (cloud := read(path)) is not None:
            points = np.ascontiguousarray(cloud, dtype="<f8")
            np.save(args.destination / f"{path.stem}.npy", points)
            print(f"{path.stem}: {len(points):,} points")


if __name__ == "__main__":
    main()
