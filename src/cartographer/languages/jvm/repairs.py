"""Rewrites of valid Java and Kotlin that the grammars misread. Each keeps every line number.

They are tried only on a file that did not parse, and never touch a comment or a string's text.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from cartographer.languages.lowering.repairs import errors_in
from cartographer.languages.syntax import parse

# The method that a repaired `super(...)` or `this(...)` calls, in place of the constructor.
LATE_CONSTRUCTOR = "$new"

# A pattern over the code, and what becomes of the text of its first group.
_Repair = tuple[str, str | Callable[[str], str]]


def parse_java(text: str) -> Node:
    root = parse("java", text.encode())
    return parse("java", _repaired(text, _JAVA).encode()) if root.has_error else root


def parse_kotlin(text: str) -> Node:
    root = parse("kotlin", text.encode())
    # An annotated declaration may be read as an expression, with no sign of an error.
    if is_broken(root) or any(child.type == "prefix_expression" for child in root.children):
        text = _LEXEME.sub(_with_plain_dollars, text)
        return parse("kotlin", _repaired(text, _KOTLIN).encode())
    return root


def is_broken(root: Node) -> bool:
    """Whether a tree has an error, other than the semicolon that Kotlin does without before `}`."""
    return any(errors_in(root))


def _repaired(text: str, repairs: Sequence[_Repair]) -> str:
    code = _LEXEME.sub(_masked, text)
    edits = [
        (found.span(1), rewrite if isinstance(rewrite, str) else rewrite(found[1]))
        for pattern, rewrite in repairs
        for found in re.finditer(pattern, code, re.MULTILINE)
    ]
    return "".join(_edited(text, sorted(edits)))


def _edited(text: str, edits: Sequence[tuple[tuple[int, int], str]]) -> Iterator[str]:
    position = 0
    for (start, end), replacement in edits:
        if start >= position:
            yield text[position:start] + replacement
            position = end
    yield text[position:]


# Comments, strings and quoted names

_TEMPLATE = r"\$\{(?:[^{}\n]|\{[^{}\n]*\})*+\}"
_LEXEME = re.compile(
    r"(?P<comment>//[^\n]*|/\*(?s:.*?)\*/)"
    rf'|(?P<dollars>\${{0,9}})(?P<string>"""(?s:.*?)"{{3,}}|"(?:\\.|{_TEMPLATE}|[^"\n])*+")'
    r"|'(?:\\.|[^'\n]){1,6}?'|`[^`\n]*`"
)
_DOLLARS = re.compile(r"(\\?)(\$+)([\w{`]?)")
_LITERAL_DOLLAR = "${'$'}"


def _masked(lexeme: re.Match[str]) -> str:
    """A comment as spaces, and a literal as a name of the same length."""
    return re.sub(r"[^\n]", " " if lexeme["comment"] else "x", lexeme[0])


def _with_plain_dollars(lexeme: re.Match[str]) -> str:
    """A string such as `$$"$a $$b"`, in which it takes two dollars to insert a value, with one."""
    string = lexeme["string"]
    if string is None:
        return lexeme[0]
    needed, is_raw = len(lexeme["dollars"]) or 1, string.startswith('"""')

    def rewrite(run: re.Match[str]) -> str:
        backslash, dollars, following = run.groups()
        if backslash and not is_raw:
            return run[0]
        inserts = bool(following) and len(dollars) >= needed
        literal = _LITERAL_DOLLAR * (len(dollars) - needed * inserts)
        # The grammar takes a backslash for an escape even in a raw string.
        return (backslash and "${'\\\\'}") + literal + "$" * inserts + following

    return _DOLLARS.sub(rewrite, string)


# Rewrites


def _removed(code: str) -> str:
    return "\n" * code.count("\n")


def _continued(space: str) -> str:
    """Line breaks inside a comment, where they cannot end a statement."""
    return f" /*{_removed(space)}*/ "


_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)"
_ANNOTATION = rf"@[\w.:]++(?:{_BRACKETS})?"
_MODIFIERS = rf"(?:(?:{_ANNOTATION}|public|internal|protected|private|actual)\s++)*+"
_BREAK = r"[ \t\r]*\n\s*+"

_JAVA: Sequence[_Repair] = (
    (r"^[ \t]*(import\s+module\s+[\w.]+\s*;)", _removed),
    # A record pattern may have a qualified name only if it is generic.
    (r"(?:\bcase|\binstanceof|[(,])\s*(?:\w+\.)+[A-Z]\w*()\(", "<>"),
    (r"(?:\bcase\s|[(,])\s*(final)\b", _removed),
    # A case may list several constants, but only one pattern.
    (r"\bcase\s((?:\s*[\w.]+(?:\s+_|\([\w\s,]*\))\s*,)+)", _removed),
    (r"[;}]\s*(?:super|this)()\s*\(", f".{LATE_CONSTRUCTOR}"),
    (rf"((?:{_ANNOTATION}\s*)+)\.\.\.", _removed),
)

_KOTLIN: Sequence[_Repair] = (
    # After a modifier, an annotation can only belong to a declaration.
    (r"^()@(?!file\b)", "final "),
    (
        rf"\bclass\s+\w+(?:<[^{{}}()\n]*>)?({_BREAK}){_MODIFIERS}constructor\b",
        _continued,
    ),
    (rf"\S({_BREAK})(?:by|where|as\??)\s+[\w(]", _continued),
    (rf"^[ \t]*(context{_BRACKETS})\s+(?=[@\w])", _removed),
    (r"\b(actual)\s+va[lr]\b", _removed),
    # An explicit backing field gives the property its value.
    (rf"\bval\s+\w+\s*:[^=\n]+?({_BREAK}field\b[^=\n]*)=", _continued),
    (r"(,)\s*(?:->|[)\]])", _removed),
    (r"[=(,]\s*(\[\s*\])", lambda empty: f"arrayOf({_removed(empty)})"),
    (r"\.\.(<)", _removed),
    (r"\w(\?|<[\w\s,.*?<>]*>\??)::", _removed),
    (r"\b(suspend)\s*\([^()]*\)\s*->", _removed),
    # The guard of a branch in `when` becomes one more of its conditions.
    (r"^[ \t]*(?:!?i[sn] |[A-Z])(?:(?!->)[^\n{}=(])*?( if)\b", ","),
    (r"^[ \t]*(else if) +[^(\s]", ";"),
    # A branch would otherwise continue the expression above it.
    (rf"[^\s{{,;]{_BREAK}()(?:!?in\s[^\n]*->|else\s*->)", ";"),
    (rf"[\w)\]}}]{_BREAK}()\([^\n]* as\?? ", ";"),
    (r"\bfun [^{}\n=]*()\}", ";"),
    # A modifier is a keyword only before a declaration.
    (
        r"(?<![\w`@])(open|final|dynamic|operator|internal|external|infix|inline|override|sealed"
        r"|annotation|const|lateinit)(?=\(|\??\.|\s*=)",
        lambda word: f"`{word}`",
    ),
)
