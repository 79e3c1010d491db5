"""Python's names, operators and strings."""

import re

from tree_sitter import Node

from cartographer.languages.lowering.builder import literal
from cartographer.languages.lowering.control import when
from cartographer.languages.lowering.values import (
    between_quotes,
    collection,
    interpolated,
    last_value,
    unescape,
)
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import line, operation, parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Container,
    Defined,
    Expression,
    Name,
    Part,
    Receiver,
    Scalar,
    Tuple,
    either,
)
from cartographer.records.facts import Class, Function, ImportFact

_COMPARISONS = {
    "==": "__eq__",
    "!=": "__ne__",
    "<": "__lt__",
    "<=": "__le__",
    ">": "__gt__",
    ">=": "__ge__",
}
_UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__"}
# A longer tuple is treated as a list, without its positions.
_LONGEST_TUPLE = 8
# `a.b.name`, `a:name` or `a.Name`. Most strings like `a.name` are the names of files.
_DOTTED_PATH = re.compile(r"([a-z_]\w*(?:\.\w+)*)(?::|\.(?=[A-Z]))(\w+)|(\w+(?:\.\w+)+)\.(\w+)")
_LONGEST_PATH = 200


def name(walker: Walker, node: Node) -> Expression:
    word, scopes = walker.text(node), walker.scopes
    if not scopes.index or word not in scopes.all[scopes.index].variables:
        return walker.facts.use(word, node)
    if type(scopes.all[scopes.index]) is Class:
        return name_reference(walker, node)
    return scopes.visible.get(word) or Name(word, scopes.index)


def name_reference(walker: Walker, node: Node) -> Expression:
    word, scopes = walker.text(node), walker.scopes
    # A class's body sees the members bound so far, while its methods see none.
    if type(scopes.all[scopes.index]) is Class and word in scopes.current.variables:
        return Attribute(Defined(scopes.index), word)
    return scopes.visible.get(word) or Name(word, scopes.index)


def member(walker: Walker, node: Node) -> Expression:
    children = node.children
    of, word = walker.visit(children[0]), walker.text(children[-1])
    return ClassOf(of) if word == "__class__" else Attribute(of, word)


# Conditions


def truth(walker: Walker, node: Node | None) -> Expression | None:
    """Visit a condition, which calls `__bool__`."""
    value = walker.visit(node)
    if node is not None and node.type in ("identifier", "attribute"):
        walker.facts.operator(value, "__bool__", node)
    return value


def negation(walker: Walker, node: Node) -> None:
    truth(walker, walker.child(node, "argument"))


def boolean_operator(walker: Walker, node: Node) -> Expression | None:
    left, sign, right = operation(node)
    tested, value = truth(walker, left), when(walker, left, right, holds=sign == "and")
    return value if sign == "and" else either(tested, value)


def type_test(walker: Walker, node: Node) -> None:
    called, arguments = walker.field_text(node, "function"), parts(walker.child(node, "arguments"))
    if len(arguments) == 2 and called in ("isinstance", "issubclass"):
        tested = walker.type_of(arguments[1])
        narrow_to(walker, arguments[0], tested if called == "isinstance" else ClassOf(tested))


def narrow_to(walker: Walker, subject: Node, type_: Expression | None) -> None:
    spelling = walker.text(subject)
    is_receiver = type(walker.scopes.visible.get(spelling)) in (Receiver, ClassOf)
    if spelling.isidentifier() and not is_receiver:
        walker.scopes.narrow(spelling, type_)
    elif spelling.replace(".", "_").isidentifier() and not is_receiver:
        walker.scopes.narrow(spelling, type_, walker.reference(subject))


# Operators


def comparison(walker: Walker, node: Node) -> None:
    left, right, *_ = *walker.visit_all(node.named_children), None, None
    sign = node.children[1].type
    if sign in ("in", "not in"):
        walker.facts.operator(right, "__contains__", node, left)
    elif sign in _COMPARISONS:
        walker.facts.operator(left, _COMPARISONS[sign], node, right)


def unary(walker: Walker, node: Node) -> Expression | None:
    operand = last_value(walker, node)
    if type(operand) is Scalar:
        return Scalar(walker.text(node))
    return walker.facts.operator(operand, _UNARY.get(node.children[0].type, ""), node)


def remainder(
    walker: Walker, node: Node, left: Node | None, right: Node | None
) -> Expression | None:
    """`%`, which is recorded on a literal too, because there it formats a string."""
    method = Attribute(walker.visit(left), "__mod__")
    return walker.facts.call(method, [walker.visit(right)], node, "operator")


def subscript(walker: Walker, node: Node) -> Expression | None:
    of, *keys = parts(node)
    whole, values = walker.visit(of), walker.visit_all(keys)
    item = walker.facts.operator(whole, "__getitem__", node, *values)
    if whole is None or not keys:
        return None
    if keys[0].type == "slice":
        return whole
    if type(position := values[0]) is Scalar and position.text.isdecimal():
        return Part(whole, int(position.text[:3]))
    return item


def element(walker: Walker, iterable: Expression | None, node: Node) -> Expression | None:
    """What iterating over a value gives."""
    is_async = node.children[0].type == "async"
    iterator = walker.facts.operator(iterable, "__aiter__" if is_async else "__iter__", node)
    return walker.facts.operator(iterator, "__anext__" if is_async else "__next__", node)


def splat(walker: Walker, node: Node) -> Expression | None:
    return element(walker, last_value(walker, node), node)


def yield_(walker: Walker, node: Node) -> None:
    value = last_value(walker, node)
    if node.child_count > 1 and node.children[1].type == "from":
        value = element(walker, value, node)
    walker.facts.add_return(Container("Iterator", (value,)))


# Literals


def tuple_(walker: Walker, node: Node) -> Expression:
    items = walker.visit_all(node.named_children)
    return Tuple(tuple(items)) if 1 < len(items) <= _LONGEST_TUPLE else collection("list", items)


def string(walker: Walker, node: Node) -> Expression | None:
    spelling = walker.text(node)
    if spelling[0] in "\"'" and "\\" not in spelling:
        content = spelling.strip(spelling[0])
        if ("." in content or ":" in content) and " " not in content:
            _mention_path(walker, content, node)
        return literal(content)
    prefix = walker.text(node.child(0)).lower()
    if "f" in prefix or "t" in prefix:
        return (_raw_formatted if "r" in prefix else _formatted)(walker, node)
    content = between_quotes(spelling)
    return literal(content if "r" in prefix else unescape(content))


def interpolation(walker: Walker, node: Node) -> Expression | None:
    value = walker.field(node, "expression")
    is_repr = walker.field_text(node, "type_conversion") == "!r"
    walker.facts.operator(value, "__repr__" if is_repr else "__str__", node)
    return value


def _single_braces(content: str) -> str:
    return content.replace("{{", "{").replace("}}", "}")


_raw_formatted = interpolated("string_content", "interpolation", _single_braces)
_formatted = interpolated(
    "string_content", "interpolation", lambda content: unescape(_single_braces(content))
)


def _mention_path(walker: Walker, content: str, node: Node) -> None:
    """A string may spell the path of a definition, for a framework to import."""
    if len(content) <= _LONGEST_PATH and (path := _DOTTED_PATH.fullmatch(content)):
        module, word = filter(None, path.groups())
        fact = ImportFact(module, "", line(node), implied=True)
        walker.facts.mention(Attribute(walker.facts.add_import(fact), word), node)
        # Outside functions, such a string is a setting that names something to load. Inside
        # one, it is as likely to be a logger's name or the target of a mock.
        if walker.scopes.enclosing(Function) is None:
            walker.facts.add_import(ImportFact(module, word, line(node), guessed=True))
