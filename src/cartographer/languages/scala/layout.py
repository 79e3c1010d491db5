"""Packages, and the sbt, Mill, Maven and Gradle builds that hold them."""

from collections.abc import Iterator, Sequence
from posixpath import basename, dirname

from msgspec.structs import replace

from cartographer.languages.jvm.manifests import read_modules
from cartographer.languages.manifests import files_by_folder, folders_holding
from cartographer.languages.nominal.layout import NominalLayout, front_files, stem
from cartographer.languages.scala import LANGUAGE
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import Tree
from cartographer.records.layout import Command, Layout, Package

_PROGRAM_ENDINGS = ("Main", "App", "Application", "Server", "Launcher", "Bootstrap", "Job")


class ScalaLayout(NominalLayout):
    member_order = "linearized"
    extends_external_types = True
    call_method = factory_method = "apply"
    standard_modules = ("scala.",)

    def __init__(self) -> None:
        super().__init__()
        self._package_of: dict[str, str] = {}

    def namespace(self, path: str, declared: str) -> str:
        self._package_of.setdefault(path, declared)
        return super().namespace(path, declared)

    def locate(self, importer: str, module: str) -> str | None:
        """An import may also start from a package around the importer."""
        found, around = super().locate(importer, module), self._package_of.get(importer, "")
        while found is None and around:
            found = super().locate(importer, f"{around}.{module}")
            around = around.rpartition(".")[0]
        return found


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    reader, layout = ManifestReader(tree), ScalaLayout()
    sources = [path for path in paths if not LANGUAGE.role_of(path)]
    held = folders_holding(sources)
    packages = {folder: module.package for folder, module in read_modules(reader).items()}
    for path in tree.paths:
        if basename(path) in ("build.sbt", "build.mill", "build.sc"):
            packages |= {each.folder: each for each in _built_by(reader, path)}
    packages = {folder: each for folder, each in packages.items() if folder in held}
    files = files_by_folder(sources, packages)
    is_program = any(stem(path).endswith(_PROGRAM_ENDINGS) for path in sources)
    is_program |= any(path.endswith("conf/routes") for path in tree.paths)
    layout.packages = [
        replace(
            package,
            language="scala",
            public_modules=() if is_program else front_files(package.name, files[folder]),
        )
        for folder, package in packages.items()
    ]
    layout.problems = reader.problems
    return layout


def _built_by(reader: ManifestReader, path: str) -> Iterator[Package]:
    folder = dirname(path)
    if not path.endswith(".sbt"):
        mill = "./mill" if join(folder, "mill") in reader.paths else "mill"
        steps = (
            Command("build", f"{mill} __.compile", path),
            Command("test", f"{mill} __.test", path),
        )
        yield Package("", folder, path, "scala", commands=steps)
        return

    from cartographer.languages.scala.sbt import read_build

    build = read_build(reader.text(path))
    sbt = "./sbt" if join(folder, "sbt") in reader.paths else "sbt"
    commands = [Command("build", f"{sbt} compile", path), Command("test", f"{sbt} test", path)]
    if join(folder, "conf/routes") in reader.paths:
        commands.append(Command("run", f"{sbt} run", path))
    for inner in (join(folder, each) for each in build.folders):
        yield Package(basename(inner), inner, path, "scala")
    # With several projects, nothing here tells which name is the root's.
    name, description = (each[0] if len(each) == 1 else "" for each in build[:2])
    test_one = f"{sbt} 'testOnly *{{stem}}'"
    yield Package(
        name, folder, path, "scala", description, commands=tuple(commands), test_one=test_one
    )
