"""Kotlin's calls and lambdas."""

import re

from tree_sitter import Node

from cartographer.languages.jvm.kotlin_expressions import KotlinExpressions, call_key
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, first, line, parts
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
)
from cartographer.records.facts import Class, Parameter

# The standard functions that run a lambda on the spot, and what the lambda calls their subject.
_SCOPE_FUNCTIONS = {
    **dict.fromkeys(("let", "also", "use", "takeIf", "takeUnless"), "it"),
    **dict.fromkeys(("apply", "run", "with"), "this"),
}
_GIVE_SUBJECT_BACK = frozenset({"also", "apply", "takeIf", "takeUnless"})
_USES_IT = re.compile(rb"\bit\b")


class KotlinCalls(KotlinExpressions):
    @lowers("call_expression")
    def call_(self, node: Node) -> Expression | None:
        children = node.children
        target, suffix = children[0], children[-1]
        block = trailing_lambda(suffix)
        # The grammar may read `f(x) { ... }` as a call of what `f(x)` returns.
        is_split = block and target.type == "call_expression" and suffix.child_count == 1
        if is_split and not trailing_lambda(target.children[-1]):
            target, suffix = target.children[0], target.children[-1]
        callee = self._callee(target)
        arguments, keywords = self.arguments(suffix)
        if block is not None:
            name = last_name(callee).removesuffix("()")
            if name in _SCOPE_FUNCTIONS:
                subject = callee.of if type(callee) is Attribute else either(*arguments)
                return self._inline(name, subject, block)
            arguments.append(self.visit(block))
        result = self.call(callee, arguments, suffix)
        if keywords:
            self.site(result).keywords = keywords
        if suffix.child_count > 1 and (listed := first(suffix, "type_arguments")):
            self.site(result).type_arguments = self.types(listed)
        return result

    def _callee(self, node: Node) -> Expression | None:
        kind = node.type
        if kind == "navigation_expression":
            owner, name = self.visit(node.children[0]), self.member_name(node.children[-1])
            if name == "invoke" and type(owner) is Name and self.variable(owner.name):
                return owner
            return Attribute(owner, call_key(name))
        if kind != "simple_identifier":
            return self.visit(node)
        name = self.text(node)
        function, variable = Name(call_key(name), self.scope), self.variable(name)
        if variable is None or variable.private:
            return function
        held = Name(name, self.scope)
        return held if type(variable.declared) is Signature else either(function, held)

    def arguments(
        self, node: Node | None
    ) -> tuple[list[Expression | None], dict[str, Expression | None]]:
        arguments, keywords = [], {}
        for argument in parts(first(node, "value_arguments")):
            pieces = argument.children
            value = self.visit(pieces[-1]) if pieces else None
            if len(pieces) > 1 and first(argument, "="):
                keywords[self.text(pieces[0])] = value
            else:
                arguments.append(value)
        return arguments, keywords

    @lowers("infix_expression")
    def infix(self, node: Node) -> Result:
        left, name, right = node.children[0], parts(node)[1], node.children[-1]
        return self.call(
            Attribute(self.visit(left), call_key(self.text(name))), [self.visit(right)], name
        )

    def _inline(self, name: str, subject: Expression | None, block: Node) -> Expression | None:
        outer = self.scope
        if named := parts(first(block, "lambda_parameters")):
            self.declare_all(named[0], subject)
        elif subject is not None:
            if _SCOPE_FUNCTIONS[name] == "this":
                self.see_members(self._evident_type(subject), block)
            self.declare(_SCOPE_FUNCTIONS[name], subject)
        value = self.visit(first(block, "statements"))
        self.scope = outer
        return subject if name in _GIVE_SUBJECT_BACK else value

    def _evident_type(self, value: Expression | None) -> Expression | None:
        """The type of a value, where this file states it or calls its constructor."""
        if type(value) is Name and (variable := self.variable(value.name)):
            if variable.declared:
                return variable.declared
            value = next(iter(variable.values), None)
        if type(value) is Result:
            callee = self.site(value).callee
            return callee if last_name(callee)[:1].isupper() else None
        return value.type if type(value) is Typed else None

    def see_members(self, receiver: Expression | None, node: Node) -> None:
        """Open a scope in which a type's members need no receiver."""
        if receiver is not None:
            scope = Class(self.scope, {}, "", line(node), end_line(node), kind="extension")
            scope.extends = receiver
            self.scopes.append(scope)
            self.scope = len(self.scopes) - 1

    @lowers("lambda_literal")
    def lambda_(self, node: Node) -> Defined:
        listed = parts(first(node, "lambda_parameters"))
        with self.enter(self.new_function(node, None, "function")) as defined:
            if not listed and _USES_IT.search(node.text or b""):
                self.add_parameter(Parameter("it"))
            for each in listed:
                name = self.text(first(each, "simple_identifier") or each)
                self.add_parameter(Parameter(name), self.stated(each))
            for each in listed:
                if each.type == "multi_variable_declaration":
                    self.declare_all(each, Name(self.text(each), self.scope))
            self.give_back(self.visit(first(node, "statements")))
        return defined


def trailing_lambda(suffix: Node) -> Node | None:
    annotated = first(suffix, "annotated_lambda")
    return annotated and first(annotated, "lambda_literal")
