"""Calls of functions, methods and constructors."""

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.php.expressions import Expressions, element_of
from cartographer.languages.php.names import CALLED
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Expression,
    Result,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import SiteKind

# Service containers answer these with an instance of the class that they are given.
_LOCATORS = frozenset({"app()", "resolve()", "make()", "get()"})
# These end a query that starts at an Eloquent model, and give one of its rows.
_FINDERS = frozenset(
    {"find()", "findOrFail()", "first()", "firstOrFail()", "firstOrCreate()", "firstOrNew()"}
    | {"updateOrCreate()", "sole()"}
)
_KEEP_ELEMENTS = frozenset(
    {"array_values", "array_merge", "array_reverse", "array_slice", "array_unique"}
    | {"array_replace", "iterator_to_array"}
)
_PICK_ELEMENT = frozenset({"array_pop", "array_shift", "reset", "end", "current"})
_CALLERS = frozenset({"call_user_func", "call_user_func_array"})


class Calls(Expressions):
    @lowers("function_call_expression")
    def function_call(self, node: Node) -> Expression | None:
        function, listed = (
            node.child_by_field_name("function"),
            node.child_by_field_name("arguments"),
        )
        if function is None or function.type not in ("name", "qualified_name", "relative_name"):
            return self.invoke(self.visit(function), listed, node)
        name = self.text(function)
        result = self.invoke(self.named(name + CALLED, node), listed, node)
        if type(result) is not Result or not (arguments := self.site(result).arguments):
            return result
        name = name.removeprefix("\\")
        if name in _CALLERS:
            self.site(result).callee = arguments.pop(0)
        elif name in _KEEP_ELEMENTS:
            return either(*arguments)
        elif name in _PICK_ELEMENT:
            return element_of(arguments[0])
        elif name == "get_class":
            return ClassOf(arguments[0])
        return result

    @lowers("member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression")
    def method_call(self, node: Node) -> Expression | None:
        owner = self.field(node, "object") or self.class_at(node.child_by_field_name("scope"))
        name, listed = node.child_by_field_name("name"), node.child_by_field_name("arguments")
        if name is None or name.type != "name":
            self.visit(name)
            return self.invoke(None, listed, node)
        key = self.text(name) + CALLED
        result = self.invoke(Attribute(owner, key), listed, name)
        if key in _FINDERS and (start := chain_of(node)[0]).type == "scoped_call_expression":
            model = self.type_named(self.field_text(start, "scope"), node)
            return either(result, Typed(model))
        return result

    @lowers("object_creation_expression")
    def creation(self, node: Node) -> Expression | None:
        made = next(iter(parts(node)), None)
        holder = made if made is not None and made.type == "anonymous_class" else node
        return self.invoke(self.class_at(made), first(holder, "arguments"), node, "new")

    def invoke(
        self, callee: Expression | None, listed: Node | None, node: Node, kind: SiteKind = "call"
    ) -> Expression | None:
        arguments: list[Expression | None] = []
        keywords: dict[str, Expression | None] = {}
        given = parts(listed)
        for argument in given:
            if argument.type == "variadic_placeholder":
                return callee
            if keyword := argument.child_by_field_name("name"):
                keywords[self.text(keyword)] = self.visit(argument.named_children[-1])
            else:
                arguments.append(self.visit(argument))
        result = self.call(callee, arguments, node, kind)
        if keywords:
            self.site(result).keywords = keywords
        if arguments and last_name(callee) in _LOCATORS and self.text(given[0]).endswith("::class"):
            return Typed(arguments[0])
        return result


def chain_of(call: Node) -> list[Node]:
    """The links of `a::b()->c()->d()`, from the first."""
    links = [call]
    while (earlier := links[-1].child_by_field_name("object")) is not None:
        links.append(earlier)
    return links[::-1]
