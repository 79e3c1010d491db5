"""What a Cargo.toml declares: a package's crates, its dependencies and its commands."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from posixpath import dirname

from cartographer.languages.manifests import task_commands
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
from cartographer.records.layout import Command

_PROGRAM = re.compile(r"src/bin/([^/]+?)(?:/main)?\.rs")
_OTHER_ROOT = re.compile(r"build\.rs|(tests|examples|benches)/[^/]+(/main)?\.rs")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


@dataclass(frozen=True)
class CargoPackage:
    manifest: str
    table: Table
    library: str | None  # The root file of its library.
    programs: dict[str, str]  # The root file of each binary, by name.
    other_roots: list[str]

    @property
    def name(self) -> str:
        return text_at(self.table, "package", "name")

    @property
    def library_name(self) -> str:
        return as_identifier(text_at(self.table, "lib", "name") or self.name)

    @property
    def is_edition_2015(self) -> bool:
        """Cargo's default, in which the path of a `use` starts at the crate's root."""
        return bool(self.name) and value_at(self.table, "package", "edition") in (None, "2015")

    def dependencies(self) -> Iterator[tuple[str, object]]:
        """Each dependency's name in the manifest, and what is said of it."""
        holders = [self.table, value_at(self.table, "workspace")]
        for holder in (*holders, *table_at(self.table, "target").values()):
            for kind in _DEPENDENCY_TABLES:
                yield from table_at(holder, kind).items()

    def member_patterns(self) -> list[str]:
        """The folders of its workspace members and path dependencies, which may hold `*`."""
        paths = [text_at(dependency, "path") for _, dependency in self.dependencies()]
        members = [*texts_at(self.table, "workspace", "members"), *filter(None, paths)]
        return [join(dirname(self.manifest), member) for member in members]

    def commands(self, reader: ManifestReader) -> list[Command]:
        scope = " --workspace" if "workspace" in self.table else ""
        commands = [
            *task_commands(reader, dirname(self.manifest)),
            Command("build", "cargo build", self.manifest),
            Command("test", f"cargo test{scope}", self.manifest),
        ]
        default = text_at(self.table, "package", "default-run") or self.name
        if len(self.programs) == 1:
            commands.append(Command("run", "cargo run", self.manifest))
        elif default in self.programs:
            commands.append(
                Command("run", f"cargo run --bin {shlex.quote(default)}", self.manifest)
            )
        return commands


def read_package(reader: ManifestReader, manifest: str, paths: Sequence[str]) -> CargoPackage:
    """Read a manifest, given the Rust files that lie under it and under no other."""
    table, folder = reader.toml(manifest), dirname(manifest)
    inside = {path.removeprefix(f"{folder}/"): path for path in paths}
    found = {text_at(table, "package", "name"): inside.get("src/main.rs")}
    found |= {m[1]: path for name, path in inside.items() if (m := _PROGRAM.fullmatch(name))}
    programs: dict[str, str] = {}
    for binary in list_at(table, "bin"):
        name, stated = text_at(binary, "name"), text_at(binary, "path")
        path = join(folder, stated) if stated else found.get(name) or inside.get("src/main.rs")
        if path in reader.paths:
            programs[name] = path
    if value_at(table, "package", "autobins") is not False:
        programs |= {n: p for n, p in found.items() if p and p not in programs.values()}
    library = join(folder, text_at(table, "lib", "path") or "src/lib.rs")
    others = [path for name, path in inside.items() if _OTHER_ROOT.fullmatch(name)]
    return CargoPackage(
        manifest, table, library if library in reader.paths else None, programs, others
    )


def as_identifier(name: str) -> str:
    return name.replace("-", "_")
