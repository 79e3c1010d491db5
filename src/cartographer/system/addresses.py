"""Normalises the route paths and HTTP methods of all frameworks to one spelling."""

import re
from collections.abc import Sequence

from cartographer.records.endpoints import RPC, UNKNOWN

_VERBS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", RPC})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

_NESTED = r"(?:[^()]|\([^()]*\))*"
_PARAMETER = re.compile(
    rf"""\(\?P?<(?P<group>\w+)>(?P<group_pattern>{_NESTED})\)
    | \{{(?P<brace_star>\*{{0,2}})(?P<brace>[\w.-]*?)(?P<brace_dots>\.\.\.)?
      (?P<brace_rule>[:<=](?:[^{{}}]|\{{[^{{}}]*\}})*?)?(?P<brace_optional>\?)?\}}
    | <(?:(?P<converter>\w+)(?:\([^()]*\))?:)?(?P<angle>\w+)(?P<angle_dots>\.\.)?>
    | (?<![^/.@-])(?P<bracket_optional>\[)?\[(?P<bracket_dots>\.\.\.)?
      (?P<bracket>[A-Za-z_]\w*)(?:=\w+)?\]\]?(?![+*{{])
    | (?<![^/.@-]):(?P<colon>\w+)(?:\({_NESTED}\)|\{{[^/]*\}}|<[^>]*>)?(?P<colon_count>[?*+])?
    | (?<![^/])\*\*?(?P<star>\w*)(?![^/])
    | \((?!\?)(?P<unnamed>{_NESTED})\)
    """,
    re.VERBOSE,
)
_UNCAPTURED = re.compile(r"\(\?:([^()]*)\)(\?)?")
_PLAIN_PARAMETER = re.compile(r"\{(\w+)\}")
_OPTIONAL_GROUP = re.compile(r"\{(\w+)\}\?")
_LOOKAROUND = re.compile(r"\(\?<?[!=][^()]*\)")
_ANYTHING = re.compile(r"\.[*+]")
_PARAMETER_OR_CHARACTER = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}|.")
_AFTER_REST = re.compile(r"(\{\*\w+\})/\{\*\w+\}$")
_QUERY = re.compile(r"[?#].*", re.DOTALL)
_MOST_VARIANTS = 16


def verb_in(text: str) -> str:
    """The HTTP method in a text such as `post`, `MapPost` or `http.MethodPost`, or nothing."""
    return next((word for word in map(str.upper, _WORD.findall(text)) if word in _VERBS), "")


def without_query(address: str) -> str:
    return _QUERY.sub("", address)


def route_path(pieces: Sequence[str], *, trailing_slash: bool = False) -> str:
    """The prefixes and the path of a route as one path, with parameters as `Endpoint` has them."""
    spelled = [_respelled(piece) for piece in pieces if piece]
    spelled = [piece for piece in spelled if piece]
    path = "/".join(segment for piece in spelled for segment in piece.split("/") if segment)
    path = _AFTER_REST.sub(r"\1", path)
    has_slash = trailing_slash and path and spelled[-1].endswith("/")
    return f"/{path}/" if has_slash else f"/{path}"


def optional_variants(path: str, brackets: str) -> list[str]:
    """A path without and with each part that is in these brackets, the shortest first."""
    if len(brackets) != 2:
        return [path]
    # What is read so far at each depth of brackets. A parameter's own pattern is left whole.
    levels = [[""]]
    for token in _PARAMETER_OR_CHARACTER.findall(path):
        if token == brackets[0]:
            levels.append([""])
            continue
        endings = ["", *levels.pop()] if token == brackets[1] and levels[1:] else [token]
        levels[-1] = [start + end for start in levels[-1] for end in endings][:_MOST_VARIANTS]
    return levels[0] if len(levels) == 1 else [path]


def _respelled(piece: str) -> str:
    piece = piece.removeprefix("^").removesuffix("$").removesuffix("\\Z").replace("{$}", "")
    piece = _PARAMETER.sub(_parameter, piece.replace("/?", "/"))
    piece = _ANYTHING.sub("{*rest}", _UNCAPTURED.sub(_uncaptured, piece))
    piece = _OPTIONAL_GROUP.sub(r"{\1?}", _LOOKAROUND.sub("", piece)).replace("}?", "}")
    return re.sub(rf"{UNKNOWN}+", UNKNOWN, piece.replace("\\", ""))


def _uncaptured(group: re.Match[str]) -> str:
    """A pattern's `(?:...)`: a choice of words is a parameter, and an optional word is left out."""
    content, is_optional = group[1], bool(group[2])
    if is_optional:
        return _PLAIN_PARAMETER.sub(r"{\1?}", content) if "{" in content else ""
    return "{value}" if "|" in content else content


def _parameter(found: re.Match[str]) -> str:
    part = {key: text for key, text in found.groupdict().items() if text is not None}
    names = (part.get(key) for key in ("group", "brace", "angle", "bracket", "colon", "star"))
    pattern = part.get("group_pattern") or part.get("unnamed") or part.get("brace_rule", "")[1:]
    takes_rest = (
        "star" in part
        or _ANYTHING.fullmatch(pattern)
        or "path" in (pattern, part.get("converter"))
        or part.get("colon_count") in ("*", "+")
        or any(part.get(key) for key in ("brace_star", "brace_dots", "angle_dots", "bracket_dots"))
    )
    name = next(filter(None, names), "rest" if takes_rest else "value")
    if takes_rest:
        return f"{{*{name}}}"
    is_optional = part.get("colon_count") or {"brace_optional", "bracket_optional"} & part.keys()
    return f"{{{name}?}}" if is_optional else f"{{{name}}}"
