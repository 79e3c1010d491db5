"""Namespaces, `use` lines, included files, and the types that code and PHPDoc state."""

import re

from tree_sitter import Node

from cartographer.languages.lowering.values import last_value
from cartographer.languages.php.keys import FILE
from cartographer.languages.php.phpdoc import parse_type
from cartographer.languages.php.walker import PhpWalker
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
from cartographer.records.keys import method_key

NAMES = ("name", "qualified_name", "relative_name")

_SCALARS = frozenset({"string", "int", "float", "bool"})
# These types are ignored, since the assigned values say more.
_VAGUE = frozenset(
    {"mixed", "object", "callable", "Closure", "\\Closure", "array", "iterable", "list"}
    | {"null", "void", "never", "true", "false", "resource"}
)
_INCLUDED_PATH = re.compile(r"""(?:^|[(.]\s*)['"]([\w./-]+)['"][\s)]*$""")
_OWN_FOLDER = re.compile(r"\(?\s*(__DIR__|dirname\(\s*__FILE__\s*\))\s*\.\s*['\"][^'\"]*['\"]\W*$")


def namespace(walker: PhpWalker, node: Node) -> None:
    declared = walker.field_text(node, "name").replace("\\", ".")
    walker.scopes.index = walker.namespace = walker.scopes.add(Namespace(0, {}, shared=declared))
    walker.aliases = {}
    walker.field(node, "body")


def use(walker: PhpWalker, node: Node) -> None:
    group = walker.child(node, "body")
    prefix = walker.text(first(node, "namespace_name")) + "\\" if group else ""
    clauses = [each for each in parts(group or node) if each.type == "namespace_use_clause"]
    for clause in clauses:
        full = (prefix + walker.text(first(clause, *NAMES))).lstrip("\\")
        holder, _, member = full.replace("\\", ".").rpartition(".")
        alias = walker.field_text(clause, "alias") or member
        if first(node, "function") or first(clause if group else clauses[0], "function"):
            alias, member = method_key(alias), method_key(member)
        walker.aliases[alias] = full
        if holder:
            value: Expression = walker.facts.add_import(ImportFact(holder, member, line(clause)))
        else:
            value = Name(member, 0)
            walker.facts.mention(value, clause)
        if holder or walker.namespace or alias != member:
            walker.scopes.bind(alias, value, scope=walker.namespace).private = True


def include(walker: PhpWalker, node: Node) -> Imported | None:
    """`require` or `include`. It is an import if its path ends in a literal."""
    walker.facts.call(Name("require", 0), [last_value(walker, node)], node, "operator")
    source = walker.text(parts(node)[0])
    literal = _INCLUDED_PATH.search(source)
    if literal is None:
        return None
    start = "./" if _OWN_FOLDER.match(source) else ""
    module = FILE + start + literal[1].lstrip("/")
    return walker.facts.add_import(ImportFact(module, "", line(node)))


def constant(walker: PhpWalker, node: Node) -> Expression:
    return named(walker, walker.text(node), node)


def named(walker: PhpWalker, name: str, node: Node) -> Expression:
    """What a plain, relative or full name refers to."""
    if "\\" not in name:
        return Name(name, walker.scopes.index)
    holder, _, member = _full_name(walker, name).replace("\\", ".").rpartition(".")
    if not holder:
        return Name(member, 0)
    if holder not in walker.imported_namespaces:
        fact = ImportFact(holder, "", line(node), implied=True)
        walker.imported_namespaces[holder] = walker.facts.add_import(fact)
    return Attribute(walker.imported_namespaces[holder], member)


def _full_name(walker: PhpWalker, name: str) -> str:
    head, _, rest = name.partition("\\")
    if not head:
        return rest
    if head in walker.aliases:
        return f"{walker.aliases[head]}\\{rest}"
    current = walker.scopes.all[walker.namespace]
    prefix = current.shared if type(current) is Namespace else ""
    return f"{prefix}\\{rest if head == 'namespace' else name}".lstrip("\\")


def class_named(walker: PhpWalker, name: str, node: Node) -> Expression | None:
    if name not in ("self", "static", "parent"):
        found = named(walker, name, node)
        walker.facts.mention(found, node)
        return found
    receiver = walker.scopes.receiver()
    if receiver is None:
        return None
    if name == "static":
        return ClassOf(receiver)
    return Defined(receiver.scope) if name == "self" else Super(receiver.scope)


def class_at(walker: PhpWalker, node: Node | None) -> Expression | None:
    """What stands before `::` or after `new`."""
    if node is not None and (node.type in NAMES or node.type == "relative_scope"):
        return class_named(walker, walker.text(node), node)
    return walker.visit(node)


def type_named(walker: PhpWalker, name: str, node: Node) -> Expression | None:
    if name in _SCALARS:
        return Name(name, 0)
    if name in _VAGUE or "-" in name:
        return None
    if name in ("self", "static", "$this"):
        return walker.scopes.receiver()
    return class_named(walker, name, node)


def stated_type(walker: PhpWalker, node: Node) -> Expression | None:
    if node.type in ("named_type", "primitive_type"):
        return type_named(walker, walker.text(node), node)
    return either(*map(walker.type_of, node.named_children))


def documented_type(walker: PhpWalker, source: str, node: Node) -> Expression | None:
    return parse_type(source, lambda name: type_named(walker, name, node)) if source else None
