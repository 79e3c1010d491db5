"""The variables that no call names, because a loader reads the whole environment.

The project's documents name them, and its code bears them out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from posixpath import basename, dirname

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.running.systems import kind_of_key
from cartographer.records.configuration import SettingUse

_VARIABLE = re.compile(r"[A-Z](?<!\w[A-Z])[A-Z\d]*(?:_+[A-Z\d]+)+\b|\b(?:PORT|HOST|DEBUG)\b")
_HOLDS_SETTINGS = re.compile(
    r"(?:^|[/_.-])(?:conf|config|configuration|settings|env|envvars?|environment)[/_.-]", re.I
)
_READS_ENVIRONMENT = re.compile(r"[Ee]nviron|[Gg]et[Ee]nv|process\.env|env::var|\bENV\b")
_DOCUMENT = re.compile(r"\.(?:md|mdx|rst|adoc|ini|ya?ml|toml|sample|[15])$")
_ON_SETTINGS = re.compile(r"^readme|conf|env|setting|install|compose|docker|hosting|\.[15]$")
_MOST_DOCUMENTS = 30
# So many variables must be known keys behind one prefix before it is taken for the project's.
_FEWEST_PREFIXED = 3


def documented_keys(codebase: Codebase, uses: Sequence[SettingUse]) -> Iterator[SettingUse]:
    held = list(_in_code_of_settings(codebase, uses))
    if held or any(not use.name.isupper() for use in uses):
        documented = _documented(codebase) | {use.name for use in uses}
        yield from (
            use for use in held if use.name in documented or _is_of_environment(codebase, use)
        )
        yield from _as_variables(uses, documented)


def _in_code_of_settings(codebase: Codebase, uses: Sequence[SettingUse]) -> Iterator[SettingUse]:
    """Each name in capitals that is quoted there, or is the member of an object or class."""
    known = {use.name for use in uses if use.origin == "code"}
    for paths in grouped(filter(_HOLDS_SETTINGS.search, codebase.subject), dirname).values():
        if any(_READS_ENVIRONMENT.search(codebase.text(path)) for path in paths):
            for path in paths:
                for number, name in _names_in(codebase.lines(path), known):
                    symbol = codebase.symbol_at(path, number).id
                    yield SettingUse(name, path, number, symbol=symbol, fallback=True)


def _names_in(lines: Sequence[str], known: Set[str]) -> Iterator[tuple[int, str]]:
    """A name beside a known key only holds its value."""
    for number, line in enumerate(lines, start=1):
        names = [] if line.lstrip().startswith(("#", "/", "*")) else _VARIABLE.findall(line)
        if known.isdisjoint(names):
            yield from ((number, name) for name in names if _is_key_in(line, name))


def _is_key_in(line: str, name: str) -> bool:
    return any(form in line for form in (f'"{name}"', f"'{name}'", f".{name}", f" {name}:"))


def _is_of_environment(codebase: Codebase, use: SettingUse) -> bool:
    """As in `env.PORT` on a copy of it, or `PORT = "PORT"` in a list of its keys."""
    line = codebase.lines(use.file)[use.line - 1]
    is_listed = line.count(use.name) == 2 and basename(use.file).lower().startswith("env")
    return is_listed or f"env.{use.name}" in line or f"environment.{use.name}" in line


def _as_variables(uses: Sequence[SettingUse], documented: Set[str]) -> Iterator[SettingUse]:
    """`SHOP_MAIL_HOST` sets the key `mail.host`."""
    by_letters = grouped(uses, lambda use: _letters(use.name))
    unknown = sorted(documented - {use.name for use in uses})
    behind = {name: by_letters.get(_letters(name.partition("_")[2]), []) for name in unknown}
    prefixes = Counter(name.partition("_")[0] for name in unknown if behind[name])
    for name in unknown:
        prefix = name.partition("_")[0]
        is_prefixed = prefixes[prefix] >= _FEWEST_PREFIXED and not kind_of_key(prefix)
        same = by_letters.get(_letters(name), []) if "_" in name else []
        yield from (
            replace(use, name=name) for use in same or (behind[name] if is_prefixed else ())
        )


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _documented(codebase: Codebase) -> set[str]:
    paths = [
        p for p in filter(_DOCUMENT.search, codebase.tree.paths) if _ON_SETTINGS.search(p.lower())
    ]
    paths.sort(key=lambda path: (path.endswith((".yml", ".yaml")), len(path)))
    texts = map(codebase.tree.read, paths[:_MOST_DOCUMENTS])
    return {name for text in texts for name in _VARIABLE.findall(text)}
