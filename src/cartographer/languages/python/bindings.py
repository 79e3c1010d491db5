"""The statements that bind a name without defining it: imports and assignments."""

import re

from tree_sitter import Node

from cartographer.languages.lowering.assignment import assign
from cartographer.languages.lowering.operators import added
from cartographer.languages.lowering.values import element_of
from cartographer.languages.python.annotations import add_metadata
from cartographer.languages.python.walker import PythonWalker
from cartographer.languages.syntax import first, line, parts
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import (
    Alias,
    Attribute,
    Expression,
    Part,
    Receiver,
    Scalar,
    Tuple,
    Typed,
)
from cartographer.records.facts import Class, ImportFact, Namespace, Variable

_TYPE_NAME = re.compile(r"_?[A-Z]\w*[a-z]")
_IN_PLACE = {"+=": "__iadd__", "-=": "__isub__", "|=": "__ior__", "&=": "__iand__"}
_QUOTED_NAME = re.compile(r"""["'](\w+)["']""")


# Imports


def import_statement(walker: PythonWalker, node: Node) -> None:
    for item in node.children_by_field_name("name"):
        module, alias = _name_and_alias(walker, item)
        imported = _import(walker, module, "", item)
        top = module.partition(".")[0]
        if not alias and top != module:
            imported = walker.facts.add_import(ImportFact(top, "", line(item), implied=True))
        _bind(walker, alias or top, imported)


def import_from(walker: PythonWalker, node: Node) -> None:
    module = walker.field_text(node, "module_name").replace(" ", "")
    items = node.children_by_field_name("name")
    if not items and first(node, "wildcard_import"):
        imported = _import(walker, module, "", node)
        walker.scopes.module.wildcards.append(imported)
        walker.scopes.module.reexports.append(imported)
    for item in items:
        member, alias = _name_and_alias(walker, item)
        _bind(walker, alias or member, _import(walker, module, member, item))


def _import(walker: PythonWalker, module: str, member: str, node: Node) -> Expression:
    return walker.facts.add_import(ImportFact(module, member, line(node), walker.is_type_checking))


def _name_and_alias(walker: PythonWalker, item: Node) -> tuple[str, str]:
    if item.type != "aliased_import":
        return walker.text(item), ""
    return walker.field_text(item, "name"), walker.field_text(item, "alias")


def redirect(walker: PythonWalker, node: Node) -> None:
    scopes = walker.scopes
    for name in map(walker.text, parts(node)):
        home = 0
        if node.type == "nonlocal_statement":
            home = max(scopes.current.parent, 0)
            while home > 0 and name not in scopes.all[home].variables:
                home = scopes.all[home].parent
            home = home or scopes.index
        walker.redirected[scopes.index, name] = home


def _bind(walker: PythonWalker, name: str, value: Expression | None) -> Variable:
    scopes = walker.scopes
    if name in scopes.visible:
        scopes.widen(name)
    home = walker.redirected.get((scopes.index, name)) if walker.redirected else None
    return scopes.bind(name, value, scope=home)


# Assignments


def assignment(walker: PythonWalker, node: Node) -> Expression | None:
    left, right = walker.child(node, "left"), walker.child(node, "right")
    annotation = walker.child(node, "type")
    if left is None:
        return None
    if walker.scopes.index == 0:
        if walker.text(left) == "__all__":
            walker.scopes.module.exported = _listed_names(walker, right)
        if right and _is_alias(walker, left, annotation, right):
            _bind_alias(walker, walker.text(left), right)
            return None
    value, kind = walker.visit(right), left.type
    if kind not in ("identifier", "attribute"):
        assign(walker, left, value)
        return value
    variable = (assign_name if kind == "identifier" else assign_member)(walker, left, value)
    if variable is not None and annotation is not None:
        variable.declared = walker.type_of(annotation) or Typed(None)
        add_metadata(walker, variable, annotation)
        if right is not None and value is None and type(walker.scopes.current) is Class:
            variable.values.append(Scalar(UNKNOWN))  # Its default is computed, as `60 * 24` is.
    return value


def assign_name(walker: PythonWalker, node: Node, value: Expression | None) -> Variable:
    variable = _bind(walker, walker.text(node), value)
    if not variable.line and type(walker.scopes.current) in (Class, Namespace):
        variable.line = line(node)
    return variable


def assign_member(walker: PythonWalker, node: Node, value: Expression | None) -> Variable | None:
    member = walker.reference(node)
    if type(member) is not Attribute:
        return None
    walker.facts.mention(member, node, assigned=True)
    if type(member.of) is Receiver:
        return walker.facts.add_field(member.of, member.name, value, node)
    walker.facts.store(member.of, member.name, value)
    return None


def assign_item(walker: PythonWalker, node: Node, value: Expression | None) -> None:
    of, *keys = parts(node)
    whole, indexes = walker.visit(of), walker.visit_all(keys)
    if keys and keys[0].type == "slice":
        # A slice is given the items of the value, and not the value itself.
        value = element_of(value)
    walker.facts.operator(whole, "__setitem__", node, *indexes, value)


def unpacking(
    walker: PythonWalker, node: Node, value: Expression | None
) -> list[tuple[Node, Expression | None]]:
    """`a, b = value`, which iterates over it. Positions after a starred name are unknown."""
    targets = parts(node)
    walker.facts.operator(None if type(value) is Tuple else value, "__iter__", node)
    starred = next((n for n, each in enumerate(targets) if "splat" in each.type), len(targets))
    return [
        (target, Part(value, position) if value and position < starred else None)
        for position, target in enumerate(targets)
    ]


def augmented_assignment(walker: PythonWalker, node: Node) -> None:
    left, right = walker.child(node, "left"), walker.child(node, "right")
    module = walker.scopes.module
    if walker.text(left) == "__all__" and module.exported is not None:
        more = _listed_names(walker, right)
        module.exported = None if more is None else module.exported + more
    target, value = walker.visit(left), walker.visit(right)
    sign = walker.field_text(node, "operator")
    if sign in _IN_PLACE:
        walker.facts.operator(target, _IN_PLACE[sign], node, value)
    if left is not None and sign == "+=":
        total = added(walker, target, value, node, "__add__")
        if left.type == "identifier" and total.operator is not None:
            assign_name(walker, left, total)


def type_alias(walker: PythonWalker, node: Node) -> None:
    name = walker.field_text(node, "left").partition("[")[0]
    _bind_alias(walker, name, walker.child(node, "right"))


def _bind_alias(walker: PythonWalker, name: str, type_: Node | None) -> None:
    add_metadata(walker, _bind(walker, name, Alias(walker.type_of(type_))), type_)


def _is_alias(walker: PythonWalker, left: Node, annotation: Node | None, right: Node) -> bool:
    if annotation is not None:
        return walker.text(annotation).endswith("TypeAlias")
    is_type = right.type == "subscript" or walker.field_text(right, "operator") == "|"
    return is_type and left.type == "identifier" and bool(_TYPE_NAME.match(walker.text(left)))


def delete(walker: PythonWalker, node: Node) -> None:
    for target in parts(node):
        if target.type == "subscript":
            of, key = walker.field(target, "value"), walker.field(target, "subscript")
            walker.facts.operator(of, "__delitem__", target, key)


def _listed_names(walker: PythonWalker, node: Node | None) -> list[str] | None:
    """The names in `__all__`, or None if it is computed."""
    is_literal = node is not None and node.type in ("list", "tuple", "expression_list")
    if is_literal and all(item.type == "string" for item in parts(node)):
        return _QUOTED_NAME.findall(" ".join(map(walker.text, parts(node))))
    return None
