"""How a project is installed and tested from its folder, as far as its own files show."""

import re
import shlex
from collections.abc import Iterator
from posixpath import basename, relpath
from typing import NamedTuple

from cartographer.languages.manifests import task_commands
from cartographer.languages.python.manifests import Project
from cartographer.manifests.reader import ManifestReader, join, table_at
from cartographer.records.files import folders_above
from cartographer.records.layout import Command

# Extras, groups and lists of requirements that bring the test tools, the narrowest first.
_TEST_LISTS = ("test", "tests", "testing", "dev", "develop", "development", "local")
# Lock files, each with its tool's install command and its prefix for running a program.
_LOCKS = {
    "uv.lock": ("uv sync", "uv run "),
    "poetry.lock": ("poetry install", "poetry run "),
    "pdm.lock": ("pdm install", "pdm run "),
    "Pipfile": ("pipenv install --dev", "pipenv run "),
}
_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")
# A few test files show which framework a suite is written for.
_SAMPLED_TESTS = 10


class _Environment(NamedTuple):
    install: list[Command]
    prefix: str = ""


class _TestRunner(NamedTuple):
    command: str
    file: str
    test_one: str = ""


def find_commands(
    reader: ManifestReader, project: Project, outer: Project | None, paths: list[str]
) -> tuple[tuple[Command, ...], str]:
    """A project's commands, the best of each purpose first, and the template for one test."""
    install, prefix = _environment(reader, project)
    if outer and not install:
        # The project around it installs it and runs its tests, with its own configuration.
        prefix = _environment(reader, outer).prefix
        is_tested_above = any(_pytest_configurations(reader, outer))
    else:
        is_tested_above = False
    runner = None if is_tested_above else next(_test_runners(reader, project, paths), None)
    commands = list(install)
    if runner:
        commands.append(Command("test", prefix + runner.command, runner.file))
    commands += task_commands(reader, project.folder)
    commands += _automation(reader, project)
    if is_django_site(reader, project):
        serve = f"{prefix}python manage.py runserver"
        commands.append(Command("run", serve, project.path("manage.py")))
    return tuple(commands), prefix + runner.test_one if runner and runner.test_one else ""


def _environment(reader: ManifestReader, project: Project) -> _Environment:
    pyproject = project.path("pyproject.toml")
    locks = [project.path(name) for name in _LOCKS]
    if pyproject in reader.paths:
        # The members of a uv workspace share the lock file at its top.
        locks += [
            join(folder, "uv.lock")
            for folder in folders_above(project.folder)
            if "workspace" in table_at(reader.toml(join(folder, "pyproject.toml")), "tool", "uv")
        ]
    if lock := next((path for path in locks if path in reader.paths), None):
        install, prefix = _LOCKS[basename(lock)]
        if install == "uv sync" and "pytest" not in project.groups.get("dev", ()):
            install += _uv_test_option(project)
        return _Environment([Command("install", install, lock)], prefix)
    if table_at(project.pyproject, "tool", "poetry"):
        install, prefix = _LOCKS["poetry.lock"]
        return _Environment([Command("install", install, pyproject)], prefix)
    return _Environment(_pip_install(project))


def _uv_test_option(project: Project) -> str:
    for option, lists in (("--group", project.groups), ("--extra", project.extras)):
        if (name := _test_list(lists)) and "pytest" in lists[name]:
            return f" {option} {name}"
    return ""


def _pip_install(project: Project) -> list[Command]:
    files = {
        relpath(path, project.folder or "."): path
        for path in project.requirements
        if path.endswith(".txt")
    }
    # `requirements-dev.txt`, `dev_requirements.txt` and `requirements/dev.txt` are all `dev`.
    by_name = {re.sub(r"requirements|\.txt|[-_./]", "", name): name for name in files}
    for_tests = _test_list(
        {key: project.requirements[files[name]] for key, name in by_name.items()}
    )
    lists = [by_name[key] for key in ("", "base") if key in by_name][:1]

    extra, group = _test_list(project.extras), _test_list(project.groups)
    arguments = ["-e", f".[{extra}]" if extra else "."] if project.is_installable else []
    if group and not extra:
        arguments += ["--group", group]
    elif for_tests and not extra:
        lists.append(by_name[for_tests])
    arguments += [word for name in lists for word in ("-r", name)]
    if not arguments:
        return []
    evidence = project.manifest or (files[lists[0]] if lists else project.path("pyproject.toml"))
    return [Command("install", shlex.join(["pip", "install", *arguments]), evidence)]


def _test_list(lists: dict[str, set[str]]) -> str | None:
    """The name of the list that a contributor needs, preferring one that has pytest."""
    names = [name for name in _TEST_LISTS if name in lists]
    return min(names, key=lambda name: "pytest" not in lists[name], default=None)


def _test_runners(
    reader: ManifestReader, project: Project, paths: list[str]
) -> Iterator[_TestRunner]:
    """The ways to run the tests, from the strongest evidence to the weakest."""
    tests = [path for path in paths if _TEST_FILE.search(path)]
    for path in _pytest_configurations(reader, project):
        yield _TestRunner("pytest", path, "pytest {path}")
    for script in ("runtests.py", "tests/runtests.py", "run_tests.py"):
        if text := reader.code(project.path(script)):
            # Django's runner takes a folder. What any other script takes is unknown.
            test_one = f"python {script} {{folder}}" if "django" in text else ""
            yield _TestRunner(f"python {script}", project.path(script), test_one)
    if not tests:
        return
    listing = [path for path, names in project.requirements.items() if _has_pytest(names)]
    if _has_pytest(project.dependencies):
        yield _TestRunner("pytest", [*listing, project.manifest or tests[0]][0], "pytest {path}")
    samples = {path: reader.text(path) for path in tests[:_SAMPLED_TESTS]}
    for path, text in samples.items():
        if re.search(r"^(?:import pytest|from pytest |(?:async )?def test_)", text, re.MULTILINE):
            yield _TestRunner("python -m pytest", path, "python -m pytest {path}")
    # Django's runner passes over pytest's plain functions, and reports success.
    yield from _django_runners(reader, project)
    for path, text in samples.items():
        if "unittest" in text:
            yield _unittest_runner(reader, project, path)


def _django_runners(reader: ManifestReader, project: Project) -> Iterator[_TestRunner]:
    if is_django_site(reader, project):
        command = "python manage.py test"
        yield _TestRunner(command, project.path("manage.py"), command + " {dotted}")
    # A reusable Django app has no site, and so its tests bring their own settings.
    for name in ("tests/settings.py", "tests/test_settings.py", "test_settings.py"):
        if "INSTALLED_APPS" in reader.text(project.path(name)):
            command = f"python -m django test --settings={name[:-3].replace('/', '.')}"
            yield _TestRunner(command, project.path(name), command + " {dotted}")


def _unittest_runner(reader: ManifestReader, project: Project, test: str) -> _TestRunner:
    """Discovery enters only packages, so it must start inside any other folder."""
    start = next(
        folder
        for folder in folders_above(test)
        if folder == project.folder or join(folder, "__init__.py") not in reader.paths
    )
    command = "python -m unittest"
    if start != project.folder:
        command += f" discover -s {shlex.quote(relpath(start, project.folder or '.'))}"
    return _TestRunner(command, test, "python -m unittest {path}")


def _pytest_configurations(reader: ManifestReader, project: Project) -> Iterator[str]:
    configured = {
        "pytest.ini": project.path("pytest.ini") in reader.paths,
        "pytest.toml": project.path("pytest.toml") in reader.paths,
        "pyproject.toml": "pytest" in table_at(project.pyproject, "tool"),
        "tox.ini": "pytest" in reader.ini(project.path("tox.ini")),
        "setup.cfg": "tool:pytest" in project.setup_cfg,
        "conftest.py": project.path("conftest.py") in reader.paths,
        "tests/conftest.py": project.path("tests/conftest.py") in reader.paths,
    }
    return (project.path(name) for name, present in configured.items() if present)


def _automation(reader: ManifestReader, project: Project) -> Iterator[Command]:
    if any(section.startswith("testenv") for section in reader.ini(project.path("tox.ini"))):
        yield Command("test", "tox", project.path("tox.ini"))
    elif "tox" in table_at(project.pyproject, "tool"):
        yield Command("test", "tox", project.path("pyproject.toml"))
    noxfile = project.path("noxfile.py")
    if session := re.search(r"^def (tests?)\(", reader.code(noxfile), re.MULTILINE):
        yield Command("test", f"nox -s {session[1]}", noxfile)


def _has_pytest(distributions: set[str]) -> bool:
    return any(name.partition("_")[0] == "pytest" for name in distributions)


def is_django_site(reader: ManifestReader, project: Project) -> bool:
    return "django" in reader.code(project.path("manage.py"))
