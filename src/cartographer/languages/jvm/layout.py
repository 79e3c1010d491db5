"""Packages, and the Maven and Gradle modules that hold them."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.languages.jvm import TEST_PATH, android
from cartographer.languages.jvm.manifests import Module, read_modules
from cartographer.languages.jvm.settings import Settings
from cartographer.languages.manifests import files_by_folder
from cartographer.languages.nominal.layout import NominalLayout, front_files, stem
from cartographer.manifests.reader import ManifestReader
from cartographer.records.files import Tree, folders_above
from cartographer.records.keys import method_key
from cartographer.records.layout import Launcher, Layout, Package

_PROGRAM = re.compile(r"(^|/)(Main|App|\w*Application)\.(java|kt)$")
_EXAMPLE = re.compile(r"/examples/[^/]+$")
_CLASS_NAME = re.compile(r"(\w+\.)*[A-Z]\w*")
_NO_CODE = ("package-info", "module-info")


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    reader = ManifestReader(tree)
    modules = read_modules(reader)
    sources = [path for path in paths if not TEST_PATH.search(path) and stem(path) not in _NO_CODE]
    files = files_by_folder(sources, modules)
    layout = JvmLayout(sources, Settings(reader))
    modules = modules or {"": Module(Package("", "", "", "java"))}
    components = {folder: [*android.launchers(reader, folder, sources)] for folder in modules}
    has_app = any(each.kind == "program" for listed in components.values() for each in listed)
    layout.packages = [
        _package(module, files[folder], components[folder], has_app)
        for folder, module in modules.items()
    ]
    layout.problems = reader.problems
    return layout


class JvmLayout(NominalLayout):
    call_method = method_key("invoke")
    standard_modules = ("java.util", "java.lang", "java.io", "kotlin.")

    def __init__(self, paths: Sequence[str], settings: Settings) -> None:
        super().__init__()
        self._paths, self._settings = paths, settings
        self._facades = {_facade(path): path for path in paths if path.endswith(".kt")}

    def launched_by(self, command: Sequence[str], folder: str) -> Iterator[Launcher]:
        classes = command[1:] if stem(command[0]) == "java" else ()
        paths = [path for path in self._paths if classes and folder in folders_above(path)]
        for name in filter(_CLASS_NAME.fullmatch, classes):
            for path, attribute in _mains(name, paths):
                yield Launcher("program", f"java {name}", path, attribute)

    def setting(self, path: str, key: str) -> str | None:
        return self._settings.value(path, key)

    def child(self, key: str, name: str) -> str | None:
        if name in self._facades:
            return key or self._facades[name]
        return super().child(key, name)


def _facade(path: str) -> str:
    """The class through which Java reaches a Kotlin file's functions."""
    name = stem(path)
    return f"{name[:1].upper()}{name[1:]}Kt"


def _package(
    module: Module, paths: Sequence[str], components: Sequence[Launcher], has_app: bool
) -> Package:
    package = module.package
    launchers = [
        Launcher("program", package.name, path, attribute, package.manifest)
        for main_class in module.main_classes
        for path, attribute in _mains(main_class, paths)[:1]
    ]
    kotlin = sum(path.endswith(".kt") for path in paths)
    # A library may come with a tool, or with examples that can be run.
    programs = [] if module.is_published else [launcher.module for launcher in launchers]
    programs += filter(_PROGRAM.search, paths)
    # An Android app's modules are its own parts, though they are built as libraries.
    is_part_of_app = module.is_application or (has_app and not module.is_published)
    is_library = not is_part_of_app and all(map(_EXAMPLE.search, programs))
    return replace(
        package,
        language="kotlin" if 2 * kotlin > len(paths) else "java",
        launchers=(*launchers, *components),
        public_modules=front_files(package.name, paths) if is_library else (),
    )


def _mains(main_class: str, paths: Sequence[str]) -> list[tuple[str, str]]:
    """The files that may hold a main class, with the way to `main`. The likeliest is first."""
    name = main_class.rpartition(".")[2]
    found = [(path, method_key(f"{name}.main")) for path in paths if stem(path) == name]
    found += [(path, method_key("main")) for path in paths if _facade(path) == name]
    return sorted(found, key=lambda main: main_class.replace(".", "/") not in main[0])
