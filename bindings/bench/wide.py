"""Times each operation from Python and each command of the program, to find what grows too fast.

A row has the time for one item at each size, on the input where that was worst.
"""

import argparse
import itertools
import pickle
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from side_by_side import heading, row

import zoctree as z

# A name, the number of items, and the job.
Jobs = Iterator[tuple[str, int, Callable[[], object]]]
KINDS = ["filaments", "shell", "lattice", "plate"]


def cloud(kind: str, count: int, dimensions: int, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    points = rng.random((count, dimensions))
    if kind == "filaments":
        ends, strand = (
            np.random.default_rng(9).random((65, dimensions)),
            rng.integers(64, size=count),
        )
        steps = ends[strand + 1] - ends[strand]
        return ends[strand] + rng.random((count, 1)) * steps + 1e-3 * points
    if kind == "shell":
        points = rng.normal(size=points.shape)
        return 0.5 + 0.4 * points / np.linalg.norm(points, axis=1, keepdims=True)
    if kind == "lattice":
        side = int(np.ceil(count ** (1 / dimensions)))
        return np.column_stack(np.unravel_index(rng.permutation(count), [side] * dimensions)) / side
    if kind == "plate":
        points[:, 1] = 0.3 * points[:, 0] + 0.2 + 1e-3 * points[:, 1]
    return points


def solid(kind: str, dimensions: int) -> z.Shape:
    middle, normal = np.full(dimensions, 0.5), [0.3, 1, 0.2][:dimensions]
    if kind == "filaments":
        ends = np.random.default_rng(9).random((33, dimensions))
        return z.Scene(z.Capsule(a, b, 0.002) for a, b in itertools.pairwise(ends))
    if kind == "lattice":
        sites = itertools.product(np.linspace(0.1, 0.9, 5), repeat=dimensions)
        return z.Scene(z.Sphere(site, 0.03) for site in sites)
    if kind == "plate":
        return z.HalfSpace(middle + 0.001, normal) - z.HalfSpace(middle, normal)
    return z.Sphere(middle, 0.4) - z.Sphere(middle, 0.39)


def calls(owner: object, items: int, **arguments: tuple[Any, ...]) -> Jobs:
    """A job for each named method of an object or a class."""
    prefix = (owner if isinstance(owner, type) else type(owner)).__name__
    for name, given in arguments.items():
        yield f"{prefix}.{name}", items, partial(getattr(owner, name), *given)


def pickling(owner: object, items: int) -> Jobs:
    yield f"{type(owner).__name__}, pickled", items, lambda: pickle.loads(pickle.dumps(owner))


def point_jobs(kind: str, dimensions: int, dtype: str, count: int) -> Jobs:
    points = cloud(kind, count, dimensions, 1).astype(dtype)
    near, tree = cloud(kind, min(count, 100_000), dimensions, 2).astype(dtype), z.PointTree(points)
    radius = float(np.median(tree.k_nearest(points[:50], 17).distances[:, -1]))
    boxes, ball = np.hstack([near - radius, near + radius]), z.Sphere([0.5] * dimensions, 0.41)
    yield "PointTree", count, partial(z.PointTree, points)
    yield "PointTree, periodic", count, partial(z.PointTree, points, [1] * dimensions)
    yield from calls(tree, count, update=(points,), points=(), order=(), k_nearest_others=(8,))
    yield from calls(tree, count, neighbor_list=(radius,), pairs_within=(radius,))
    yield from calls(tree, count, count_pairs=(radius,), clusters=(radius / 2,), in_shape=(ball,))
    yield from calls(tree, len(near), nearest=(near,), k_nearest=(near, 16), within=(near, radius))
    yield from calls(tree, len(near), count_within=(near, radius), in_box=(boxes,))
    yield from calls(tree, len(near), count_in_box=(boxes,))
    yield from pickling(tree, count)
    yield from calls(z.Region, count, from_points=(points,))

    spheres = np.column_stack([points, np.full(count, radius / 4, dtype)])
    cubes, grains = np.hstack([points, points + radius / 2]), z.BoxTree.from_spheres(spheres)
    origins = cloud("uniform", min(count, 10_000), dimensions, 3).astype(dtype)
    yield from calls(z.BoxTree, count, from_spheres=(spheres,), from_boxes=(cubes,))
    yield from calls(grains, count, update=(spheres,), overlapping_pairs=(), count_pairs=())
    yield from calls(grains, len(near), meeting=(boxes,), nearest=(near,))
    yield from calls(grains, len(origins), first_hit=(origins, near[: len(origins)] - origins))
    yield from pickling(grains, count)


def region_jobs(kind: str, dimensions: int, depth: int, folder: Path) -> Jobs:
    """Queries count as items, and otherwise the partial cells do."""
    depth, shape = depth if dimensions == 3 else 2 * depth - 2, solid(kind, dimensions)
    grid, ball = z.Grid([0] * dimensions, 1, depth), z.Sphere([0.3] * dimensions, 0.1)
    exact, other = z.Solid.build(shape, grid), z.Region.build(ball, grid)
    region, cell, shift = exact.region, grid.cell_size, [0.013] * dimensions
    cells, points = region.cell_counts().partial, cloud("uniform", 20_000, dimensions, 1)
    boxes, steps = np.hstack([points, points + 0.02]), points[::-1] - 0.5
    spheres, stored = np.column_stack([points, np.full(len(points), 0.01)]), folder / "tree.zoct"
    yield from calls(z.Region, cells, build=(shape, grid), from_df=(region.to_df(), grid))
    yield from calls(region, cells, write=(stored,), to_df=(), volume=(), leaves=(), outer=())
    yield from calls(z.Region, cells, read=(stored,))
    yield from calls(region, cells, union=(other,), xor=(other,), complement=(), components=(0,))
    yield from calls(region, cells, coarsen=(depth - 1,), grow=(2.5 * cell,), shrink=(cell,))
    yield from calls(region, cells, resample=(z.Grid([cell / 3] * dimensions, 1, depth),))
    yield from calls(region, cells, collide=(other, shift), contacts=(other, shift))
    yield from calls(region, cells, collide_shape=(ball,), shape_contacts=(ball,), to_png=())
    yield from calls(region, len(points), classify_points=(points,), classify_boxes=(boxes,))
    yield from calls(region, len(points), classify_spheres=(spheres,), first_hit=(points, steps))
    yield from calls(region, len(points), intervals=(points, steps))
    yield from calls(region, 500, volume_in_box=(boxes[:500],), volume_in_sphere=(spheres[:500],))
    yield from calls(region, 500, proximity=(points[:500],))
    yield from calls(region, 500, sweep_sphere=(spheres[:500], steps[:500]))
    yield from calls(region.components(z.State.EMPTY), len(points), label=(points,))
    yield from calls(exact, len(points), contains=(points,))
    yield from calls(exact, cells, sample_centers=(), cut_cells=(0.2,))
    yield from pickling(region, cells)
    if (finest := 2 ** (dimensions * depth)) <= 2**30:
        yield from calls(region, finest, to_dense=())
        yield from calls(z.Region, finest, from_dense=(region.to_dense() > 0, grid))

    leaves = z.LeafMesh.from_region(region)
    yield from calls(z.LeafMesh, len(leaves), from_region=(region,))
    yield from calls(leaves, len(leaves), bounds=(), faces=(), neighbor_list=(), balance=())
    yield from calls(leaves, len(leaves), adapt=(np.zeros(len(leaves), np.int8),))
    yield from calls(leaves, len(leaves), write_vtu=(folder / "leaves.vtu",))
    yield from calls(leaves, len(points), locate=(points,))
    if dimensions == 3 and depth <= 9:
        vertices, triangles = region.surface()
        mesh = z.Mesh(vertices, triangles)
        mesh.nearest(points[0])  # The first search builds its tree.
        yield from calls(region, len(triangles), surface=())
        yield "Mesh", len(triangles), partial(z.Mesh, vertices, triangles)
        yield "Region.build, of a mesh", cells, partial(z.Region.build, mesh, None, depth)
        yield from calls(mesh, 2000, nearest=(points[:2000],), signed_distance=(points[:2000],))
        yield from calls(mesh, len(points), first_hit=(points, steps))


def command_jobs(program: Path, kind: str, dimensions: int, count: int, folder: Path) -> Jobs:
    points = cloud(kind, count, dimensions, 1)
    radius = np.median(z.PointTree(points).k_nearest(points[:50], 9).distances[:, -1])
    np.save(folder / "points.npy", points)
    np.savetxt(folder / "points.csv", points, "%.7f", ",")
    depth = count.bit_length() // (dimensions - 1)
    for command in [
        "info points.npy",
        "info points.csv",
        f"build points.npy -o tree.zoct --depth {depth}",
        *(f"build tree.zoct -o out.{extension}" for extension in ["df", "png", "vtu"]),
        *(f"query tree.zoct points.npy -o out.{extension}" for extension in ["npy", "csv"]),
        "combine xor tree.zoct points.npy -o out.zoct",
        f"collide tree.zoct tree.zoct --translate {','.join(['0.3'] * dimensions)}",
        *(f"neighbors points.npy --nearest 8 -o out.{extension}" for extension in ["npy", "csv"]),
        f"neighbors points.npy -o out.npy --within {radius}",
    ]:
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        name = re.sub(r" \d\S*$", "", command)
        yield f"zoctree {name}", count, partial(run, [program, *command.split(), "--threads", "1"])


def seconds(job: Callable[[], object]) -> float:
    times: list[float] = []
    while sum(times) < 0.01:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def table(title: str, sizes: list[int], inputs: dict[str, Callable[[int], Jobs]]) -> None:
    worst: dict[str, dict[int, tuple[float, str]]] = defaultdict(dict)
    for size, (label, jobs) in itertools.product(sizes, inputs.items()):
        for name, items, job in jobs(size):
            found = (1e9 * seconds(job) / items, label)
            worst[name][size] = max(found, worst[name].get(size, found))
    heading(title, *(f"{size:,}" for size in sizes), "Worst input, at the last")
    for name, times in worst.items():
        cells = (f"{times[size][0]:.1f} ns" if size in times else "" for size in sizes)
        row(name, *cells, times[max(times)][1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help="zoctree, built in release")
    parser.add_argument("--counts", type=int, nargs="*", default=[100, 30_000, 300_000])
    parser.add_argument("--depths", type=int, nargs="*", default=[4, 7, 9], help="in 3D")
    options = parser.parse_args()
    z.set_threads(1)
    with tempfile.TemporaryDirectory() as name:
        inputs = {f"{kind}, {d}D": (kind, d) for kind in KINDS for d in (2, 3)}
        folder, program = Path(name), options.program.resolve()
        table("Points", options.counts, {
            f"{label}, {dtype}": partial(point_jobs, *given, dtype)
            for label, given in inputs.items()
            for dtype in ("float32", "float64")
        })  # fmt: skip
        table("Depth", options.depths, {
            label: partial(region_jobs, *given, folder=folder) for label, given in inputs.items()
        })  # fmt: skip
        table("Points", options.counts, {
            label: partial(command_jobs, program, *given, folder=folder)
            for label, given in inputs.items()
        })  # fmt: skip


if __name__ == "__main__":
    main()
