"""Finds the module that an import names.

Python searches `sys.path`, which only a running program knows. This searches the folders that
could be on it, the likeliest first, and passes over a file that only shares an outside module's
name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from posixpath import basename, dirname

from cartographer.languages.python.manifests import Project, normalise
from cartographer.languages.python.modules import INIT, Modules, folder_of, is_namespace
from cartographer.languages.python.outside import POPULAR_MODULES, STANDARD_MODULES
from cartographer.languages.python.shipping import roots_of, shipped_modules
from cartographer.manifests.reader import join
from cartographer.records.files import AUXILIARY, Tree, folders_above

_IMPORTED = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import|import[ \t]+([\w.]+))", re.M)
_MEMBER_IMPORT = re.compile(r"^from (\w+)\.([\w.]+) import (\w+)", re.MULTILINE)
_LONG_STRING = re.compile(r"(\"\"\"|''').*?\1", re.DOTALL)
_MAIN_GUARD = re.compile(r"^if __name__ *==", re.MULTILINE)
_SHARES_NAMESPACE = re.compile(r"extend_path\(|declare_namespace\(")
_PROGRAM_NAMES = ("main", "app", "manage")
# Folders that a project often adds to `sys.path` while it starts.
_CUSTOMARY_ROOTS = ("lib", "apps")
# Enough files to see what a package calls itself, without reading all of a large one.
_SAMPLED_FILES = 100


class ImportFinder:
    def __init__(self, tree: Tree, modules: Modules, projects: Mapping[str, Project]) -> None:
        self._tree = tree
        self._modules = modules
        self._projects = projects
        self._candidates = cache(self._find_candidates)
        self._descend = cache(self._find_descendant)
        self._imports_of = cache(self._read_imports)
        self._could_be_root = cache(self._check_root)

        self._own_names = {normalise(project.name) for project in projects.values()}
        self._dependencies = {folder: project.dependencies for folder, project in projects.items()}
        self._shipped = {
            folder: shipped_modules(project, modules) for folder, project in projects.items()
        }
        if "" in modules.packages and (name := self._name_of_root()):
            self._shipped[""] = {name: INIT}

        self._installed: dict[str, list[str]] = defaultdict(list)
        for folder, shipped in self._shipped.items():
            for name, key in () if AUXILIARY.search(folder) else shipped.items():
                self._installed[name].append(key)
        self._shipped_folders = {
            folder_of(key) for keys in self._installed.values() for key in keys
        }
        self._loose_packages: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(modules.packages):
            is_top = dirname(folder) not in modules.packages and not self._is_shipped(folder)
            if is_top and not AUXILIARY.search(folder):
                self._loose_packages[basename(folder)].append(modules.key_of(folder))
        self._portions = self._find_portions()

    def locate(self, importer: str, module: str) -> str | None:
        name = module.lstrip(".")
        if levels := len(module) - len(name):
            folder = next(islice(folders_above(importer), levels - 1, None), None)
            return None if folder is None else self._descend(self._modules.key_of(folder), name)
        top, _, below = name.partition(".")
        for key in self._candidates(importer.rpartition("/")[0], top) if top else ():
            if found := self._descend(key, below):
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

    def _find_descendant(self, key: str, dotted: str) -> str | None:
        for name in dotted.split(".") if dotted else ():
            child = self.child(key, name)
            if child is None:
                return None
            key = child
        return key

    def _find_candidates(self, folder: str, name: str) -> list[str]:
        """The modules that a top-level name could mean in a folder, the likeliest first."""
        if name in STANDARD_MODULES:
            return []
        projects = [above for above in _enclosing(folder) if above in self._projects]
        shipped = [key for own in projects if (key := self._shipped[own].get(name))]
        is_dependency = any(normalise(name) in self._dependencies[own] for own in projects)
        if is_dependency and normalise(name) not in self._own_names:
            return [key for key in shipped if not is_namespace(key)]
        if name in POPULAR_MODULES:
            return shipped or self._installed.get(name, [])

        # The folder of a script, or the one above a package, comes first on `sys.path`.
        found = [*self._guess([self._modules.base_of(folder)], name), *shipped]
        declared = (root for own in projects for root in roots_of(self._projects[own]))
        found += self._search(declared, name)
        found += self._guess(_enclosing(folder), name)
        customary = (join(own, root) for own in projects for root in _CUSTOMARY_ROOTS)
        found += self._search(customary, name)
        found += self._guess((join(above, "src") for above in _enclosing(folder)), name)
        if all(map(is_namespace, found)):
            loose = self._loose_packages.get(name, [])
            found += self._installed.get(name) or (loose if len(loose) == 1 else [])
        # Python settles for a namespace only when no folder on its path has anything better.
        return sorted(
            dict.fromkeys(found), key=lambda key: is_namespace(key) and key not in shipped
        )

    def _search(self, roots: Iterable[str], name: str) -> Iterator[str]:
        keys = (self._modules.inside(root).get(name) for root in roots)
        return (key for key in keys if key and not self._wraps(key, name))

    def _guess(self, folders: Iterable[str], name: str) -> Iterator[str]:
        # Judging a folder reads its files, so only those that have the name are judged.
        holders = (folder for folder in folders if name in self._modules.inside(folder))
        return self._search(filter(self._could_be_root, holders), name)

    def _wraps(self, key: str, name: str) -> bool:
        """Whether a file imports its own name, which shows that the real module is elsewhere."""
        return folder_of(key) is None and name in map(_top, self._imports_of(key))

    def _is_shipped(self, folder: str) -> bool:
        return not self._shipped_folders.isdisjoint(_enclosing(folder))

    def _check_root(self, folder: str) -> bool:
        """Whether a folder could be on `sys.path`. Within a package, that takes a script."""
        is_package = folder in self._modules.packages
        if not is_package and (AUXILIARY.search(folder) or not self._is_shipped(folder)):
            return True
        inside = self._modules.inside(folder)
        files = [key for key in inside.values() if folder_of(key) is None]
        # Relative imports, and those through the package, work only where it is used as one.
        imported = (_top(module) for file in files for module in self._imports_of(file))
        if is_package and not {"", *folder.split("/")}.isdisjoint(imported):
            return False
        has_program = any(name in inside for name in _PROGRAM_NAMES)
        return has_program or any(_MAIN_GUARD.search(self._tree.read(file)) for file in files)

    def _read_imports(self, path: str) -> list[str]:
        code = _LONG_STRING.sub("", self._tree.read(path))
        return [source or module for source, module in _IMPORTED.findall(code)]

    def _name_of_root(self) -> str | None:
        """What the root calls itself when it is a package. A clone's folder can have any name."""
        files = self._modules.files
        votes: Counter[str] = Counter()
        for file in files[:: 1 + len(files) // _SAMPLED_FILES]:
            for top, rest, member in _MEMBER_IMPORT.findall(self._tree.read(file)):
                source = self._tree.read(rest.replace(".", "/") + ".py")
                is_defined = re.search(rf"^(?:def |class )?{member}\b", source, re.MULTILINE)
                if is_defined and top not in self._modules.inside(""):
                    votes[top] += 1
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


def _enclosing(folder: str) -> Iterator[str]:
    """A folder and those above it."""
    return folders_above(join(folder, INIT))


def _top(module: str) -> str:
    return module.partition(".")[0]
