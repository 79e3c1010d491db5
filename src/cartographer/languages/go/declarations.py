"""Go's types and functions."""

import re

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.go.walker import GoWalker
from cartographer.languages.lowering.definitions import new_class, new_function
from cartographer.languages.lowering.values import between_quotes, unescape
from cartographer.languages.syntax import first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Applied,
    Defined,
    Expression,
    Name,
    Receiver,
    Signature,
    Text,
    Tuple,
    TypeParameter,
    last_name,
)
from cartographer.records.facts import Class, FunctionKind, Parameter
from cartographer.records.keys import CALL

SLICE, MAP, CHANNEL = Name("tuple", 0), Name("mapping", 0), Name("channel", 0)
_ANY = Name("any", 0)

_WORD = re.compile(r"\w+")
_TEST_NAME = re.compile(r"(Test|Benchmark|Fuzz)(?![a-z])")
# The form that `reflect.StructTag` documents.
_TAG_PAIR = re.compile(r'([^\s:"]+):"((?:[^"\\]|\\.)*)"')

_Parameters = list[tuple[Parameter, Expression | None]]


# Types


def slice_type(walker: GoWalker, node: Node) -> Applied:
    return Applied(SLICE, (walker.field(node, "element"),))


def map_type(walker: GoWalker, node: Node) -> Applied:
    return Applied(MAP, (walker.field(node, "key"), walker.field(node, "value")))


def channel_type(walker: GoWalker, node: Node) -> Applied:
    return Applied(CHANNEL, (walker.field(node, "value"),))


def function_type(walker: GoWalker, node: Node) -> Signature:
    parameters = _parameters(walker, walker.child(node, "parameters"))
    return Signature(tuple([type_ for _, type_ in parameters]), _as_type(_results(walker, node)))


def constraint(walker: GoWalker, node: Node) -> Expression | None:
    """A union such as `A | B` has no methods."""
    options = walker.visit_all(node.named_children)
    return options[0] if len(options) == 1 else None


def anonymous_type(walker: GoWalker, node: Node) -> Defined | None:
    if not parts(first(node, "field_declaration_list") or node):
        return None
    cls = new_class(walker, node)
    with walker.scopes.enter(cls) as defined:
        _add_members(walker, cls, node)
    return defined


def named_type(walker: GoWalker, node: Node) -> None:
    name, body = walker.field_text(node, "name"), walker.child(node, "type")
    if body is None:
        return
    # A named function type is an alias, which functions flow through, unless it has methods.
    is_signature = body.type == "function_type" and name not in map(_owner, walker.top_level)
    if node.type == "type_alias" or is_signature:
        with walker.scopes.block():
            parameters = _declare_type_parameters(walker, node)
            alias = Alias(walker.visit(body), tuple(parameters))
        walker.declare(name, alias)
        return
    cls = new_class(walker, node, name, comment_above(node) or comment_above(node.parent or node))
    cls.public = name[:1].isupper()
    index = walker.scopes.add(cls)
    walker.declare(name, Defined(index))
    with walker.scopes.inside(index):
        cls.type_parameters = _declare_type_parameters(walker, node)
        _add_members(walker, cls, body)


def _add_members(walker: GoWalker, cls: Class, body: Node) -> None:
    if body.type == "struct_type":
        for field in parts(first(body, "field_declaration_list")):
            _add_field(walker, cls, field)
    elif body.type == "interface_type":
        cls.kind = "protocol"
        cls.bases = [base for base in walker.visit_all(body.named_children) if base]
    elif isinstance(underlying := walker.visit(body), Signature):
        walker.scopes.bind(CALL, declared=underlying)
    elif underlying is not None:
        cls.bases = [underlying]


def _add_field(walker: GoWalker, cls: Class, node: Node) -> None:
    """Each pair in a tag, such as `json:"id"`, becomes the decorator `tag:json("id")`."""
    type_ = walker.field(node, "type")
    names = [walker.text(name) for name in node.children_by_field_name("name")]
    if not names and type_ is not None:
        cls.bases.append(type_)
        names = [last_name(type_)]
    tag = walker.field_text(node, "tag")
    pairs = _TAG_PAIR.findall(unescape(between_quotes(tag)) if tag[:1] == '"' else tag[1:-1])
    for name in names:
        field = walker.scopes.bind(name, declared=type_ or _ANY)
        field.line = line(node)
        for key, value in pairs:
            applied = walker.facts.call(Name(f"tag:{key}", 0), [Text(value)], node, "decorator")
            field.decorators += (applied.site,)


def _declare_type_parameters(walker: GoWalker, node: Node) -> list[str]:
    names = []
    for group in parts(walker.child(node, "type_parameters")):
        bound = walker.field(group, "type")
        for name in map(walker.text, group.children_by_field_name("name")):
            walker.scopes.declare_local(name, TypeParameter(name, bound))
            names.append(name)
    return names


# Functions


def function(walker: GoWalker, node: Node, kind: FunctionKind = "function") -> Defined:
    scopes, name = walker.scopes, walker.field_text(node, "name")
    listed = walker.child(node, "parameters")
    definition = new_function(walker, node, name, kind=kind)
    if name:
        scopes.bind(name, Defined(len(scopes.all)))
        definition.doc, definition.public = comment_above(node), name[0].isupper()
        definition.abstract = node.type == "method_elem"
        definition.explicit_receiver = kind == "method"
        definition.test = bool(_TEST_NAME.match(name)) and "*testing." in walker.text(listed)
    with scopes.enter(definition) as defined:
        _declare_type_parameters(walker, node)
        _declare_receiver(walker, node, Receiver(definition.parent))
        for parameter, type_ in _parameters(walker, listed):
            scopes.add_parameter(parameter, type_)
        results = _results(walker, node)
        definition.returns.declared = _as_type(results)
        for result, type_ in results:
            if not result.name.startswith("_"):
                walker.declare(result.name, None, type_)
        walker.field(node, "body")
    return defined


def interface_method(walker: GoWalker, node: Node) -> None:
    function(walker, node, "method")


def method(walker: GoWalker, node: Node) -> None:
    owner = _owner(node)
    if owner not in walker.method_scopes:
        extension = new_class(walker, node, owner, kind="extension")
        extension.extends = walker.facts.use(owner, node)
        walker.method_scopes[owner] = walker.scopes.add(extension)
    with walker.scopes.inside(walker.method_scopes[owner]):
        function(walker, node, "method")


def _owner(method: Node) -> str:
    """The name of the type that a method belongs to."""
    receivers = parts(method.child_by_field_name("receiver"))
    type_ = text(receivers[0].child_by_field_name("type")) if receivers else ""
    return type_.partition("[")[0].strip("*() ")


def _declare_receiver(walker: GoWalker, method: Node, value: Receiver) -> None:
    for receiver in parts(walker.child(method, "receiver")):
        for name in _WORD.findall(walker.field_text(receiver, "type"))[1:]:
            walker.declare(name, TypeParameter(name))
        walker.declare(walker.field_text(receiver, "name"), value)


def _parameters(walker: GoWalker, listed: Node | None) -> _Parameters:
    found: _Parameters = []
    for group in parts(listed):
        type_ = walker.field(group, "type")
        is_variadic = group.type == "variadic_parameter_declaration"
        if is_variadic:
            type_ = Applied(SLICE, (type_,))
        for name in [walker.text(each) for each in group.children_by_field_name("name")] or ["_"]:
            unique = f"_{len(found) + 1}" if name == "_" else name
            found.append((Parameter(unique, variadic=is_variadic), type_))
    return found


def _results(walker: GoWalker, node: Node) -> _Parameters:
    result = walker.child(node, "result")
    if result is None or result.type == "parameter_list":
        return _parameters(walker, result)
    return [(Parameter("_"), walker.visit(result))]


def _as_type(results: _Parameters) -> Expression | None:
    types = tuple([type_ for _, type_ in results])
    return Tuple(types) if len(types) > 1 else next(iter(types), None)
