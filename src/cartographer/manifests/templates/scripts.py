"""The requests that a template's inline script sends, as far as each call shows its address."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from cartographer.manifests.templates.embedding import after_brackets, has_snippet, without_snippets
from cartographer.manifests.templates.helpers import names_site_root
from cartographer.manifests.templates.syntaxes import Sender, exchanges, senders
from cartographer.manifests.templates.tokens import Call, Tokens, call_at, split, tokenize
from cartographer.records.endpoints import UNKNOWN

_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`[^`]*`"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_ASSIGNMENT = re.compile(r"(?<![\w$.])([\w$]+) *(\+?)=(?![=>])(?=([^;\n]{0,300}))")
_NAVIGATION = re.compile(r"\blocation(?:\.href)? *=(?!=)([^;\n]{1,300})")
_INTERPOLATION = re.compile(r"\$\{([^{}]*)\}")
# Thymeleaf writes an address into a script in this way, with or without a comment around it.
_INLINED_URL = re.compile(
    r"""['"]?(?:/\*)?\[\[@\{(/[\w/.-]*)(?:\([^\]\n]*)?\}\]\]"""
    r"""(?:\*/ *(?:"[^"\n]*"|'[^'\n]*'))?['"]?"""
)
_HANDED = re.compile(
    r"\b(?:(?P<call>\w*(?:ajax|request|api|load|save|submit|post|json)\w*) *\("
    r"|(?!\w*(?:base|redirect|return))(?:\w*url|ajax|endpoint) *:)(?=(?P<value>[^;\n]{1,300}))",
    re.IGNORECASE,
)
_VERBS = (
    ("POST", re.compile(r"(?i)^(?!get|load).*(?:post(?!s)|save|submit|upload)")),
    ("DELETE", re.compile(r"(?i)delete")),
    ("PUT", re.compile(r"^put|Put")),
    ("GET", re.compile(r"^get|Get|(?i:load)")),
)
_STATED = re.compile(r"""\b(?:type|method) *: *['"]((?i:get|post|put|patch|delete))['"]""")
# How many characters from an object's address its method is looked for.
_NEARBY = 200
# How many variables an address is followed through.
_DEEPEST = 3


class ScriptRequest(NamedTuple):
    method: str  # As written. Empty if the script does not show it.
    address: str  # As an attribute would hold it, with UNKNOWN for what the script computes.
    lines_before: int


def script_requests(script: str) -> Iterator[ScriptRequest]:
    """A call whose method is computed is left out."""
    if not (_sending().search(script) or _HANDED.search(script) or "location" in script):
        return
    code = _without_comments(script)
    constants = _constants(code)
    for found in _NAVIGATION.finditer(code):
        address = _address(tokenize(found[1]), constants)
        yield ScriptRequest("GET", address, code.count("\n", 0, found.start()))
    sent = set()
    for found in _sending().finditer(code):
        sender = senders()[(found.lastindex or 1) - 1]
        call = _call_after(code, found.end())
        given = next((call.arguments[at] for at in sender.address if at in call.arguments), ())
        sent.add(address := _address(given, constants))
        if address and (method := _method(sender, call)):
            yield ScriptRequest(method, address, code.count("\n", 0, found.start()))
    yield from (each for each in _handed(code, constants) if each.address not in sent)


def _handed(code: str, constants: dict[str, str]) -> Iterator[ScriptRequest]:
    """The addresses that are given to the application's own functions, or to a widget."""
    for found in _HANDED.finditer(code):
        given = split(tokenize("(" + found["value"])[0].inner, ",")[:1]
        if given and (address := _address(given[0], constants)):
            if found["call"]:
                method = next((m for m, words in _VERBS if words.search(found["call"])), "")
            else:
                before = code[max(0, found.start() - _NEARBY) : found.start()].rpartition("{")[2]
                after = re.split(
                    r"\}(?![\w/'\"`])|[{]\s", code[found.end() : found.end() + _NEARBY]
                )[0]
                stated = _STATED.search(before + after)
                method = stated[1] if stated else ""
            yield ScriptRequest(method, address, code.count("\n", 0, found.start()))


def script_messages(script: str) -> Iterator[tuple[Literal["serves", "uses"], str, int]]:
    """Each message's side and key, with the number of lines before it."""
    used = [each for each in exchanges() if re.search(each.callee, script)]
    code = _without_comments(script) if used else ""
    for exchange in used:
        for found in re.finditer(rf"(?:{exchange.callee})\s*(?=\()", code):
            name = _address(_call_after(code, found.end()).arguments.get("0", ()), _constants(code))
            name = without_snippets(name, UNKNOWN)
            if name.strip(UNKNOWN):
                key = exchange.key.format(name=name, lower=name.lower())
                yield exchange.side, key, code.count("\n", 0, found.start())


def _without_comments(script: str) -> str:
    script = _INLINED_URL.sub(r"'\1'", script)
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), script)


def _call_after(code: str, start: int) -> Call:
    return call_at(tokenize("send" + code[start : after_brackets(code, start)]), 0)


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


def _address(tokens: Tokens, constants: dict[str, str], depth: int = 0) -> str:
    if len(tokens) == 3 and (tokens[0].text, tokens[1].text) == ("new", "URL"):
        tokens = call_at(tokens, 1).arguments.get("0", ())
    if any(token.kind == "mark" and token.text == "?" for token in tokens):
        return ""
    address, is_at_root = "", False
    for piece, is_code in _pieces(tokens):
        if address or not is_code:
            address += UNKNOWN if is_code else piece
            continue
        value = tokenize(constants.get(piece, "") if depth < _DEEPEST else "")
        address = _address(value, constants, depth + 1) or UNKNOWN
        if address == UNKNOWN and names_site_root(piece):
            address, is_at_root = "", True
    # The site's address may end in a slash of its own.
    return f"/{address}" if is_at_root and address[:1].isalpha() else address


def _pieces(tokens: Tokens) -> Iterator[tuple[str, bool]]:
    """Each part of a concatenation, and whether the script computes it."""
    for term in split(tokens, "+"):
        written = "".join(token.text for token in term)
        if len(term) == 1 and term[0].kind == "string":
            pieces = enumerate(_INTERPOLATION.split(written))
            yield from ((piece, bool(index % 2)) for index, piece in pieces)
        else:
            yield written, not has_snippet(written)
