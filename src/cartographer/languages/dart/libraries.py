"""Dart's imports, exports and parts."""

from tree_sitter import Node

from cartographer.languages.dart import OWN_LIBRARY
from cartographer.languages.lowering.values import between_quotes
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import descendants, first, line, parts
from cartographer.records.expressions import Defined, Imported
from cartographer.records.facts import ImportFact, Namespace, Variable

# The member of a library that holds all that it imports, for its parts to see.
_IMPORTS = "<imports>"


def directive(walker: Walker, node: Node) -> None:
    """An `import` or an `export`. One that depends on the platform stands for its default."""
    module, is_export = walker.scopes.module, node.type == "library_export"
    whole = next(iter([_import(walker, each) for each in descendants(node, "uri")]), None)
    if whole is None:
        return
    shown = [name for each in node.children if first(each, "show") for name in parts(each)]
    if prefix := first(node, "identifier"):
        walker.scopes.bind(walker.text(prefix), whole).private = True
    elif not shown:
        (module.reexports if is_export else module.wildcards).append(whole)
    else:
        address = walker.facts.built.imports[whole.index].module
        for name in map(walker.text, shown):
            member = walker.facts.add_import(ImportFact(address, name, line(node), implied=True))
            walker.scopes.bind(name, member).private = not is_export


def part(walker: Walker, node: Node) -> None:
    scopes, module = walker.scopes, walker.scopes.module
    whole = _import(walker, first(node, "uri") or node)
    module.wildcards.insert(0, whole)
    module.reexports.insert(0, whole)
    if _IMPORTS not in module.variables:
        named = {name: Variable(each.values) for name, each in module.variables.items()}
        imports = Namespace(0, named, reexports=module.wildcards)
        scopes.bind(_IMPORTS, Defined(scopes.add(imports)))


def part_of(walker: Walker, node: Node) -> None:
    uri = first(node, "uri")
    address = between_quotes(walker.text(uri)) if uri else OWN_LIBRARY
    for member in ("", _IMPORTS):
        fact = ImportFact(address, member, line(node), implied=True)
        walker.scopes.module.wildcards.append(walker.facts.add_import(fact))


def _import(walker: Walker, uri: Node) -> Imported:
    return walker.facts.add_import(ImportFact(between_quotes(walker.text(uri)), "", line(uri)))
