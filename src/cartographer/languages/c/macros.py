"""What a file's own macros mean: declarations that they spell out, and code that they run."""

import re
from typing import NamedTuple

# Brackets with up to two more levels inside.
ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"

_DEFINITION = re.compile(r"[ \t]+(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_ARGUMENT = re.compile(rf"(?:[^(),]++|{ARGUMENTS})*+(?:,|\Z)")
_WORD = re.compile(r"\w+")
_PASTE = re.compile(r"\s*##\s*")
_QUOTED = re.compile(r"(?<!#)#(?!#)\s*\w+")
_CALL = re.compile(r"\b(?!(?:if|for|while|switch|return|sizeof|_*typeof_*|__\w+__)\b)\w+\s*\(")
_STATEMENT = re.compile(r"\s*(?:(?:do|if|for|while|switch|return)\b|\{)")
_DECLARATION = re.compile(
    r"\s*(?:static|extern|typedef|struct|class|template|namespace|case|__attribute__)\b"
)
_TABLE_ROW = re.compile(r"\s*(?:[.\[,]|\{[^;]*\Z)")
# A header that redirects one of these does so only for the few files that include it.
_SYSTEM_FUNCTION = re.compile(
    r"(?:m|c|re)alloc|free|f?(?:open|close|read|write|sync|stat|truncate|puts|gets)|v?(?:f|sn?)?printf"
    r"|str(?:n?(?:cpy|cat|cmp|casecmp|dup|len)|r?chr|str|error)|mem(?:cpy|set|cmp|move|chr)"
    r"|assert|abort|exit|main|getenv|unlink|access|mkdir|rename|time|u?sleep|min|max"
)


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None where it takes no brackets.
    body: str
    line: int

    @property
    def calls_something(self) -> bool:
        return bool(_CALL.search(self.body))

    @property
    def replaces_system_function(self) -> bool:
        return bool(_SYSTEM_FUNCTION.fullmatch(self.name))

    @property
    def declares(self) -> bool:
        """Whether it spells out a declaration, a definition or a table's row."""
        body = self.body
        if not self.parameters or not is_balanced(body):
            return False
        defines = "{" in body and "({" not in body and not _STATEMENT.match(body)
        return defines or bool(_DECLARATION.match(body) or _TABLE_ROW.match(body))

    @property
    def is_code(self) -> bool:
        """Whether it can be read as a function that calls something or leads to an object."""
        if self.parameters is None or self.declares or not is_balanced(self.body):
            return False
        return "->" in self.body or "*)" in self.body or self.calls_something


def read_macro(definition: str, line: int) -> Macro | None:
    """The macro in what follows `#define`, unless it is a mere constant."""
    match = _DEFINITION.match(definition.replace("\\\n", "\n"))
    if match is None:
        return None
    name, listed, body = match.groups()
    if listed is not None:
        parameters = _WORD.findall(re.sub(r"(?<!\w)\.\.\.", "__VA_ARGS__", listed))
        return Macro(name, tuple(parameters), "\n" * listed.count("\n") + body, line)
    target = body.strip()
    is_alias = target.isidentifier() and not target.isupper() and target != name
    return Macro(name, None, target, line) if is_alias else None


def is_balanced(code: str) -> bool:
    return code.count("{") == code.count("}") and code.count("(") == code.count(")")


def expand_declarations(code: str, macros: list[Macro]) -> tuple[str, list[Macro]]:
    """Spell out the macros that declare things or fill tables. Also gives the other macros."""
    declaring = {macro.name: macro for macro in macros if macro.declares}
    if not declaring:
        return code, macros
    used: set[str] = set()

    def expand(use: re.Match[str]) -> str:
        macro = declaring[use[1]]
        if not (code[use.start() - 1] == "\n" or _TABLE_ROW.match(macro.body)):
            return use[0]
        used.add(macro.name)
        return _expanded(macro, use[2][1:-1]) + "\n" * use[2].count("\n")

    # Without a `\b` in front, the search skips to the letters that a name can start with.
    names = "|".join(rf"{name}(?<!\w{name})" for name in declaring)
    uses = re.compile(rf"({names})[ \t]*({ARGUMENTS})")
    return uses.sub(expand, code), [macro for macro in macros if macro.name not in used]


def _expanded(macro: Macro, listed: str) -> str:
    arguments = [argument.removesuffix(",") for argument in _ARGUMENT.findall(listed)]
    values = dict(zip(macro.parameters or (), arguments, strict=False))
    body = _WORD.sub(lambda word: values.get(word[0], word[0]), _QUOTED.sub('""', macro.body))
    return _PASTE.sub("", body).replace("\n", " ")


def as_functions(macros: list[Macro]) -> str:
    """Source in which each macro's body is that of a function, on the macro's own lines."""
    pieces: list[str] = []
    line = 1
    for macro in macros:
        body = _QUOTED.sub('""', macro.body)
        body = _PASTE.sub(lambda paste: "\n" * paste[0].count("\n") or "_", body)
        is_statement = _STATEMENT.match(body) or (";" in body and "({" not in body)
        opening = "void f(){" if is_statement else "void f(){return "
        pieces += ("\n" * (macro.line - line), opening, body, ";}")
        line = macro.line + body.count("\n")
    return "".join(pieces)
