"""The plain values that go into queries and come out of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.floating[Any]]
Doubles = NDArray[np.float64]
Indices = NDArray[np.uint32]
Counts = NDArray[np.int64]
Bytes = NDArray[np.uint8]


class State(IntEnum):
    """How a cell, or anything else with an interior, stands to a solid."""

    EMPTY = 0
    """Its interior misses the solid."""
    PARTIAL = 1
    """The surface cuts it, or the tree cannot say."""
    FULL = 2
    """Its interior lies in the solid."""


class Overlap(IntEnum):
    """Whether two solids' interiors meet. It is true unless they certainly do not."""

    APART = 0
    UNDECIDED = 1
    """Only partial cells meet, or cells touch within rounding. A greater depth may tell."""
    OVERLAPPING = 2


class Max(NamedTuple):
    """The cutoff `max(rows[i], points[j])`. Within one set, give the radii once."""

    rows: ArrayLike
    points: ArrayLike | None = None


class Sum(NamedTuple):
    """The cutoff `rows[i] + points[j]`, of spheres that touch. Within one set, give the radii once."""

    rows: ArrayLike
    points: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class NeighborList:
    """A row of indices for each query, laid out as in a CSR matrix. `rows[i]` gives one row.

    A row is in no particular order. Columns that were not asked for are `None`.
    """

    offsets: Counts
    """Row `i` has the entries from `offsets[i]` up to `offsets[i + 1]`."""
    indices: Indices
    """The `j` of each entry."""
    width: int
    """The number of items in the tree."""
    distances: Reals | None = None
    vectors: Reals | None = None
    """`r[j] - r[i] + shift @ cell`, with the coordinates as they were given."""
    shifts: NDArray[np.int32] | None = None
    """The periodic image of `j`, in box vectors."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Indices:
        row = range(len(self))[row]
        return self.indices[self.offsets[row] : self.offsets[row + 1]]

    def __iter__(self) -> Iterator[Indices]:
        return map(self.__getitem__, range(len(self)))

    def owners(self) -> Indices:
        """The `i` of each entry."""
        return np.repeat(np.arange(len(self), dtype=np.uint32), np.diff(self.offsets))

    def to_sparse(self) -> Any:
        """A `scipy.sparse.csr_array` of the distances if they were kept, or else of ones.

        Each periodic image of a pair is an entry of its own, and scipy adds those up.
        """
        from scipy.sparse import csr_array

        # Copied, because scipy sorts rows in place, which would part them from the other columns.
        values = np.ones(len(self.indices)) if self.distances is None else self.distances.copy()
        fits = max(self.width, len(self.indices)) < 2**31
        indices, offsets = (
            array.astype(np.int32 if fits else np.int64) for array in (self.indices, self.offsets)
        )
        return csr_array((values, indices, offsets), shape=(len(self), self.width))


class Nearest(NamedTuple):
    """Nearest points or bodies. Where there is none, they are `inf` and `NONE`."""

    distances: Reals
    indices: Indices


class BodyHits(NamedTuple):
    """The first body on each ray. `t` is 0 from inside one; a miss has `inf` and `NONE`."""

    t: Reals
    indices: Indices


class Hits(NamedTuple):
    """The first cell on each ray. From inside, `t` and the normal are 0. A miss is empty, at `inf`."""

    t: Doubles
    normals: NDArray[np.int8]
    states: Bytes


class Intervals(NamedTuple):
    """Ray `i` enters and leaves at the parameters `spans[offsets[i] : offsets[i + 1]]`."""

    offsets: Counts
    spans: Doubles


class MeshHits(NamedTuple):
    """The first triangle on each ray, and its outward normal. A miss has `inf` and `NONE`."""

    t: Doubles
    triangles: Indices
    normals: Doubles


class SurfacePoints(NamedTuple):
    """The nearest points of a mesh, and the triangles that they lie on."""

    points: Doubles
    distances: Doubles
    triangles: Indices


class Proximity(NamedTuple):
    """How points stand to a region's surface. Out of range they are `inf`, NaN and 0."""

    distances: Doubles
    """The least and the most that the signed distance can be, negative inside."""
    points: Doubles
    """The nearest point on the surface of `outer()`."""
    directions: Doubles
    """The unit vector out of the solid there."""


class Contacts(NamedTuple):
    """Where moving spheres first touch a cell. With no contact, `t` is `inf`."""

    t: Doubles
    """The part of the motion that is done by then, from 0 to 1."""
    points: Doubles
    normals: Doubles
    states: Bytes


class Leaves(NamedTuple):
    """The leaves of a region. `bounds` has shape `(n, 2, D)`."""

    bounds: Doubles
    levels: Bytes
    states: Bytes


class CutCells(NamedTuple):
    """The finest partial cells, and the share of each that is solid."""

    bounds: Doubles
    fractions: Doubles


class Clusters(NamedTuple):
    """The cluster of each point, and the size of each cluster. The largest comes first."""

    labels: Indices
    sizes: Indices


class Faces(NamedTuple):
    """The faces of a leaf mesh. Each is the whole face of the smaller of its leaves."""

    leaves: Indices
    """The leaf below and the leaf above, as an `(m, 2)` array. Beyond a wall is `NONE`."""
    axes: Bytes
    areas: Doubles
    spacings: Doubles
    """The distance along the axis between the leaves' centers, or from one to the wall."""
    hanging: NDArray[np.bool_]
    """Whether the leaves differ in size."""
    periodic: NDArray[np.bool_]
    """Whether the face joins the two ends of a periodic axis."""


class LeafOverlaps(NamedTuple):
    """Old and new leaves that overlap, and the share of the new one that they have in common."""

    old: Indices
    new: Indices
    shares: Doubles


class Surface(NamedTuple):
    """Triangles that face outward."""

    vertices: Doubles
    triangles: Indices


class Bounds(NamedTuple):
    """The least and the most that a value can be."""

    min: float
    max: float


class CellCounts(NamedTuple):
    """Cells of the finest level."""

    full: int
    partial: int


class MeshReport(NamedTuple):
    """What was found in a mesh, and done to it."""

    triangles: int
    vertices: int
    """The distinct vertices that the triangles use."""
    shells: int
    cavities: int
    boundary_edges: int
    nonmanifold_edges: int
    reversed_faces: int
    dropped_faces: int
    certified: bool
    """Whether all shells are closed and orientable, so that regions of the mesh are certified."""
    volume: float
    """The sum of the shells' signed volumes, which counts an overlap twice."""
