"""Constants, and the `self` that code runs under.

Any file may add to any class or module, so each constant is a namespace of its own that holds only
that constant. A use is an import, which the layout looks up as Ruby does: from the innermost
enclosing class or module outwards.
"""

from tree_sitter import Node

from cartographer.languages.locals import OrderedLowering
from cartographer.languages.lowering import lowers
from cartographer.languages.ruby.keys import CORE, ON_CLASS, WITHIN
from cartographer.languages.syntax import line
from cartographer.records.expressions import Attribute, ClassOf, Expression, Name, Receiver
from cartographer.records.facts import Block, ImportFact, Namespace


class Constants(OrderedLowering):
    def __init__(self) -> None:
        super().__init__()
        self.module.shared = ""
        # The full names of the enclosing classes and modules, from the innermost.
        self.nesting: tuple[str, ...] = ()
        self.owner: Receiver | None = None
        # `ON_CLASS` where `self` is a class, and empty where it is an instance.
        self.side = ""
        self._uses: dict[str, Name] = {}

    @lowers("constant", "scope_resolution")
    def constant(self, node: Node) -> Name | None:
        path = self.text(node)
        if path.replace("::", "").isidentifier() and path.lstrip(":")[0].isupper():
            return self.constant_named(path, node)
        self.field(node, "scope")
        return None

    def constant_named(self, path: str, node: Node) -> Name:
        places = () if path.startswith("::") else self.nesting
        path = path.removeprefix("::")
        module = path + WITHIN + " ".join(places)
        use = self._uses.get(module)
        if use is None:
            name = path.rpartition("::")[2]
            imported = self.import_(ImportFact(module, name, line(node), implied=path in CORE))
            self.scopes.append(Block(0, {}))
            use = self._uses[module] = Name(name, len(self.scopes) - 1)
            self.bind(name, imported, scope=use.scope)
        self.mention(use, node)
        return use

    def full_name(self, path: str) -> str:
        """The name of a constant that is defined here."""
        return "::".join([*self.nesting[:1], path]) if path[:2] != "::" else path[2:]

    def open_namespace(self, full_name: str) -> int:
        self.scopes.append(Namespace(0, {}, shared=full_name))
        return len(self.scopes) - 1

    @lowers("self")
    def current(self, node: Node | None = None) -> Expression | None:
        return ClassOf(self.owner) if self.owner and self.side else self.owner

    def own(self, name: str) -> Expression:
        """A method or instance variable of `self`."""
        if self.owner is None:
            return Name(name + ON_CLASS, 0)
        return Attribute(self.current(), name + self.side)
