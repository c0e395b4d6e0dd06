"""Time zoctree's readers beside their peers, on one thread, and print Markdown tables."""

import argparse
import os
import subprocess
import time
from collections.abc import Callable, Sized
from functools import partial
from pathlib import Path
from typing import NamedTuple

import inputs
import laspy
import numpy as np
import trimesh

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent / "target" / "files"
# The sides take turns, so that a slow spell of the machine falls on both.
ROUNDS, RUNS = 5, 2


class Reading(NamedTuple):
    seconds: float
    items: float
    peak_bytes: float = 0
    loaded_bytes: float = 0


Reader = Callable[[Path], Reading]


def program(*command: str | Path, runs: int = RUNS) -> Reader:
    def run(path: Path) -> Reading:
        output = subprocess.run(
            [*command, path, str(runs)], capture_output=True, check=True
        )
        return Reading(*map(float, output.stdout.split()))

    return run


rust = partial(program, TARGET / "release" / "time-reader")


def python(read: Callable[[Path], Sized]) -> Reader:
    def once(path: Path) -> Reading:
        start = time.perf_counter()
        result = read(path)
        return Reading(time.perf_counter() - start, len(result))

    return lambda path: min(once(path) for _ in range(RUNS))


def read_las(path: Path) -> Sized:
    """Like zoctree, this skips the layers that hold no coordinates."""
    layers = laspy.DecompressionSelection.base().decompress_z()
    backend = laspy.LazBackend.Lazrs
    file = laspy.read(path, laz_backend=backend, decompression_selection=layers)
    return np.asarray(file.xyz)


def read_mesh(path: Path) -> Sized:
    return np.asarray(trimesh.load_mesh(path, process=False).faces)


def compare(path: Path, ours: Reader, peers: dict[str, Reader]) -> None:
    readers = [ours, *peers.values()]
    rounds = [[read(path) for read in readers] for _ in range(ROUNDS)]
    mine, *theirs = map(min, zip(*rounds, strict=True))
    if any(reading.items != mine.items for reading in theirs):
        raise SystemExit(f"{path}: the readers disagree: {mine}, {theirs}")
    others = ", ".join(
        f"{name} {reading.seconds * 1e3:.3g} ms"
        for name, reading in zip(peers, theirs, strict=True)
    )
    ratio = min(theirs).seconds / mine.seconds
    row(
        path.name,
        f"{mine.items:,.0f}",
        f"{mine.seconds * 1e3:.3g} ms",
        others,
        f"{ratio:.2f}x",
    )


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*columns: str) -> None:
    print()
    row(*columns)
    print("|" + "---|" * len(columns))


def speed(data: Path, made: Path) -> None:
    header("File", "Items", "zoctree", "Peers", "Ratio")
    for name, (_, separator) in inputs.TABLES.items():
        loadtxt = python(partial(np.loadtxt, delimiter=separator.strip() or None))
        compare(made / name, rust("points"), {"loadtxt": loadtxt})
    for path in sorted(data.glob("points/*.laz")):
        compare(path, rust("points"), {"laspy": python(read_las)})
    meshes = ["armadillo.obj", "stanford-bunny.obj", "gears.stl", "rear_case.stl"]
    for path in (data / "meshes" / name for name in meshes):
        peer = "tobj" if path.suffix == ".obj" else "stl_io"
        peers = {peer: rust(peer, runs=10), "trimesh": python(read_mesh)}
        compare(path, rust("mesh", runs=10), peers)
    octomap = program(TARGET / "time-octomap", runs=10)
    compare(data / "maps" / "geb079.bt", rust("map", runs=10), {"OctoMap": octomap})


def memory(made: Path) -> None:
    header("File", "Items", "Size", "Time", "Loaded", "Peak", "Peak over loaded")
    for kind in ["points", "mesh"]:
        for path in sorted(made.glob(f"{kind}*")):
            seconds, items, peak, loaded = rust(kind, runs=1)(path)
            size, *sizes = (
                f"{n / 2**20:.0f} MiB" for n in [path.stat().st_size, loaded, peak]
            )
            row(
                path.name,
                f"{items:,.0f}",
                size,
                f"{seconds:.2f} s",
                *sizes,
                f"{peak / loaded:.2f}",
            )


def prepare(data: Path, made: Path) -> None:
    cargo = ["cargo", "build", "--quiet", "--release", "--locked", "--target-dir"]
    subprocess.run([*cargo, TARGET], cwd=HERE, check=True)
    compiler = ["g++", "-O3", "-march=native", "-DNDEBUG", "time_octomap.cpp", "-o"]
    libraries = ["-loctomap", "-loctomath"]
    subprocess.run(
        [*compiler, TARGET / "time-octomap", *libraries], cwd=HERE, check=True
    )
    inputs.write(data, made)


def main() -> None:
    data, made = Path(os.environ["ZOCTREE_DATA"]), TARGET / "inputs"
    steps = {
        "prepare": partial(prepare, data, made),
        "speed": partial(speed, data, made),
        "memory": partial(memory, made),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "step", nargs="?", choices=steps, help="by default, all of them"
    )
    step = parser.parse_args().step
    os.environ["RAYON_NUM_THREADS"] = "1"
    for name in [step] if step else steps:
        steps[name]()


if __name__ == "__main__":
    main()
