import pytest

from tests.support import Linked, write_repo


@pytest.fixture(autouse=True)
def isolated_environment(tmp_path_factory, monkeypatch):
    """Keep the tests away from the user's cache and model."""
    monkeypatch.setenv("CARTOGRAPHER_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("CARTOGRAPHER_MODEL", raising=False)


@pytest.fixture
def repo(tmp_path):
    """Write a fixture string as a repository, and return its folder."""
    return lambda fixture: write_repo(tmp_path / "repo", fixture)


@pytest.fixture
def linked(repo):
    """Index a fixture string."""
    return lambda fixture: Linked(repo(fixture))
