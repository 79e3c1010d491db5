"""Go's view of a repository: its modules, the packages in them, and the programs they build."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from posixpath import basename, dirname, relpath
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.manifests import nearest_folder, task_commands
from cartographer.languages.syntax import descendants, parse, parts, text
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import Problem, Tree, folders_above
from cartographer.records.layout import Command, Launcher, Layout, Package

_PACKAGE = re.compile(r"^package\s+(\w+)", re.MULTILINE)
_IGNORED = re.compile(r"^//\s*(go:|\+)build ignore", re.MULTILINE)
_MAIN = re.compile(r"^func main\(\)", re.MULTILINE)
_MAJOR_VERSION = re.compile(r"/v\d+$")
# The go tool skips these folders, or their code is not the project's own.
_AUXILIARY = re.compile(r"(^|/)(testdata|vendor|examples?|[_.][^/]*)(/|$)")
_UNSHARED = re.compile(r"(^|/)(internal|cmd)(/|$)")


class _Module(NamedTuple):
    path: str
    folder: str


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return GoLayout(tree, paths)


class GoLayout(Layout):
    """Go's view of a repository.

    A package's key is its folder with a closing slash.
    """

    virtual_methods = False
    exact_signatures = True
    imports_by_use = True
    text_type = "string"
    standard_modules = ("iter", "maps", "slices", "sync/atomic")

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        self._reader = ManifestReader(tree)
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            if not path.endswith("_test.go"):
                self._files[dirname(path)].append(path)
        self._modules: dict[str, _Module] = {}
        self._replacements: dict[str, list[_Module]] = defaultdict(list)
        self._located: dict[tuple[str | None, str], str | None] = {}
        self.problems = list(self._read_manifests(tree))
        homes = {*self._modules, *self._replacements}
        self._home_of = cache(lambda path: nearest_folder(path, homes))
        self.packages = list(self._packages())

    def namespace(self, path: str, declared: str) -> str:
        # Programs and external tests share a folder with a package that does not see them.
        is_apart = declared == "main" or declared.endswith("_test")
        return f"{dirname(path)}/:{declared}" if is_apart else f"{dirname(path)}/"

    def locate(self, importer: str, module: str) -> str | None:
        # Only a relative path depends on more than the nearest manifest.
        is_relative = module.startswith(".")
        key = dirname(importer) if is_relative else self._home_of(importer), module
        if key not in self._located:
            found = (each for each in self._folders_for(importer, module) if each in self._files)
            self._located[key] = next((f"{each}/" for each in found), None)
        return self._located[key]

    def expects_locally(self, importer: str, module: str) -> bool:
        home = nearest_folder(importer, self._modules)
        return home is not None and module.startswith(f"{self._modules[home].path}/")

    def _folders_for(self, importer: str, path: str) -> Iterator[str]:
        """The folders that an import path may mean, the likeliest first."""
        if path.startswith("."):
            yield join(dirname(importer), path)
        above = list(folders_above(importer))
        replaced = [each for folder in above for each in self._replacements.get(folder, ())]
        own = [self._modules[folder] for folder in above if folder in self._modules]
        holders = [
            module
            for module in (*replaced, *own, *self._modules.values())
            if f"{path}/".startswith(f"{module.path}/")
        ]
        for module in sorted(holders, key=lambda module: -len(module.path)):
            yield join(module.folder, path[len(module.path) + 1 :])
        if not own and "." in path.partition("/")[0]:
            # Without a go.mod, a path is taken to be host/owner/repository/folder.
            steps = path.split("/")
            yield from ["/".join(steps[3:])] if len(steps) > 3 else []

    def _read_manifests(self, tree: Tree) -> Iterator[Problem]:
        for path in tree.paths:
            if not path.endswith(("go.mod", "go.work")) or basename(path)[:3] != "go.":
                continue
            folder, root = dirname(path), parse("gomod", f"{self._reader.text(path)}\n".encode())
            for replacement in descendants(root, "replace_spec"):
                match _paths_in(replacement):
                    case [name, target] if target.startswith("."):
                        self._replacements[folder].append(_Module(name, join(folder, target)))
            if declared := _paths_in(next(descendants(root, "module_directive"), None)):
                self._modules[folder] = _Module(declared[0], folder)
            elif path.endswith(".mod") and parts(root) and not _AUXILIARY.search(folder):
                yield Problem(path, "malformed manifest")

    def _packages(self) -> Iterator[Package]:
        members: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(self._files, key=lambda folder: (folder.count("/"), folder)):
            if not _AUXILIARY.search(folder):
                members[nearest_folder(f"{folder}/", self._modules) or ""].append(folder)
        for home in sorted(members):
            yield self._package(self._modules.get(home, _Module("", "")), members[home])

    def _package(self, module: _Module, folders: list[str]) -> Package:
        name = basename(_MAJOR_VERSION.sub("", module.path))
        manifest = join(module.folder, "go.mod") if module.path else ""
        programs = {folder: main for folder in folders if (main := self._main_file(folder))}
        names = {each: name if each == module.folder else basename(each) for each in programs}
        commands = task_commands(self._reader, module.folder)
        if manifest:
            commands.append(Command("build", "go build ./...", manifest))
            commands.append(Command("test", "go test ./...", manifest))
            chief = [each for each in programs if names[each] == name or len(programs) == 1]
            for folder in chief[:1]:
                place = f"./{relpath(f'/{folder}', f'/{module.folder}')}".removesuffix("/.")
                commands.append(Command("run", f"go run {shlex.quote(place)}", programs[folder]))
        shared = [each for each in folders if each not in programs and not _UNSHARED.search(each)]
        return Package(
            name=name,
            folder=module.folder,
            manifest=manifest,
            language="go",
            launchers=tuple(
                Launcher("program", names[folder], main, "main")
                for folder, main in programs.items()
            ),
            # A module that is itself a program has packages only to organise its code.
            public_modules=() if module.folder in programs else tuple(f"{f}/" for f in shared),
            commands=tuple(commands),
            test_one="go test ./{folder}" if manifest else "",
        )

    def _main_file(self, folder: str) -> str | None:
        """The file with `func main`. One file is enough to tell that a folder is no program."""
        for path in sorted(self._files[folder], key=lambda path: basename(path) != "main.go"):
            source = self._reader.text(path)
            package = _PACKAGE.search(source)
            if package is None or _IGNORED.search(source, 0, package.start()):
                continue
            if package[1] != "main":
                return None
            if _MAIN.search(source):
                return path
        return None


def _paths_in(directive: Node | None) -> list[str]:
    paths = (node for node in parts(directive) if node.type in ("module_path", "file_path"))
    return [text(node).strip('"`') for node in paths]
