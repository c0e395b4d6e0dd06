"""Times scipy on raw data from standard input, for `compare`.

Prints the version, the best time in seconds, the number of sets and the size of the largest.
"""

import sys
import time
from typing import Any

import numpy as np
import scipy
from scipy import ndimage, sparse, spatial


def friends_of_friends(data: bytes, distance: float) -> Any:
    points = np.frombuffer(data).reshape(-1, 3)
    tree = spatial.KDTree(points, balanced_tree=False)
    first, second = tree.query_pairs(distance, output_type="ndarray").T
    graph = sparse.coo_array((np.ones(len(first), bool), (first, second)), (len(points),) * 2)
    return sparse.csgraph.connected_components(graph, directed=False)[1]


def label(data: bytes, side: float) -> Any:
    return ndimage.label(np.frombuffer(data, bool).reshape((int(side),) * 3))[0]


def main() -> None:
    job = {"clusters": friends_of_friends, "label": label}[sys.argv[1]]
    data, best = sys.stdin.buffer.read(), float("inf")
    for _ in range(2):
        start = time.perf_counter()
        labels = job(data, float(sys.argv[2]))
        best = min(best, time.perf_counter() - start)
    # `label` gives the background the number 0.
    sizes = np.bincount(labels.ravel())[int(job is label) :]
    print(scipy.__version__, best, len(sizes), sizes.max())


if __name__ == "__main__":
    main()
