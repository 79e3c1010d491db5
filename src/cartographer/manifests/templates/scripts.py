"""The requests that a template's inline script sends, as far as each call shows its address."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cartographer.manifests.templates.embedding import after_brackets, has_snippet
from cartographer.manifests.templates.helpers import names_site_root
from cartographer.manifests.templates.syntaxes import Sender, senders
from cartographer.manifests.templates.tokens import Call, Tokens, call_at, split, tokenize
from cartographer.records.endpoints import UNKNOWN

_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`[^`]*`"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_ASSIGNMENT = re.compile(r"(?<![\w$.])([\w$]+) *(\+?)=(?![=>])(?=([^;\n]{0,300}))")
_NAVIGATION = re.compile(r"\blocation(?:\.href)? *=(?!=)([^;\n]{1,300})")
_INTERPOLATION = re.compile(r"\$\{([^{}]*)\}")


class ScriptRequest(NamedTuple):
    method: str  # As written.
    address: str  # As an attribute would hold it, with UNKNOWN for what the script computes.
    lines_before: int


def script_requests(script: str) -> Iterator[ScriptRequest]:
    """A call whose method is computed is left out."""
    if not _sending().search(script) and "location" not in script:
        return
    code = _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), script)
    constants = _constants(code)
    for found in _NAVIGATION.finditer(code):
        yield ScriptRequest("GET", _address(tokenize(found[1])), code.count("\n", 0, found.start()))
    for found in _sending().finditer(code):
        sender = senders()[(found.lastindex or 1) - 1]
        call = call_at(tokenize("send" + code[found.end() : after_brackets(code, found.end())]), 0)
        method = _method(sender, call)
        address = next((call.arguments[at] for at in sender.address if at in call.arguments), ())
        if method and address:
            if len(address) == 1 and address[0].kind == "name" and address[0].text in constants:
                address = tokenize(constants[address[0].text])
            yield ScriptRequest(method, _address(address), code.count("\n", 0, found.start()))


@cache
def _sending() -> re.Pattern[str]:
    """Has one group for each sender, and ends at the call's opening bracket."""
    callees = "|".join(f"({sender.callee})" for sender in senders())
    return re.compile(rf"(?<![\w$.])(?:window\.)?(?:{callees})\s*(?=\()")


def _constants(code: str) -> dict[str, str]:
    """The code of each variable's value, or nothing for one that is assigned again."""
    values: dict[str, str] = {}
    for name, appends, value in _ASSIGNMENT.findall(code):
        values[name] = "" if appends or name in values else value
    return values


def _method(sender: Sender, call: Call) -> str:
    for place in sender.method_at:
        if stated := call.arguments.get(place):
            return stated[0].text if len(stated) == 1 and stated[0].kind == "string" else ""
    options = call.arguments.get(sender.options)
    if options is None:
        return sender.method
    # A variable, a spread or a shorthand may hold any method.
    hides_method = options[0].text != "{" or any(
        entry[0].text in (".", *sender.method_at) for entry in split(options[0].inner, ",")
    )
    return "" if hides_method else sender.method


def _address(tokens: Tokens) -> str:
    if len(tokens) == 3 and (tokens[0].text, tokens[1].text) == ("new", "URL"):
        tokens = call_at(tokens, 1).arguments.get("0", ())
    if any(token.kind == "mark" and token.text == "?" for token in tokens):
        return ""
    texts: list[str] = []
    for term in split(tokens, "+"):
        written = "".join(token.text for token in term)
        if len(term) == 1 and term[0].kind == "string":
            for index, piece in enumerate(_INTERPOLATION.split(written)):
                texts.append(_computed(piece, texts) if index % 2 else piece)
        else:
            texts.append(written if has_snippet(written) else _computed(written, texts))
    return "".join(texts)


def _computed(code: str, before: list[str]) -> str:
    return "" if not any(before) and names_site_root(code) else UNKNOWN
