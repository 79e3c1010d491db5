"""Rust's paths, `use` declarations and types.

Functions live apart from modules, types and fields, so a function's key is `name()`.
"""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from cartographer.languages.locals import OrderedLowering
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Defined,
    Expression,
    Name,
    Receiver,
    Signature,
    Tuple,
    either,
    last_name,
)
from cartographer.records.facts import ImportFact, Namespace

# A value of one of these types is used as the value inside it would be.
TRANSPARENT = frozenset(("Box", "Rc", "Arc", "Pin", "Cow", "Future", "BoxFuture"))
# Bounds that give a value no methods of its own.
_MARKERS = frozenset(("Send", "Sync", "Sized", "Unpin", "Copy", "Clone", "Debug"))


class Paths(OrderedLowering):
    def __init__(self) -> None:
        super().__init__()
        # Where items are bound and looked up: a module, or a function's block that has items.
        self.items = 0
        # The inline modules around the current node, outermost first.
        self.modules: list[tuple[str, int]] = []
        self.self_type: Expression | None = None
        self.self_value: Receiver | None = None
        self._imports: dict[str, Expression] = {}

    @property
    def namespace(self) -> Namespace:
        found = self.enclosing(Namespace)
        return found[1] if found else self.module

    # Paths

    def path(self, steps: list[str], node: Node) -> Expression | None:
        """What a path names, where each step is already a key."""
        depth = steps.count("super")
        if depth and steps[0] == "self":
            steps = steps[1:]
        head = steps[0]
        found: Expression | None
        if depth > len(self.modules):
            found = self._module("::".join(steps[len(self.modules) : depth]), node)
        elif depth or head == "self":
            scopes = [0, *[scope for _, scope in self.modules]]
            found = Defined(scopes[-1 - depth])
        elif head == "crate":
            found = self._module(head, node)
        elif head == "Self":
            found = self.self_type
        else:
            is_parameter = head[:1].isupper() and head in self.visible
            found = self.visible[head] if is_parameter else Name(head, self.items)
        for step in steps[depth or 1 :]:
            found = Attribute(found, step)
        return found

    def _module(self, path: str, node: Node) -> Expression:
        if path not in self._imports:
            self._imports[path] = self.import_(ImportFact(path, "", line(node), implied=True))
        return self._imports[path]

    def depend_on(self, steps: list[str], node: Node) -> None:
        """Record an import of the file that a path leads into, as seen from the file's top."""
        if steps[0] in ("self", "super"):
            inline = [name for name, _ in self.modules]
            while inline and steps[:1] == ["super"]:
                inline, steps = inline[:-1], steps[1:]
            if steps[:1] != ["super"]:
                steps = ["self", *inline, *[step for step in steps if step != "self"]]
        path = "::".join(steps)
        if f"{path}::" not in self._imports:
            self._imports[f"{path}::"] = self.import_(ImportFact(path, "", line(node)))

    def steps(self, node: Node | None) -> list[str]:
        """A path's names. `Vec::<T>::new` is `Vec::new`, and `<T as Trait>::f` is `T::f`."""
        steps: list[str] = []
        while node is not None:
            kind = node.type
            if kind in ("scoped_identifier", "scoped_type_identifier"):
                steps.append(self.field_text(node, "name"))
                node = node.child_by_field_name("path")
            elif kind in ("generic_type", "generic_type_with_turbofish", "qualified_type"):
                self.field(node, "type_arguments")
                node = node.child_by_field_name("type")
            elif kind == "bracketed_type":
                node = next(iter(parts(node)), None)
            else:
                steps.append(self.text(node).removeprefix("r#"))
                break
        return steps[::-1] or [""]

    def named(self, steps: list[str], node: Node) -> Expression | None:
        """A path that stands in code, and so uses what it names."""
        if len(steps) > 1 and steps[0] in ("crate", "super"):
            self.depend_on(steps[:-1], node)
        found = self.path(steps, node)
        if type(found) is Name or type(found) is Attribute:
            self.mention(found, node)
        return found

    # Imports

    @lowers("use_declaration")
    def _use(self, node: Node) -> None:
        for steps, name in self._used([], node.child_by_field_name("argument")):
            is_glob = name == "*"
            self.depend_on(steps, node)
            if is_glob and (source := self.path(steps, node)):
                self.namespace.wildcards.append(source)
                self.namespace.reexports.append(source)
            elif name != "_":
                self._bind_used(steps, name, node)

    def _bind_used(self, steps: list[str], name: str, node: Node) -> None:
        # `use log::log` must not hide the crate that it starts from.
        if name != steps[0]:
            self.bind(name, self.path(steps, node), scope=self.items)
        if is_function_name(name) and len(steps) > 1:
            function = self.path([*steps[:-1], f"{steps[-1]}()"], node)
            self.bind(f"{name}()", function, scope=self.items)

    def _used(self, prefix: list[str], node: Node | None) -> Iterator[tuple[list[str], str]]:
        """Each path in a `use` tree, with the name that it is given."""
        if node is None:
            return
        if node.type == "use_list":
            for child in parts(node):
                yield from self._used(prefix, child)
        elif node.type == "scoped_use_list":
            inner = self._joined(prefix, node.child_by_field_name("path"))
            yield from self._used(inner, node.child_by_field_name("list"))
        elif node.type == "use_wildcard":
            yield self._joined(prefix, next(iter(parts(node)), None)) or [""], "*"
        elif node.type == "use_as_clause":
            steps = self._joined(prefix, node.child_by_field_name("path")) or [""]
            yield steps, self.field_text(node, "alias")
        else:
            steps = self._joined(prefix, node)
            yield steps, steps[-1]

    def _joined(self, prefix: list[str], node: Node | None) -> list[str]:
        is_prefix_itself = node is None or (node.type == "self" and prefix)
        return prefix if is_prefix_itself else [*prefix, *self.steps(node)]

    # Types

    @lowers("type_identifier", "scoped_type_identifier")
    def _type_name(self, node: Node) -> Expression | None:
        return self.named(self.steps(node), node)

    @lowers("primitive_type")
    def _primitive(self, node: Node) -> Name:
        return Name(self.text(node), 0)

    @lowers("reference_type", "pointer_type", "type_binding", "higher_ranked_trait_bound")
    def _pointer(self, node: Node) -> Expression | None:
        return self.field(node, "type")

    @lowers("dynamic_type", "abstract_type")
    def _trait_object(self, node: Node) -> Expression | None:
        return self.field(node, "trait")

    @lowers("bounded_type", "trait_bounds")
    def _bounds(self, node: Node) -> Expression | None:
        bounds = self.visit_all(node.named_children)
        return either(*[each for each in bounds if last_name(each) not in _MARKERS])

    @lowers("generic_type")
    def _generic_type(self, node: Node) -> Expression | None:
        type_, arguments = self.field(node, "type"), self.type_arguments(node)
        if arguments and last_name(type_) in TRANSPARENT:
            return arguments[0]
        return Applied(type_, tuple(arguments)) if arguments else type_

    def type_arguments(self, node: Node) -> list[Expression | None]:
        listed = parts(node.child_by_field_id(self.field_ids["type_arguments"]))
        return [
            None if self.text(each) == "_" else self.visit(each)
            for each in listed
            if each.type != "lifetime"
        ]

    @lowers("array_type")
    def _array_type(self, node: Node) -> Applied:
        return Applied(Name("tuple", 0), (self.field(node, "element"),))

    @lowers("tuple_type", "tuple_expression")
    def _tuple(self, node: Node) -> Expression | None:
        items = self.visit_all(node.named_children)
        is_bracketed = len(items) == 1 and not first(node, ",")
        return items[0] if is_bracketed else Tuple(tuple(items))

    @lowers("function_type")
    def _function_type(self, node: Node) -> Signature:
        parameters = self.visit_all(parts(node.child_by_field_name("parameters")))
        return Signature(tuple(parameters), self.field(node, "return_type"))


@lru_cache(maxsize=4096)
def is_function_name(name: str) -> bool:
    """The compiler warns of a function in upper case, and of a type or constant in lower case."""
    return not name.lstrip("_")[:1].isupper()
