import tempfile

import pytest

from tests.drafting.scripts import snapshot
from tests.running import TIDES, commit


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The folder for scratch copies, which must be empty again after every test."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture
def tides(repo):
    """A checkout that must end the test as it began it, its .git included."""
    root = commit(repo(TIDES + "--- .gitignore\n.env\nnode_modules/\n"))
    before = snapshot(root)
    yield root
    assert snapshot(root) == before
