"""The keys in files of settings, and the variables that those files refer to.

A real `.env` is never among a tree's paths. Only the examples that stand for one are read.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from posixpath import basename, dirname, split

import tomli
from msgspec.structs import replace

from cartographer.manifests import shell
from cartographer.manifests.formats import (
    Table,
    line_naming,
    parse_ini,
    parse_json,
    parse_properties,
    parse_yaml,
)
from cartographer.manifests.reader import ManifestReader, table_at
from cartographer.records.configuration import SettingUse, is_key
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.files import AUXILIARY

_EXAMPLE = r"(?:example|sample|template|dist|defaults?)"
ENV_EXAMPLE = re.compile(rf"(?:[\w-]*\.)?env[._-]{_EXAMPLE}[\w.-]*|\.?{_EXAMPLE}\.env")
"""The name of a file that is meant to be copied to `.env`."""

_FORMAT = r"(?:ya?ml|toml|json|ini|cfg|conf|properties)"
# A file for the operator to copy, as in `config.example.yml` and `shop.toml.sample`.
_SAMPLE = re.compile(rf"(?:^|[._-]){_EXAMPLE}(?:[._-]|$)")
_OF_SETTINGS = re.compile(
    r"(?<![a-z])conf|settings|^(?:app|parameters)\.|(?<!default)\.(?:toml|ini|properties)"
)
# Deeper down, a file with so plain a name is usually some tool's.
_OWN = re.compile(
    rf"(?:(?:[\w-]+/)?conf(?:igs?)?/)?(?:(?:config|settings|default)\.{_FORMAT}|app\.ini)"
)
_PROPERTIES = re.compile(r"(?:application|bootstrap)(-[\w-]+)?\.(?:properties|ya?ml)")
# How a value refers to a variable: in Spring, Compose, HOCON, ERB, and Symfony or Prisma.
_PLACEHOLDER = re.compile(r"\$\{(?P<name>[A-Z][A-Z\d_]*)(?::(?P<default>[^${}]*))?\}")
_INTERPOLATION = re.compile(r"\$\{(?P<name>\w+):?\?")
_SUBSTITUTION = re.compile(r"\$\{\??(?P<name>[A-Z][A-Z\d_]*)\}")
_EMBEDDED = re.compile(
    r"""ENV(?:\[|\.fetch\(?\s*)["'](?P<name>\w+)["']"""
    r"""(?:(?:,|\)\s*\{|\]\s*\|\|)\s*["']?(?P<default>(?<=["'])[^"'\#]*(?=["'])|\d+|true|false))?"""
)
_ENV_CALL = re.compile(r"""\benv\((?:[\w.]*:)*"?(?P<name>[A-Z][A-Z\d_]*)"?\)""")
# The build replaces `@project.version@`, which YAML does not allow as a value.
_BUILD_PROPERTY = re.compile(r"@([\w.-]+)@")
# These sections of appsettings.json are the host's, and the same in every project.
_BOILERPLATE = ("Logging", "AllowedHosts", "Serilog", "$schema")
# Spares nearly every path the other patterns.
_MAY_HOLD_SETTINGS = re.compile(rf"env|\.(?:{_FORMAT}|prisma)\b")
_MOST_KEYS = 500
_Read = Callable[[ManifestReader, str], Iterator[SettingUse]]


def read_settings_files(reader: ManifestReader) -> Iterator[SettingUse]:
    for path in filter(_MAY_HOLD_SETTINGS.search, reader.tree.paths):
        if not AUXILIARY.search(path):
            uses = (use for read in _readers_of(reader, path) for use in read(reader, path))
            yield from (use for use in uses if is_key(use.name))


def _readers_of(reader: ManifestReader, path: str) -> Iterator[_Read]:
    folder, name = split(path)
    is_yaml = name.endswith((".yml", ".yaml", ".yml.sample", ".yml.example"))
    # A Spring Cloud Config server keeps a file for each service beside the shared one.
    is_served = basename(dirname(folder)) == "resources" and is_yaml
    is_served &= f"{folder}/application.yml" in reader.paths
    if ENV_EXAMPLE.fullmatch(name):
        yield _env_example
    elif name.startswith("appsettings.") and name.endswith(".json"):
        yield _app_settings
    elif is_served or ("/resources/" in path and _PROPERTIES.fullmatch(name)):
        yield _properties
    elif name in ("application.conf", "reference.conf"):
        yield partial(_references, form=_SUBSTITUTION)
    elif name.endswith(".prisma"):
        yield _prisma
    elif name in ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"):
        yield _compose
    elif _OWN.fullmatch(path) or (_SAMPLE.search(name) and _OF_SETTINGS.search(name)):
        yield _sample
    if is_yaml and "/config/" in f"/{path}" and "/locales/" not in path:
        yield from (partial(_references, form=_EMBEDDED), _symfony)


def _sample(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """Its values may be anyone's, so they are no defaults."""
    text = reader.text(path)
    parse = next(filter(None, map(_PARSERS.get, reversed(basename(path).split(".")))), None)
    try:
        table = table_at(parse(text)) if parse else {}
    except (ValueError, RecursionError):  # It may be a template for some tool to fill.
        return
    # Symfony and Rails put one heading above all the keys.
    table = table_at(table, "parameters") or table_at(table, "production") or table
    for key, value in islice(_flattened(table, "."), _MOST_KEYS):
        line = getattr(value, "line", 0) or line_naming(text, key.rpartition(".")[2])
        yield SettingUse(key, path, line, "example", sample=str(value))


def _parse_loose_ini(text: str) -> Table:
    """It may have keys before its first section."""
    sections = parse_ini(f"[.]\n{text}")
    return table_at(sections.pop(".")) | sections


_PARSERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("yml", "yaml"), parse_yaml),
    **dict.fromkeys(("ini", "cfg", "conf"), _parse_loose_ini),
    "toml": tomli.loads,
    "json": parse_json,
    "properties": parse_properties,
}


def _env_example(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """A line that is commented out documents a key too."""
    comment: list[str] = []
    for number, line in enumerate(reader.text(path).split("\n"), start=1):
        text = line.lstrip("# \t").removeprefix("export ").strip()
        name, equals, value = text.partition("=")
        if equals and name.strip().isidentifier() and name.isupper():
            is_set = not line.lstrip().startswith("#")
            sample = " ".join(shell.split(value)) if is_set else ""
            yield SettingUse(
                name.strip(), path, number, "example", sample=sample, comment=" ".join(comment)
            )
        comment = [*comment, text] if not equals and any(map(str.isalpha, text)) else []


def _properties(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """Only the file without a profile gives defaults."""
    text = reader.text(path)
    has_profile = "-" in basename(path)
    for key, value in read_properties(reader, path):
        line = getattr(value, "line", 0) or line_naming(text, key)
        uses = []
        # One placeholder's default may hold others, so they are filled from the inside.
        while found := _PLACEHOLDER.search(value):
            name, default = found.groups()
            required = default is None and not has_profile and value.count("${") == 1
            uses.append(SettingUse(name, path, line, "file", "", _known(default), required))
            value = value.replace(found[0], UNKNOWN if default is None else default)
        for use in (SettingUse(key, path, line, "file", default=_known(value)), *uses):
            yield replace(use, default=None, sample=use.default or "") if has_profile else use


def _known(value: str | None) -> str | None:
    return None if value is None or value == UNKNOWN else str(value)


def read_properties(reader: ManifestReader, path: str) -> Iterator[tuple[str, str]]:
    """The keys and values of a JVM framework's `.properties` or YAML file."""
    parser = parse_properties if path.endswith(".properties") else _parse_filtered_yaml
    return _flattened(reader.parse(path, parser), ".")


def _parse_filtered_yaml(text: str) -> object:
    # Gradle's `expand` needs a placeholder escaped, and removes the backslash.
    return parse_yaml(_BUILD_PROPERTY.sub(r"${\1}", text).replace("\\${", "${"))


def _app_settings(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    text, is_base = reader.text(path), basename(path) == "appsettings.json"
    for key, value in _flattened(reader.json(path), ":"):
        if not key.startswith(_BOILERPLATE):
            use = SettingUse(key, path, line_naming(text, key.rpartition(":")[2]), "file")
            yield replace(use, default=value) if is_base else replace(use, sample=value)


def _prisma(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    yield from (replace(use, required=True) for use in _references(reader, path, _ENV_CALL))


def _symfony(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """Its defaults are in a committed `.env`, which is never read."""
    yield from (replace(use, fallback=True) for use in _references(reader, path, _ENV_CALL))


def _compose(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """The variables without which Compose refuses to start."""
    for use in _references(reader, path, _INTERPOLATION):
        yield replace(use, origin="example", required=True)


def _references(reader: ManifestReader, path: str, form: re.Pattern[str]) -> Iterator[SettingUse]:
    for number, line in enumerate(reader.text(path).split("\n"), start=1):
        for found in () if line.lstrip().startswith(("#", "//")) else form.finditer(line):
            default = found.groupdict().get("default")
            yield SettingUse(found["name"], path, number, "file", default=default)


def _flattened(table: Table, separator: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each single value in nested tables, under the keys that lead to it."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, separator, f"{prefix}{key}{separator}")
        elif isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, int | float):
            yield prefix + key, str(value).lower()
