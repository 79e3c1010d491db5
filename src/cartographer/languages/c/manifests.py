"""What Makefiles, CMake, Meson and autotools say. They are programs, which are never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename, dirname

from tree_sitter import Node

from cartographer.languages import syntax
from cartographer.languages.syntax import descendants, parse
from cartographer.manifests.reader import ManifestReader, join
from cartographer.manifests.tasks import declared_targets
from cartographer.records.layout import Command

_VARIABLE = re.compile(r"\$[{(](\w+)[})]")
_ASSIGNMENT = re.compile(r"^(\w+)[ \t]*[:+?]?=(.*)", re.MULTILINE)
_INCLUDE_FLAG = re.compile(r"-I(?<![\w-]-I)[ \t]*([^\s\"']+)")
_RULE = re.compile(r"^([\w$][^:=\n]*):(?![:=])(.*)", re.MULTILINE)
_INSTALL_STEP = re.compile(r"^\t.*install.*", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"[^\s\"',(<]+\.h(?:h|pp|xx)?\b")
_COMPILED = re.compile(r"(?<!\S)\S+\.(?:o|c|cc|cpp|cxx)(?!\S)")
_AUTOCONF_NAME = re.compile(r"^AC_INIT\(\s*\[?(?:GNU )?([\w+-]+)\]?\s*,", re.MULTILINE)
_ROOT_VARIABLES = ("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR", "top_srcdir", "TOP", "srctree")
_HERE_VARIABLES = ("CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR", "srcdir", "CURDIR")
# Variables that are made of one another can double at each step.
_LONGEST_VALUE = 20_000


@dataclass
class Program:
    name: str
    sources: list[str]
    manifest: str


@dataclass
class Build:
    """What all of a repository's build files declare. Paths are from the repository's root."""

    name: str = ""
    include_folders: set[str] = field(default_factory=set)
    public: list[str] = field(default_factory=list)  # Installed headers, or folders of them.
    programs: list[Program] = field(default_factory=list)
    installed: set[str] = field(default_factory=set)  # The names of installed programs.


def read_build(reader: ManifestReader, manifests: list[str]) -> Build:
    build = Build()
    for path in manifests:
        name = build.name
        _READERS[basename(path)](build, reader, path)
        if dirname(path) != dirname(manifests[0]):
            # A project further down is a part or a dependency, and does not name the whole.
            build.name = name
    return build


def is_manifest(path: str) -> bool:
    return path.rpartition("/")[2] in _READERS


def build_commands(reader: ManifestReader, folder: str) -> tuple[str, list[Command]]:
    """The manifest of the build system that a folder is best built with, and its commands."""
    paths = {name: join(folder, name) for name in _READERS}
    present = {name: path for name, path in paths.items() if path in reader.paths}
    if path := present.get("Makefile") or present.get("GNUmakefile") or present.get("makefile"):
        # A Makefile at the top often only hands its targets on to the one in `src`.
        inner = _make_tests(reader, join(folder, "src/Makefile"), "make -C src")
        return path, [Command("build", "make", path), *(_make_tests(reader, path) or inner)]
    if path := present.get("CMakeLists.txt"):
        commands = [Command("build", "cmake -B build && cmake --build build", path)]
        if re.search(r"enable_testing|add_test|\bCTest\b", reader.code(path), re.IGNORECASE):
            # CTest builds nothing, so alone it would run the tests as they were.
            commands.append(Command("test", "cmake --build build && ctest --test-dir build", path))
        return path, commands
    if path := present.get("meson.build"):
        return path, [
            Command("build", "meson setup build && meson compile -C build", path),
            Command("test", "meson test -C build", path),
        ]
    if path := present.get("configure.ac"):
        prepare = "" if join(folder, "configure") in reader.paths else "autoreconf -i && "
        commands = [Command("build", f"{prepare}./configure && make", path)]
        if automake := present.get("Makefile.am"):
            return path, [*commands, Command("test", "make check", automake)]
        return path, commands + _make_tests(reader, paths["Makefile.in"])
    return "", []


def _make_tests(reader: ManifestReader, path: str, make: str = "make") -> list[Command]:
    targets = declared_targets(reader.text(path))
    tests = [target for target in ("test", "tests", "check") if target in targets]
    return [Command("test", f"{make} {target}", path) for target in tests[:1]]


class _Variables:
    """A manifest's variables. A path that starts at the repository's root begins with a slash."""

    def __init__(self, manifest: str) -> None:
        self._folder = dirname(manifest)
        self.values = dict.fromkeys(_ROOT_VARIABLES, "/.")
        self.values.update(dict.fromkeys(_HERE_VARIABLES, f"/{self._folder or '.'}"))

    def expand(self, text: str) -> str:
        return _VARIABLE.sub(lambda use: self.values.get(use[1], use[0]), text)[:_LONGEST_VALUE]

    def add(self, name: str, value: str) -> None:
        if name not in (*_ROOT_VARIABLES, *_HERE_VARIABLES):
            self.values[name] = self.expand(f"{self.values.get(name, '')} {value}").strip()

    def paths(self, words: list[str]) -> list[str]:
        return [join("", w[1:]) if w.startswith("/") else join(self._folder, w) for w in words]


def _read_cmake(build: Build, reader: ManifestReader, path: str) -> None:
    variables = _Variables(path)
    variables.add("PROJECT_NAME", build.name)
    for command, words in _cmake_commands(reader.text(path), variables):
        name, *rest = words
        if command == "project" and not build.name and "$" not in name:
            build.name = variables.values["PROJECT_NAME"] = name
        elif command == "set":
            variables.add(name, " ".join(rest))
        elif command == "list" and name == "APPEND" and rest:
            variables.add(rest[0], " ".join(rest[1:]))
        elif command.endswith("include_directories"):
            folders = [re.sub(r"^\$<BUILD_INTERFACE:|>$", "", word) for word in words]
            build.include_folders.update(variables.paths(folders))
        elif command == "add_executable":
            build.programs.append(Program(name, variables.paths(rest), path))
        elif command == "install" and name == "TARGETS":
            build.installed.update(rest)
        elif command == "install" and "DESTINATION" in rest:
            build.public += variables.paths(rest[: rest.index("DESTINATION")])
        elif "PUBLIC_HEADER" in rest:
            build.public += variables.paths(rest[rest.index("PUBLIC_HEADER") + 1 :])


def _cmake_commands(source: str, variables: _Variables) -> Iterator[tuple[str, list[str]]]:
    for command in descendants(parse("cmake", f"{source}\n".encode()), "normal_command"):
        listed = " ".join(map(syntax.text, descendants(command, "argument")))
        if words := variables.expand(listed).replace('"', " ").replace(";", " ").split():
            yield syntax.text(command.children[0]).lower(), words


def _read_meson(build: Build, reader: ManifestReader, path: str) -> None:
    variables = _Variables(path)

    def words_in(node: Node) -> list[str]:
        """Its strings, with each variable replaced by those that it holds."""
        found = map(syntax.text, descendants(node, "string", "identifier"))
        values = (
            each.strip("'") if "'" in each else variables.values.get(each, "") for each in found
        )
        return " ".join(values).split()

    pending = [parse("meson", reader.text(path).encode())]
    while pending:
        node = pending.pop()
        pending += node.named_children[::-1]
        if node.type not in ("operatorunit", "normal_command", "pair") or not node.children:
            continue
        name, words = syntax.text(node.children[0]), words_in(node)
        if name == "include_directories":
            build.include_folders.update(variables.paths(words))
        elif node.type == "operatorunit":
            variables.values.pop(name, None)  # Its earlier strings are among the words.
            variables.add(name, " ".join(dict.fromkeys(words)))
        elif name == "project" and words:
            build.name = build.name or words[0]
        elif name == "executable" and words:
            build.programs.append(Program(words[0], variables.paths(words[1:]), path))
            options = ("".join(syntax.text(pair).split()) for pair in descendants(node, "pair"))
            build.installed.update(words[:1] if "install:true" in options else ())
        elif name in ("install_headers", "install_subdir"):
            build.public += variables.paths(words)


def _read_autoconf(build: Build, reader: ManifestReader, path: str) -> None:
    if not build.name and (declared := _AUTOCONF_NAME.search(reader.code(path))):
        build.name = declared[1]


def _read_makefile(build: Build, reader: ManifestReader, path: str) -> None:
    variables, text = _Variables(path), reader.code(path).replace("\\\n", " ")
    for name, value in _ASSIGNMENT.findall(text):
        variables.add(name, value)
    folders = [variables.expand(flag) for flag in _INCLUDE_FLAG.findall(text)]
    build.include_folders.update(variables.paths(folders))
    for step in _INSTALL_STEP.findall(text):
        expanded = variables.expand(step)
        build.public += variables.paths(_HEADER.findall(expanded))
        build.installed.update(re.findall(r"[\w.+-]+", expanded))
    for head, needs in _RULE.findall(text):
        target = basename(_VARIABLE.sub("", variables.expand(head)).strip())
        if re.fullmatch(r"[\w+-]+", target) and (
            sources := _COMPILED.findall(variables.expand(needs))
        ):
            build.programs.append(Program(target, variables.paths(sources), path))
    for name, value in variables.values.items():
        if name.endswith("include_HEADERS"):
            build.public += variables.paths(value.split())
    for program in variables.values.get("bin_PROGRAMS", "").split():
        listed = variables.values.get(re.sub(r"\W", "_", program) + "_SOURCES", f"{program}.c")
        build.programs.append(Program(basename(program), variables.paths(listed.split()), path))
        build.installed.add(basename(program))


_READERS = {
    "CMakeLists.txt": _read_cmake,
    "meson.build": _read_meson,
    "configure.ac": _read_autoconf,
    **dict.fromkeys(
        ("Makefile", "GNUmakefile", "makefile", "Makefile.am", "Makefile.in"), _read_makefile
    ),
}
