"""The variables that no call names, because a loader reads the whole environment.

The project's documents name them, and its code bears them out.
"""

import re
from collections.abc import Iterator, Sequence, Set
from posixpath import basename, dirname

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.offsets import lines_at
from cartographer.analysis.running.systems import kind_of_key
from cartographer.records.configuration import SettingUse
from cartographer.records.spelling import letters

_VARIABLE = re.compile(r"[A-Z](?<!\w[A-Z])[A-Z\d]*(?:_+[A-Z\d]+)+\b|\b(?:PORT|HOST|DEBUG)\b")
# What follows is a value, as in `SECRET=CHANGE_ME`.
_ASSIGNMENT = re.compile(r"[A-Z]{2}(?:=|: )[\"']?")
_HOLDS_SETTINGS = re.compile(
    r"(?:^|[/_.-])(?:conf|config|configuration|settings|env|envvars?|environment)[/_.-]", re.I
)
# Each branch opens with a plain letter, which lets the search skip ahead.
_READS_ENVIRONMENT = re.compile(
    r"Environ|environ|Get[Ee]nv|get[Ee]nv|process\.env|env::var|ENV\b(?<!\wENV)"
)
_DOCUMENT = re.compile(r"\.(?:md|mdx|rst|adoc|ini|ya?ml|toml|sample|[15])$")
_ON_SETTINGS = re.compile(r"^readme|conf|env|setting|install|compose|docker|hosting|\.[15]$")
_MOST_DOCUMENTS = 30
# So many variables must be known keys behind one prefix before it is taken for the project's.
_FEWEST_PREFIXED = 3


def documented_keys(codebase: Codebase, uses: Sequence[SettingUse]) -> Iterator[SettingUse]:
    held = list(_in_code_of_settings(codebase, uses))
    if held or any(not use.name.isupper() for use in uses):
        documented, known = _documented(codebase), {use.name for use in uses}
        named = known | documented.keys()
        yield from (use for use in held if use.name in named or _is_of_environment(codebase, use))
        yield from _as_variables(
            uses, [use for use in documented.values() if use.name not in known]
        )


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
    code = re.sub(r"`[^`$]*`", "", line)  # A docstring may quote a key as an example.
    return any(form in code for form in (f'"{name}"', f"'{name}'", f".{name}", f" {name}:"))


def _is_of_environment(codebase: Codebase, use: SettingUse) -> bool:
    """As in `env.PORT` on a copy of it, or `PORT = "PORT"` in a list of its keys."""
    line = codebase.lines(use.file)[use.line - 1]
    is_listed = line.count(use.name) == 2 and basename(use.file).lower().startswith("env")
    return is_listed or f"env.{use.name}" in line or f"environment.{use.name}" in line


def _as_variables(
    uses: Sequence[SettingUse], documented: Sequence[SettingUse]
) -> Iterator[SettingUse]:
    """`SHOP_MAIL_HOST` sets the key `mail.host`, and so `SHOP_` marks the project's variables."""
    by_letters = grouped(uses, lambda use: letters(use.name))
    for prefix, variables in grouped(documented, lambda use: use.name.partition("_")[0]).items():
        behind = {each: by_letters[letters(each.name.removeprefix(prefix))] for each in variables}
        is_own = sum(map(bool, behind.values())) >= _FEWEST_PREFIXED and not kind_of_key(prefix)
        for each in variables:
            same = by_letters[letters(each.name)] if "_" in each.name else []
            if is_own and not same:
                same = behind[each] or [each]
            yield from (replace(use, name=each.name) for use in same)


def _documented(codebase: Codebase) -> dict[str, SettingUse]:
    """Each variable, where a document first names it."""
    documents = filter(_DOCUMENT.search, codebase.tree.paths)
    paths = [path for path in documents if _ON_SETTINGS.search(path.lower())]
    paths.sort(key=lambda path: (path.endswith((".yml", ".yaml")), len(path)))
    found: dict[str, SettingUse] = {}
    for path in paths[:_MOST_DOCUMENTS]:
        text = codebase.tree.read(path)
        values = {each.end() for each in _ASSIGNMENT.finditer(text)}
        named = [each for each in _VARIABLE.finditer(text) if each.start() not in values]
        for match, line in zip(
            named, lines_at(text, [each.start() for each in named]), strict=True
        ):
            found.setdefault(match[0], SettingUse(match[0], path, line, "example"))
    return found
