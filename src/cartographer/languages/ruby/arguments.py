"""The literal arguments of a call, which Ruby's declarations are made of."""

import re

from tree_sitter import Node

from cartographer.languages.syntax import parts, text

_PLURALS = (("ies", "y"), ("sses", "ss"), ("uses", "us"), ("xes", "x"), ("ches", "ch"), ("s", ""))


class Arguments:
    def __init__(self, call: Node) -> None:
        given = parts(call.child_by_field_name("arguments"))
        self.positional = [each for each in given if each.type != "pair"]
        self.options = {
            word(each.child_by_field_name("key")): each.child_by_field_name("value")
            for each in given
            if each.type == "pair"
        }
        self.names = [name for each in self.positional for name in words(each)]

    def option(self, key: str) -> str:
        return word(self.options.get(key))


def word(node: Node | None) -> str:
    """The content of a symbol, or of a string without interpolation."""
    if node is None:
        return ""
    if node.type in ("simple_symbol", "hash_key_symbol", "bare_symbol", "bare_string"):
        return text(node).removeprefix(":")
    pieces = node.named_children if node.type in ("string", "delimited_symbol") else []
    return text(pieces[0]) if len(pieces) == 1 and pieces[0].type == "string_content" else ""


def words(node: Node | None) -> list[str]:
    """A word, or those of an array."""
    items = parts(node) if node is not None and node.type.endswith("array") else [node]
    return list(filter(None, map(word, items)))


def camelize(path: str) -> str:
    """`admin/line_items` as `Admin::LineItems`."""
    return re.sub(r"(?:^|_|(?<=/))([a-z])", lambda found: found[1].upper(), path).replace("/", "::")


def singular(name: str) -> str:
    endings = (name.removesuffix(old) + new for old, new in _PLURALS if name.endswith(old))
    return next(endings, name)


def plural(name: str) -> str:
    if name.endswith("s"):
        return name
    return name[:-1] + "ies" if re.search(r"[^aeiou]y$", name) else name + "s"
