"""Times the bindings beside Rust and beside their peers, and prints the tables of the manual.

`bench/run` builds what this needs, and starts it.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

import zoctree

Job = Callable[[], object]
Timer = Callable[[], float]

COUNT = 1_000_000
RADIUS = 0.02  # About 33 neighbors for each of that many points.
POINTS, QUERIES = np.random.default_rng(1).random((2, COUNT, 3))


def timer(job: Job, calls: int = 1) -> Timer:
    def run() -> float:
        start = time.perf_counter()
        for _ in range(calls):
            job()
        return (time.perf_counter() - start) / calls

    return run


def best(timers: Sequence[Timer], rounds: int) -> list[float]:
    """The contenders take turns, so that a slow spell of the machine falls on them all."""
    return list(np.min([[run() for run in timers] for _ in range(rounds)], axis=0))


def duration(seconds: float) -> str:
    unit, size = next(it for it in [("s", 1), ("ms", 1e-3), ("µs", 1e-6)] if seconds >= it[1])
    return f"{seconds / size:.3g} {unit}"


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def race(name: str, ours: Job, peers: dict[str, Job], rounds: int, calls: int = 1) -> None:
    own, *others = best([timer(job, calls) for job in [ours, *peers.values()]], rounds)
    times = ", ".join(f"{peer} {duration(seconds)}" for peer, seconds in zip(peers, others))
    row(name, duration(own), times, f"{min(others) / own:.1f}x")


def ask(program: "subprocess.Popen[str]", job: str) -> float:
    assert program.stdin and program.stdout
    print(job, file=program.stdin, flush=True)
    return float(program.stdout.readline())


def overhead(options: argparse.Namespace) -> None:
    tree, spheres = zoctree.PointTree(POINTS), np.column_stack([POINTS, [RADIUS / 4] * COUNT])
    grains = zoctree.BoxTree.from_spheres(spheres)
    ball = zoctree.Region.build(zoctree.Sphere([0.5] * 3, 0.4), zoctree.Grid([0] * 3, 1, 10))
    jobs: dict[str, tuple[str, Job]] = {
        "build": ("Build a point tree", lambda: zoctree.PointTree(POINTS)),
        "nearest": ("Nearest", lambda: tree.nearest(QUERIES)),
        "k_nearest": ("16 nearest", lambda: tree.k_nearest(QUERIES, 16)),
        "pairs": ("Pairs", lambda: tree.pairs_within(RADIUS)),
        "list": ("Neighbor list, as flat rows", lambda: tree.neighbor_list(RADIUS)),
        "bodies": (
            "Build a box tree, and its pairs",
            lambda: zoctree.BoxTree.from_spheres(spheres).overlapping_pairs(),
        ),
        "classify": ("Classify points", lambda: ball.classify_points(QUERIES)),
        "rays": ("Cast rays at a region", lambda: ball.first_hit(POINTS, QUERIES)),
        "body_rays": ("Cast rays at a box tree", lambda: grains.first_hit(POINTS, QUERIES)),
    }
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        POINTS.tofile(Path(folder, "points"))
        QUERIES.tofile(Path(folder, "queries"))
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        programs = [
            stack.enter_context(subprocess.Popen([path, str(RADIUS)], cwd=folder, **pipes))
            for path in (options.rust.resolve(), options.c.resolve())
        ]
        heading("Job", "Rust", "C", "Python")
        for key, (name, job) in jobs.items():
            rounds = 40 if key in ("build", "classify") else 8
            rust, *others = best([*(partial(ask, it, key) for it in programs), timer(job)], rounds)
            row(name, duration(rust), *(f"{other / rust - 1:+.0%}" for other in others))
        rust, c = best([partial(ask, program, "single") for program in programs], 8)
        row("Nearest of 10,000, a call for each", duration(rust), f"{c / rust - 1:+.0%}", "")


def points(options: argparse.Namespace, count: int = COUNT) -> None:
    scipy, pykdtree = import_module("scipy.spatial").KDTree, import_module("pykdtree.kdtree").KDTree
    stored, queries, radius = POINTS[:count], QUERIES[:count], RADIUS * (COUNT / count) ** (1 / 3)
    # scipy's fastest build. Its queries on uniform points are no slower for it.
    quick_scipy = partial(scipy, stored, balanced_tree=False, compact_nodes=False)
    ours, theirs, third = zoctree.PointTree(stored), quick_scipy(), pykdtree(stored)
    # Starting threads would only slow scipy down on a small job.
    run, workers = (partial(race, rounds=2), options.threads)
    if count < COUNT:
        run, workers = partial(race, rounds=20, calls=200), 1

    heading(f"{count:,} points", "zoctree", "Peers", "Ratio to the faster")
    builders: dict[str, Job] = {"scipy": quick_scipy, "pykdtree": partial(pykdtree, stored)}
    race("Build", partial(zoctree.PointTree, stored), builders, 5, 1 if count == COUNT else 1000)
    for name, k in [("Nearest", 1), ("16 nearest", 16)]:
        peers: dict[str, Job] = {
            "scipy": partial(theirs.query, queries, k, workers=workers),
            "pykdtree": partial(third.query, queries, k),
        }
        run(name, partial(ours.k_nearest, queries, k), peers)
    query_pairs = partial(theirs.query_pairs, radius, output_type="ndarray")
    run("Pairs", partial(ours.pairs_within, radius), {"scipy": query_pairs})
    if count < COUNT:
        one = partial(theirs.query, queries[0])
        run("Nearest, one query", partial(ours.nearest, queries[0]), {"scipy": one})


def containment(name: str, threads: int) -> None:
    open3d = import_module("open3d")
    tensor = open3d.core.Tensor.from_numpy
    mesh = zoctree.Mesh.read(Path(os.environ["ZOCTREE_DATA"], "meshes", f"{name}.obj"))
    vertices, triangles = mesh.vertices().astype(np.float32), mesh.triangles()
    low, high = mesh.bounds
    queries = (low + QUERIES * (high - low)).astype(np.float32)

    def build_ours() -> Callable[[], Any]:
        return partial(zoctree.Solid.build(zoctree.Mesh(vertices, triangles)).contains, queries)

    def build_theirs() -> Callable[[], Any]:
        scene = open3d.t.geometry.RaycastingScene(nthreads=threads)
        scene.add_triangles(tensor(vertices), tensor(triangles))
        return partial(scene.compute_occupancy, tensor(queries), nthreads=threads)

    ours, theirs = build_ours(), build_theirs()
    assert np.mean(ours() != theirs().numpy()) < 1e-4
    race(name, ours, {"Open3D": theirs}, rounds=5)
    anew: dict[str, Job] = {"Open3D": lambda: build_theirs()()}
    race(f"{name}, with the build", lambda: build_ours()(), anew, rounds=5)


def meshes(options: argparse.Namespace) -> None:
    heading("Containment", "zoctree", "Peer", "Ratio")
    for name in ["fandisk", "rocker-arm", "armadillo"]:
        containment(name, options.threads)


def main() -> None:
    sections: dict[str, Callable[[argparse.Namespace], None]] = {
        "overhead": overhead,
        "points": points,
        "small": partial(points, count=100),
        "meshes": meshes,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rust", type=Path, required=True, help="the baseline program")
    parser.add_argument("--c", type=Path, required=True, help="the program of jobs.c")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("sections", nargs="*", help=f"some of: {', '.join(sections)}")
    options = parser.parse_args()
    # The peers are imported after this, and read it then.
    os.environ["RAYON_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(options.threads)
    print(", ".join(f"{name} {version(name)}" for name in ["numpy", "scipy", "pykdtree", "open3d"]))
    print(f"Threads: {zoctree.threads()}")
    for name in options.sections or sections:
        sections[name](options)


if __name__ == "__main__":
    main()
