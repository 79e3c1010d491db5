"""Method calls and their blocks."""

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.ruby.arguments import word
from cartographer.languages.ruby.expressions import Expressions, array_of
from cartographer.languages.ruby.keys import ON_CLASS
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Defined,
    Expression,
    Name,
    Part,
    Result,
    Super,
    Typed,
    either,
)
from cartographer.records.facts import Function, Parameter

# The parameter that takes a method's block.
BLOCK = "&"

# What the standard containers' methods do with their elements.
_KEEP = frozenset(
    {"each", "each_value", "each_with_index", "reverse_each", "find_each", "select", "filter"}
    | {"reject", "sort", "sort_by", "uniq", "compact", "reverse", "to_a", "values", "flatten"}
)
_PICK = frozenset({"first", "last", "find", "detect", "fetch", "pop", "shift", "min_by", "max_by"})
_MAP = frozenset({"map", "collect", "filter_map"})
_VISIT = _KEEP | _PICK | _MAP | {"any?", "all?", "none?", "sum", "group_by", "flat_map", "count"}
_SAME = frozenset({"tap", "dup", "clone", "freeze", "presence"})

# What Active Record's queries give: one row of the model, or many.
_ONE_ROW = frozenset(
    {"find", "find_by", "find_by!", "find_by_id", "first", "last", "create", "create!"}
    | {"find_or_create_by", "find_or_create_by!", "find_or_initialize_by"}
)
_MANY_ROWS = frozenset({"all", "where", "order", "includes", "joins", "preload", "limit"})
_ENQUEUE = frozenset({"perform_later", "perform_now", "perform_async"})

_REFLECTIVE = frozenset({"send", "public_send", "__send__", "try"})
_KERNEL = frozenset({"puts", "warn", "system", "exec", "spawn", "exit", "abort", "format", "loop"})
# Names in capitals are values. Shorter ones, such as `CLI`, are more often classes.
_LONGEST_ACRONYM = 4


class Calls(Expressions):
    # The scope of the method that `return` leaves, `yield` belongs to, and `super` repeats.
    method = 0

    @lowers("call")
    def method_call(self, node: Node) -> Expression | None:
        receiver, method = node.child_by_field_name("receiver"), node.child_by_field_name("method")
        if method is not None and method.type == "super":
            return self.super_call(node)
        return self.send(receiver, self.text(method) or "call", node)

    def send(self, receiver: Node | None, name: str, node: Node) -> Expression | None:
        if receiver is None and name in ("raise", "fail"):
            self.guarded(node.child_by_field_name("arguments"), "failure")
            return None
        if receiver is None and name in ("lambda", "proc"):
            return self.closure(node.child_by_field_name("block"))
        owner = self.visit(receiver) if receiver else self.current()
        given = parts(node.child_by_field_name("arguments"))
        if given and (name in _REFLECTIVE or name == "method") and word(given[0]):
            if name == "method":
                return self._callee(receiver, owner, word(given[0]))
            name = word(given.pop(0))
        if name == "class":
            return ClassOf(owner)
        if name == "new":
            made = self._invoke(owner, given, node)
            self.site(made).kind = "new"
            return made
        callee = self._callee(receiver, owner, name)
        if receiver is None and name in ("dup", "clone"):
            return owner
        if receiver is None or owner is None:
            return self._invoke(callee, given, node)
        return self._send_to(owner, receiver, callee, name, given, node)

    def _send_to(
        self,
        owner: Expression,
        receiver: Node,
        callee: Expression | None,
        name: str,
        given: list[Node],
        node: Node,
    ) -> Expression | None:
        """A call on a receiver, with what the standard library and Rails would make of it."""
        is_model = _is_class(receiver)
        item = Typed(owner) if is_model else Part(owner, 0)
        if name in _VISIT or name in _SAME:
            result = self._invoke(callee, given, node, with_block=False)
            value = self._iterate(node, given, owner if name in _SAME else item)
            if name in _MAP:
                return either(result, array_of(value))
            if name in _KEEP:
                return either(result, array_of(item))
            if name in _PICK and (not is_model or name in _ONE_ROW):
                return either(result, item)
            return owner if name in _SAME else result
        result = self._invoke(callee, given, node)
        if name in _MANY_ROWS:
            return either(result, array_of(item))
        if name in _ONE_ROW:
            return either(result, item)
        if name == "push":
            self.add_element(receiver, either(*self.site(result).arguments))
        elif name in _ENQUEUE and is_model:
            self.site(result).callee = Attribute(item, "perform")
        return result

    def _callee(
        self, receiver: Node | None, owner: Expression | None, name: str
    ) -> Expression | None:
        if receiver is None:
            is_global = name in _KERNEL or name + ON_CLASS in self.module.variables
            return Name(name + ON_CLASS, 0) if is_global else self.own(name)
        if type(owner) is ClassOf or _is_class(receiver):
            return Attribute(owner, name + ON_CLASS)
        # A variable that is sent `call` may hold a block as well as an object.
        return owner if name == "call" and receiver.type != "call" else Attribute(owner, name)

    def set_attribute(self, target: Node, value: Expression | None) -> None:
        receiver, name = (
            target.child_by_field_name("receiver"),
            target.child_by_field_name("method"),
        )
        self.call(
            self._callee(receiver, self.visit(receiver), f"{self.text(name)}="), [value], target
        )

    def _invoke(
        self, callee: Expression | None, given: list[Node], node: Node, *, with_block: bool = True
    ) -> Result:
        arguments: list[Expression | None] = []
        keywords: dict[str, Expression | None] = {}
        for argument in given:
            if argument.type == "pair":
                keywords[word(argument.child_by_field_name("key"))] = self.visit(argument)
            elif argument.type == "block_argument":
                keywords[BLOCK] = self.sequence(argument)
            else:
                arguments.append(self.visit(argument))
        block = node.child_by_field_name("block") if with_block else None
        if block and block.child_by_field_name("parameters"):
            keywords[BLOCK] = self.closure(block)
        result = self.call(callee, arguments, node.child_by_field_name("method") or node)
        if keywords:
            self.site(result).keywords = keywords
        if block and BLOCK not in keywords:
            self._inline(block, None)
        return result

    def _iterate(self, node: Node, given: list[Node], item: Expression) -> Expression | None:
        """Run a call's block, or its `&:name`, on an item."""
        passed = given[-1] if given and given[-1].type == "block_argument" else None
        if name := word(first(passed, "simple_symbol")):
            return self.call(Attribute(item, name), [], given[-1])
        block = node.child_by_field_name("block")
        return self._inline(block, item) if block else None

    def _inline(self, block: Node, item: Expression | None) -> Expression | None:
        with self.braces():
            parameters = parts(block.child_by_field_name("parameters"))
            for parameter in parameters:
                for name in _names_in(parameter):
                    self.declare(name, item if len(parameters) == 1 else None)
            if not parameters and item:
                self.declare("_1", item)
                self.visible.setdefault("it", self.visible["_1"])
            return self.field(block, "body")

    @lowers("lambda")
    def closure(self, node: Node | None) -> Defined | None:
        """A block's result is dropped, since `yield` would mix those of all callers."""
        if node is None:
            return None
        function = Function(self.scope, {}, "", line(node), end_line(node))
        with self.enter(function) as defined, self.braces():
            self.parameters(node)
            body = node.child_by_field_name("body")
            if node.type == "lambda" and body:
                self.give_back(self.field(body, "body"))
            else:
                self.visit(body)
        return defined

    def parameters(self, definition: Node) -> None:
        for node in parts(definition.child_by_field_name("parameters")):
            names = _names_in(node)
            if node.type == "block_parameter":
                self.visible.update(dict.fromkeys(names, self._block()))
            elif node.type in ("destructured_parameter", "hash_splat_parameter") or not names:
                for name in names:
                    self.declare(name)
            else:
                default = node.child_by_field_name("value")
                is_variadic = node.type == "splat_parameter"
                self.declare_parameter(Parameter(names[0], default is not None, is_variadic), None)
                self.bind(names[0], self.visit(default))

    def _block(self) -> Name:
        if BLOCK not in self.scopes[self.scope].variables:
            self.add_parameter(Parameter(BLOCK, optional=True))
        return Name(BLOCK, self.scope)

    @lowers("yield")
    def yield_call(self, node: Node) -> None:
        arguments = [self.visit(each) for listed in parts(node) for each in parts(listed)]
        if self.method and any(arguments):
            inner, self.scope = self.scope, self.method
            block, self.scope = self._block(), inner
            self.call(block, arguments, node)

    @lowers("return")
    def return_statement(self, node: Node) -> None:
        values = [self.visit(each) for listed in parts(node) for each in parts(listed)]
        self.return_from(self.method, values[0] if len(values) == 1 else None)

    def return_from(self, method: int, value: Expression | None) -> None:
        inner, self.scope = self.scope, method
        self.give_back(value)
        self.scope = inner

    @lowers("super")
    def super_call(self, node: Node) -> Result:
        method = self.scopes[self.method]
        if type(method) is not Function or not self.owner:
            return self._invoke(None, parts(node.child_by_field_name("arguments")), node)
        callee = Attribute(Super(self.owner.scope), method.name + self.side)
        listed = node.child_by_field_name("arguments")
        result = self._invoke(callee, parts(listed), node)
        if listed is None:
            self.site(result).arguments = [Name(p.name, self.method) for p in method.parameters]
        return result


def _is_class(receiver: Node) -> bool:
    if receiver.type not in ("constant", "scope_resolution"):
        return False
    name = text(receiver).rpartition("::")[2]
    return not name.isupper() or len(name) <= _LONGEST_ACRONYM


def _names_in(parameter: Node) -> list[str]:
    if parameter.type == "identifier":
        return [text(parameter)]
    if parameter.type == "destructured_parameter":
        return [text(part).lstrip("*") for part in parameter.named_children]
    name = parameter.child_by_field_name("name")
    return [text(name)] if name else []
