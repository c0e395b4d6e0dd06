"""A flat octree and quadtree: certified solids, exact neighbor search and collision.

A `PointTree` finds neighbors, and a `BoxTree` overlapping bodies. A `Region` holds a `Shape` as
cells, and a `Solid` keeps the shape too, for exact containment. A `LeafMesh` is an adaptive mesh.

A query takes one item, or an array of any shape whose last axis holds the items' numbers, and its
results have that shape. Bad input raises `ValueError`, which names the item and the cause.
"""

from ._native import (
    NONE,
    Aabb,
    BoxTree,
    Capsule,
    Components,
    Cone,
    Cylinder,
    Grid,
    HalfSpace,
    LeafMap,
    LeafMesh,
    Mesh,
    PointTree,
    Polygon,
    Region,
    Scene,
    Shape,
    Solid,
    Sphere,
    Torus,
    read_points,
    set_threads,
    threads,
)
from ._native import __version__ as __version__
from ._types import Max, NeighborList, Overlap, State, Sum

__all__ = [
    "NONE",
    "Aabb",
    "BoxTree",
    "Capsule",
    "Components",
    "Cone",
    "Cylinder",
    "Grid",
    "HalfSpace",
    "LeafMap",
    "LeafMesh",
    "Max",
    "Mesh",
    "NeighborList",
    "Overlap",
    "PointTree",
    "Polygon",
    "Region",
    "Scene",
    "Shape",
    "Solid",
    "Sphere",
    "State",
    "Sum",
    "Torus",
    "read_points",
    "set_threads",
    "threads",
]
