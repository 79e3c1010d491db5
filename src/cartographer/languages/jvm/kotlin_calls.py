"""Kotlin's calls and lambdas."""

import re

from tree_sitter import Node

from cartographer.languages.jvm.kotlin_expressions import (
    call_key,
    declare_all,
    member_name,
    stated,
    variable_named,
)
from cartographer.languages.lowering import calls, values
from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.definitions import open_extension
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Name,
    Result,
    Signature,
    Typed,
    either,
    last_name,
    plain_name,
)
from cartographer.records.facts import Parameter

# The standard functions that run a lambda on the spot, and what the lambda calls their subject.
_SCOPE_FUNCTIONS = {
    **dict.fromkeys(("let", "also", "use", "takeIf", "takeUnless"), "it"),
    **dict.fromkeys(("apply", "run", "with"), "this"),
}
_GIVE_SUBJECT_BACK = frozenset({"also", "apply", "takeIf", "takeUnless"})
_USES_IT = re.compile(r"\bit\b")


def call(walker: Walker, node: Node) -> Expression | None:
    children = node.children
    target, suffix = children[0], children[-1]
    block = trailing_lambda(suffix)
    # The grammar may read `f(x) { ... }` as a call of what `f(x)` returns.
    is_split = block and target.type == "call_expression" and suffix.child_count == 1
    if is_split and not trailing_lambda(target.children[-1]):
        target, suffix = target.children[0], target.children[-1]
    callee, listed = _callee(walker, target), arguments(suffix)
    if block is not None and (name := plain_name(callee)) in _SCOPE_FUNCTIONS:
        given = walker.visit_all([each.children[-1] for each in listed if each.children])
        subject = callee.of if type(callee) is Attribute else either(*given)
        return _inline(walker, name, subject, block)
    result = calls.invoke(walker, callee, [*listed, block] if block else listed, suffix)
    if types := first(suffix, "type_arguments"):
        walker.facts.site(result).type_arguments = values.types_in(walker, types)
    return result


def arguments(node: Node | None) -> list[Node]:
    return parts(first(node, "value_arguments"))


def argument_name(argument: Node) -> Node | None:
    return argument.children[0] if argument.child_count > 1 and first(argument, "=") else None


def trailing_lambda(suffix: Node) -> Node | None:
    annotated = first(suffix, "annotated_lambda")
    return annotated and first(annotated, "lambda_literal")


def _callee(walker: Walker, node: Node) -> Expression | None:
    if node.type == "navigation_expression":
        owner, name = walker.visit(node.children[0]), member_name(walker, node.children[-1])
        if name == "invoke" and type(owner) is Name and variable_named(walker, owner.name):
            return owner
        return Attribute(owner, call_key(name))
    if node.type != "simple_identifier":
        return walker.visit(node)
    name = walker.text(node)
    function, variable = Name(call_key(name), walker.scopes.index), variable_named(walker, name)
    if variable is None or variable.private:
        return function
    held = walker.scopes.lookup(name)
    return held if type(variable.declared) is Signature else either(function, held)


def infix(walker: Walker, node: Node) -> Result:
    left, name, right = node.children[0], parts(node)[1], node.children[-1]
    callee = Attribute(walker.visit(left), call_key(walker.text(name)))
    return walker.facts.call(callee, [walker.visit(right)], name)


def _inline(
    walker: Walker, name: str, subject: Expression | None, block: Node
) -> Expression | None:
    """A scope function's lambda, as part of the code around it."""
    with walker.scopes.block():
        if named := parts(first(block, "lambda_parameters")):
            declare_all(walker, named[0], subject)
        elif subject is not None:
            if _SCOPE_FUNCTIONS[name] == "this":
                open_extension(walker, block, _evident_type(walker, subject))
            walker.scopes.declare_local(_SCOPE_FUNCTIONS[name], subject)
        value = walker.visit(first(block, "statements"))
    return subject if name in _GIVE_SUBJECT_BACK else value


def _evident_type(walker: Walker, value: Expression | None) -> Expression | None:
    """The type of a value, where this file states it or calls its constructor."""
    if type(value) is Name and (variable := variable_named(walker, value.name)):
        if variable.declared:
            return variable.declared
        value = next(iter(variable.values), None)
    if type(value) is Result:
        callee = walker.facts.site(value).callee
        return callee if last_name(callee)[:1].isupper() else None
    return value.type if type(value) is Typed else None


def lambda_(walker: Walker, node: Node) -> Defined:
    listed, scopes = parts(first(node, "lambda_parameters")), walker.scopes
    with scopes.enter(new_function(walker, node)) as defined:
        if not listed and _USES_IT.search(walker.text(node)):
            scopes.add_parameter(Parameter("it"))
        for each in listed:
            name = walker.text(first(each, "simple_identifier") or each)
            scopes.add_parameter(Parameter(name), stated(walker, each))
            if each.type == "multi_variable_declaration":
                declare_all(walker, each, Name(name, defined.scope))
        walker.facts.add_return(walker.visit(first(node, "statements")))
    return defined
