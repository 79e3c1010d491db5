"""The keys in files of settings, and the variables that those files refer to.

A real `.env` is never among a tree's paths. Only the examples that stand for one are read.
"""

import re
from collections.abc import Callable, Iterator
from posixpath import basename

from msgspec.structs import replace

from cartographer.manifests import shell
from cartographer.manifests.formats import Table, line_naming, parse_properties, parse_yaml
from cartographer.manifests.reader import ManifestReader
from cartographer.records.configuration import SettingUse, is_key
from cartographer.records.files import AUXILIARY

_EXAMPLE = r"(?:example|sample|template|dist|defaults?)"
ENV_EXAMPLE = re.compile(rf"(?:[\w-]*\.)?env[._-]{_EXAMPLE}[\w.-]*|\.?{_EXAMPLE}\.env")
"""The name of a file that is meant to be copied to `.env`."""

_PROPERTIES = re.compile(r"(?:application|bootstrap)(-[\w-]+)?\.(?:properties|ya?ml)")
# How a value refers to a variable: in Spring, in Compose, in ERB, and in Symfony or Prisma.
_PLACEHOLDER = re.compile(r"\$\{(?P<name>[A-Z][A-Z\d_]*)(?::(?P<default>[^${}]*))?[}$]")
_INTERPOLATION = re.compile(r"\$\{(?P<name>\w+):?\?")
_EMBEDDED = re.compile(
    r"""ENV(?:\[|\.fetch\(?\s*)["'](?P<name>\w+)["']"""
    r"""(?:(?:,|\)\s*\{|\]\s*\|\|)\s*["']?(?P<default>(?<=["'])[^"'\#]*(?=["'])|\d+|true|false))?"""
)
_ENV_CALL = re.compile(r"""\benv\((?:[\w.]*:)*"?(?P<name>[A-Z][A-Z\d_]*)"?\)""")
# The build replaces `@project.version@`, which YAML does not allow as a value.
_BUILD_PROPERTY = re.compile(r"@([\w.-]+)@")
# These sections of appsettings.json are the host's, and the same in every project.
_BOILERPLATE = ("Logging", "AllowedHosts", "Serilog", "$schema")


def read_settings_files(reader: ManifestReader) -> Iterator[SettingUse]:
    for path in reader.tree.paths:
        read = _reader_of(path)
        if read and not AUXILIARY.search(path):
            yield from (use for use in read(reader, path) if is_key(use.name))


def _reader_of(path: str) -> Callable[[ManifestReader, str], Iterator[SettingUse]] | None:
    name = basename(path)
    if "env" in name and ENV_EXAMPLE.fullmatch(name):
        return _env_example
    if name.startswith("appsettings.") and name.endswith(".json"):
        return _app_settings
    if "/resources/" in path and _PROPERTIES.fullmatch(name):
        return _properties
    if name.endswith(".prisma"):
        return _prisma
    is_yaml = name.endswith((".yml", ".yaml", ".yml.sample", ".yml.example"))
    if is_yaml and "compose" in name:
        return _compose
    is_configuration = "/config/" in f"/{path}" and "/locales/" not in path
    return _framework_yaml if is_yaml and is_configuration else None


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
        uses = [SettingUse(key, path, line, "file", default=_resolved(value))]
        for found in _PLACEHOLDER.finditer(value):
            required = found[0] == f"${{{found['name']}}}" and not has_profile
            uses.append(
                SettingUse(found["name"], path, line, "file", "", found["default"], required)
            )
        for use in uses:
            yield replace(use, default=None, sample=use.default or "") if has_profile else use


def read_properties(reader: ManifestReader, path: str) -> Iterator[tuple[str, str]]:
    """The keys and values of a JVM framework's `.properties` or YAML file."""
    parser = parse_properties if path.endswith(".properties") else _parse_filtered_yaml
    return _flattened(reader.parse(path, parser), ".")


def _parse_filtered_yaml(text: str) -> object:
    # Gradle's `expand` needs a placeholder escaped, and removes the backslash.
    return parse_yaml(_BUILD_PROPERTY.sub(r"${\1}", text).replace("\\${", "${"))


def _resolved(value: str) -> str:
    """A value while no variable is set."""
    return _PLACEHOLDER.sub(lambda found: found["default"] or found[0], str(value))


def _app_settings(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """As variables, in which `__` separates the sections."""
    text, is_base = reader.text(path), basename(path) == "appsettings.json"
    for key, value in _flattened(reader.json(path), "__"):
        if not key.startswith(_BOILERPLATE):
            use = SettingUse(key, path, line_naming(text, key.rpartition("__")[2]), "file")
            yield replace(use, default=value) if is_base else replace(use, sample=value)


def _prisma(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    yield from (replace(use, required=True) for use in _references(reader, path, _ENV_CALL))


def _compose(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    """The variables without which Compose refuses to start."""
    for use in _references(reader, path, _INTERPOLATION):
        yield replace(use, origin="example", required=True)


def _framework_yaml(reader: ManifestReader, path: str) -> Iterator[SettingUse]:
    yield from _references(reader, path, _EMBEDDED)
    yield from _references(reader, path, _ENV_CALL)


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
