import multiprocessing
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import zoctree
from zoctree import PointTree, Region, Sphere


def work(count):
    """Jobs that stay on the caller's thread, that go to the pool, and that always need it."""
    points = np.random.default_rng(count).random((count, 3))
    picture = Region.build(Sphere([0, 0, 0], 1), depth=6).to_png(size=(64, 64))
    cloud = Region.from_points(points).to_df()
    return PointTree(points).k_nearest(points, 3).indices.tobytes(), cloud, picture


def test_no_result_depends_on_the_number_of_threads():
    results = set()
    for count in [1, 2, 5]:
        zoctree.set_threads(count)
        assert zoctree.threads() == count
        results.add(work(50_000))
    assert len(results) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_number_of_threads_is_kept_to():
    def thread_count():
        return len(list(Path("/proc/self/task").iterdir()))

    zoctree.set_threads(1)
    before = thread_count()
    zoctree.set_threads(3)
    for count in [100, 5000, 12_000, 50_000]:
        work(count)
    # A thread that was joined may be listed a moment longer.
    assert 0 < thread_count() - before <= 3


@pytest.mark.skipif(sys.platform == "win32", reason="has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_does_not_hang():
    zoctree.set_threads(2)
    counts = [100, 1500, 12_000, 50_000]
    expected = [work(count) for count in counts]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(work, counts).get(timeout=120) == expected
        pool.apply_async(zoctree.set_threads, [3]).get(timeout=120)


def test_other_threads_run_during_a_query(random):
    points = random.random((300_000, 3))
    tree, started, finished = PointTree(points), threading.Event(), threading.Event()
    tree.nearest(points[:1])

    def query():
        started.set()
        tree.k_nearest(points, 16)
        finished.set()

    # With no time slices, this thread runs again only when the other gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=query)
        thread.start()
        started.wait()
        ran_meanwhile = not finished.is_set()
        assert_array_equal(tree.nearest(points[:9]).indices, np.arange(9))
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert ran_meanwhile
