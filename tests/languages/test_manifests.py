import pytest

import cartographer
from cartographer.manifests.reader import ManifestReader
from cartographer.sources import open_tree


@pytest.mark.parametrize("content", ["[]", "null"])
def test_a_manifest_that_is_no_object_is_reported(repo, content):
    reader = ManifestReader(open_tree(repo(f"--- package.json\n{content}\n")))
    assert reader.json("package.json") == {}
    assert [problem.path for problem in reader.problems] == ["package.json"]


def test_a_package_json_may_have_comments(repo):
    fixture = """
        --- package.json
        {
          // Bun reads these.
          "name": "tides",
          "bin": "launch.js",
        }
        --- launch.js
        console.log(1);
    """
    onboarding = cartographer.map_repo(repo(fixture))
    assert [entry.name for entry in onboarding.entrypoints] == ["tides"]
    assert not onboarding.coverage.skipped
