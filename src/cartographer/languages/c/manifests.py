"""What Makefiles, CMake, Meson and autotools say. They are programs, so only plain text is read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename, dirname

from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.layout import Command

_CALL = re.compile(r"\b(\w+)[ \t]*\(((?:[^()]++|\([^()]*+\))*+)\)")
_VARIABLE = re.compile(r"\$[{(](\w+)[})]")
_ASSIGNMENT = re.compile(r"^(\w+)[ \t]*[:+?]?=(.*)", re.MULTILINE)
_INCLUDE_FLAG = re.compile(r"-I(?<![\w-]-I)[ \t]*([^\s\"']+)")
_RULE = re.compile(r"^([\w$][^:=\n]*):(?![:=])(.*)", re.MULTILINE)
_INSTALL_STEP = re.compile(r"^\t.*install.*", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"[^\s\"',(<]+\.h(?:h|pp|xx)?\b")
_COMPILED = re.compile(r"(?<!\S)\S+\.(?:o|c|cc|cpp|cxx)(?!\S)")
_AUTOCONF_NAME = re.compile(r"^AC_INIT\(\s*\[?(?:GNU )?([\w+-]+)\]?\s*,", re.MULTILINE)
_MESON_TEXT = re.compile(r"'([^']*)'")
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
        text = reader.code(path).replace("\\\n", " ")
        name = build.name
        _READERS[basename(path)](build, path, text)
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
    targets = {target for head, _ in _RULE.findall(reader.code(path)) for target in head.split()}
    return [
        Command("test", f"{make} {each}", path)
        for each in ("test", "tests", "check")
        if each in targets
    ][:1]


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


def _read_cmake(build: Build, path: str, text: str) -> None:
    variables = _Variables(path)
    variables.add("PROJECT_NAME", build.name)
    for command, words in _cmake_commands(text, variables):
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


def _cmake_commands(text: str, variables: _Variables) -> Iterator[tuple[str, list[str]]]:
    for command, listed in _CALL.findall(text):
        if words := variables.expand(listed).replace('"', " ").replace(";", " ").split():
            yield command.lower(), words


def _read_meson(build: Build, path: str, text: str) -> None:
    variables = _Variables(path)
    for name, listed in re.findall(r"(\w+)\s*\+?=\s*(?:files\(|\[)([^\])]*)", text):
        variables.add(name, " ".join(_MESON_TEXT.findall(listed)))
    for folders in re.findall(r"include_directories\s*[(:]\s*(\[[^\]]*|[^)\n]*)", text):
        build.include_folders.update(variables.paths(_MESON_TEXT.findall(folders)))
    for function, listed in _CALL.findall(text):
        words = [
            word
            for quoted, name in re.findall(r"'([^']*)'|(\w+)", listed)
            for word in (quoted or variables.values.get(name, "")).split()
        ]
        if function == "project" and words:
            build.name = build.name or words[0]
        elif function == "executable" and words:
            build.programs.append(Program(words[0], variables.paths(words[1:]), path))
            if re.search(r"install\s*:\s*true", listed):
                build.installed.add(words[0])
        elif function in ("install_headers", "install_subdir"):
            build.public += variables.paths(words)


def _read_autoconf(build: Build, path: str, text: str) -> None:
    if not build.name and (declared := _AUTOCONF_NAME.search(text)):
        build.name = declared[1]


def _read_makefile(build: Build, path: str, text: str) -> None:
    variables = _Variables(path)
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
