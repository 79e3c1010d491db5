"""Finds the module that an import names.

Python searches `sys.path`, which only a running program knows. This searches the folders that
could be on it, the likeliest first, and passes over a file that only shares an outside module's
name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from posixpath import basename, dirname

from cartographer.languages.manifests import folders_above, join
from cartographer.languages.python.manifests import Project, normalise
from cartographer.languages.python.modules import INIT, Modules, folder_of, is_namespace
from cartographer.languages.python.outside import POPULAR_MODULES, STANDARD_MODULES
from cartographer.languages.python.shipping import ASIDE, roots_of, shipped_modules
from cartographer.records.files import Tree

_IMPORTED = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import|import[ \t]+([\w.]+))", re.M)
_LONG_STRING = re.compile(r"(\"\"\"|''').*?\1", re.DOTALL)
_MAIN_GUARD = re.compile(r"^if __name__ *==", re.MULTILINE)
_SHARES_NAMESPACE = re.compile(r"extend_path\(|declare_namespace\(")
_PROGRAM_NAMES = ("main", "app", "manage")
# Enough files to see what a package calls itself, without reading all of a large one.
_SAMPLED_FILES = 100


class ImportFinder:
    def __init__(self, tree: Tree, modules: Modules, projects: Mapping[str, Project]) -> None:
        self._tree = tree
        self._modules = modules
        self._projects = projects
        self._candidates = cache(self._find_candidates)
        self._imports_of = cache(self._read_imports)
        self._holds_scripts = cache(self._check_for_scripts)

        main = [project for project in projects.values() if not ASIDE.search(project.folder)]
        self._dependencies = {name for project in main for name in project.dependencies}
        self._dependencies -= {normalise(project.name) for project in projects.values()}
        self._shipped = {
            folder: shipped_modules(project, modules) for folder, project in projects.items()
        }
        if "" in modules.packages and (name := self._name_of_root()):
            self._shipped[""] = {name: INIT}

        self._installed: dict[str, list[str]] = defaultdict(list)
        for project in main:
            for name, key in self._shipped[project.folder].items():
                self._installed[name].append(key)
        self._top_packages: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(modules.packages):
            if dirname(folder) not in modules.packages and not ASIDE.search(folder):
                self._top_packages[basename(folder)].append(modules.key_of(folder))
        self._portions = self._find_portions()

    def locate(self, importer: str, module: str) -> str | None:
        name = module.lstrip(".")
        parts = name.split(".") if name else []
        if levels := len(module) - len(name):
            folder = next(islice(folders_above(importer), levels - 1, None), None)
            return None if folder is None else self._descend(self._modules.key_of(folder), parts)
        for key in self._candidates(importer.rpartition("/")[0], parts[0]) if parts else ():
            if found := self._descend(key, parts[1:]):
                return found
        return None

    def child(self, key: str, name: str) -> str | None:
        for portion in (key, *self._portions.get(key, ())):
            if found := self._modules.inside(folder_of(portion)).get(name):
                return found
        return None

    def is_under_local_package(self, importer: str, module: str) -> bool:
        candidates = self._candidates(dirname(importer), module.partition(".")[0])
        # Installed distributions can add to a namespace, so its missing parts are no surprise.
        return any(basename(key) == INIT and key not in self._portions for key in candidates)

    def _descend(self, key: str, names: list[str]) -> str | None:
        for name in names:
            child = self.child(key, name)
            if child is None:
                return None
            key = child
        return key

    def _find_candidates(self, folder: str, name: str) -> list[str]:
        """The modules that a top-level name could mean in a folder, the likeliest first."""
        if name in STANDARD_MODULES or normalise(name) in self._dependencies:
            return []
        enclosing = list(folders_above(join(folder, INIT)))
        projects = [self._projects[above] for above in enclosing if above in self._projects]
        shipped = [key for own in projects if (key := self._shipped[own.folder].get(name))]
        installed = self._installed.get(name, [])

        # The folder of a script, or the one above a package, comes first on `sys.path`.
        base = self._modules.base_of(folder)
        declared = [root for project in projects for root in roots_of(project)]
        found = [*self._search([base], name), *shipped, *self._search(declared, name)]
        guessed = (root for above in enclosing for root in (above, join(above, "src")))
        found += self._search([root for root in guessed if self._could_be_root(root, name)], name)
        found += installed
        if not found and len(self._top_packages.get(name, ())) == 1:
            found = self._top_packages[name]

        certain = {*shipped, *installed}
        keys = [key for key in dict.fromkeys(found) if key in certain or self._is_meant(key, name)]
        # Python settles for a namespace only when no folder on its path has anything better.
        return sorted(keys, key=lambda key: is_namespace(key) and key not in certain)

    def _search(self, roots: list[str], name: str) -> Iterator[str]:
        return (key for root in roots if (key := self._modules.inside(root).get(name)))

    def _could_be_root(self, folder: str, name: str) -> bool:
        if name not in self._modules.inside(folder):
            return False
        return folder not in self._modules.packages or self._holds_scripts(folder)

    def _is_meant(self, key: str, name: str) -> bool:
        """Whether a module that nothing ships is more than the namesake of an outside one."""
        if name in POPULAR_MODULES:
            return False
        # A file that imports its own name is a wrapper around the real module.
        is_plain = folder_of(key) is None
        return not (is_plain and any(_top(module) == name for module in self._imports_of(key)))

    def _check_for_scripts(self, folder: str) -> bool:
        """Whether a folder's files run as scripts, although it has an `__init__.py`."""
        inside = self._modules.inside(folder)
        files = [key for key in inside.values() if folder_of(key) is None]
        package_names = {"", *folder.split("/")}
        if any(_top(name) in package_names for file in files for name in self._imports_of(file)):
            return False
        has_program = any(name in inside for name in _PROGRAM_NAMES)
        return has_program or any(_MAIN_GUARD.search(self._tree.read(file)) for file in files)

    def _read_imports(self, path: str) -> list[str]:
        code = _LONG_STRING.sub("", self._tree.read(path))
        return [source or module for source, module in _IMPORTED.findall(code)]

    def _name_of_root(self) -> str | None:
        """What the root calls itself when it is a package. A clone's folder can have any name."""
        inside = self._modules.inside("")
        files = [key for key in inside.values() if not is_namespace(key)][:_SAMPLED_FILES]
        seconds: dict[str, set[str]] = defaultdict(set)
        for file in files:
            for module in self._imports_of(file):
                top, *rest = module.split(".")
                if top and top not in STANDARD_MODULES and top not in inside:
                    seconds[top].update(rest[:1])
        votes = Counter(
            {top: len(names) for top, names in seconds.items() if names and names <= inside.keys()}
        )
        return votes.most_common(1)[0][0] if votes else None

    def _find_portions(self) -> dict[str, list[str]]:
        """For each package that several projects add to, all of its parts."""
        portions = {}
        pending = list(self._installed.values())
        while pending:
            keys = pending.pop()
            if len(keys) < 2 or not all(map(self._is_portion, keys)):
                continue
            children = defaultdict(list)
            for key in keys:
                portions[key] = keys
                for name, child in self._modules.inside(folder_of(key)).items():
                    if folder_of(child) is not None and name != "__init__":
                        children[name].append(child)
            pending += children.values()
        return portions

    def _is_portion(self, key: str) -> bool:
        return is_namespace(key) or bool(_SHARES_NAMESPACE.search(self._tree.read(key)))


def _top(module: str) -> str:
    return module.partition(".")[0]
