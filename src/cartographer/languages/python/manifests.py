"""What pyproject.toml, setup.cfg, setup.py and lists of requirements say about a project."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from posixpath import basename, dirname

from cartographer.languages.manifests import folders_holding
from cartographer.languages.python.setup_script import setup_arguments
from cartographer.manifests.formats import Table
from cartographer.manifests.reader import (
    ManifestReader,
    join,
    list_at,
    table_at,
    text_at,
    texts_at,
    value_at,
)


@dataclass
class Project:
    """A folder that is installed or run as a unit. Its paths start at the repository's root."""

    folder: str
    manifest: str = ""  # The file that names it, if any.
    name: str = ""
    description: str = ""
    pyproject: Table = field(default_factory=dict)
    setup_cfg: Table = field(default_factory=dict)
    roots: list[str] = field(default_factory=list)  # Folders that are put on `sys.path`.
    renamed: dict[str, str] = field(default_factory=dict)  # The folders of packages, by name.
    included: list[str] = field(default_factory=list)  # Patterns for the modules that it ships.
    excluded: list[str] = field(default_factory=list)
    # Each command's `module:attribute`, or its script's path, and the manifest that declares it.
    entry_points: dict[str, tuple[str, str]] = field(default_factory=dict)
    scripts: dict[str, str] = field(default_factory=dict)
    # Distributions by their normalised names. Requirements are grouped by the file that lists them.
    requirements: dict[str, set[str]] = field(default_factory=dict)
    extras: dict[str, set[str]] = field(default_factory=dict)
    groups: dict[str, set[str]] = field(default_factory=dict)

    @property
    def dependencies(self) -> set[str]:
        lists = [*self.requirements.values(), *self.extras.values(), *self.groups.values()]
        return set().union(*lists)

    @property
    def is_installable(self) -> bool:
        """An application can have a manifest only to list its dependencies."""
        tools = table_at(self.pyproject, "tool")
        switches = (value_at(tools, "uv", "package"), value_at(tools, "poetry", "package-mode"))
        return bool(self.manifest) and False not in switches

    def path(self, relative: str) -> str:
        return join(self.folder, relative)


_MARKERS = {"pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "manage.py", "requirements.txt"}
_REQUIREMENTS = re.compile(r"(?:(.*)/)??(?:[^/]*requirements[^/]*|requirements/[^/]+)\.txt")
_BUILD_TOOL = re.compile(r"setuptools|distutils|skbuild")


def read_projects(reader: ManifestReader, paths: Sequence[str]) -> dict[str, Project]:
    """The root, and each folder that has both a manifest and Python code, in order of path."""
    with_code = folders_holding(paths)
    folders = {""}
    requirement_files = defaultdict(list)
    for path in reader.tree.paths:
        if path.endswith(".txt") and (match := _REQUIREMENTS.fullmatch(path)):
            requirement_files[match[1] or ""].append(path)
        if path.rpartition("/")[2] in _MARKERS and _marks_project(reader, path):
            folders.add(dirname(path))
    return {
        folder: _read_project(reader, folder, requirement_files[folder])
        for folder in sorted(folders & with_code)
    }


def normalise(distribution: str) -> str:
    """A distribution's name in the form that its import most often takes."""
    return re.sub(r"[-_.]+", "_", distribution).lower()


def _marks_project(reader: ManifestReader, path: str) -> bool:
    """Tells a manifest from an ordinary module, or a package's data, of the same name."""
    match basename(path):
        case "setup.py":
            return bool(_BUILD_TOOL.search(reader.code(path)))
        case "manage.py":
            return "django" in reader.code(path)
        case "requirements.txt":
            return join(dirname(path), "__init__.py") not in reader.paths
    return True


def _read_project(reader: ManifestReader, folder: str, requirement_files: list[str]) -> Project:
    project = Project(folder)
    project.pyproject = reader.toml(project.path("pyproject.toml"))
    project.setup_cfg = reader.ini(project.path("setup.cfg"))
    _read_pyproject(project)
    _read_setuptools(project, project.path("setup.cfg"), _setup_cfg_arguments(project.setup_cfg))
    script = project.path("setup.py")
    if _marks_project(reader, script):
        _read_setuptools(project, script, reader.parse(script, setup_arguments))
        project.manifest = project.manifest or script

    for path in requirement_files:
        project.requirements[path] = _distributions(reader.text(path).splitlines())
    if pipfile := reader.toml(project.path("Pipfile")):
        listed = table_at(pipfile, "packages") | table_at(pipfile, "dev-packages")
        project.requirements[project.path("Pipfile")] = _distributions(listed)

    pytest = table_at(project.pyproject, "tool", "pytest")
    for settings in (
        pytest,
        table_at(pytest, "ini_options"),
        table_at(project.setup_cfg, "tool:pytest"),
        table_at(reader.ini(project.path("pytest.ini")), "pytest"),
    ):
        _add_roots(project, " ".join(texts_at(settings, "pythonpath")).split())
    return project


def _read_pyproject(project: Project) -> None:
    path = project.path("pyproject.toml")
    tools = table_at(project.pyproject, "tool")
    standard = table_at(project.pyproject, "project")
    poetry = table_at(tools, "poetry")
    flit = table_at(tools, "flit", "metadata")
    for metadata in (standard, poetry, flit):
        name = text_at(metadata, "name") or text_at(metadata, "module")
        _describe(project, path, name, text_at(metadata, "description"))
    if poetry:
        project.manifest = path

    scripts = table_at(tools, "flit", "scripts") | table_at(poetry, "scripts")
    scripts |= table_at(standard, "scripts") | table_at(standard, "gui-scripts")
    for name, target in scripts.items():
        reference = text_at(target) or text_at(target, "reference") or text_at(target, "callable")
        if text_at(target, "type") == "file":
            project.scripts[project.path(reference)] = path
        else:
            project.entry_points[name] = (reference, path)

    required = [*texts_at(standard, "dependencies"), *texts_at(flit, "requires")]
    required += texts_at(tools, "uv", "dev-dependencies")
    for group in (poetry, *table_at(poetry, "group").values()):
        required += table_at(group, "dependencies") | table_at(group, "dev-dependencies")
    project.requirements[path] = _distributions(required)
    project.extras |= _named_lists(table_at(standard, "optional-dependencies"))
    project.groups |= _named_lists(table_at(project.pyproject, "dependency-groups"))

    _read_build_backends(project, tools)
    setuptools = table_at(tools, "setuptools")
    arguments = {key.replace("-", "_"): value for key, value in setuptools.items()}
    _read_setuptools(project, path, arguments | {"scripts": arguments.get("script_files")})


def _read_build_backends(project: Project, tools: Table) -> None:
    """Where each tool but setuptools is told to find the code."""
    for package in list_at(tools, "poetry", "packages"):
        _add_shipped_path(project, join(text_at(package, "from"), text_at(package, "include")))
    hatch = table_at(tools, "hatch", "build")
    for target in (hatch, table_at(hatch, "targets", "wheel")):
        _add_roots(project, [*texts_at(target, "sources"), *table_at(target, "sources")])
        for package in texts_at(target, "packages"):
            _add_shipped_path(project, package)
    _add_roots(project, texts_at(tools, "pdm", "build", "package-dir"))
    _add_roots(project, texts_at(tools, "uv", "build-backend", "module-root"))
    _add_roots(project, texts_at(tools, "maturin", "python-source"))
    project.included += texts_at(tools, "uv", "build-backend", "module-name")
    project.included += texts_at(tools, "flit", "module", "name")


def _read_setuptools(project: Project, path: str, arguments: Table) -> None:
    """Reads the arguments of `setup()`, from whichever of the three manifests holds them."""
    _describe(project, path, text_at(arguments, "name"), text_at(arguments, "description"))
    for name, folder in table_at(arguments, "package_dir").items():
        if not isinstance(folder, str):
            continue
        if name:
            project.renamed[name] = project.path(folder)
        else:
            _add_roots(project, [folder])
    find = table_at(arguments, "packages", "find")
    if "find" in table_at(arguments, "packages"):
        project.included += texts_at(find, "include") or ["*"]
    _add_roots(project, texts_at(find, "where"))
    project.excluded += texts_at(find, "exclude")
    project.included += texts_at(arguments, "packages")
    project.included += texts_at(arguments, "py_modules")

    for line in _script_lines(value_at(arguments, "entry_points")):
        name, _, target = line.partition("=")
        project.entry_points.setdefault(name.strip(), (target, path))
    project.scripts |= {project.path(script): path for script in texts_at(arguments, "scripts")}

    required = _distributions(_lines(value_at(arguments, "install_requires")))
    project.requirements.setdefault(path, set()).update(required)
    project.extras |= _named_lists(table_at(arguments, "extras_require"))


def _setup_cfg_arguments(config: Table) -> Table:
    def items(section: str, key: str) -> list[str]:
        return _lines(text_at(config, section, key).replace(",", "\n"))

    find = {key: items("options.packages.find", key) for key in ("where", "include", "exclude")}
    packages = items("options", "packages")
    folders = (line.rpartition("=") for line in items("options", "package_dir"))
    return {
        **table_at(config, "metadata"),
        "package_dir": {name.strip(): folder.strip() for name, _, folder in folders},
        "packages": {"find": find} if packages in (["find:"], ["find_namespace:"]) else packages,
        "py_modules": items("options", "py_modules"),
        "scripts": items("options", "scripts"),
        "install_requires": text_at(config, "options", "install_requires"),
        "extras_require": table_at(config, "options.extras_require"),
        "entry_points": table_at(config, "options.entry_points")
        or table_at(config, "entry_points"),
    }


def _script_lines(entry_points: object) -> list[str]:
    """The `name = module:attribute` lines, from a table of groups or the same as INI text."""
    if isinstance(entry_points, str):
        parts = re.split(r"^[ \t]*\[(.+)\]", entry_points, flags=re.MULTILINE)[1:]
        entry_points = dict(zip(parts[::2], parts[1::2], strict=True))
    groups = ("console_scripts", "gui_scripts")
    return [line for group in groups for line in _lines(value_at(entry_points, group))]


def _describe(project: Project, manifest: str, name: str, description: str) -> None:
    if name and not project.name:
        project.name, project.manifest = name, manifest
    # setup.cfg can point to a file in place of the text.
    if not project.description and not description.startswith("file:"):
        project.description = " ".join(description.strip().partition("\n\n")[0].split())


def _add_roots(project: Project, folders: Iterable[str]) -> None:
    project.roots += map(project.path, folders)


def _add_shipped_path(project: Project, path: str) -> None:
    """Takes a package's folder, a module's file, or a pattern for the files in a package."""
    path = join(path.partition("/*")[0])
    _add_roots(project, [dirname(path)])
    project.included.append(basename(path).removesuffix(".py"))


def _lines(value: object) -> list[str]:
    lines = (line.strip() for text in texts_at(value) for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _named_lists(table: Table) -> dict[str, set[str]]:
    return {name: _distributions(_lines(listed)) for name, listed in table.items()}


def _distributions(requirements: Iterable[str]) -> set[str]:
    matches = (re.match(r"\s*(\w[\w.-]*)\s*(?:$|[\[(<>=!~;@#])", line) for line in requirements)
    return {normalise(match[1]) for match in matches if match}
