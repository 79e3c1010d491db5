"""The view of a C or C++ repository: its include folders, programs and public headers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname

from cartographer.languages.c.includes import Includes, is_system_header
from cartographer.languages.c.manifests import Build, build_commands, is_manifest, read_build
from cartographer.languages.manifests import folders_holding
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import Tree, folders_above
from cartographer.records.layout import Launcher, Layout, Package

_HEADER = re.compile(r"\.h(?:h|pp|xx)?(?:\.in)?$")
_MAIN = re.compile(r"main(?<!\wmain)\s*\([^;{}]*\)\s*[{#]")
_INTERNAL = re.compile(r"(?:^|[/_.-])(?:details?|internal|impl|private|inl)[/_.-]")
_AUXILIARY = re.compile(r"(?:^|/)(?:tests?|examples?|docs?|deps|vendor|third.?party|external)/")
# An `include` folder with more than this is how a system shares headers among its own parts.
_MOST_PUBLIC_HEADERS = 500
_TEXT_TYPES = frozenset({"char", "string", "string_view"})


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return CLayout(tree, paths)


class CLayout(Layout):
    """C's and C++'s view of a repository.

    A module is spelt as it is included, with its quotes or angle brackets.
    """

    implicit_receiver = True
    overloads = True
    call_method = "operator()"
    text_type = "literal"
    standard_modules = ("std",)

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        self._reader, self._paths = ManifestReader(tree), paths
        manifests = self._manifests()
        build = read_build(self._reader, manifests)
        self._includes = Includes(paths, build.include_folders)
        self.packages = [self._package(build, dirname(manifests[0]) if manifests else "")]

    def locate(self, importer: str, module: str) -> str | None:
        return self._includes.locate(importer, module) if module[0] in '"<' else None

    def expects_locally(self, importer: str, module: str) -> bool:
        return module.startswith('"') and not is_system_header(module[1:-1])

    def accepts(self, parameter: str, argument: str) -> bool:
        return argument in ("literal", "char") and parameter in _TEXT_TYPES

    def _package(self, build: Build, folder: str) -> Package:
        manifest, commands = build_commands(self._reader, folder)
        is_cpp = any(path.endswith((".cc", ".cpp", ".cxx", ".hpp")) for path in self._paths)
        return Package(
            name=build.name,
            folder=folder,
            manifest=manifest,
            language="cpp" if is_cpp else "c",
            launchers=tuple(self._launchers(build)),
            public_modules=tuple(self._public_headers(build, folder)),
            commands=tuple(commands),
        )

    def _manifests(self) -> list[str]:
        """The project's own build files that have some of the code below them, outermost first."""
        holders = folders_holding(self._paths)
        found = [
            path
            for path in self._reader.paths
            if is_manifest(path) and dirname(path) in holders and not _AUXILIARY.search(path)
        ]
        return sorted(found, key=lambda path: (path.count("/"), path))

    def _launchers(self, build: Build) -> Iterator[Launcher]:
        """The programs that are the product. Every other `main` is found by convention."""
        by_stem = defaultdict(list)
        for path in self._paths:
            if not _HEADER.search(path):
                by_stem[_stem(path)].append(path)
        for program in {each.name: each for each in build.programs}.values():
            is_product = program.name in build.installed or program.name == build.name
            if "$" in program.name or not (is_product or len(build.programs) == 1):
                continue
            # A Makefile names object files, which need not be built beside their sources.
            sources = [
                path
                for source in program.sources
                for path in by_stem[_stem(source)]
                if dirname(path) == dirname(source) or len(by_stem[_stem(source)]) == 1
            ]
            mains = [path for path in sources if _MAIN.search(self._reader.text(path))]
            # Other sources may hold a `main` of their own for a self-test.
            mains.sort(key=lambda path: _stem(path) not in f"{program.name} main")
            if mains:
                yield Launcher("program", program.name, mains[0], "main", program.manifest)

    def _public_headers(self, build: Build, folder: str) -> list[str]:
        headers = [
            path for path in self._paths if _HEADER.search(path) and not _AUXILIARY.search(path)
        ]
        declared = set(build.public) - {""}
        # A Makefile often installs from inside another folder, so that only the name is sure.
        # A name identifies a header only if no other header has it.
        counts = Counter(map(basename, {path.removesuffix(".in") for path in headers}))
        names = {name for name in map(basename, declared - self._reader.paths) if counts[name] == 1}
        public = [
            path
            for path in headers
            if path in declared
            or basename(path).removesuffix(".in") in names
            or not declared.isdisjoint(folders_above(path))
        ]
        if not public:
            public = [path for path in headers if path.startswith(join(folder, "include") + "/")]
        if len(public) > _MOST_PUBLIC_HEADERS:
            return []
        namesakes = [path for path in headers if _stem(path) == build.name.lower()]
        if not public and any(each.name == build.name for each in build.programs):
            return []
        return list(dict.fromkeys(namesakes + [p for p in public if not _INTERNAL.search(p)]))


def _stem(path: str) -> str:
    return basename(path).partition(".")[0].lower()
