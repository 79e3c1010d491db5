"""Valid Swift that the grammar rejects."""

from collections.abc import Sequence

from cartographer.languages.lowering.repairs import Repair

# They end before a body or a comment.
_CONSTRAINTS = r"where\s++[A-Z][\w.]*+\s*+(?::|==)(?:[^{}/\n]|(?<=[,<])\n|\n(?=\s*>))*"
_BEFORE_VALUE = r"(?:^[ \t]*|[(\[]|(?:[=:,{]|\bin|\breturn) )"
_BRACKETS = r"""\((?:"[^"\n]*+"|[^()"\n]|\([^()\n]*+\))*+\)"""
_FUNCTION_TYPE = rf"(?:@\w++(?:{_BRACKETS})? )*+{_BRACKETS}(?: async| throws)*+ -> [\w.?]++"
_LETTER = r"[\w\x80-\xff]"

REPAIRS: Sequence[Repair] = (
    # Words that say nothing about what is called, and that the grammar does not accept everywhere.
    (r"(@(?:Sendable|MainActor|unchecked|retroactive|preconcurrency)\b)", ""),
    (rf"((?:\bnonisolated|@_\w++)\([^()]++\)|@available{_BRACKETS}(?=\s*#))", ""),
    (r"((?<!for )(?<!try )\bawait|(?<=[:>] )sending(?= [\w(\[@])|borrowing(?= get)) ", ""),
    (r"^[ \t]*(#(?:if|elseif|else|endif|error|warning)\b.*)", ""),
    (rf"^(?![ \t]*(?:case|for|catch|\}})).*?\b({_CONSTRAINTS})", ""),
    # The empty tuple, a function's type and a regular expression, as values.
    (rf"{_BEFORE_VALUE}(\(\))(?!\s*(?:->|throws|async|in\b))", "Void"),
    (rf"[:,] \((?:@\w+ )?({_FUNCTION_TYPE})\)\.self", "Void"),
    (rf"{_BEFORE_VALUE}(/(?![\s*)])(?:\\.|[^/\\\n])++(?<!\s)/)(?=[\n),.])", "nil"),
    # A case with empty brackets, with a range that starts in brackets, or without its dot.
    (rf"\bcase (){_BRACKETS}\.\.[.<]", "Int"),
    (r"\bcase \.\w+(\(\)):", ""),
    (r"[(,] ?()[a-z]\w*\((?:let|var) ", "."),
    # An underscore as a label, in a call or a function's type.
    (r"^(?!.*\b(?:func|init|subscript)\b).*(?:\w|[=:] )\((_:) \w", ""),
    # A library's prefix operator, as in `/Action.save`.
    (r"[(:,] ?(/)[A-Z][\w.<>]*[,)\]\n]", ""),
    # A name with a dollar inside, or one that is a keyword elsewhere.
    (rf"(?<!{_LETTER})({_LETTER}++(?:\${_LETTER}++)++)", "`{}`".format),
    (r"^[ \t]*(yield|prefix|postfix|infix|final|open|lazy)(?:[(.]| =)", "`{}`".format),
    # A key path that starts with a subscript or an unwrapping.
    (r"\\\.()[\[!?]", "self"),
    # Space before a semicolon.
    (r"\S( +);", ""),
)
