"""Makes again what the library has no stored form for."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ._native import Grid, LeafMesh, Scene
from ._types import Bytes


def checksums(files: Iterable[str | Path]) -> dict[str, int]:
    """The checksum of each file, by its absolute path."""
    paths = dict.fromkeys(Path(file).absolute() for file in files)
    return {str(path): zlib.crc32(path.read_bytes()) for path in paths}


def read_again(files: dict[str, int], surface: bool) -> Scene:
    """The scene in the first file, if all of them are as they were."""
    for path, checksum in checksums(files).items():
        if checksum != files[path]:
            raise ValueError(f"{path} has changed since this scene was read from it")
    return Scene.read(next(iter(files)), surface=surface)


def replay_scene(steps: list[tuple[Any, ...]]) -> Scene:
    """The scene that was made by these steps, which are in postfix order."""
    stack: list[Any] = [] if steps else [Scene()]
    for step, *arguments in steps:
        match step:
            case "blank":
                stack.append(Scene())
            case "shape":
                stack.append(arguments[0])
            case "read":
                stack.append(read_again(*arguments))
            case "moved":
                stack.append(stack.pop().moved(*arguments))
            case "join":
                operand = stack.pop()
                getattr(stack[-1], arguments[0])(operand)
    scene: Scene = stack.pop()
    return scene


def regrow_mesh(grid: Grid, periodic: list[bool], levels: Bytes) -> LeafMesh:
    """The mesh whose leaves, in Morton order, have these levels."""

    def ends(levels: Bytes) -> Any:
        """Where each leaf ends along the Morton curve, in finest cells."""
        return np.cumsum(np.uint64(1) << (len(periodic) * (grid.depth - levels)).astype(np.uint64))

    mesh, wanted = LeafMesh.uniform(grid, 0, periodic), ends(levels)
    for _ in range(levels.max()):
        own = mesh.levels()
        mesh.refine(levels[np.searchsorted(wanted, ends(own))] > own)
    return mesh
