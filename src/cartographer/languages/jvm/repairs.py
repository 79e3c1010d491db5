"""Rewrites of valid Java and Kotlin that the grammars misread. Each keeps every line number.

They are tried only on a file that did not parse, and never touch a comment or a string's text.
"""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cartographer.languages.lowering.repairs import Repair, edited, edits_for, errors_in
from cartographer.languages.syntax import parse

# The method that a repaired `super(...)` or `this(...)` calls, in place of the constructor.
LATE_CONSTRUCTOR = "$new"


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


def _repaired(text: str, repairs: Sequence[Repair]) -> str:
    """The patterns are matched with comments and strings masked, so that they can span those."""
    return edited(text, edits_for(_LEXEME.sub(_masked, text), repairs))


# Comments, strings and quoted names

_TEMPLATE = r"\$\{(?:[^{}\n]|\{[^{}\n]*\})*+\}"
_LEXEME = re.compile(
    r"(?P<comment>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
    rf'|(?P<dollars>\${{0,9}})(?P<string>"""(?s:.*?)"{{3,}}|(?<!\\)"(?:\\.|{_TEMPLATE}|[^"\n])*+")'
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


def _continued(space: str) -> str:
    """Line breaks inside a comment, where they cannot end a statement."""
    return " /*" + "\n" * space.count("\n") + "*/ "


_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*+\))*+\)"
_ANNOTATION = rf"@[\w.:]++(?:{_BRACKETS})?"
_MODIFIERS = rf"(?:(?:{_ANNOTATION}|public|internal|protected|private|actual)\s++)*+"
_KEYWORD = r"\b(?:class|object|fun|va[lr])\b"
_CLASS_HEADER = rf"(?<!:)\b(?:class|object)\b(?:{_BRACKETS}|(?!{_KEYWORD})[^{{}}()]){{0,300}}?"
# An `if` with a value, as in `KEY to if (a) b else c`, is no guard.
_NO_ELSE = r"(?<! to if)(?!(?:(?!->).){0,200}\belse\b)"
_BREAK = r"[ \t\r]*\n\s*+"

_JAVA: Sequence[Repair] = (
    (r"^[ \t]*(import\s+module\s+[\w.]+\s*;)", ""),
    # A record pattern may have a qualified name only if it is generic.
    (r"(?:\bcase|\binstanceof|[(,])\s*(?:\w+\.)+[A-Z]\w*()\(", "<>"),
    (r"(?:\bcase\s|[(,])\s*(final)\b", ""),
    # A case may list several constants, but only one pattern.
    (r"\bcase\s((?:\s*[\w.]+(?:\s+_|\([\w\s,]*\))\s*,)+)", ""),
    (r"[;}]\s*(?:super|this)()\s*\(", f".{LATE_CONSTRUCTOR}"),
    (rf"((?:{_ANNOTATION}\s*+){{1,9}}+)\.\.\.", ""),
)

_KOTLIN: Sequence[Repair] = (
    # After a modifier, an annotation can only belong to a declaration.
    (r"^()@(?!file\b)", "final "),
    (
        rf"\bclass\s+\w+(?:<[^{{}}()\n]*>)?({_BREAK}){_MODIFIERS}constructor\b",
        _continued,
    ),
    (rf"\S({_BREAK})(?:by|where|as\??)\s+[\w(]", _continued),
    (rf"^[ \t]*(context{_BRACKETS})\s+(?=[@\w])", ""),
    (rf":\s*(context{_BRACKETS})", ""),
    (r"\b(actual)\s+va[lr]\b", ""),
    # An explicit backing field gives the property its value.
    (rf"\bval\s+\w+\s*:[^=\n]{{1,200}}?({_BREAK}field\b[^=\n]*)=", _continued),
    (r"(,)\s*(?:->|[)\]])", ""),
    (r"[=(,]\s*(\[\s*\])", "arrayOf()"),
    (r"\.\.(<)", ""),
    (r"\b(0[bB][01_]+)", "0"),
    # A call of a name in brackets, at the start of a statement.
    (r"^[ \t]*(\(\w+\))\(", lambda bracketed: bracketed[1:-1]),
    # A class's body would otherwise be a lambda that its delegate is given.
    (rf"{_CLASS_HEADER}:\s*+[\w.<>*?, ]{{1,200}}\sby\s++[\w.]++()\s*\{{", ", Any"),
    (r"\w(\?|<[\w\s,.*?<>]{1,200}>\??)::", ""),
    (r"(?:^[ \t]*|[=(] ?)(suspend) \{", "run"),
    (r"\b(suspend)\s*\([^()]*\)\s*->", ""),
    # A negated name such as `!isOpen` is no `!is`.
    (r"^[ \t]*!()i[sn][A-Z]", " "),
    # The guard of a branch in `when` becomes one more of its conditions.
    (rf"^[ \t]*(?:!?i[sn] |[A-Z])(?:(?!->)[^\n{{}}=(])*?( if)\b{_NO_ELSE}", ","),
    (r"^[ \t]*(else if) +[^(\s]", ";"),
    # A branch, or a name such as `in1`, would otherwise continue the expression above it.
    (rf"[^\s{{,;]{_BREAK}()(?:!?in\s[^\n]*->|else\s*->|in[\d_])", ";"),
    (rf"[\w)\]}}]{_BREAK}()\([^\n]* as\?? ", ";"),
    (r"\bfun [^{}\n=]{1,500}+()\}", ";"),
    # A modifier is a keyword only before a declaration.
    (
        r"(?<![\w`@])(open|final|dynamic|operator|internal|external|infix|inline|override|sealed"
        r"|annotation|const|lateinit|private|public|protected|enum)(?=\(|[?!]*\.|:|\s*[=,)}])",
        lambda word: f"`{word}`",
    ),
)
