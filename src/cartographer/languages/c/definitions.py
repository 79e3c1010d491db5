"""C's declarations: functions, variables, structs and typedefs."""

from collections.abc import Callable

from tree_sitter import Node

from cartographer.languages.c.comments import doc_above
from cartographer.languages.c.declarators import Declarator, read_declarator
from cartographer.languages.c.expressions import NUMBER, PRIMITIVES, VOID, may_be_object
from cartographer.languages.c.initializers import initial_value
from cartographer.languages.c.walker import CWalker
from cartographer.languages.lowering.grammar import Handler
from cartographer.languages.syntax import end_line, first, line
from cartographer.records.expressions import Alias, Attribute, Defined, Expression, Name, Signature
from cartographer.records.facts import NO_SCOPE, Class, Function, Parameter

_MAINS = frozenset({"main", "wmain", "_tmain", "WinMain", "wWinMain"})
# Where a kernel or firmware starts. Unlike `main`, these are called by the project's own code.
_FREESTANDING = frozenset({"start_kernel", "kmain", "kernel_main", "app_main", "Reset_Handler"})
# Words that only a broken parse makes into a function's name.
_NOT_NAMES = frozenset({"", "if", "for", "while", "switch", "return", "sizeof", "else", "catch"})
_BODY_PARTS = ("field_initializer_list", "compound_statement", "try_statement")

# Lowers one declarator, given the whole declaration and the type that it states.
Declare = Callable[[CWalker, Node, Declarator, Expression | None], None]


# Functions


def function_definition(define: Callable[[CWalker, Node, Declarator], None]) -> Handler:
    def lower(walker: CWalker, node: Node) -> None:
        declarator = read_declarator(walker.child(node, "declarator"))
        body = walker.child(node, "body")
        if body is None and first(node, "default_method_clause", "delete_method_clause"):
            return
        is_named = declarator.function and walker.text(declarator.name) not in _NOT_NAMES
        if is_named and not walker.in_function:
            define(walker, node, declarator)
        else:
            # Inside a function, this is a macro that loops, as in `for_each(item) { ... }`.
            walker.visit(body)

    return lower


def define_function(walker: CWalker, node: Node, declarator: Declarator) -> None:
    name = walker.text(declarator.name)
    _note_if_static(walker, node, name)
    function, defined = lower_function(walker, node, declarator, name)
    variable = walker.define(name, defined)
    function.public = not variable.private
    is_main = name in _MAINS and walker.home == 0
    if is_main or (name in _FREESTANDING and walker.home == 0 and function.public):
        is_optional = any(function.line in lines for lines in walker.source.optional)
        detail = f"{name}, guarded by #if" if is_optional else name
        walker.facts.mark("program", defined.scope, function.line, detail)
    if is_main:
        variable.private = True
    else:
        walker.offer(name)


def lower_function(
    walker: CWalker, node: Node, declarator: Declarator, name: str
) -> tuple[Function, Defined]:
    first_line, doc = line(declarator.name or node), doc_of(walker, node)
    function = Function(walker.scopes.index, {}, name, first_line, end_line(node), doc)
    with walker.inside_function(function) as defined:
        function.returns.declared = walker.field(node, "type")
        add_signature(walker, function, declarator.function)
        walker.visit_all([each for each in node.named_children if each.type in _BODY_PARTS])
    if function.returns.declared is NUMBER:
        function.returns.values.clear()
    return function, defined


def add_signature(walker: CWalker, function: Function, node: Node | None) -> None:
    listed = walker.child(node, "parameters") if node else None
    for position, each in enumerate(listed.children if listed else ()):
        kind = each.type
        declared: Expression | None
        if kind in ("...", "variadic_parameter", "identifier"):
            name, declared = walker.text(each), VOID
        elif kind.endswith("parameter_declaration") and walker.text(each) != "void":
            declarator = read_declarator(walker.child(each, "declarator"))
            name = walker.text(declarator.name) or f"_{position // 2}"
            declared = type_of(declarator, walker.field(each, "type"))
        else:
            continue
        # In C++, defaults stand in the prototype, which is usually in another file.
        parameter = Parameter(name, walker.is_cpp, name == "..." or kind.startswith("variadic"))
        walker.scopes.add_parameter(parameter, declared)
    if walker.is_cpp and (trailing := first(node, "trailing_return_type")):
        function.returns.declared = walker.visit(trailing)


def doc_of(walker: CWalker, node: Node) -> str:
    return doc_above(walker.source, walker.template.line if walker.template else line(node))


# Variables


def declaration(declare: Declare) -> Handler:
    def lower(walker: CWalker, node: Node) -> None:
        stated = walker.field(node, "type")
        declarators = [read_declarator(each) for each in node.children_by_field_name("declarator")]
        for declarator in declarators:
            declarator.value = declarator.value or walker.child(node, "value")
            declare(walker, node, declarator, stated)
        inner = walker.scopes.all[stated.scope] if type(stated) is Defined else None
        if not declarators and type(inner) is Class and not inner.name:
            # The members of an anonymous union or struct are those of the one around it.
            for name, variable in inner.variables.items():
                walker.scopes.bind(name, None, variable.declared)

    return lower


def declare_variable(
    walker: CWalker, node: Node, declarator: Declarator, stated: Expression | None
) -> None:
    name, declared = walker.text(declarator.name), type_of(declarator, stated)
    value = initializer_of(walker, declarator, stated)
    if not walker.in_function:
        declare_global(walker, node, declarator, stated, value)
    elif declared in PRIMITIVES:
        # Most locals are numbers or text, which hold no function, so they get no variable.
        walker.scopes.show(name, Name(name, NO_SCOPE))
    elif declarator.function is None:
        walker.scopes.declare_local(name, value, declared)


def declare_global(
    walker: CWalker,
    node: Node,
    declarator: Declarator,
    stated: Expression | None,
    value: Expression | None,
) -> None:
    name, declared = walker.text(declarator.name), type_of(declarator, stated)
    _note_if_static(walker, node, name)
    if declarator.function is not None:
        if not walker.home_class and not has_storage(node, b"static"):
            walker.prototypes.add(name)
            walker.offer(name)
    elif declarator.value is not None or not has_storage(node, b"extern"):
        variable = walker.define(name, value, declared)
        if not variable.private and declared not in PRIMITIVES and walker.home == 0:
            # Other files assign to it as a member of the global namespace, so it reads that too.
            variable.values.append(Attribute(Defined(0), name))


def initializer_of(
    walker: CWalker, declarator: Declarator, stated: Expression | None
) -> Expression | None:
    if declarator.value is None:
        return None
    declared = type_of(declarator, stated)
    value = initial_value(walker, declarator.value, declared, declarator.dimensions)
    return value if may_be_object(value) and declared not in PRIMITIVES else None


def _note_if_static(walker: CWalker, node: Node, name: str) -> None:
    if not walker.home_class and has_storage(node, b"static"):
        walker.statics.add(name)


def has_storage(node: Node, keyword: bytes) -> bool:
    for child in node.named_children:
        if child.type == "storage_class_specifier" and child.text == keyword:
            return True
    return False


# Types


def type_of(declarator: Declarator, stated: Expression | None) -> Expression | None:
    return Signature((), stated) if declarator.is_callable else stated


def define_alias(
    walker: CWalker, node: Node, declarator: Declarator, stated: Expression | None
) -> None:
    name = walker.text(declarator.name)
    struct = walker.scopes.all[stated.scope] if type(stated) is Defined else None
    if type(struct) is Class and not struct.name:
        struct.name, struct.doc = name, doc_above(walker.source, line(node))
        walker.define_type(name, stated)
        return
    # `typedef struct node node` adds nothing.
    tagged = struct if type(struct) is Class else stated
    if not (isinstance(tagged, (Class, Name)) and tagged.name == name):
        walker.define_type(name, Alias(type_of(declarator, stated)))


def struct(walker: CWalker, node: Node) -> Expression | None:
    name, body = walker.child(node, "name"), walker.child(node, "body")
    if body is None:
        return walker.visit(name)
    doc = doc_of(walker, node)
    cls = Class(0, {}, walker.text(name), line(node), end_line(node), doc, walker.is_header)
    with walker.scopes.enter(cls) as defined:
        walker.visit(body)
    if name is not None:
        walker.define_type(cls.name, defined)
    return defined


def declare_field(
    walker: CWalker, node: Node, declarator: Declarator, stated: Expression | None
) -> None:
    # Every field needs a type, since initializers fill the typed ones in order.
    value = initial_value(
        walker, walker.child(node, "default_value"), stated, declarator.dimensions
    )
    declared = type_of(declarator, stated) or VOID
    scope = walker.home if walker.is_cpp else None
    walker.scopes.bind(walker.text(declarator.name), value, declared, scope).line = line(node)
