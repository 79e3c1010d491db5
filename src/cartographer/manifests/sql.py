"""The tables that SQL defines, reads and writes.

It works on tokens, because a strict parser rejects much real SQL: every dialect has its own
clauses, and a query in a string is often a fragment with holes in it.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cartographer.records.entities import AccessKind, Change, Query

# The comments with which goose, dbmate, sql-migrate and Play start a migration's reverse.
_REVERSE = re.compile(r"(?:--|#)[\s-]*(?:\+goose down|\+migrate down|migrate:down|!downs)", re.I)
_TOKEN = re.compile(
    r"""(?P<skipped> \n | (?:--|\#\ )[^\n]* | /\*.*?(?:\*/|\Z) )
    | (?P<quoted> '\\'(?!\w) | '(?:[^'\\]|\\.)*'
        | "[^"\n]+" | `[^`\n]+` | (?<![\w\])])\[[^][\n]+\] )
    | (?P<plain> [@:$]?\w[\w$]* | \S )""",
    re.VERBOSE | re.DOTALL,
)
_TABLE_MODIFIERS = frozenset({"OR", "REPLACE", "UNLOGGED", "CACHED", "MEMORY"})
_CONSTRAINTS = frozenset(
    {"CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "EXCLUDE", "LIKE", "FULLTEXT"}
)
_NO_TYPE = frozenset({"PRIMARY", "NOT", "NULL", "REFERENCES", "DEFAULT", "UNIQUE"})
_BEFORE_TABLE = frozenset({"UPDATE", "INTO", "TRUNCATE", "FROM", "JOIN"})
_NOISE = frozenset({"IF", "NOT", "EXISTS", "ONLY", "COLUMN"})


class _Token(Struct, gc=False):
    text: str  # Without its quotes. Of `schema.table`, only the last part.
    word: str  # In capitals. Empty if it is quoted, so that it is never taken for a keyword.
    line: int

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()


_END = _Token("", "", 0)
_Tokens = Sequence[_Token]


def read_sql(text: str, file: str, first_line: int = 1) -> tuple[list[Change], list[Query]]:
    changes: list[Change] = []
    queries: list[Query] = []
    for statement in _split(_tokens(text, first_line), ";", nested=True):
        # A statement need not end in `;`, and may stand inside a condition.
        starts = [n for n, each in enumerate(statement) if each.word in _DEFINITIONS]
        for start in starts:
            changes += _DEFINITIONS[statement[start].word](statement[start + 1 :], file)
        if not starts:
            queries += (Query(t.text, kind, file, t.line) for t, kind in _tables_used(statement))
    return changes, queries


def _tokens(text: str, line: int) -> list[_Token]:
    found: list[_Token] = []
    for skipped, quoted, plain in _TOKEN.findall(text):
        if skipped:
            if skipped != "\n" and _REVERSE.match(skipped):
                break
            line += skipped.count("\n")
            continue
        if found and found[-1].word == ".":
            del found[-2:]
        if plain:
            found.append(_Token(plain, plain.upper(), line))
        else:
            found.append(_Token(quoted[1:-1], "", line))
            line += quoted.count("\n")
    return found


def _split(tokens: _Tokens, mark: str, *, nested: bool = False) -> Iterator[list[_Token]]:
    """The parts between marks. Unless `nested`, it skips brackets and ends at an unopened one."""
    part: list[_Token] = []
    depth = 0
    for token in tokens:
        depth += 0 if nested else (token.word == "(") - (token.word == ")")
        if depth < 0:
            break
        if token.word == mark and not depth:
            yield part
            part = []
        else:
            part.append(token)
    yield part


def _at(tokens: _Tokens, position: int) -> _Token:
    return tokens[position] if 0 <= position < len(tokens) else _END


def _without(tokens: _Tokens, words: frozenset[str]) -> _Tokens:
    start = next((n for n, each in enumerate(tokens) if each.word not in words), len(tokens))
    return tokens[start:]


def _after(tokens: _Tokens, word: str) -> _Tokens:
    return next((tokens[n + 1 :] for n, each in enumerate(tokens) if each.word == word), ())


def _table_named(tokens: _Tokens) -> _Tokens:
    """What follows `TABLE`, from the table's name on."""
    rest = _without(tokens[1:], _NOISE) if _at(tokens, 0).word == "TABLE" else ()
    return rest if _at(rest, 0).is_name else ()


def _create(tokens: _Tokens, file: str) -> Iterator[Change]:
    rest = _table_named(_without(tokens, _TABLE_MODIFIERS))
    if _at(rest, 1).word in ("(", "AS", "USING", "ON", "LIKE"):
        table = Change("create", rest[0].text, file, rest[0].line)
        yield table
        for definition in () if rest[1].word == "AS" else _split(_after(rest, "("), ","):
            yield from _column(definition, table)


def _column(tokens: _Tokens, table: Change) -> Iterator[Change]:
    first, second = _at(tokens, 0), _at(tokens, 1)
    target = _at(_after(tokens, "REFERENCES"), 0).text
    added = replace(table, action="add_column", to=target)
    # `key` is a common column, and in MySQL `KEY name (column)` is an index.
    is_index = first.word in ("KEY", "INDEX") and _at(_after(tokens, "("), 0).is_name
    if first.word in _CONSTRAINTS or is_index:
        if target and (column := _at(_after(_after(tokens, "FOREIGN"), "("), 0).text):
            yield replace(added, column=column)
    elif first.is_name:
        has_type = second.is_name and second.word not in _NO_TYPE
        yield replace(added, column=first.text, type=second.text.lower() if has_type else "")


def _drop(tokens: _Tokens, file: str) -> Iterator[Change]:
    for part in filter(None, _split(_table_named(tokens), ",")):
        yield Change("drop", part[0].text, file, part[0].line)
        if len(part) > 1:
            break


def _rename(tokens: _Tokens, file: str) -> Iterator[Change]:
    for part in _split(_table_named(tokens), ","):
        if _at(part, 1).word == "TO":
            yield Change("rename", part[0].text, file, part[0].line, to=_at(part, 2).text)


def _alter(tokens: _Tokens, file: str) -> Iterator[Change]:
    rest = _table_named(tokens)
    for clause in filter(None, _split(rest[1:], ",")):
        table = Change("rename", rest[0].text, file, rest[0].line)
        verb, subject = clause[0].word, _without(clause[1:], _NOISE)
        first, last = _at(subject, 0), _at(subject, 1 if verb == "CHANGE" else 2)
        if verb == "ADD":
            yield from _column(subject, table)
        elif verb == "RENAME" and (first.word in ("TO", "AS") or len(subject) == 1):
            yield replace(table, to=subject[min(1, len(subject) - 1)].text)
        elif first.word in _CONSTRAINTS or first.word == "INDEX":
            continue
        elif verb == "DROP":
            yield replace(table, action="drop_column", column=first.text)
        elif verb in ("RENAME", "CHANGE"):
            yield replace(table, action="rename_column", column=first.text, to=last.text)


_DEFINITIONS = {"CREATE": _create, "DROP": _drop, "ALTER": _alter, "RENAME": _rename}


def _tables_used(tokens: _Tokens) -> Iterator[tuple[_Token, AccessKind]]:
    for position, token in enumerate(tokens):
        if token.word not in _BEFORE_TABLE:
            continue
        before, name = _at(tokens, position - 1).word, _at(tokens, position + 1)
        if token.word == "UPDATE" and name.word == "OR":
            name = _at(tokens, position + 3)
        elif name.word in ("TABLE", "ONLY"):
            name = _at(tokens, position + 2)
        if not name.is_name:
            continue
        is_update = token.word == "UPDATE" and before not in ("FOR", "DO", "KEY", "ON")
        if is_update or token.word in ("INTO", "TRUNCATE"):
            yield name, "write"
        elif token.word in ("FROM", "JOIN") and before != "DISTINCT":
            yield name, "write" if before == "DELETE" else "read"
