import pytest

from cartographer.languages.manifests import ManifestReader
from cartographer.sources import open_tree


@pytest.mark.parametrize("content", ["[]", "null"])
def test_a_manifest_that_is_no_object_is_reported(repo, content):
    reader = ManifestReader(open_tree(repo(f"--- package.json\n{content}\n")))
    assert reader.json("package.json") == {}
    assert [problem.path for problem in reader.problems] == ["package.json"]
