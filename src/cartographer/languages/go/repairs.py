"""Rewrites of valid Go that the grammar cannot read. Each keeps every line."""

import re

_TYPE = r"[*\s]*(?:\[|<-|(?:map|chan|func|struct|interface)\b|[^\W\d][\w.]*(?:\[[^()]*\])?\s*\))"
# Since Go 1.26 `new` takes a value. Without the word, that value is left in brackets.
_NEW_OF_VALUE = re.compile(rf"(?<![\w.])(?<!func )new(?=\((?!{_TYPE}))")
_METHOD_TYPE_PARAMETERS = re.compile(r"^(func \([^()\n]*\) \w+)\[.*?\](?=\()", re.MULTILINE)


def repaired(text: str) -> str:
    return _METHOD_TYPE_PARAMETERS.sub(r"\1", _NEW_OF_VALUE.sub("", text))
