"""Rust's view of a repository: where paths lead, and what its packages declare."""

import fnmatch
import re
from collections.abc import Sequence
from posixpath import basename, dirname

from cartographer.languages.manifests import files_by_folder
from cartographer.languages.rust.crates import CargoPackage, as_identifier, read_package
from cartographer.languages.rust.modules import ModuleTree
from cartographer.manifests.reader import ManifestReader, join, text_at
from cartographer.records.files import Tree
from cartographer.records.keys import method_key
from cartographer.records.layout import Launcher, Layout, Package

# Packages in these folders serve the project's tests and documentation.
_AUXILIARY = re.compile(r"(^|/)(tests?|testsuite|fixtures|examples?|benches|fuzz|vendor)/")


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return RustLayout(tree, paths)


class RustLayout(Layout):
    """Rust's view of a repository.

    A module is imported as a path (`crate::a::b`), a `mod` (`./b`) or a `#[path]` (`=b.rs`).
    """

    virtual_methods = False
    overloads = True  # A type may implement one trait, such as `From`, many times.
    receiver_name = "self"
    text_type = "str"
    standard_modules = (
        *("std", "core", "alloc", "anyhow", "eyre", "color_eyre", "miette"),
        *("indexmap", "hashbrown", "once_cell", "parking_lot", "tokio.sync"),
        *("axum", "actix_web"),
    )

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        reader = ManifestReader(tree)
        folders = {dirname(path) for path in tree.paths if basename(path) == "Cargo.toml"}
        members = files_by_folder(paths, folders)
        homes = sorted({*members, *folders.intersection([""])})
        cargo = [read_package(reader, join(home, "Cargo.toml"), members[home]) for home in homes]
        roots = [
            root
            for package in cargo
            for root in (package.library, *package.programs.values(), *package.other_roots)
            if root
        ]
        self._modules = ModuleTree(reader, paths, roots)
        own = [package for package in cargo if not _AUXILIARY.search(package.manifest)]
        self._in_edition_2015 = {
            path
            for home, package in zip(homes, cargo, strict=True)
            if package.is_edition_2015
            for path in members[home]
        }
        self._libraries = _libraries(own, cargo)
        self.packages = [self._package(reader, package) for package in _built_together(own)]
        self.problems = [each for each in reader.problems if not _AUXILIARY.search(each.path)]

    def locate(self, importer: str, module: str) -> str | None:
        """The last file that a path enters. Its further steps are items inside that file."""
        modules = self._modules
        if module.startswith("./"):
            return modules.declared(importer, module)
        if module.startswith("="):
            return modules.stated(importer, module[1:])
        head, *steps = module.split("::")
        if head in ("self", "super"):
            file: str | None = importer
            steps.insert(0, head)
        elif head == "crate":
            file = modules.root(importer)
        else:
            file = modules.child(importer, head) or self._libraries.get(head)
            if file is None and importer in self._in_edition_2015:
                file = modules.child(modules.root(importer), head)
        for step in steps:
            if file is None or step == "self":
                continue
            if step == "super":
                file = modules.parent(file)
            elif child := modules.child(file, step):
                file = child
            else:
                break
        return file

    def implicit_imports(self, path: str) -> Sequence[str]:
        return ("crate",) if path in self._in_edition_2015 else ()

    def child(self, key: str, name: str) -> str | None:
        return self._modules.child(key, name) if key else self._libraries.get(name)

    def expects_locally(self, importer: str, module: str) -> bool:
        return module.startswith((".", "=", "crate::", "super::"))

    def _package(self, reader: ManifestReader, package: CargoPackage) -> Package:
        manifest = package.manifest if package.manifest in reader.paths else ""
        library = package.library
        return Package(
            name=package.name,
            folder=dirname(package.manifest),
            manifest=manifest,
            language="rust",
            description=" ".join(text_at(package.table, "package", "description").split()),
            launchers=tuple(
                Launcher("program", name, root, method_key("main"), manifest)
                for name, root in package.programs.items()
            ),
            public_modules=tuple(self._modules.public_modules(library)) if library else (),
            commands=tuple(package.commands(reader)) if manifest else (),
            test_one="cargo test" if manifest else "",
        )


def _built_together(packages: list[CargoPackage]) -> list[CargoPackage]:
    """What a build at the root leads to. The packages that it leaves out are side tools."""
    built = [each for each in packages if each.manifest == "Cargo.toml" and each.table]
    if not built:
        return packages
    left = {dirname(each.manifest): each for each in packages if each is not built[0]}
    for package in built:
        for pattern in package.member_patterns():
            built += [left.pop(folder) for folder in fnmatch.filter(left, pattern)]
    return built


def _libraries(own: Sequence[CargoPackage], every: Sequence[CargoPackage]) -> dict[str, str]:
    """The root file of each library, under every name that the project's code knows it by."""
    by_package = {each.name: each.library for each in (*every, *own) if each.name}
    libraries = {each.library_name: each.library for each in own if each.name and each.library}
    for package in own:
        for name, dependency in package.dependencies():
            library = by_package.get(text_at(dependency, "package") or name)
            if library and text_at(dependency, "path"):
                libraries[as_identifier(name)] = library
    return libraries
