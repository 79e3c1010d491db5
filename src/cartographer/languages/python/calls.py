"""Python's calls, among them the built-in functions that stand for syntax."""

import re

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.python.expressions import Expressions
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Expression,
    Matching,
    Name,
    Result,
    Text,
    Typed,
    TypeParameter,
    either,
    last_name,
)

_DELEGATING = {
    "len": "__len__",
    "str": "__str__",
    "repr": "__repr__",
    "hash": "__hash__",
    "bool": "__bool__",
    "iter": "__iter__",
    "next": "__next__",
}
_INSPECTING = ("callable", "hasattr", "id", "isinstance", "issubclass")
_SYNTAX = frozenset({"super", "type", "getattr", "setattr", *_INSPECTING, *_DELEGATING})
_ITERATING = frozenset({"list", "tuple", "set", "sorted", "enumerate"})
_TYPING = frozenset({"cast", "TypeVar"})


class Calls(Expressions):
    @lowers("call")
    def call_(self, node: Node) -> Expression | None:
        children = node.children
        callee, listed = self.callee(children[0]), children[-1]
        arguments = parts(listed) if listed.type == "argument_list" else [listed]
        if type(callee) is Name and callee.name in _SYNTAX and not self._rebound(callee.name):
            return self._builtin(callee.name, arguments, node)
        if last_name(callee) in _TYPING and self._is_typing(callee) and arguments:
            return self._typing(last_name(callee), arguments)

        return self._with_arguments(callee, arguments, listed)

    def _with_arguments(
        self, callee: Expression | None, arguments: list[Node], node: Node
    ) -> Result:
        values: list[Expression | None] = []
        keywords: dict[str, Expression | None] = {}
        spread, rest = False, None
        for argument in arguments:
            kind = argument.type
            if kind == "keyword_argument":
                keywords[self.field_text(argument, "name")] = self.field(argument, "value")
            elif kind in ("list_splat", "dictionary_splat"):
                value = self.parenthesized(argument)
                spread, rest = True, value if kind == "list_splat" and not spread else rest
            elif spread:
                self.visit(argument)
            else:
                values.append(self.visit(argument))
        if values and type(callee) is Name and callee.name in _ITERATING:
            values[0] = either(values[0], self.operator(values[0], "__iter__", node))
        result = self.call(callee, values, node)
        if keywords or spread:
            site = self.site(result)
            site.keywords, site.spread, site.rest = keywords or None, spread, rest
        return result

    def _rebound(self, name: str) -> bool:
        return name in self.module.variables or self.local(name) is not None

    def _is_typing(self, callee: Expression | None) -> bool:
        if type(callee) is Attribute:
            return last_name(callee.of) in ("t", "typing", "te", "typing_extensions")
        return any(
            fact.member == last_name(callee) and fact.module.startswith("typing")
            for fact in self.facts.imports
        )

    def _typing(self, name: str, arguments: list[Node]) -> Expression:
        if name == "cast":
            return Typed(self.annotation(arguments[0]), either(*self.visit_all(arguments[1:])))
        bounds = [argument.child_by_field_name("value") or argument for argument in arguments[1:]]
        bound = either(*[self.annotation(node) for node in bounds])
        return TypeParameter(self.text(arguments[0]).strip("\"'"), bound)

    def _builtin(self, name: str, arguments: list[Node], node: Node) -> Expression | None:
        if name == "super":
            return self.above()
        subject, second, third = [*self.visit_all(arguments), None, None, None][:3]
        if name in _DELEGATING:
            return self.operator(subject, _DELEGATING[name], node)
        if name == "type" and len(arguments) == 1:
            return ClassOf(subject)
        if name == "setattr" and type(second) is Text:
            self.store(subject, second.text, third)
        if name == "getattr" and subject is not None and len(arguments) > 1:
            return either(self._looked_up(subject, arguments[1]), third)
        return None

    def _looked_up(self, subject: Expression, name: Node) -> Expression | None:
        """`getattr` with a literal name, or with a computed one that has a literal start."""
        pattern = self._pattern(name)
        prefix = pattern.partition("{")[0].partition("%")[0]
        if name.type == "string" and prefix == pattern:
            member = Attribute(subject, pattern)
            self.mention(member, name)
            return member
        return Matching(subject, prefix) if prefix else None

    def _pattern(self, node: Node) -> str:
        while node.type in ("binary_operator", "call", "attribute") and node.named_children:
            node = node.named_children[0]
        if node.type == "string":
            return self.string(node).text
        variable = self.local(self.text(node))
        values = variable.values if variable else []
        literal = next((value.text for value in values if type(value) is Text), "")
        return literal or (self._assigned_pattern(node) if variable else "")

    def _assigned_pattern(self, name: Node) -> str:
        """The literal with which a local's value starts, as in `name = "on_" + kind`."""
        function = name
        while function.type != "function_definition" and function.parent is not None:
            function = function.parent
        assignment = rf"""(?<![\w.]){re.escape(self.text(name))} = \(?\s*["']([\w%{{]+)"""
        found = re.search(assignment, self.text(function))
        return found[1] if found else ""
