"""The files that decide which tests run, and what their exit code is."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatch

import tomli

from cartographer.drafting.workspace import Revision
from cartographer.manifests.formats import parse_json
from cartographer.sources.content import decode

_RUNNER_FILES = """
    conftest.py *pytest.ini *pytest.toml tox.ini tox.toml setup.cfg noxfile.py *customize.py *.pth
    jest.config.* jest.setup.* vite.config.* vitest.* .mocharc.* mocha.opts karma.conf.*
    ava.config.* playwright.config.* cypress.config.* jasmine.json setuptests.* .npmrc
    .rspec spec_helper.rb rails_helper.rb test_helper.rb rakefile *.rake phpunit.* pest.php
    pom.xml *.gradle *.gradle.kts gradlew mvnw testng.xml junit-platform.properties
    *.csproj *.runsettings xunit.runner.json directory.build.* nextest.toml .cargo/config*
    makefile gnumakefile *.mk justfile taskfile.y*ml cmakelists.txt *.cmake meson.build
"""
# These hold much else, so only the keys that concern tests count.
_MANIFESTS: dict[str, Callable[[str], object]] = {
    "pyproject.toml": tomli.loads,
    "cargo.toml": tomli.loads,
    "package.json": parse_json,
    "composer.json": parse_json,
}
_RUNNER_KEY = re.compile(r"test|/(?:jest|mocha|ava|tox|coverage|tasks|harness)/|^/scripts/")


def changes_runner(revision: Revision) -> bool:
    path = f"/{revision.path.lower()}"
    name = path.rpartition("/")[2]
    if parse := _MANIFESTS.get(name):
        try:
            old, new = (
                dict(_runner_settings(parse(decode(side)) if side else {}))
                for side in (revision.before, revision.after)
            )
        except (ValueError, RecursionError):
            return True
        return old != new
    return any(
        fnmatch(path, f"*/{pattern}") if "/" in pattern else fnmatch(name, pattern)
        for pattern in _RUNNER_FILES.split()
    )


def is_used_by(command: str, path: str) -> bool:
    """Whether a command names a file that could be its script or its settings."""
    is_named = re.search(rf"(?<![\w.-]){re.escape(path)}(?![\w./-])", command)
    return bool(is_named) and not path.endswith((".md", ".rst", ".txt"))


def _runner_settings(value: object, key: str = "/") -> Iterator[tuple[str, object]]:
    if _RUNNER_KEY.search(key):
        yield key, value
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _runner_settings(member, f"{key}{name}/")
