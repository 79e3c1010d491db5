"""How a package is installed, built, tested and run, as far as its own files show."""

import re

from cartographer.languages.javascript.projects import MANIFEST, Project
from cartographer.languages.manifests import task_commands
from cartographer.manifests.reader import ManifestReader, text_at
from cartographer.records.layout import Command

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
# A project may have one of these beside its main runner. Each has the words that mark its tests.
_BROWSER_RUNNERS = {
    "cypress": ("cypress run --spec", ("cy",)),
    "@playwright/test": ("playwright test", ("playwright", "e2e")),
}
_CONFIGURATION = r" --config[ =]([\w./-]+)"
_TEST_SCRIPTS = ("test", "test:unit", "unit")


def find_commands(reader: ManifestReader, project: Project) -> tuple[Command, ...]:
    manager, evidence = _manager(reader, project)
    manifest = project.path(MANIFEST)
    # A workspace is installed once, from its root.
    commands = [] if project.workspace else [Command("install", f"{manager} install", evidence)]

    def run(*names: str) -> str:
        # `npm init` writes a test script that only fails.
        scripts = [
            n for n in names if project.script(n) and "no test spec" not in project.script(n)
        ]
        is_built_in = scripts and scripts[0] in ("test", "start") and manager != "bun"
        return f"{manager} {'' if is_built_in else 'run '}{scripts[0]}" if scripts else ""

    scripted = [
        Command("build", run("build", "compile"), manifest),
        Command("test", run(*_TEST_SCRIPTS), manifest),
        Command("run", run("dev", "start:dev", "start", "serve"), manifest),
    ]
    commands += [command for command in scripted if command.command]
    return (*commands, *task_commands(reader, project.folder))


def command_for_one_test(reader: ManifestReader, project: Project) -> str:
    """The template that runs one test file, with the runner that the test scripts name."""
    executor = _EXECUTORS[_manager(reader, project)[0]]
    for owner in filter(None, (project, project.workspace)):
        scripts = "; ".join(map(owner.script, _TEST_SCRIPTS))
        if re.search(r"\bnode\b[^&|]* --test\b", scripts):
            return "node --test {path}"
        for word in (*re.findall(r"[\w-]+", scripts), *owner.dependencies):
            if word in _RUNNERS:
                configured = re.search(rf"(?<![\w-]){word}\b[^&|;]*?{_CONFIGURATION}", scripts)
                option = f" --config {configured[1]}" if configured and owner is project else ""
                return f"{executor} {_RUNNERS[word]}{option} {{path}}"
    return ""


def commands_for_browser_tests(
    reader: ManifestReader, project: Project
) -> tuple[tuple[str, str], ...]:
    executor = _EXECUTORS[_manager(reader, project)[0]]
    return tuple(
        (word, f"{executor} {command} {{path}}")
        for package, (command, words) in _BROWSER_RUNNERS.items()
        if package in project.dependencies
        for word in words
    )


def _manager(reader: ManifestReader, project: Project) -> tuple[str, str]:
    """The package manager, and the file that shows it."""
    root = project.workspace or project
    stated = text_at(root.manifest, "packageManager").partition("@")[0]
    if stated in _EXECUTORS:
        return stated, root.path(MANIFEST)
    locks = ((manager, root.path(name)) for name, manager in _LOCKS.items())
    return next((lock for lock in locks if lock[1] in reader.paths), ("npm", root.path(MANIFEST)))
