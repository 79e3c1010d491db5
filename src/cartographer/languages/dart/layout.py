"""Libraries, and the packages that pubspec.yaml describes."""

from collections.abc import Sequence
from posixpath import basename, dirname

from cartographer.languages.dart import OWN_LIBRARY
from cartographer.languages.manifests import files_by_folder, folders_holding, nearest_folder
from cartographer.manifests.reader import ManifestReader, join, table_at, text_at
from cartographer.records.files import Tree, folders_above
from cartographer.records.layout import Command, Launcher, Layout, Package

_SCHEME = "package:"


class DartLayout(Layout):
    member_order = "linearized"
    implicit_receiver = True
    extends_external_types = True
    imports_by_use = True
    call_method = "call"
    standard_modules = ("dart:async", "dart:core")

    def __init__(self, tree: Tree, paths: Sequence[str], packages: Sequence[Package]) -> None:
        self.packages = packages
        self._tree, self._paths = tree, frozenset(paths)
        self._by_folder = files_by_folder(paths, {dirname(path) for path in paths})
        self._folders: dict[str, list[str]] = {}
        for package in packages:
            self._folders.setdefault(package.name, []).append(package.folder)

    def locate(self, importer: str, module: str) -> str | None:
        if module == OWN_LIBRARY:
            return self._library_of(importer)
        path = join(dirname(importer), module)
        if module.startswith(_SCHEME):
            name, _, rest = module.removeprefix(_SCHEME).partition("/")
            folders = self._folders.get(name)
            if not folders:
                return None
            own = nearest_folder(importer, folders)
            path = join(folders[0] if own is None else own, "lib", rest)
        return path if path in self._paths else None

    def _library_of(self, part: str) -> str | None:
        """The nearest file above a part that names it."""
        for folder in folders_above(part):
            relative = part.removeprefix(f"{folder}/")
            for path in self._by_folder.get(folder, ()):
                text = self._tree.read(path)
                if f"part '{relative}'" in text or f'part "{relative}"' in text:
                    return path
        return None

    def expects_locally(self, importer: str, module: str) -> bool:
        return ":" not in module


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    reader, held = ManifestReader(tree), folders_holding(paths)
    manifests = [path for path in tree.paths if basename(path) == "pubspec.yaml"]
    layout = DartLayout(tree, paths, [_package(reader, path, held) for path in manifests])
    layout.problems = reader.problems
    return layout


def _package(reader: ManifestReader, path: str, held: set[str]) -> Package:
    folder, pubspec = dirname(path), reader.yaml(path)
    name = str(text_at(pubspec, "name"))
    tool = "flutter" if "flutter" in table_at(pubspec, "dependencies") else "dart"
    commands = [Command("install", f"{tool} pub get", path)]
    if "build_runner" in table_at(pubspec, "dev_dependencies"):
        commands.append(Command("build", "dart run build_runner build", path))
    program = "lib/main.dart" if tool == "flutter" else f"bin/{name}.dart"
    is_program = join(folder, program) in reader.paths
    if is_program:
        commands.append(Command("run", f"{tool} run", path))
    if join(folder, "test") in held:
        commands.append(Command("test", f"{tool} test", path))
    launcher = Launcher("program", name, join(folder, program), "main", path)
    front = join(folder, f"lib/{name}.dart")
    return Package(
        "" if "workspace" in pubspec and join(folder, "lib") not in held else name,
        folder,
        path,
        "dart",
        str(text_at(pubspec, "description")),
        launchers=(launcher,) if is_program else (),
        public_modules=(front,) if front in reader.paths and not is_program else (),
        commands=tuple(commands),
        test_one=f"{tool} test {{path}}",
    )
