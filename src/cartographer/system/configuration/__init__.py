"""The settings that one dialect's code reads."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.frameworks.rules import Environment
from cartographer.records.configuration import SettingUse, is_key
from cartographer.system.configuration.groups import bound_fields
from cartographer.system.configuration.reads import Reads
from cartographer.system.findings import nearest
from cartographer.system.reader import Reader


def settings_read(reader: Reader) -> Iterator[SettingUse]:
    """Each place that names a key, with the key as the operator sets it."""
    environments: dict[str, list[tuple[Environment, str, str]]] = {}
    for rule, match in reader.matches(Environment):
        for prefix in reader.each_at(rule, match, lambda r, m: reader.text(m.term, r.prefix)):
            found = environments.setdefault(reader.framework_of[rule].name, [])
            found.append((rule, prefix, match.term.unit.path))
    for found_by, use in (*Reads(reader).found(), *bound_fields(reader)):
        bindings = environments.get(reader.framework_of[found_by].name, [])
        name = use.name if found_by.absolute else _as_variable(use, bindings)
        if is_key(name):
            yield replace(use, name=name)


def _as_variable(use: SettingUse, bindings: Sequence[tuple[Environment, str, str]]) -> str:
    """A library may take two calls, one to name the prefix and one to read the environment."""
    bindings = [each for each in bindings if each[1]] or bindings
    closest = nearest(use.file, [path for _, _, path in bindings])
    if closest is None:
        return use.name
    rule, prefix, _ = bindings[closest]
    return (prefix + use.name.replace("-", "_").replace(".", rule.separator)).upper()
