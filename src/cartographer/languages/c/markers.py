"""Removes the macros that decorate declarations, which other files define and no grammar knows.

They are recognised by their spelling and their place, as `API` is in `API int open(void)`.
"""

import re

from cartographer.languages.c.macros import ARGUMENTS

_PRIMITIVES = "void|int|char|long|short|unsigned|signed|float|double|bool|auto"
_SPECIFIERS = "static|extern|inline|const|volatile|constexpr|virtual|explicit|friend|typedef"
_TAGS = "struct|union|enum|class"
_OTHER_KEYWORDS = (
    "return|else|do|case|goto|new|delete|throw|sizeof|typename|using|if|for|while|switch"
    "|namespace|operator|public|private|protected|mutable|register|and|or|not"
)
_KEYWORDS = frozenset(f"{_SPECIFIERS}|{_TAGS}|{_OTHER_KEYWORDS}".split("|"))

# A name in capitals or with leading underscores, in a place where no plain value stands. It opens
# with its first letter, and only then looks behind, since a search skips quickly to such a letter.
_CANDIDATE = re.compile(
    r"(?P<name>[A-Z_](?<![\w.>:].)(?P<spaced>(?<=[\w)\]}\s]\s.))?"
    r"(?:(?<!_)[A-Z0-9_]{2,}+|(?<=_)(?!_[a-z]{1,3}\d\d?\b)[A-Z_]\w++)\b)"
    rf"(?P<arguments>[ \t]*{ARGUMENTS})?+"
    r"(?=\s*[A-Za-z_{}~]|\s+[*:]|\s*\Z|(?(spaced)\s*[;=,)]|(?!)))"
)
# A macro that stands for a loop's head, which is read as a call before the loop's body.
_LOOP = re.compile(rf"for_?each\w*[ ]?{ARGUMENTS}(?=\s*[\w{{])")
_INDENTED_WORD = re.compile(r"[ \t]+\w*")
_WHOLE_DECLARATION = re.compile(
    rf"\s*(?:(?:const|volatile)\s+)?(?:(?:{_PRIMITIVES}|{_TAGS}|static|extern|inline|constexpr"
    r"|virtual|explicit|friend|typedef|template|namespace|using|public|private|protected)\b|~"
    r"|(?!const\b|operator\b)[\w:]++(?:<[^;{}()]*>)?[\s*&]+[A-Za-z_])"
)
_PARAMETERS = re.compile(r"\((?:void\)|\w+ \**\w)")
_TYPE = re.compile(r"\s*\([A-Za-z_][\w\s*:]*\)")
_UNTYPED_FUNCTION = re.compile(r"\s*(?!(?:if|for|while|switch|return)\b)[A-Z_]*[a-z]\w*\s*\(")
_CLASS_HEAD = re.compile(r"\s*[\w:]+\s*(?:final\s*)?(?:\{|:[^:])")
_LAST_TOKENS = re.compile(r"\s*(\w+|\S)?\s*(\w+|\S)?")
_NEXT_TOKEN = re.compile(r"(\s*)(.?)")
_NAME_AND_BRACKET = re.compile(r" \w+\(")
_ADJACENT_WORD = re.compile(r" ?(\w*)")
_WORD = re.compile(r"\w+")
_STRING = re.compile(r'"\d*"')
# Enough text to hold the two tokens before a macro, and a list of parameters.
_LOOK_BACK, _LONGEST_PARAMETERS = 120, 1000
_LOWERCASE_MARKERS = ("noinline", "notrace", "asmlinkage")
_LOWERCASE_MARKER = re.compile(rf"\b(?:{'|'.join(_LOWERCASE_MARKERS)})(?=\s+\w)")
_GRAMMAR_KNOWS = frozenset({"__asm__", "__asm", "_Atomic", "__try", "__except", "__finally"})
_AFTER_PARAMETERS = ("const", "noexcept", "override", "final")
_FIXTURE_MACROS = ("TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P")
# A macro that names the namespace that it opens or closes.
_NAMESPACE_EDGE = re.compile(
    r"\n[A-Z0-9_]*?(?:(BEGIN|END)_(DETAILS?|INTERNAL|IMPL)_NAMESPACE\b"
    r"|NAMESPACE_(BEGIN|END)\((\w*[a-z]\w*)\))"
)


def without_markers(code: str) -> str:
    code = _with_namespaces(code)
    if any(marker in code for marker in _LOWERCASE_MARKERS):
        code = _LOWERCASE_MARKER.sub("", code)
    return _CANDIDATE.sub(_replacement, _LOOP.sub(_loop_as_call, code))


def _with_namespaces(code: str) -> str:
    """Spell out `LIB_BEGIN_DETAIL_NAMESPACE` and `NAMESPACE_BEGIN(name)`, if each has its end."""

    def spell(edge: re.Match[str]) -> str:
        opens = "BEGIN" in edge.group(1, 3)
        return f"\nnamespace {edge[4] or edge[2].lower()} {{" if opens else "\n}"

    if "NAMESPACE" not in code:
        return code
    spelt = _NAMESPACE_EDGE.sub(spell, code)
    return spelt if spelt.count("{") == spelt.count("}") else code


def _loop_as_call(match: re.Match[str]) -> str:
    code, start = match.string, match.start()
    # A function's head has a type before its name, or stands at the margin.
    opens_statement = _INDENTED_WORD.fullmatch(code, code.rfind("\n", 0, start) + 1, start)
    return f"{match[0]};" if opens_statement else match[0]


def _replacement(match: re.Match[str]) -> str:
    code, (start, end), whole = match.string, match.span(), match[0]
    name, arguments = match.group("name", "arguments")
    blank = " " + "\n" * whole.count("\n")
    if name in _GRAMMAR_KNOWS:
        return whole
    if name.startswith("__typeof"):
        return f"auto{blank}" if arguments else whole
    if name.startswith(("__attribute", "__declspec")):
        return blank
    backwards = _LAST_TOKENS.match(_backwards_from(code, start))
    ahead = _NEXT_TOKEN.match(code, end)
    assert backwards and ahead
    previous, earlier = backwards.groups("")
    previous, (gap, following) = previous[::-1], ahead.groups()
    if (previous in _AFTER_PARAMETERS and earlier == ")") or (
        previous == ")" and _ends_parameters(code, code.rfind(")", 0, start))
    ):
        return blank
    if following in (";", "=", ",", ")"):
        return blank if _trails(previous, earlier[::-1], name) else whole
    if following in ("*", ":"):
        return blank if following == "*" and _is_type(previous) and name[0] == "_" else whole
    if previous in ("class", "struct", "union", "enum"):
        return blank if _CLASS_HEAD.match(code, end) else whole
    if following == "{":
        is_head = arguments and code[start - 1] == "\n" and not _is_type(previous)
        return _function_head(name, arguments) + blank if is_head else whole
    return _leading(match, previous, following, blank, ends_line="\n" in gap)


def _leading(
    match: re.Match[str], previous: str, following: str, blank: str, *, ends_line: bool
) -> str:
    """What stands for a macro that opens a declaration, or is a statement without a semicolon."""
    code, (start, end) = match.string, match.span()
    whole, name, arguments = match.group(0, "name", "arguments")
    if arguments and name.islower() and _PARAMETERS.match(arguments):
        return whole
    is_at_margin = code[start - 1] == "\n"
    is_statement = bool(arguments) and ends_line and previous in ("", ";", "{", "}", ":", ")")
    if following in ("}", ""):
        if arguments:
            return f"{whole};" if previous in (";", "}", ")") else whole
        return blank if previous in (";", "}") else whole
    if is_statement and not is_at_margin:
        return f"{whole};"
    wraps_type = arguments and previous in ("", ";", "}") and _TYPE.fullmatch(arguments)
    if wraps_type and _UNTYPED_FUNCTION.match(code, end):
        # The macro wraps the result's type, as in `API(int) open(void)`.
        return arguments.strip()[1:-1] + " "
    if _WHOLE_DECLARATION.match(code, end) or _is_type(previous) or previous in ("*", "&"):
        return blank
    # An indented function without a type is a constructor.
    is_indented = code[code.rfind("\n", 0, start) + 1].isspace()
    if is_indented and "_" in name.strip("_") and _NAME_AND_BRACKET.match(code, end):
        return blank
    return f"{whole};" if is_statement else whole


def _backwards_from(code: str, position: int) -> str:
    """The text before a position, reversed, since a pattern can only read forwards."""
    return code[max(position - _LOOK_BACK, 0) : position][::-1]


def _is_type(token: str) -> bool:
    return token.isidentifier() and token not in _KEYWORDS and not token.isupper()


def _ends_parameters(code: str, closing: int) -> bool:
    """Whether a bracket closes a function's parameters, and not a cast, condition or macro."""
    opening, floor = closing, max(closing - _LONGEST_PARAMETERS, 0)
    while (opening := code.rfind("(", floor, opening)) >= 0:
        if code.count("(", opening, closing) > code.count(")", opening, closing):
            name = _ADJACENT_WORD.match(_backwards_from(code, opening))
            return bool(name and _is_type(name[1][::-1]))
    return False


def _trails(previous: str, earlier: str, name: str) -> bool:
    """Whether a macro follows a whole declarator, as in `int count GUARDED_BY(lock);`."""
    if previous in ("]", "}"):
        return previous == "]" or name.startswith("__")
    is_name = _is_type(previous) and not re.fullmatch(_PRIMITIVES, previous)
    return is_name and (earlier in ("*", "&", ">") or _is_type(earlier))


def _function_head(macro: str, arguments: str) -> str:
    """A head for a body that a macro introduces, as in `TEST(Parser, Empty) {`."""
    words = _WORD.findall(_STRING.sub("", arguments))
    if macro in _FIXTURE_MACROS and len(words) == 2:
        return f"void {words[0]}::{words[1]}()"
    return f"static void {'_'.join([macro, *words[:1]])}()"
