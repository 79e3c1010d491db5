"""Rust's patterns, which declare variables for the parts of a value."""

from tree_sitter import Node

from cartographer.languages.rust.paths import Paths, is_function_name
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Attribute, Await, Expression, Part, Typed, either

# Patterns whose parts all match the whole value.
_WRAPPERS = {f"{kind}_pattern" for kind in ("ref", "mut", "reference", "captured", "match", "or")}


class Patterns(Paths):
    def match(self, pattern: Node | None, value: Expression | None) -> None:
        if pattern is None:
            return
        kind = pattern.type
        if kind == "identifier":
            if is_function_name(name := self.text(pattern)):
                self.declare(name, value)
        elif kind in _WRAPPERS:
            condition = pattern.child_by_field_name("condition")
            for inner in parts(pattern):
                if inner != condition:
                    self.match(inner, value)
            self.visit(condition)
        elif kind in ("tuple_pattern", "slice_pattern"):
            self._unpack(pattern, value)
        elif kind in ("tuple_struct_pattern", "struct_pattern"):
            self._destructure(pattern, value)
        elif kind == "scoped_identifier":
            self.named(self.steps(pattern)[:-1] or [""], pattern)

    def _unpack(self, pattern: Node, value: Expression | None) -> None:
        for position, inner in enumerate(_positions(pattern)):
            if inner.type == "remaining_field_pattern" and pattern.type == "tuple_pattern":
                value = None  # What follows `..` has no known position.
            is_rest = inner.type == "captured_pattern" and self.text(inner).endswith("..")
            self.match(inner, value if is_rest or value is None else Part(value, position))

    def _destructure(self, pattern: Node, value: Expression | None) -> None:
        steps = self.steps(pattern.child_by_field_name("type"))
        for position, inner in enumerate(_positions(pattern)[1:]):
            if inner.type != "field_pattern":
                self.match(inner, self._payload(steps, str(position), value, pattern))
                continue
            name = self.field_text(inner, "name")
            field = self._payload(steps, name, value, pattern)
            if nested := inner.child_by_field_name("pattern"):
                self.match(nested, field)
            else:
                self.declare(name, field)

    def _payload(
        self, steps: list[str], field: str, value: Expression | None, node: Node
    ) -> Expression | None:
        """A field of the struct or variant that a pattern names."""
        if steps in (["Some"], ["Ok"]):
            return Await(value) if value else None
        if steps == ["Err"]:
            return Attribute(value, "error")
        key = payload_key(steps[-1], field)
        if is_variant(steps):
            return Attribute(Typed(self.named(steps[:-1], node), value), key)
        # A lone name is a struct, or a variant that was imported.
        struct = Typed(self.named(steps, node))
        return either(Attribute(either(value, struct), field), Attribute(value, key))


def payload_key(variant: str, field: str) -> str:
    """The member of an enum that stands for a field of one of its variants."""
    return f"{variant}.{field}"


def is_variant(steps: list[str]) -> bool:
    """Whether a path ends like `Shape::Circle`, and not like `Shape::new` or `Shape::MAX`."""
    if len(steps) < 2 or is_function_name(steps[-2]) or is_function_name(steps[-1]):
        return False
    return len(steps[-1]) <= 2 or not steps[-1].isupper()


def _positions(pattern: Node) -> list[Node]:
    """A pattern's parts, with each `_`."""
    children = pattern.children
    return [each for each in children if each.type == "_" or (each.is_named and not each.is_extra)]
