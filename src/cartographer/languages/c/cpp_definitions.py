"""What C++ adds to declarations: namespaces, classes, methods and templates."""

from tree_sitter import Node

from cartographer.languages.c import definitions
from cartographer.languages.c.cpp_expressions import path, simple_name, steps_of
from cartographer.languages.c.declarators import Declarator
from cartographer.languages.c.expressions import arguments
from cartographer.languages.c.walker import GLOBAL, CWalker, Template
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Defined,
    Expression,
    Name,
    TypeParameter,
    last_name,
)
from cartographer.records.facts import Block, Class, Namespace
from cartographer.records.keys import CONSTRUCTOR

# Namespaces


def namespace_definition(walker: CWalker, node: Node) -> None:
    name, index = walker.child(node, "name"), walker.home
    for step in steps_of(name) if name and not first(node, "inline") else ():
        parent, index = index, _namespace(walker, index, [step])
        if walker.text(step) not in walker.scopes.all[parent].variables:
            walker.scopes.bind(walker.text(step), Defined(index), scope=parent)
    was_unnamed = walker.in_unnamed_namespace
    walker.in_unnamed_namespace |= name is None
    with walker.inside_home(index):
        walker.field(node, "body")
    walker.in_unnamed_namespace = was_unnamed


def _namespace(walker: CWalker, index: int, steps: list[Node]) -> int:
    """The scope of the namespace that some names lead to from another."""
    for step in steps:
        key = f"{walker.namespace_key(index) or GLOBAL}{walker.text(step)}::"
        if key not in walker.namespaces:
            walker.namespaces[key] = walker.scopes.add(Namespace(index, {}, key))
        index = walker.namespaces[key]
    return index


def using(walker: CWalker, node: Node) -> None:
    target = path(walker, [step for part in parts(node)[-1:] for step in steps_of(part)])
    found = walker.scopes.enclosing(Namespace)
    if target is None or found is None:
        return
    index, namespace = found
    if first(node, "namespace") is not None:
        namespace.wildcards.append(target)
    elif walker.in_function or walker.home == index:
        # Overloads that a class takes from its base are found without this.
        is_new = last_name(target) not in namespace.variables
        variable = walker.scopes.bind(last_name(target), target, scope=index)
        variable.private |= is_new and (walker.in_function or not walker.is_header or index == 0)


def namespace_alias(walker: CWalker, node: Node) -> None:
    name, *targets = parts(node) or [node]
    for target in targets[-1:]:
        value = path(walker, steps_of(target))
        variable = walker.scopes.bind(walker.text(name), value, scope=walker.home)
        variable.private = not walker.is_header


def alias(walker: CWalker, node: Node) -> None:
    parameters = walker.template.parameters if walker.template and not walker.in_function else ()
    value = Alias(walker.field(node, "type"), tuple(parameters))
    walker.define_type(walker.field_text(node, "name"), value)


def template(walker: CWalker, node: Node) -> None:
    scopes, names = walker.scopes, []
    before = scopes.outer, walker.template
    with scopes.enter(Block(scopes.index, {})) as block:
        for parameter in parts(walker.child(node, "parameters")):
            is_type = "type_parameter" in parameter.type
            name = walker.text(first(parameter, "type_identifier")) if is_type else ""
            names.append(name)
            if name:
                scopes.bind(name, TypeParameter(name))
        scopes.outer, walker.template = block.scope, Template(names, line(node))
        walker.visit_all(parts(node)[1:])
    scopes.outer, walker.template = before


# Classes


def class_(walker: CWalker, node: Node) -> Expression | None:
    name, body = walker.child(node, "name"), walker.child(node, "body")
    if body is None:
        return _elaborated_type(walker, name)
    steps = steps_of(name) if name else []
    last, holders = steps[-1] if steps else None, steps[:-1]
    is_nested = not _may_be_namespace(holders)
    parent = _extension(walker, holders) if is_nested else walker.scopes.index
    word = simple_name(walker, last) if last else ""
    cls = Class(parent, {}, word, line(node), end_line(node), definitions.doc_of(walker, node))
    cls.public = walker.is_header and walker.in_public_section
    own_template, walker.template = walker.template, None
    cls.type_parameters = own_template.parameters if own_template else []
    defined = Defined(walker.scopes.add(cls))
    with walker.inside_home(defined.scope):
        walker.scopes.outer = parent
        cls.bases = [*filter(None, walker.visit_all(parts(first(node, "base_class_clause"))))]
        walker.scopes.outer = defined.scope
        walker.in_public_section = node.type != "class_specifier"
        walker.visit(body)
    walker.template = own_template
    # A specialisation leaves the name to its template.
    if last is None or last.type == "template_type":
        return defined
    if holders:
        walker.scopes.bind(word, defined, scope=_extension(walker, holders))
    if not is_nested:
        walker.define_type(word, defined)
        walker.offer(word)
    return defined


def _elaborated_type(walker: CWalker, name: Node | None) -> Expression | None:
    """The type in `struct node* node`, where a member may have the same name."""
    cls, word = walker.home_class, walker.text(name)
    if name is None or name.type != "type_identifier" or cls is None:
        return walker.visit(name)
    return Name(word, walker.outer if word in cls.variables else cls.parent)


def access(walker: CWalker, node: Node) -> None:
    walker.in_public_section = walker.text(node) == "public"


def friend(walker: CWalker, node: Node) -> None:
    if found := walker.scopes.enclosing(Namespace):
        home, walker.home = walker.home, found[0]
        walker.visit(first(node, "function_definition"))
        walker.home = home


def declare_member(
    walker: CWalker, node: Node, declarator: Declarator, stated: Expression | None
) -> None:
    if declarator.function is None:
        definitions.declare_field(walker, node, declarator, stated)
    elif walker.child(node, "default_value"):
        # This is `= 0`, which makes a method abstract.
        define_function(walker, node, declarator)


# Methods


def define_function(walker: CWalker, node: Node, declarator: Declarator) -> None:
    *holders, last = steps_of(declarator.name or node)
    name = simple_name(walker, last)
    if holders:
        with walker.inside_home(_extension(walker, holders)):
            defined = _define_method(walker, node, declarator, name)
        if _may_be_namespace(holders):
            walker.scopes.bind(name, defined, scope=_namespace(walker, walker.home, holders))
    elif walker.home_class:
        _define_method(walker, node, declarator, name)
    else:
        declarator.name = walker.child(last, "name") or last
        definitions.define_function(walker, node, declarator)


def _extension(walker: CWalker, steps: list[Node]) -> int:
    """The scope that adds members to a class from outside its braces."""
    key = parent, extended = walker.scopes.index, path(walker, steps)
    if key not in walker.extensions:
        # The code inside also sees the namespace or class around the one that it joins.
        if len(steps) > 1 and not _may_be_namespace(steps[:-1]):
            parent = _extension(walker, steps[:-1])
        elif parent == walker.home:
            parent = _namespace(walker, parent, steps if _may_be_namespace(steps) else steps[:-1])
        name, start = simple_name(walker, steps[-1]), line(steps[-1])
        extension = Class(parent, {}, name, start, start, kind="extension", extends=extended)
        walker.extensions[key] = walker.scopes.add(extension)
    return walker.extensions[key]


def _define_method(walker: CWalker, node: Node, declarator: Declarator, name: str) -> Defined:
    function, defined = definitions.lower_function(walker, node, declarator, name)
    function.public = walker.in_public_section
    function.abstract = not first(node, "compound_statement", "try_statement")
    if walker.home_class and name == walker.home_class.name:
        function.kind, name = "constructor", CONSTRUCTOR
    else:
        function.kind = "static" if definitions.has_storage(node, b"static") else "method"
    walker.scopes.bind(name, defined, scope=walker.home)
    if name == "operator->":
        walker.scopes.bind("awaited", None, function.returns.declared, walker.home)
    return defined


def member_initializer(walker: CWalker, node: Node) -> None:
    """`name(arguments)` before a constructor's body, which names a base or a field."""
    target = path(walker, [step for part in parts(node)[:1] for step in steps_of(part)])
    given = arguments(walker, first(node, "argument_list", "initializer_list"))
    name = last_name(target)
    if len(given) == 1:
        walker.facts.store(walker.scopes.receiver(), name, given[0])
    if name[:1].isupper() or type(target) is not Name:
        walker.facts.call(target, given, node, "new")


def _may_be_namespace(steps: list[Node]) -> bool:
    """Only another file could tell a namespace from a class, so such a name is taken as both."""
    return all(text(step).islower() and step.type != "template_type" for step in steps)
