"""Local variables, for languages in which a declaration hides a namesake from there on."""

from msgspec import Struct

from cartographer.languages.lowering import Lowering
from cartographer.records.expressions import Attribute, Expression, Name
from cartographer.records.facts import Block, Function, Parameter


class OrderedLowering(Lowering):
    """Facts drop the order of statements, so each use is tied to its declaration here.

    A function's variables share its scope. Only one that repeats a name gets a block of its own.
    """

    def __init__(self) -> None:
        super().__init__()
        self.visible: dict[str, Name] = {}

    def braces(self) -> "_Braces":
        """What is declared in this `with` block is forgotten at its end."""
        return _Braces(self, self.visible)

    def declare(
        self, name: str, value: Expression | None = None, declared: Expression | None = None
    ) -> None:
        scope = self.scope
        holder = self.scopes[scope]
        if name in holder.variables or type(holder) is not Function:
            self.scopes.append(Block(scope, {}))
            scope = len(self.scopes) - 1
        self.bind(name, value, declared, scope)
        self.visible[name] = Name(name, scope)

    def declare_parameter(self, parameter: Parameter, declared: Expression | None) -> None:
        self.add_parameter(parameter, declared)
        self.visible[parameter.name] = Name(parameter.name, self.scope)

    def assign(self, target: Expression | None, value: Expression | None) -> None:
        """Record that a variable or a field may also hold a value."""
        if type(target) is Attribute:
            self.store(target.of, target.name, value)
        elif type(target) is Name and self.visible.get(target.name) is target:
            self.bind(target.name, value, scope=target.scope)


class _Braces(Struct):
    lowering: OrderedLowering
    outer: dict[str, Name]

    def __enter__(self) -> None:
        self.lowering.visible = self.outer.copy()

    def __exit__(self, *_: object) -> None:
        self.lowering.visible = self.outer
