"""Namespaces, `use` lines, included files, and the types that code and PHPDoc state."""

import re

from tree_sitter import Node

from cartographer.languages.lowering import Lowering, lowers
from cartographer.languages.php.keys import FILE
from cartographer.languages.php.phpdoc import parse_type
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Defined,
    Expression,
    Imported,
    Name,
    Super,
    either,
)
from cartographer.records.facts import ImportFact, Namespace

# Functions and methods may share a name with classes and properties, so their keys end in this.
CALLED = "()"

_SCALARS = frozenset({"string", "int", "float", "bool"})
# These say too little to stand in for the values that are assigned.
_VAGUE = frozenset(
    {"mixed", "object", "callable", "Closure", "\\Closure", "array", "iterable", "list"}
    | {"null", "void", "never", "true", "false", "resource"}
)
_INCLUDED_PATH = re.compile(r"""(?:^|[(.]\s*)['"]([\w./-]+)['"][\s)]*$""")
_OWN_FOLDER = re.compile(r"\(?\s*(__DIR__|dirname\(\s*__FILE__\s*\))\s*\.\s*['\"][^'\"]*['\"]\W*$")


class Names(Lowering):
    """Scope 0 is the global namespace, to which a name falls back from a declared one."""

    def __init__(self) -> None:
        super().__init__()
        self.module.shared = ""
        self.home = 0
        self._aliases: dict[str, str] = {}
        self._namespaces: dict[str, Imported] = {}

    @lowers("namespace_definition")
    def namespace(self, node: Node) -> None:
        declared = self.field_text(node, "name").replace("\\", ".")
        self.scopes.append(Namespace(0, {}, shared=declared))
        self.scope = self.home = len(self.scopes) - 1
        self._aliases = {}
        self.field(node, "body")

    @lowers("namespace_use_declaration")
    def use(self, node: Node) -> None:
        group = node.child_by_field_name("body")
        prefix = self.text(first(node, "namespace_name")) + "\\" if group else ""
        clauses = [each for each in parts(group or node) if each.type == "namespace_use_clause"]
        for clause in clauses:
            full = (prefix + self.text(first(clause, "qualified_name", "name"))).lstrip("\\")
            holder, _, member = full.replace("\\", ".").rpartition(".")
            alias = self.field_text(clause, "alias") or member
            is_function = first(node, "function") or first(
                clause if group else clauses[0], "function"
            )
            suffix = CALLED if is_function else ""
            self._aliases[alias + suffix] = full
            if holder:
                value: Expression = self.import_(ImportFact(holder, member + suffix, line(clause)))
            else:
                value = Name(member + suffix, 0)
                self.mention(value, clause)
            if holder or self.home or alias != member:
                self.bind(alias + suffix, value, scope=self.home).private = True

    @lowers(
        "require_expression",
        "require_once_expression",
        "include_expression",
        "include_once_expression",
    )
    def include(self, node: Node) -> Imported | None:
        return self.file_at(next(iter(parts(node)), None))

    def file_at(self, path: Node | None) -> Imported | None:
        """The file that a path leads to, if it ends in a literal."""
        source = self.text(path)
        literal = _INCLUDED_PATH.search(source)
        if path is None or literal is None:
            return None
        start = "./" if _OWN_FOLDER.match(source) else ""
        return self.import_(ImportFact(FILE + start + literal[1].lstrip("/"), "", line(path)))

    def expanded(self, name: str) -> str:
        """A name with the `use` line that it starts with spelt out."""
        head, separator, rest = name.partition("\\")
        if head in self._aliases:
            return f"\\{self._aliases[head]}{separator}{rest}"
        return name

    def named(self, name: str, node: Node) -> Expression:
        """What a plain, relative or full name refers to."""
        if "\\" not in name:
            return Name(name, self.scope)
        name = self.expanded(name)
        if not name.startswith("\\"):
            home = self.scopes[self.home]
            current = home.shared if type(home) is Namespace else ""
            name = f"{current}\\" + name.removeprefix("namespace\\")
        holder, _, member = name.lstrip("\\").replace("\\", ".").rpartition(".")
        if not holder:
            return Name(member, 0)
        if holder not in self._namespaces:
            self._namespaces[holder] = self.import_(
                ImportFact(holder, "", line(node), implied=True)
            )
        return Attribute(self._namespaces[holder], member)

    def class_named(self, name: str, node: Node) -> Expression | None:
        if name not in ("self", "static", "parent"):
            found = self.named(name, node)
            self.mention(found, node)
            return found
        receiver = self.receiver()
        if receiver is None:
            return None
        if name == "static":
            return ClassOf(receiver)
        return Defined(receiver.scope) if name == "self" else Super(receiver.scope)

    def class_at(self, node: Node | None) -> Expression | None:
        """What stands before `::` or after `new`."""
        if node is not None and node.type in (
            "name",
            "qualified_name",
            "relative_name",
            "relative_scope",
        ):
            return self.class_named(self.text(node), node)
        return self.visit(node)

    def type_named(self, name: str, node: Node) -> Expression | None:
        if name in _SCALARS:
            return Name(name, 0)
        if name in _VAGUE or "-" in name:
            return None
        if name in ("self", "static", "$this"):
            return self.receiver()
        return self.class_named(name, node)

    def stated_type(self, node: Node | None) -> Expression | None:
        if node is None:
            return None
        if node.type in ("named_type", "primitive_type"):
            return self.type_named(self.text(node), node)
        return either(*map(self.stated_type, node.named_children))

    def documented_type(self, source: str, node: Node) -> Expression | None:
        return parse_type(source, lambda name: self.type_named(name, node)) if source else None
