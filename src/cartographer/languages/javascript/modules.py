"""A file's imports and exports, in ES modules and CommonJS alike.

`module.exports` is the default export, and a file without one stands for its own default. So
`require` is a default import.
"""

from tree_sitter import Node

from cartographer.languages.javascript.functions import decorate
from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.naming import visit_named
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Either,
    Expression,
    Imported,
    Name,
    Result,
)
from cartographer.records.facts import Class, Function, ImportFact, Namespace


def import_statement(walker: ScriptWalker, node: Node) -> None:
    clause = first(node, "import_clause", "import_require_clause")
    source = walker.child(node, "source") or first(clause, "string")
    if source is None:
        return
    listed: list[tuple[str, str, bool]] = []
    for item in parts(clause):
        if item.type == "identifier":
            listed.append((DEFAULT, walker.text(item), False))
        elif item.type == "namespace_import":
            listed.append(("", walker.text(first(item, "identifier")), False))
        elif item.type == "named_imports":
            listed += _specifiers(walker, item)
    type_only = first(node, "type") is not None
    for member, alias, is_type in listed:
        walker.scopes.bind(alias, import_from(walker, source, member, type_only or is_type))
    if not listed:
        import_from(walker, source, "", type_only)


def import_from(
    walker: ScriptWalker, source: Node, member: str, type_only: bool = False
) -> Imported:
    module = walker.text(source)[1:-1].removeprefix("node:")
    return walker.facts.add_import(ImportFact(module, member, line(source), type_only))


def export_statement(walker: ScriptWalker, node: Node) -> None:
    if declaration := walker.child(node, "declaration"):
        _export_declaration(walker, node, declaration)
        return
    source, type_only = walker.child(node, "source"), first(node, "type") is not None
    if clause := first(node, "export_clause"):
        for member, alias, is_type in _specifiers(walker, clause):
            if source is None:
                export(walker, alias, Name(member, walker.scopes.index))
            else:
                export(walker, alias, import_from(walker, source, member, type_only or is_type))
    elif source is not None:
        whole = import_from(walker, source, "", type_only)
        if named := parts(first(node, "namespace_export")):
            export(walker, walker.text(named[0]), whole)
        else:
            walker.scopes.module.reexports.append(whole)
    elif first(node, "=", DEFAULT) and (operands := parts(node)):
        value = visit_named(walker, operands[-1], DEFAULT)
        decorate(walker, value, node.children_by_field_name("decorator"))
        walker.is_commonjs |= first(node, "=") is not None
        export(walker, DEFAULT, value)


def export(walker: ScriptWalker, name: str, value: Expression | None) -> None:
    values = walker.scopes.bind(name, scope=walker.exporter).values
    if value is not None and value not in values:
        values.append(value)


def _export_declaration(walker: ScriptWalker, node: Node, declaration: Node) -> None:
    decorate(walker, walker.visit(declaration), node.children_by_field_name("decorator"))
    if declaration.type == "ambient_declaration":
        declaration = (parts(declaration) or [declaration])[0]
    own, is_default = walker.child(declaration, "name"), first(node, DEFAULT)
    for target in [own] if own else [walker.child(each, "name") for each in parts(declaration)]:
        for name in _bound_names(walker, target):
            export(walker, DEFAULT if is_default else name, Name(name, walker.scopes.index))


def namespace(walker: ScriptWalker, node: Node) -> None:
    """A TypeScript namespace, which has its exports and its own names as a file does."""
    scopes, outer = walker.scopes, walker.exporter
    with scopes.enter(Namespace(scopes.index, {})) as defined:
        walker.exporter = defined.scope
        with scopes.enter(Namespace(scopes.index, {})):
            walker.visit_all(parts(walker.child(node, "body")))
    walker.exporter = outer
    head, *rest = walker.field_text(node, "name").split(".")
    for inner in reversed(rest):
        with scopes.enter(Namespace(scopes.index, {})) as around:
            scopes.bind(inner, defined)
        defined = around
    scopes.bind(head, defined)


def _specifiers(walker: ScriptWalker, clause: Node) -> list[tuple[str, str, bool]]:
    """Each `name as alias` in braces, and whether it is marked as a type."""
    listed = []
    for item in parts(clause):
        name = walker.field_text(item, "name").strip("'\"")
        alias = walker.field_text(item, "alias").strip("'\"") or name
        listed.append((name, alias, item.child_count > 1 and item.children[0].type == "type"))
    return listed


def _bound_names(walker: ScriptWalker, pattern: Node | None) -> list[str]:
    names, pending = [], [pattern] if pattern else []
    while pending:
        node = pending.pop()
        if node.type.endswith("_pattern") and node.named_child_count:
            inner = walker.child(node, "left") or walker.child(node, "value")
            pending += [inner] if inner else parts(node)
        elif not node.is_extra:
            names.append(walker.text(node).partition(".")[0])
    return names


# After the walk


def complete_exports(walker: ScriptWalker) -> None:
    scopes, exports = walker.scopes, walker.scopes.module.variables
    if walker.is_commonjs:
        default = scopes.bind(DEFAULT, scope=0)
        if len(exports) > 1:
            default.values.append(Defined(0))
        scopes.bind("exports", Attribute(Defined(0), DEFAULT), scope=walker.top)
        for value in list(default.values):
            _export_members(walker, value)
    for name, variable in exports.items():
        for value in variable.values:
            for definition in filter(None, map(walker.definition, walker.values_held_by(value))):
                definition.public, variable.line = True, definition.line
        # An exported name is not in scope in its own file, so an empty variable hides it there.
        scopes.bind(name, scope=walker.top)


def _export_members(walker: ScriptWalker, assigned: Expression) -> None:
    """What `module.exports` holds can also be imported by name."""
    for value in walker.values_held_by(assigned):
        if type(value) is Imported:
            fact = walker.facts.built.imports[value.index]
            whole = walker.facts.add_import(ImportFact(fact.module, "", fact.line, implied=True))
            walker.scopes.module.reexports.append(whole)
        _export_literal(walker, value, only_getters=False)
        # A wrapped function's options are the function and then the wrapper's result.
        last = value.options[-1] if type(value) is Either else value
        # In `merge(main, { get plugin() {…} })`, the getters are lazy exports.
        for argument in walker.facts.site(last).arguments if type(last) is Result else ():
            _export_literal(walker, argument, only_getters=True)


def _export_literal(walker: ScriptWalker, value: Expression | None, *, only_getters: bool) -> None:
    """Export an object's members. A getter stands for what it returns."""
    literal = walker.definition(value)
    if type(literal) is not Class or literal.kind != "object":
        return
    for name, variable in literal.variables.items():
        for member in variable.values if name != DEFAULT and not name.startswith("<") else ():
            getter = walker.definition(member)
            if type(getter) is Function and getter.kind == "getter":
                for returned in getter.returns.values:
                    export(walker, name, returned)
            elif not only_getters:
                export(walker, name, member)
