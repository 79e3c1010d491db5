"""Modules: the targets of Swift packages, and the code that Xcode projects build."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename, dirname

from msgspec.structs import replace

from cartographer.languages.manifests import files_by_folder, folders_holding, nearest_folder
from cartographer.languages.nominal.layout import stem
from cartographer.languages.swift import LANGUAGE, PUBLIC_DECLARATION
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import Tree
from cartographer.records.layout import Command, Launcher, Layout, Package

_MANIFEST = "Package.swift"
_EXAMPLE = re.compile("example|demo|sample", re.IGNORECASE)
_KEY = "module:"
_NUMBERS = frozenset({"Double", "Float", "CGFloat", "TimeInterval", "Int64", "Int32", "UInt"})


class SwiftLayout(Layout):
    """Swift's view of a repository.

    A module's key is its folder. All code outside a package's targets is one module.
    """

    implicit_receiver = True
    overloads = True
    argument_labels = True
    extends_external_types = True
    imports_by_use = True
    call_method = "callAsFunction"
    receiver_name = "self"

    def __init__(self, targets: Mapping[str, str]) -> None:
        self._targets = targets  # The name of the target in each folder.
        self._folders: dict[str, list[str]] = {}
        for folder, name in targets.items():
            self._folders.setdefault(name, []).append(folder)

    def namespace(self, path: str, declared: str) -> str:
        if _is_manifest(path):
            return _KEY + path
        folder = nearest_folder(path, self._targets)
        return _KEY if folder is None else f"{_KEY}{folder}/"

    def locate(self, importer: str, module: str) -> str | None:
        folders = self._folders.get(module)
        if not folders:
            return None
        around = folders_holding([importer])
        nearest = max(folders, key=lambda each: len(nearest_folder(each, around) or ""))
        return f"{_KEY}{nearest}/"

    def child(self, key: str, name: str) -> str | None:
        """A module's name may qualify its members."""
        return None if key else self.locate("", name)

    def accepts(self, parameter: str, argument: str) -> bool:
        return parameter in ("Any", argument) or (
            parameter in _NUMBERS and argument in ("Int", "Double")
        )


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    reader = ManifestReader(tree)
    sources = [path for path in paths if not LANGUAGE.role_of(path)]
    projects = [*_xcode_projects(reader)]
    if _MANIFEST in reader.paths:
        projects = [each for each in projects if not _EXAMPLE.search(each.manifest)]
    targets: dict[str, str] = {}
    packages: dict[str, Package] = {}
    held = folders_holding(paths)
    for path in filter(_is_manifest, paths):
        package, own = _swift_package(reader, path, held)
        packages[package.folder] = package
        targets |= own
    libraries = {folder for folder in packages if not folder or not projects}
    for folder in packages.keys() - libraries:
        # An app's own packages are built with it, often for a platform that `swift` cannot test.
        packages[folder] = replace(packages[folder], commands=(), test_one="")
    packages = {each.folder: each for each in projects} | packages
    packages.setdefault("", Package("", "", "", "swift"))
    files, layout = files_by_folder(sources, packages), SwiftLayout(targets)
    layout.packages = [
        _with_entries(tree, package, files[folder], is_library=folder in libraries)
        for folder, package in packages.items()
    ]
    return layout


def _is_manifest(path: str) -> bool:
    """A type called `Package` has a file of the same name."""
    return basename(path) == _MANIFEST and LANGUAGE.role_of(path) is not None


def _swift_package(
    reader: ManifestReader, path: str, held: set[str]
) -> tuple[Package, dict[str, str]]:
    """The package, and the name of the target in each folder."""
    from cartographer.languages.swift.manifest import read_manifest

    folder = dirname(path)
    name, declared = read_manifest(reader.text(path))
    targets: dict[str, str] = {}
    for target in declared:
        # A package's only target may have its files directly in `Sources`.
        places = [join(folder, each) for each in (target.folder, dirname(target.folder)) if each]
        if place := next((each for each in places if each in held), None):
            targets.setdefault(place, target.name)
        elif target.folder == ".":
            targets[folder] = target.name
    commands = [Command("build", "swift build", path)]
    programs = [each.name for each in declared if each.kind == "executableTarget"]
    commands += [Command("run", shlex.join(["swift", "run", each]), path) for each in programs]
    if any(target.kind == "testTarget" for target in declared):
        commands.append(Command("test", "swift test", path))
    package = Package(name, folder, path, "swift", commands=tuple(commands))
    return replace(package, test_one="swift test --filter {stem}"), targets


def _xcode_projects(reader: ManifestReader) -> Iterator[Package]:
    for path in reader.tree.paths:
        if path.endswith(".xcodeproj/project.pbxproj") and "Pods/" not in path:
            project = dirname(path)
            name, folder = stem(project), dirname(project)
            workspace = join(folder, f"{name}.xcworkspace")
            has_workspace = f"{workspace}/contents.xcworkspacedata" in reader.paths
            opened = shlex.join(["open", basename(workspace if has_workspace else project)])
            yield Package(name, folder, path, "swift", commands=(Command("run", opened, path),))


def _with_entries(
    tree: Tree, package: Package, paths: Sequence[str], *, is_library: bool
) -> Package:
    """The statements of a file called main.swift are a program."""
    launchers = [
        Launcher("program", basename(dirname(path)) or package.name, path)
        for path in paths
        if basename(path) == "main.swift"
    ]
    offered = paths if is_library else ()
    public = [path for path in offered if PUBLIC_DECLARATION.search(tree.read(path))]
    public.sort(key=lambda path: (stem(path) != package.name, path.count("/")))
    return replace(package, launchers=tuple(launchers), public_modules=tuple(public))
