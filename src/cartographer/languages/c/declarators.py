"""Reads a declarator: the name that it declares, and what it makes of the type before it."""

from msgspec import Struct
from tree_sitter import Node

from cartographer.languages.syntax import parts

_POINTERS = frozenset(
    {
        "pointer_declarator",
        "reference_declarator",
        "abstract_pointer_declarator",
        "abstract_reference_declarator",
    }
)


class Declarator(Struct):
    name: Node | None = None
    value: Node | None = None
    function: Node | None = None  # Holds the parameters, if a function is declared.
    is_callable: bool = False  # A function, or a pointer to one.
    is_pointer: bool = False
    dimensions: int = 0


def read_declarator(node: Node | None) -> Declarator:
    found = Declarator()
    while node is not None:
        kind = node.type
        if kind in ("identifier", "field_identifier"):
            found.name = node
            break
        if kind in _POINTERS:
            found.is_pointer, found.function = True, None
        elif kind == "init_declarator":
            found.value = node.child_by_field_name("value")
        elif kind.endswith("function_declarator"):
            found.is_callable, found.function = True, node
        elif kind.endswith("array_declarator"):
            found.dimensions += 1
        elif not kind.endswith("declarator") or kind == "structured_binding_declarator":
            found.name = node
            if found.function is None and b"operator " in (node.text or b""):
                # A conversion, such as `operator bool()`, holds its brackets inside its name.
                found.function = node
            break
        inner = node.child_by_field_name("declarator")
        if inner is None and kind.endswith(("reference_declarator", "parenthesized_declarator")):
            inner = next(reversed(parts(node)), None)
        elif inner is None and kind in ("attributed_declarator", "variadic_declarator"):
            inner = next(iter(parts(node)), None)
        node = inner
    return found
