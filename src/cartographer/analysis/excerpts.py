"""Excerpts of the repository's code, and one-sentence summaries of its documentation."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase
from cartographer.records.graph import Symbol
from cartographer.records.map import Excerpt, KeySymbol
from cartographer.redaction import redact_recognised

# Longer lines are data or minified code, which nobody reads in an excerpt.
_LONGEST_LINE = 200
# In lines. A secret, such as a private key, may start this far above an excerpt.
_LONGEST_SECRET = 100
# With the call that leads to it, a definition has to fit on a screen.
_DEFINITION_LINES = 12
_HEAD_LINES = 3
# A summary has to fit on two lines of a page.
_LONGEST_SUMMARY = 200

# A full stop ends a sentence before a capital, or after a word too long to be an abbreviation.
_SENTENCE_END = re.compile(
    r"[.!?。](?:(?<=。)|(?<=[a-z]{5}\.)(?<!approx\.)(?=\s)"
    r"|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\betc.)(?=\s+(?:[^a-z\s]|http)|$))"
)
# A quick test that lets most comments skip the slower patterns below.
_ANY_MARKUP = re.compile(r"[`<@\\\[:]")
# The ways in which comments mark code: Sphinx, Javadoc and JSDoc, rustdoc, XML, KDoc, Doxygen.
_CODE_MARKUP = re.compile(
    r"(?::[a-z]+){1,2}:`[~.]*([^`<]+)[^`]*`|``([^`]+)``"
    r"|\{@link(?:plain)? [\w.#]+ ([^{}|]+)\}|\{@(?:code|link|linkplain|literal|value) #?([^{}]+)\}"
    r"|\[`([^`]+)`\](?:\([^()]*\))?|<(?:code|c|tt)>([^<]+)</\w+>"
    r"|<(?:see|paramref|typeparamref) \w+=\"([^\"]+)\" ?/>|(?<!\S)\\[cp] (\w+)"
    r"|(`[^`]+`)|(?<![\w\]])\[([A-Za-z][\w.]*)\](?![(\[\w])"
)
# Markup that only lays text out, and the tags that follow a description.
_LAYOUT = re.compile(
    r"</?(?:p|b|i|em|strong|br|para|summary|a)(?: [^<>]*)?/?>|\{@inheritDoc\}"
    r"|(?<!\S)[\\@](?:brief|rst|endrst|file(?:overview)?)\b"
    r"|(?<!\S)(?:[\\@](?:param|returns?|throws|author|since|see)\b|:param ).*",
    re.DOTALL,
)
# The markup of a component in these files is one symbol, which has no name of its own.
_COMPONENTS = (".vue", ".svelte", ".astro")
_LEGAL_NOTICE = re.compile(r"copyright|licensed (?:under|to)|spdx-|©", re.IGNORECASE)


def excerpt(codebase: Codebase, file: str, line: int, before: int = 2, after: int = 4) -> Excerpt:
    """The lines around `line`."""
    first = max(1, line - before)
    lines = _redacted_lines(codebase, file, first, line + after)
    text = "\n".join(_cut(text, _LONGEST_LINE) for text in lines).rstrip()
    known = codebase.files.get(file)
    around = (s.end_line for s in codebase.symbols_in[file] if s.line <= line <= s.end_line)
    end = min(len(codebase.lines(file)), min(around, default=len(codebase.lines(file))))
    remaining = max(0, end - first - text.count("\n"))
    return Excerpt(file, first, known.language if known else "", text, remaining)


def _redacted_lines(codebase: Codebase, file: str, first: int, last: int) -> list[str]:
    """A secret may begin above the first line, but not above the start of a definition."""
    starts = (symbol.line for symbol in codebase.symbols_in[file] if symbol.line <= first)
    start, lines = max(starts, default=1), codebase.lines(file)
    top = max(start, first - _LONGEST_SECRET)
    source = "\n".join(lines[top - 1 : last])
    if "\n".join(lines[start - 1 : top - 1]).count('"""') % 2:
        source = '"""' + source  # Otherwise the docstring's end would be taken for a start.
    return codebase.redactor.code(source).split("\n")[first - top :]


def definition(codebase: Codebase, symbol: Symbol) -> tuple[Excerpt, ...]:
    """A symbol's first lines. Where its first call comes late, the lines between are left out."""

    def stretch(first: int, length: int) -> Excerpt:
        shown = excerpt(codebase, symbol.file, first, 0, min(length - 1, symbol.end_line - first))
        return replace(shown, remaining=max(0, symbol.end_line - first - shown.text.count("\n")))

    calls = [
        call.line for call in codebase.calls_from.get(symbol.id, ()) if call.rule != "decorator"
    ]
    calls += [leaving.line for leaving in codebase.exits_from.get(symbol.id, ())]
    body = min((line for line in calls if line <= symbol.end_line), default=symbol.line)
    if body < symbol.line + _DEFINITION_LINES - 1:
        return (stretch(symbol.line, _DEFINITION_LINES),)
    if symbol.kind == "module":  # A file has no signature, and often opens with its licence.
        return (stretch(body, _DEFINITION_LINES),)
    return stretch(symbol.line, _HEAD_LINES), stretch(body, _DEFINITION_LINES - _HEAD_LINES - 1)


def summary(symbol: Symbol) -> str:
    """The first sentence of a symbol's documentation."""
    return symbol.doc and first_sentence(symbol.doc)


def file_summary(codebase: Codebase, file: str) -> str:
    """The first sentence of a file's documentation, unless that is a notice or a banner."""
    symbols = codebase.symbols_in[file]
    text = summary(symbols[0]) if symbols else ""
    return "" if text.isupper() or _LEGAL_NOTICE.search(text) else text


# Many files open with the same notice, and overloads repeat each other.
@lru_cache(maxsize=1 << 10)
def first_sentence(text: str) -> str:
    text = redact_recognised(text)  # Once cut or joined, a secret could lose its shape.
    if _ANY_MARKUP.search(text):
        text = _CODE_MARKUP.sub(_in_backticks, _LAYOUT.sub("", text))
    text = " ".join(text.split())
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    return _cut(text, _LONGEST_SUMMARY)


def key_symbol(symbol: Symbol) -> KeySymbol:
    return KeySymbol(symbol.file, symbol.name, symbol.line, symbol.kind, summary(symbol))


def code(symbol: Symbol) -> str:
    """A symbol as prose names it. Top-level code and a nameless export go by their file."""
    if symbol.name == "default" or (
        symbol.name == "template" and symbol.file.endswith(_COMPONENTS)
    ):
        return f"`{posixpath.basename(symbol.file)}`"
    return f"`{symbol.file if symbol.kind == 'module' else symbol.name}`"


def listed(items: Iterable[str]) -> str:
    return ", ".join(items)


def _in_backticks(markup: re.Match[str]) -> str:
    return f"`{''.join(markup.groups('')).strip('` ')}`"


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
