import os
from pathlib import Path

import numpy as np
import pytest

import zoctree


@pytest.fixture
def random():
    return np.random.default_rng(8)


@pytest.fixture(params=[2, 3])
def dimensions(request):
    return request.param


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request):
    return request.param


@pytest.fixture
def repository():
    return Path(__file__).parents[3]


@pytest.fixture
def data():
    """The folder of real files, which are not part of the repository."""
    folder = Path(os.environ.get("ZOCTREE_DATA", "not set"))
    if not folder.is_dir():
        pytest.skip("ZOCTREE_DATA is not a folder")
    return folder


@pytest.fixture(autouse=True)
def default_threads():
    yield
    zoctree.set_threads(0)
