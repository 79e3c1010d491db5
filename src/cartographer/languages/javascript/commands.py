"""How a package is installed, built, tested and run, as far as its own files show."""

import re

from cartographer.languages.javascript.projects import MANIFEST, Project
from cartographer.languages.manifests import task_commands
from cartographer.manifests.reader import ManifestReader, text_at
from cartographer.manifests.tasks import declared_tasks
from cartographer.records.layout import Command, Purpose

_LOCKS = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
}
# How each package manager runs a program that a dependency brings.
_EXECUTORS = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}
_RUNNERS = {
    "vitest": "vitest run",
    "jest": "jest",
    "mocha": "mocha",
    "ava": "ava",
    "tap": "tap",
    "borp": "borp",
    "jasmine": "jasmine",
    "playwright": "playwright test",
}
# Bun's runner is built in. Without `./`, it takes a path for a filter.
_BUN_TEST = "bun test ./{path}"
# A project may have one of these beside its main runner. Each has the words that mark its tests.
_BROWSER_RUNNERS = {
    "cypress": ("cypress run --spec", ("cy",)),
    "@playwright/test": ("playwright test", ("playwright", "e2e")),
}
_CONFIGURATION = r" --config[ =]([\w./-]+)"
_TEST_SCRIPTS = ("test", "test:unit", "unit")
_SCRIPTS: dict[Purpose, tuple[str, ...]] = {
    "build": ("build", "compile"),
    "test": _TEST_SCRIPTS,
    "run": ("dev", "start:dev", "start", "serve"),
    "migrate": ("db:migrate", "migration:run", "migration:latest", "migrate:latest", "db:push"),
}
# Node needs these options to load the tests, as it needs `--import=tsx` for TypeScript.
_LOADING = r" (?:--(?:import|loader|require)[ =]|-r )[\w@./-]+| --experimental-[\w-]+-types"


def find_commands(reader: ManifestReader, project: Project) -> tuple[Command, ...]:
    manager, evidence = _manager(reader, project)
    manifest = project.path(MANIFEST)
    # A workspace is installed once, from its root.
    commands = [] if project.workspace else [Command("install", f"{manager} install", evidence)]

    for purpose, names in _SCRIPTS.items():
        for name in [each for each in names if _serves(purpose, project.script(each))][:1]:
            is_built_in = name in ("test", "start") and manager != "bun"
            command = f"{manager} {'' if is_built_in else 'run '}{name}"
            line = declared_tasks(reader, manifest).get(name, 1)
            commands.append(Command(purpose, command, manifest, line))
    return (*commands, *task_commands(reader, project.folder))


def _serves(purpose: Purpose, script: str) -> bool:
    """`npm init` writes a test script that only fails, and a library's `dev` watches its tests."""
    runs_tests = script.partition(" ")[0] in _RUNNERS
    return bool(script) and "no test spec" not in script and not (purpose == "run" and runs_tests)


def command_for_one_test(reader: ManifestReader, project: Project) -> str:
    """The template that runs one test file, with the runner that the test scripts name."""
    executor = _EXECUTORS[_manager(reader, project)[0]]
    for owner in filter(None, (project, project.workspace)):
        scripts = "; ".join(map(owner.script, _TEST_SCRIPTS))
        if found := re.search(r"\b(node|tsx)\b[^&|;]* --test\b[^&|;]*", scripts):
            program = "node" if found[1] == "node" else f"{executor} tsx"
            return f"{program}{''.join(re.findall(_LOADING, found[0]))} --test {{path}}"
        if re.search(r"\bbun test\b", scripts):
            return _BUN_TEST
        for word in (*re.findall(r"[\w-]+", scripts), *owner.dependencies):
            if word in _RUNNERS:
                configured = re.search(rf"(?<![\w-]){word}\b[^&|;]*?{_CONFIGURATION}", scripts)
                option = f" --config {configured[1]}" if configured and owner is project else ""
                return f"{executor} {_RUNNERS[word]}{option} {{path}}"
    return _BUN_TEST if executor == "bunx" else ""


def commands_for_browser_tests(
    reader: ManifestReader, project: Project
) -> tuple[tuple[str, str], ...]:
    executor = _EXECUTORS[_manager(reader, project)[0]]
    commands = [
        (word, f"{executor} {command} {{path}}")
        for package, (command, words) in _BROWSER_RUNNERS.items()
        if package in project.dependencies
        for word in words
    ]
    # The usual configuration of the main runner leaves out the tests that have one of their own.
    if found := re.search(
        rf"\b(jest|vitest)\b[^&|;]*?{_CONFIGURATION}", project.script("test:e2e")
    ):
        commands.insert(0, ("e2e", f"{executor} {_RUNNERS[found[1]]} --config {found[2]} {{path}}"))
    return tuple(commands)


def _manager(reader: ManifestReader, project: Project) -> tuple[str, str]:
    """The package manager, and the file that shows it."""
    root = project.workspace or project
    stated = text_at(root.manifest, "packageManager").partition("@")[0]
    if stated in _EXECUTORS:
        return stated, root.path(MANIFEST)
    locks = ((manager, root.path(name)) for name, manager in _LOCKS.items())
    return next((lock for lock in locks if lock[1] in reader.paths), ("npm", root.path(MANIFEST)))
