"""Projects, solutions, and the namespaces that a project makes visible in all of its files."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.languages.csharp import TEST_PATH
from cartographer.languages.manifests import files_by_folder, nearest_folder
from cartographer.languages.nominal.layout import (
    NominalLayout,
    front_files,
    stem,
)
from cartographer.manifests.reader import ManifestReader, list_at, text_at
from cartographer.records.files import Tree
from cartographer.records.keys import method_key
from cartographer.records.layout import Command, Launcher, Layout, Package

_GLOBAL_USING = re.compile(r"^[ \t]*global +using +([\w.]+) *;", re.MULTILINE)
_USINGS_FILE = re.compile(r"(?i)(using|import|global)[^/]*$")
_RUNNABLE_SDKS = (".Web", ".Worker", ".BlazorWebAssembly")


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    reader = ManifestReader(tree)
    projects = {posixpath.dirname(path): path for path in tree.paths if path.endswith(".csproj")}
    solutions = [path for path in tree.paths if path.endswith((".sln", ".slnx"))]
    files = files_by_folder(paths, projects)
    usings = {
        folder: _global_usings(reader, projects.get(folder, ""), files[folder]) for folder in files
    }
    layout = CSharpLayout(usings)
    built = [_project(reader, path, files[folder]) for folder, path in projects.items()]
    if solutions:
        # The solution builds and tests every project, so each is left with how it is run.
        built = [
            replace(each, commands=tuple([c for c in each.commands if c.purpose == "run"]))
            for each in built
        ]
    layout.packages = [_solution(solutions), *built] if solutions else built
    layout.problems = reader.problems
    return layout


class CSharpLayout(NominalLayout):
    standard_modules = ("System.Collections", "System.Threading")

    def __init__(self, usings: dict[str, list[str]]) -> None:
        super().__init__()
        self._usings = usings

    def launched_by(self, command: Sequence[str], folder: str) -> Iterator[Launcher]:
        """An assembly, run by `dotnet` or on its own, starts in its project's Program.cs."""
        names = [posixpath.basename(word).removesuffix(".dll") for word in command[:2]]
        for package in self.packages:
            if package.name and package.name in names:
                program = posixpath.join(package.folder, "Program.cs")
                yield Launcher("program", package.name, program, method_key("Program.Main"))

    def implicit_imports(self, path: str) -> Sequence[str]:
        return self._usings.get(nearest_folder(path, self._usings) or "", ())


def _global_usings(reader: ManifestReader, manifest: str, paths: Sequence[str]) -> list[str]:
    """Those of the project file, and of the files where they are kept by convention."""
    names = _included(reader.xml(manifest), "Using")
    for path in paths:
        if posixpath.dirname(path) == posixpath.dirname(manifest) or _USINGS_FILE.search(path):
            has_any = "global " in reader.text(path)
            names += _GLOBAL_USING.findall(reader.code(path)) if has_any else ()
    return list(filter(None, names))


def _included(project: object, kind: str) -> list[str]:
    groups = list_at(project, "ItemGroup")
    return [text_at(item, "Include") for group in groups for item in list_at(group, kind)]


def _solution(paths: Sequence[str]) -> Package:
    """The outermost solution. Only a repository's sole solution is taken for its name."""
    path = min(paths, key=lambda each: (each.count("/"), len(each)))
    name = stem(path) if len(paths) == 1 else ""
    return Package(name, posixpath.dirname(path), path, "csharp", commands=_commands(path))


def _commands(path: str, *, has_tests: bool = True) -> tuple[Command, ...]:
    name = shlex.quote(posixpath.basename(path))
    build = Command("build", f"dotnet build {name}", path)
    return (build, Command("test", f"dotnet test {name}", path)) if has_tests else (build,)


def _project(reader: ManifestReader, path: str, paths: Sequence[str]) -> Package:
    project = reader.xml(path)

    def setting(name: str) -> str:
        values = [text_at(group, name) for group in list_at(project, "PropertyGroup")]
        return next((value for value in values if value and "$(" not in value), "")

    needs = _included(project, "PackageReference")
    is_test = bool(TEST_PATH.search(path)) or "Microsoft.NET.Test.Sdk" in needs
    is_program = setting("OutputType").lower().endswith("exe")
    is_runnable = not is_test and (is_program or text_at(project, "Sdk").endswith(_RUNNABLE_SDKS))
    name, commands = setting("AssemblyName") or stem(path), _commands(path, has_tests=is_test)
    if is_runnable:
        run = f"dotnet run --project {shlex.quote(posixpath.basename(path))}"
        commands += (Command("run", run, path),)
    return Package(
        name,
        posixpath.dirname(path),
        path,
        "csharp",
        setting("Description"),
        public_modules=() if is_test or is_runnable else front_files(name, paths),
        commands=commands,
        test_one="dotnet test --filter {stem}",
    )
