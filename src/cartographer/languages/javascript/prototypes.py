"""The members and bases that are given to a class through its `prototype`, or to an object."""

from tree_sitter import Node

from cartographer.languages.javascript.classes import Classes
from cartographer.languages.javascript.functions import FUNCTIONS, unwrapped
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Expression, Name, Result, Typed, either, last_name
from cartographer.records.facts import Class, Function

PROTOTYPE_TOOLS = frozenset(
    {
        *("Object.create", "Object.assign", "Object.setPrototypeOf", "Object.freeze"),
        *("setPrototypeOf", "inherits", "util.inherits"),
        *("Object.defineProperty", "Object.defineProperties"),
    }
)


class Prototypes(Classes):
    """`Class.prototype` is lowered as an instance of the class."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # Each variable that is given the members of another value, with that value.
        self._mixins: list[tuple[Name, Name]] = []

    def prototype_tool(self, name: str, arguments: list[Node], node: Node) -> Expression | None:
        target, rest = self.visit(arguments[0]), arguments[1:]
        if name == "create":
            self.visit_all(rest)
            derived = self.new_class(node, "", "object")
            derived.bases = [_class_behind(target) or target] if target else []
            with self.enter(derived) as defined:
                return defined
        if name in ("inherits", "setPrototypeOf"):
            base = either(*self.visit_all(rest))
            prototype = Typed(target) if name == "inherits" else target
            self.inherit(prototype, _class_behind(base) or base, node)
            self.mix(prototype, base)
        elif extension := self.extension(target, node):
            with self.enter(extension):
                self._extend(name, rest)
        else:
            values = self.visit_all(rest)
            if name == "assign":
                self.mix(target, *values)
                return either(target, *values)
        return target

    def mix(self, target: Expression | None = None, *sources: Expression | None) -> None:
        """Note that a function or object literal is given the members of other named values."""
        if type(target) is Name:
            self._mixins += [(target, source) for source in sources if type(source) is Name]

    def complete_mixins(self) -> None:
        stores = self.facts.stores.copy()
        for target, source in self._mixins:
            variable, held = self.variable_of(target), self._spelt_in(target)
            if variable is None or held is None or held.kind not in ("function", "object"):
                continue
            if type(self._spelt_in(source)) is not Function:
                variable.values.append(source)
                continue
            # A call to the target must not run the source, so only the members are copied.
            for store in stores:
                if type(store.of) is Name and store.of.name == source.name:
                    self.store(target, store.name, store.value)
                    self.give_this(store.value, target)

    def _spelt_in(self, name: Name) -> Class | Function | None:
        variable = self.variable_of(name)
        return self.definition(variable.values[0]) if variable and variable.values else None

    def _extend(self, tool: str, arguments: list[Node]) -> None:
        if tool == "defineProperty" and len(arguments) == 2:
            self._describe(self.key(arguments[0]), arguments[1])
            return
        for argument in map(unwrapped, arguments):
            if argument.type != "object":
                self.visit(argument)
            elif tool == "assign":
                self.properties(argument)
            else:
                for pair in parts(argument):
                    key = self.key(pair.child_by_field_name("key"))
                    self._describe(key, pair.child_by_field_name("value"))

    def _describe(self, name: str, descriptor: Node | None) -> None:
        """Add the member that a property descriptor gives."""
        for part in parts(descriptor):
            role = self.text(part.child_by_field_name("key") or part.child_by_field_name("name"))
            value = part.child_by_field_name("value") or part
            is_function = value.type in FUNCTIONS or value.type == "method_definition"
            if role in ("get", "set") and is_function:
                self.bind(name, self.function(value, name, "getter" if role == "get" else "setter"))
            elif role == "value":
                self.add_member(name, value)

    def replace_prototype(self, prototype: Typed, right: Node) -> Expression | None:
        extension = self.extension(prototype, right)
        if extension and right.type == "object":
            with self.enter(extension):
                self.properties(right)
            return prototype
        value = self.visit(right)
        self.inherit(prototype, self.site(value).callee if type(value) is Result else value, right)
        return prototype

    def extension(self, prototype: Expression | None, node: Node) -> Class | None:
        """A scope that adds to a class, if an expression is that class's `prototype`."""
        cls = _class_behind(prototype)
        if cls is None:
            return None
        extension = self.new_class(node, last_name(cls), "extension")
        extension.extends = cls
        return extension

    def inherit(self, prototype: Expression | None, base: Expression | None, node: Node) -> None:
        if base is not None and (extension := self.extension(prototype, node)):
            extension.bases = [base]
            self.scopes.append(extension)


def _class_behind(prototype: Expression | None) -> Expression | None:
    """`Class`, if an expression is `Class.prototype`."""
    return prototype.type if type(prototype) is Typed and prototype.of is None else None
