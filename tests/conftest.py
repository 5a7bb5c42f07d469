import os
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings
from support import make_collection, make_transformer

# Test processes run side by side, and spinning thread pools would starve each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    if "PDQPP_TEST_DATA" not in os.environ:
        pytest.skip("set PDQPP_TEST_DATA to the folder of public test data")
    return Path(os.environ["PDQPP_TEST_DATA"]).resolve(strict=True)


def unpacked(archive, factory):
    folder = factory.mktemp("unpacked")
    with tarfile.open(archive) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # not in Python 3.11.2
        files.extractall(folder)
    return folder


@pytest.fixture(scope="session")
def authors_release(test_data, tmp_path_factory):
    """The folder that holds data/."""
    return unpacked(test_data / "authors-release.tar.xz", tmp_path_factory)


@pytest.fixture(scope="session")
def ir_datasets_home(test_data, tmp_path_factory):
    return unpacked(test_data / "ir_datasets-home.tar.xz", tmp_path_factory) / "ir_datasets"


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return make_transformer(tmp_path_factory.mktemp("model") / "tiny")


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """For tests that plan a study in this process."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def toy(tmp_path):
    return make_collection(tmp_path / "toy")
