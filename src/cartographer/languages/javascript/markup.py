"""Splits a Vue, Svelte or Astro file into its scripts and the code that its markup runs.

Markup becomes small JavaScript statements: `<Row :item="first()">` is `Row({"item": first()})`.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.javascript.keys import REQUEST_ATTRIBUTES, REQUESTING_ELEMENTS
from cartographer.languages.syntax import first, parse, text

_TAGS = ("start_tag", "self_closing_tag")
_PATH = re.compile(r"\s*[\w$]+(?:\??\.[\w$]+)*\s*")
_COMPONENT = re.compile(r"[A-Z][\w.]*|[a-zA-Z]\w*(?:-\w+)+")
_VUE_LOOP = re.compile(r"\s*\(?\s*([\w$]*).*?\s(?:in|of)\s(.*)", re.DOTALL)
_SVELTE_EVENT = re.compile(r"on:|on[a-zA-Z]")
_SVELTE_EXPRESSIONS = ("raw_text_expr", "raw_text_each", "raw_text_await")


class Script(NamedTuple):
    row: int
    code: str
    attributes: dict[str, str]  # Those of its tag.


class Statement(NamedTuple):
    row: int
    code: str
    is_handler: bool = False  # It runs only when an event occurs.


class Markup(NamedTuple):
    scripts: list[Script]
    statements: list[Statement]
    rows: tuple[int, int]  # The first and last that hold more than scripts and styles.


class _Binding(NamedTuple):
    """An attribute whose value is code."""

    row: int
    name: str  # Empty unless it is a property of a component.
    code: str
    is_handler: bool = False


def read_markup(suffix: str, source: str) -> Markup:
    root = parse(suffix.removeprefix("."), source.encode())
    bindings_of, statements_of = _DIALECTS[suffix]
    scripts: list[Script] = []
    statements: list[Statement] = []
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in ("script_element", "frontmatter"):
            scripts += _script(node)
        elif node.type in _TAGS:
            statements += _tag(node, list(bindings_of(node)))
        elif node.type != "style_element":
            statements += statements_of(node)
            pending += reversed(node.named_children)
    blocks = ("script_element", "style_element", "frontmatter", "comment")
    shown = [node for node in root.named_children if node.type not in blocks and text(node).strip()]
    rows = (shown[0].start_point[0], shown[-1].end_point[0]) if shown else (0, 0)
    return Markup(scripts, statements, rows)


def _script(element: Node) -> Iterator[Script]:
    tag = first(element, "start_tag")
    attributes = {
        text(first(each, "attribute_name")): text(_value(each))
        for each in (tag.named_children if tag else ())
    }
    if code := first(element, "raw_text", "frontmatter_js_block"):
        yield Script(code.start_point[0], text(code), attributes)


def _tag(tag: Node, bindings: list[_Binding]) -> Iterator[Statement]:
    name, row = text(first(tag, "tag_name")), tag.start_point[0]
    is_component = _COMPONENT.fullmatch(name) is not None
    stated = [*_plain_bindings(tag), *bindings] if name in REQUESTING_ELEMENTS else bindings
    properties = ""
    for binding in stated:
        is_address = name in REQUESTING_ELEMENTS and binding.name in REQUEST_ATTRIBUTES
        if binding.is_handler:
            is_named = _PATH.fullmatch(binding.code)
            yield Statement(binding.row, f"{binding.code}()" if is_named else binding.code, True)
        elif is_address or (is_component and binding.name):
            properties += "\n" * (binding.row - row - properties.count("\n"))
            properties += f"{_camel_case(binding.name)!r}: {binding.code},"
        else:
            yield from _evaluated(binding.row, binding.code)
    if is_component:
        called = _camel_case(name)
        yield Statement(row, f"{called[0].upper()}{called[1:]}({{{properties}}})")
    elif any(mark in properties for mark in ("/", "(", "'method'")):
        yield Statement(row, f"{REQUESTING_ELEMENTS[name]}({{{properties}}})")


def _plain_bindings(tag: Node) -> Iterator[_Binding]:
    """The attributes that hold an address or a method as text, in which Svelte may put code."""
    for attribute in tag.named_children:
        name = text(first(attribute, "attribute_name"))
        if name in REQUEST_ATTRIBUTES and (value := first(attribute, "quoted_attribute_value")):
            template = text(value)[1:-1].replace("`", "").replace("{", "${")
            yield _Binding(value.start_point[0], name, f"`{template}`")


def _evaluated(row: int, code: str) -> Iterator[Statement]:
    """Code whose value is only displayed. Most of it calls nothing, and is not worth parsing."""
    if code.startswith("for ("):
        yield Statement(row, code)
    elif "(" in code:
        yield Statement(row, f"[{code}]")


def _loop(variable: str, items: str) -> str:
    return f"for (var {variable or '_'} of {items});"


def _value(attribute: Node) -> Node | None:
    return first(first(attribute, "quoted_attribute_value") or attribute, "attribute_value")


def _camel_case(name: str) -> str:
    head, *rest = name.split("-")
    return head + "".join(word[:1].upper() + word[1:] for word in rest)


# Vue


def _vue_bindings(tag: Node) -> Iterator[_Binding]:
    for attribute in tag.named_children:
        value = _value(attribute) if attribute.type == "directive_attribute" else None
        if value is None:
            continue
        row, code, directive = value.start_point[0], text(value), text(attribute.child(0))
        if directive == "v-for" and (loop := _VUE_LOOP.fullmatch(code)):
            yield _Binding(row, "", _loop(*loop.groups()))
        elif directive in (":", "v-bind"):
            yield _Binding(row, text(first(attribute, "directive_value")), code)
        elif directive not in ("#", "v-slot"):
            yield _Binding(row, "", code, is_handler=directive in ("@", "v-on"))


def _vue_statements(node: Node) -> Iterator[Statement]:
    if node.type == "interpolation":
        yield from _evaluated(node.start_point[0], text(first(node, "raw_text")))


# Svelte


def _svelte_bindings(tag: Node) -> Iterator[_Binding]:
    for attribute in tag.named_children:
        named = first(attribute, "attribute_name")
        braces = first(first(attribute, "expr_attribute_value"), "expression")
        if code := first(braces, "raw_text_expr"):
            name = text(named)
            yield _Binding(code.start_point[0], name, text(code), bool(_SVELTE_EVENT.match(name)))
        elif code := first(named, "raw_text_expr"):
            name = text(code) if text(code).isidentifier() else ""
            yield _Binding(code.start_point[0], name, text(code))


def _svelte_statements(node: Node) -> Iterator[Statement]:
    row, code = node.start_point[0], text(first(node, *_SVELTE_EXPRESSIONS))
    if node.type == "each_start_expr":
        variable = text(first(node, "raw_text_expr")).partition(",")[0].partition("(")[0].strip()
        yield Statement(row, _loop(variable if variable.isidentifier() else "", code))
    elif node.type == "const_expr":
        yield Statement(row, f"var {code}")
    elif node.type == "render_expr":
        yield from _evaluated(row, text(node)[1:-1].replace("@render", "", 1))
    elif node.type != "snippet_start_expr":
        yield from _evaluated(row, code)


# Astro


def _astro_bindings(tag: Node) -> Iterator[_Binding]:
    for attribute in tag.named_children:
        braces = first(attribute, "attribute_interpolation")
        if code := first(braces, "attribute_js_expr") or first(
            attribute, "attribute_backtick_string"
        ):
            yield _Binding(
                code.start_point[0], text(first(attribute, "attribute_name")), text(code)
            )


def _astro_statements(node: Node) -> Iterator[Statement]:
    if node.type != "html_interpolation":
        return
    # The elements among the code are read by themselves, so a number stands in for each.
    code = ""
    for piece in node.named_children:
        code += "\n" * (piece.start_point[0] - node.start_point[0] - code.count("\n"))
        code += text(piece) if piece.type == "permissible_text" else " 0 "
    yield from _evaluated(node.start_point[0], code)


_Dialect = tuple[Callable[[Node], Iterator[_Binding]], Callable[[Node], Iterator[Statement]]]
_DIALECTS: dict[str, _Dialect] = {
    ".vue": (_vue_bindings, _vue_statements),
    ".svelte": (_svelte_bindings, _svelte_statements),
    ".astro": (_astro_bindings, _astro_statements),
}
