"""Calls, among them `require`, JSX tags and the built-in functions that stand for syntax."""

import re

from tree_sitter import Node

from cartographer.languages.javascript.annotations import ANY_KEY
from cartographer.languages.javascript.functions import FUNCTIONS
from cartographer.languages.javascript.keys import CONSTRUCTOR, DEFAULT
from cartographer.languages.javascript.prototypes import PROTOTYPE_TOOLS, Prototypes
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import line, parts
from cartographer.languages.verbs import VERBS
from cartographer.records.expressions import (
    Attribute,
    Container,
    Expression,
    Imported,
    Name,
    Result,
    Text,
    Tuple,
    either,
    last_name,
)
from cartographer.records.facts import ImportFact

_TOOL_NAMES = frozenset(tool.rpartition(".")[2] for tool in PROTOTYPE_TOOLS)
# By custom, these copy the members of their other arguments to the first.
_MIXERS = frozenset({"mixin", "merge", "extend"})
_VERBS = frozenset({*VERBS, "all"})
# These are given a function only to forget it.
_UNSUBSCRIBING = frozenset({"off", "removeListener", "removeEventListener"})
_SPECIAL_METHODS = _VERBS.union(
    _UNSUBSCRIBING, ("call", "apply", "bind", "values", "entries", "action", "catch", "register")
)
_EVENT = re.compile(r"on[A-Z]")


class Calls(Prototypes):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.uses_fastify = b"fastify" in source

    @lowers("call_expression")
    def call_expression(self, node: Node) -> Expression | None:
        children = node.children
        function, listed = children[0], children[-1]
        kind = function.type
        callee = self.accessed(function) if kind == "member_expression" else self.callee(function)
        if listed.type == "template_string":
            return self.call(callee, [None, *self.substitutions(listed)], listed)
        name, arguments = last_name(callee), parts(listed)
        if kind == "import" or (name == "require" and type(callee) is Name):
            return self._load(function, arguments)
        if kind == "super":
            callee = Attribute(callee, CONSTRUCTOR)
        elif name in _TOOL_NAMES and arguments and self.text(function) in PROTOTYPE_TOOLS:
            return self.prototype_tool(name, arguments, node)
        elif type(callee) is Attribute and arguments and name in _SPECIAL_METHODS:
            return self._method_call(callee, arguments, node)
        elif name in _MIXERS:
            result = self._call_with(callee, arguments, node)
            self.mix(*self.site(result).arguments)
            return result
        return self._call_with(callee, arguments, node)

    @lowers("new_expression")
    def new_expression(self, node: Node) -> Result:
        callee = self.callee(node.child_by_field_name("constructor"))
        result = self._call_with(callee, parts(node.child_by_field_name("arguments")), node)
        self.site(result).kind = "new"
        return result

    def callee(self, node: Node | None) -> Expression | None:
        """Like `visit`, except that a name or member does not count as a mention."""
        if node is None:
            return None
        kind = node.type
        if kind == "identifier":
            return Name(self.text(node), self.scope)
        return self.accessed(node) if kind == "member_expression" else self.visit(node)

    def _call_with(self, callee: Expression | None, arguments: list[Node], node: Node) -> Result:
        values: list[Expression | None] = []
        spread = False
        for argument in arguments:
            kind = argument.type
            if kind == "object":
                self.argument = argument.id
            elif kind == "spread_element":
                spread = True
            value = self.identifier(argument) if kind == "identifier" else self.visit(argument)
            if not spread:
                values.append(value)
        children = node.children
        result = self.call(callee, values, children[-1])
        if spread:
            self.site(result).spread = True
        if len(children) > 2:
            self.site(result).type_arguments = self.type_arguments(node)
        return result

    def _method_call(
        self, callee: Attribute, arguments: list[Node], node: Node
    ) -> Expression | None:
        name = callee.name
        if name in ("call", "apply", "bind") and callee.of is not None:
            return self._function_method(callee, arguments, node)
        if name in ("values", "entries") and last_name(callee.of) == "Object":
            entry = self.entry(self.visit(arguments[0]), ANY_KEY)
            return Container("Array", (entry if name == "values" else Tuple((None, entry)),))
        if name in _UNSUBSCRIBING:
            self.visit_all(arguments)
            return self._call_with(callee, [], node)
        if name in _VERBS or name == "action":
            self._name_handler(callee, arguments)
        outer = self.guard
        self.guard = "failure" if name == "catch" else outer
        result = self._call_with(callee, arguments, node)
        self.guard = outer
        if name == "register" and self.uses_fastify and self.site(result).arguments:
            # Fastify calls a plugin with an instance that carries the plugin's prefix.
            plugin, options = [*self.site(result).arguments, None][:2]
            self.call(plugin, [result, options], node)
        return result

    def _function_method(
        self, callee: Attribute, arguments: list[Node], node: Node
    ) -> Expression | None:
        """`call`, `apply` or `bind`: a function's own, or an object's method of that name."""
        literal = self._call_with(callee, arguments, node)
        self.site(literal).kind = "operator"
        this, *rest = self.site(literal).arguments or [None]
        if callee.name == "bind":
            if type(callee.of) is Name:
                self.held.append((callee.of, this))
            else:
                self.give_this(callee.of, this)
            return callee.of
        result = self.call(callee.of, rest if callee.name == "call" else [], node)
        site = self.site(result)
        site.line, site.spread = self.site(literal).line, callee.name == "apply"
        site.keywords = {"this": this} if this else None
        return result

    def _name_handler(self, callee: Attribute, arguments: list[Node]) -> None:
        """Name an anonymous handler after its route or command, so that it is a symbol."""
        handler = arguments[-1]
        if handler.type == "call_expression":
            handler = (parts(handler.child_by_field_name("arguments")) or [handler])[-1]
        if handler.type not in FUNCTIONS or handler.child_by_field_name("name"):
            return
        if callee.name == "action":
            name = self._label_in_chain(callee, "command").partition(" ")[0] or "action"
        else:
            is_text = arguments[0].type in ("string", "template_string")
            path = (
                self.text(arguments[0])[1:-1] if is_text else self._label_in_chain(callee, "route")
            )
            name = f"{callee.name.upper()} {path}" if path.startswith(("/", "*")) else ""
        self.names[handler.id] = name

    def _label_in_chain(self, callee: Expression | None, method: str) -> str:
        """The text that was given to an earlier call in a chain, as in `route("/a").get(...)`."""
        while type(callee) is Attribute and type(callee.of) is Result:
            site = self.site(callee.of)
            label = site.arguments[0] if site.arguments else None
            if last_name(site.callee) == method and type(label) is Text:
                return label.text
            callee = site.callee
        return ""

    # Modules

    def _load(self, function: Node, arguments: list[Node]) -> Expression | None:
        source = arguments[0] if arguments else function
        if source.type not in ("string", "template_string") or "${" in self.text(source):
            self.visit_all(arguments)
            return None
        if function.type == "import":
            return Container("Promise", (self.import_from(source, ""),))
        return self.import_from(source, DEFAULT)

    def import_from(self, source: Node, member: str, *, type_only: bool = False) -> Imported:
        module = self.text(source)[1:-1].removeprefix("node:")
        return self.import_(ImportFact(module, member, line(source), type_only))

    # JSX

    @lowers("jsx_opening_element", "jsx_self_closing_element")
    def tag(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        attributes = node.children_by_field_name("attribute")
        spelling = self.text(name)
        if not spelling[:1].isupper() and "." not in spelling:
            for attribute in attributes:
                self._attribute(attribute)
            return
        component = self.callee(name)
        spread = []
        with self.enter(self.new_class(node, "", "object")) as properties:
            for attribute in attributes:
                key, value = self._attribute(attribute)
                if not key:
                    spread.append(value)
                elif value is not None:
                    self.bind(key, value)
        made = self.call(component, [either(properties, *spread)], node)
        self.operator(made, "render", node)

    def _attribute(self, node: Node) -> tuple[str, Expression | None]:
        """An attribute's name and value. A spread has no name."""
        children = node.named_children
        if not children:
            return "", None
        if node.type == "jsx_expression":
            return "", self.last_value(children[0])
        if children[-1].type in ("string", "property_identifier"):
            return "", None
        name, outer = self.text(children[0]), self.guard
        if not _EVENT.match(name):
            return name, self.visit(children[-1])
        self.guard = "branch"
        handler = self.visit(children[-1])
        if type(handler) is Name or type(handler) is Attribute:
            self.call(Name("addEventListener", 0), [handler], node)
        self.guard = outer
        return name, handler

    @lowers("jsx_closing_element")
    def closing_tag(self, node: Node) -> None:
        return None
