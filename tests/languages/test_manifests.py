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


@pytest.mark.parametrize(
    ("name", "script"),
    [
        (
            "build.gradle",
            "plugins { id 'application' }\napplication { mainClass =\n 'shop.Relay' }",
        ),
        (
            "build.gradle.kts",
            'plugins { application }\napplication {\n mainClass.set(\n"shop.Relay"\n) }',
        ),
    ],
)
def test_gradle_is_read_by_its_structure(repo, name, script):
    fixture = (
        f'--- {name}\n{script}\ntasks.register("pack") {{\ndescription = "Packs the jar."\n}}\n'
        "--- src/main/java/shop/Relay.java\n"
        "package shop;\npublic class Relay { public static void main(String[] args) {} }\n"
    )
    onboarding = cartographer.map_repo(repo(fixture))
    assert name in onboarding.entrypoints[0].evidence
    assert "gradle run" in [command.command for command in onboarding.project.commands]
    assert onboarding.project.description == ""
