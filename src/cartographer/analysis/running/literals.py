"""The keys of a project that loads the whole environment with code of its own.

No call names such a key. It counts if the code that holds settings quotes it, and the project's
documents or sample files name it too.
"""

import re
from collections.abc import Container, Iterator
from posixpath import dirname

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.records.configuration import SettingUse

_NAME = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+"
_QUOTED = re.compile(rf"""["']({_NAME}|PORT|HOST|DEBUG)["']""")
_HOLDS_SETTINGS = re.compile(r"(?:^|[/_.-])(?:conf|config|configuration|settings|env)(?:[/_.-])")
_READS_ENVIRONMENT = re.compile(r"[Ee]nviron|[Gg]et[Ee]nv|process\.env|env::var|\bENV\b")
_DOCUMENTS_SETTINGS = re.compile(
    r"(?:readme|conf|env|setting|install|compose)[^/]*\.(?:md|mdx|rst|ini|ya?ml|toml|sample)$|\.[15]$",
    re.IGNORECASE,
)
_MOST_DOCUMENTS = 30


def quoted_keys(codebase: Codebase, known: Container[str]) -> Iterator[SettingUse]:
    holders = grouped(filter(_HOLDS_SETTINGS.search, codebase.subject), dirname)
    quoted = [
        (path, number, name)
        for paths in holders.values()
        if any(_READS_ENVIRONMENT.search(codebase.text(path)) for path in paths)
        for path in paths
        for number, line in enumerate(codebase.lines(path), start=1)
        for name in _QUOTED.findall(line)
        if name not in known
    ]
    documented = _documented(codebase) if quoted else set()
    for path, line, name in quoted:
        if name in documented:
            around = [s for s in codebase.symbols_in[path] if s.line <= line <= s.end_line]
            symbol = around[-1] if around else codebase.symbols_in[path][0]
            yield SettingUse(name, path, line, symbol=symbol.id, fallback=True)


def _documented(codebase: Codebase) -> set[str]:
    paths = sorted(filter(_DOCUMENTS_SETTINGS.search, codebase.tree.paths), key=len)
    texts = map(codebase.tree.read, paths[:_MOST_DOCUMENTS])
    return {name for text in texts for name in re.findall(r"\b[A-Z][A-Z\d_]+\b", text)}
