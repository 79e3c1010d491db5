import shutil

import pytest


@pytest.fixture(autouse=True)
def shared_index(isolated_environment, tmp_path_factory, monkeypatch):
    """These tests parse the same few files, so they share a cache, but never a model's replies."""
    folder = tmp_path_factory.getbasetemp() / "narration-cache"
    monkeypatch.setenv("CARTOGRAPHER_CACHE", str(folder))
    shutil.rmtree(folder / "replies-1", ignore_errors=True)
