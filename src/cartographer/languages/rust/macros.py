"""Rust's macro invocations, as calls. The grammar leaves a body as tokens, which are reparsed."""

import re

from tree_sitter import Node

from cartographer.languages.lowering.builder import literal
from cartographer.languages.rust.paths import resolve, steps_of
from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import first, parse, parts
from cartographer.records.expressions import Expression, Name, Text
from cartographer.records.facts import Function
from cartographer.records.keys import macro_key

# The bodies of these are not code that runs here.
_QUOTING = frozenset(("quote", "quote_spanned", "parse_quote", "stringify", "cfg"))
_FAILING = frozenset(("panic", "unreachable", "bail", "anyhow", "format_err"))
# Each pair of braces in these holds the code for one configuration.
_SELECTING = frozenset(("cfg_if", "cfg_select"))
_LISTS = frozenset(("tuple_expression", "parenthesized_expression", "array_expression"))
_PLAIN = frozenset(("identifier", "self", "string_literal", "integer_literal", "boolean_literal"))
_MAY_HOLD_CODE = re.compile(r"[\w>]\(|\b(?:mod|use|struct|enum|static|impl) ")
# A format string takes `{name}` from the variables in scope.
_CAPTURED = re.compile(r"(?<!\{)\{([^\W\d]\w*)[:}]")


def invocation(walker: RustWalker, node: Node) -> Expression | None:
    *crate, name = steps_of(walker, walker.child(node, "macro"))
    body = node.children[-1]
    if name in _QUOTING:
        return None
    if name in _SELECTING:
        for branch in body.named_children:
            if walker.text(branch).startswith("{"):
                _visit_as_code(walker, branch)
        return None
    with walker.scopes.region("failure" if name in _FAILING else None):
        if name == "vec":
            return _visit_as_code(walker, body)
        arguments, keywords = _arguments(walker, body)
        callee = resolve(walker, [*crate, macro_key(name)], node)
        keywords = _captured(walker, arguments) | keywords
        return walker.facts.call(callee, arguments, node, keywords=keywords)


def _arguments(
    walker: RustWalker, body: Node
) -> tuple[list[Expression | None], dict[str, Expression | None]]:
    """If a body is not a list of expressions, its text is the one argument."""
    code, tokens = walker.text(body), body.children
    root = None
    if not code.startswith("{"):
        # Most bodies list only names and literals, and those are the same nodes as in code.
        is_plain = all(each.type in _PLAIN for each in tokens[1:-1:2])
        if is_plain and all(each.type == "," for each in tokens[2:-1:2]):
            return walker.visit_all(tokens[1:-1:2]), {}
        root = _parse(f"{code};", body)
        listed = first(root.child(0), *_LISTS)
        if listed is not None and not root.has_error:
            with walker.reading(root):
                return _listed(walker, listed)
    if _MAY_HOLD_CODE.search(code):
        _visit_as_code(walker, body, root)
    return [] if _is_in_function(walker) else [literal(code[1:-1])], {}


def _listed(
    walker: RustWalker, listed: Node
) -> tuple[list[Expression | None], dict[str, Expression | None]]:
    positional, keywords = [], {}
    for argument in parts(listed):
        name = walker.field_text(argument, "left")
        if argument.type == "assignment_expression" and name.isidentifier():
            keywords[name] = walker.field(argument, "right")
        else:
            positional.append(walker.visit(argument))
    return positional, keywords


def _captured(
    walker: RustWalker, arguments: list[Expression | None]
) -> dict[str, Expression | None]:
    template = next((each.text for each in arguments if type(each) is Text), "")
    visible = walker.scopes.visible
    return {
        name: visible.get(name) or Name(name, walker.items)
        for name in _CAPTURED.findall(template)
        if name in visible or name.isupper()
    }


def _visit_as_code(
    walker: RustWalker, body: Node, as_expression: Node | None = None
) -> Expression | None:
    """Read a body as an expression, or as items where it stands outside a function."""
    code = walker.text(body)
    if _is_in_function(walker) or code.startswith("["):
        root = as_expression or _parse(f"{code};", body)
    else:
        root = _parse(code[1:-1].replace("static ref ", "static "), body)
    with walker.reading(root) as statements:
        return next(iter(walker.visit_all(statements)), None)


def _parse(code: str, body: Node) -> Node:
    return parse("rust", code.encode(), first_row=body.start_point[0])


def _is_in_function(walker: RustWalker) -> bool:
    return type(walker.scopes.current) is Function
