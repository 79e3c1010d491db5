"""The repository's own settings: cartographer.toml, or `[tool.cartographer]` in pyproject.toml."""

import re

import msgspec

from cartographer.errors import SettingsError
from cartographer.records.settings import Settings
from cartographer.sources.patterns import is_valid
from cartographer.sources.tree import SourceTree

_MENTION = re.compile(r"^[ \t\[]*(?:tool[ .\"']+)?cartographer[\"' ]*[].=]", re.MULTILINE)
_PATTERNS = ("include", "exclude")
_LISTS = (*_PATTERNS, "entrypoints", "journeys")


def read_settings(tree: SourceTree) -> Settings:
    """The settings of the first file that has any, or the defaults."""
    if text := tree.read("cartographer.toml"):
        table = _parse("cartographer.toml", text)
        # People move the section over from pyproject.toml with its heading.
        return _convert("cartographer.toml", _section(table, default=table))
    # A broken pyproject.toml stops the run only if it holds settings that would be lost.
    if _mentions_cartographer(tree, "pyproject.toml") and _MENTION.search(
        text := tree.read("pyproject.toml")
    ):
        table = _parse("pyproject.toml", text)
        return _convert("pyproject.toml, [tool.cartographer]", _section(table, default={}))
    return Settings()


def _mentions_cartographer(tree: SourceTree, path: str) -> bool:
    """Searches the bytes, UTF-16 too, so that an unchanged run need not load the decoder."""
    content = tree.read_bytes(path)
    return isinstance(content, bytes) and b"cartographer" in content.replace(b"\0", b"")


def _parse(path: str, text: str) -> dict[str, object]:
    import tomli

    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path} is not valid TOML: {error}.") from None


def _section(table: dict[str, object], default: object) -> object:
    tools = table.get("tool")
    return tools.get("cartographer", default) if isinstance(tools, dict) else default


def _convert(place: str, table: object) -> Settings:
    if not isinstance(table, dict):
        raise SettingsError(f"{place}: expected a table of settings.")
    values = {name: _checked(place, name, value) for name, value in table.items()}
    return msgspec.convert(values, Settings)


def _checked(place: str, name: str, value: object) -> str | list[str]:
    known = Settings.__struct_fields__
    if name not in known:
        from difflib import get_close_matches

        close = get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"The settings are {', '.join(known)}."
        raise SettingsError(f"{place}: there is no setting {name!r}. {hint}")
    if name not in _LISTS:
        if not isinstance(value, str):
            raise SettingsError(f"{place}: {name} must be a string.")
        return value
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise SettingsError(f"{place}: {name} must be a list of strings.")
    if name in _PATTERNS and (malformed := [item for item in items if not is_valid(item)]):
        raise SettingsError(f"{place}: {malformed[0]!r} in {name} is not a valid pattern.")
    return items
