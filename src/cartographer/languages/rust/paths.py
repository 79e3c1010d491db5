"""Rust's paths and `use` declarations.

Functions and macros live apart from modules, types and fields, so their keys are marked.
"""

from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import line, parts
from cartographer.records.expressions import Attribute, Defined, Expression, Name, Typed
from cartographer.records.facts import ImportFact
from cartographer.records.keys import macro_key, method_key

_OWN_CRATE = ("crate", "super", "self")
_KEYWORDS = frozenset({*_OWN_CRATE, "Self"})


def steps_of(walker: RustWalker, node: Node | None) -> list[str]:
    """A path's names. `Vec::<T>::new` is `Vec::new`, and `<T as Trait>::f` is `T::f`."""
    if node is not None and not node.child_count:
        return [walker.text(node).removeprefix("r#")]
    steps: list[str] = []
    while node is not None:
        kind = node.type
        if kind in ("scoped_identifier", "scoped_type_identifier"):
            steps.append(walker.field_text(node, "name").removeprefix("r#"))
            node = walker.child(node, "path")
        elif kind in ("generic_type", "generic_type_with_turbofish", "qualified_type"):
            walker.field(node, "type_arguments")
            node = walker.child(node, "type")
        elif kind == "bracketed_type":
            node = next(iter(parts(node)), None)
        else:
            steps.append(walker.text(node).removeprefix("r#"))
            break
    return steps[::-1] or [""]


def resolve(walker: RustWalker, steps: list[str], node: Node) -> Expression | None:
    """What a path names, where each step is already a key."""
    if len(steps) == 1 and steps[0] not in _KEYWORDS and steps[0] not in walker.scopes.visible:
        return Name(steps[0], walker.items)
    depth = steps.count("super")
    if depth and steps[0] == "self":
        steps = steps[1:]
    head, inline = steps[0], walker.modules
    found: Expression | None
    if depth > len(inline):
        found = _import(walker, steps[len(inline) : depth], node, implied=True)
    elif depth or head == "self":
        found = Defined([0, *[scope for _, scope in inline]][-1 - depth])
    elif head == "crate":
        found = _import(walker, [head], node, implied=True)
    elif head == "Self":
        found = walker.self_type
    else:
        type_parameter = walker.scopes.visible.get(head) if head[:1].isupper() else None
        found = type_parameter or Name(head, walker.items)
        note_crate(walker, steps, node)
    for step in steps[depth or 1 :]:
        found = Attribute(found, step)
    return found


def mention(walker: RustWalker, steps: list[str], node: Node) -> Expression | None:
    """A path that stands in code, and so uses what it names."""
    if len(steps) > 1 and steps[0] in ("crate", "super"):
        depend_on(walker, steps[:-1], node)
    found = resolve(walker, steps, node)
    if type(found) is Name or type(found) is Attribute:
        walker.facts.mention(found, node)
    return found


def value_at(walker: RustWalker, steps: list[str], node: Node) -> Expression | None:
    """The function, constant, unit struct or variant that a path stands for."""
    *owner, name = steps
    if is_variant(steps):
        return Typed(mention(walker, owner, node))
    if is_function_name(name):
        return mention(walker, [*owner, method_key(name)], node)
    found = mention(walker, steps, node)
    return found if name.isupper() else Typed(found, None if owner else found)


def depend_on(walker: RustWalker, steps: list[str], node: Node) -> None:
    """Record an import of the file that a path leads into, as seen from the file's top."""
    if steps[0] in ("self", "super"):
        inline = [name for name, _ in walker.modules]
        while inline and steps[:1] == ["super"]:
            inline, steps = inline[:-1], steps[1:]
        if steps[:1] != ["super"]:
            steps = ["self", *inline, *[step for step in steps if step != "self"]]
    _import(walker, steps, node, implied=False)


def note_crate(walker: RustWalker, steps: list[str], node: Node) -> None:
    """A crate needs no `use`, so a path may be the only sign that a file depends on one."""
    if len(steps) > 1 and steps[0].islower() and steps[0] not in _OWN_CRATE:
        _import(walker, steps[:1], node, implied=True)


def _import(walker: RustWalker, steps: list[str], node: Node, *, implied: bool) -> Expression:
    path = "::".join(steps)
    if (path, implied) not in walker.imports:
        fact = ImportFact(path, "", line(node), implied=implied)
        walker.imports[path, implied] = walker.facts.add_import(fact)
    return walker.imports[path, implied]


def use_declaration(walker: RustWalker, node: Node) -> None:
    for steps, name in _use_tree(walker, [], walker.child(node, "argument")):
        depend_on(walker, steps, node)
        if name == "*" and (source := resolve(walker, steps, node)):
            walker.namespace.wildcards.append(source)
            walker.namespace.reexports.append(source)
        elif name != "_":
            _bind_used(walker, steps, name, node)


def _bind_used(walker: RustWalker, steps: list[str], name: str, node: Node) -> None:
    """Nothing in a `use` says whether it brings in a module, a function or a macro."""
    *owner, last = steps
    # `use log::log` must not hide the crate that it starts from.
    if name != steps[0]:
        walker.bind_item(name, resolve(walker, steps, node))
    if owner and is_function_name(name):
        for key in (method_key,) if owner[0] in _OWN_CRATE else (method_key, macro_key):
            walker.bind_item(key(name), resolve(walker, [*owner, key(last)], node))


def _use_tree(
    walker: RustWalker, prefix: list[str], node: Node | None
) -> Iterator[tuple[list[str], str]]:
    """Each path in a `use` tree, with the name that it is given."""

    def extended(path: Node | None) -> list[str]:
        is_prefix_itself = path is None or (path.type == "self" and prefix)
        return prefix if is_prefix_itself else [*prefix, *steps_of(walker, path)]

    if node is None:
        return
    if node.type == "use_list":
        for child in parts(node):
            yield from _use_tree(walker, prefix, child)
    elif node.type == "scoped_use_list":
        inner = extended(walker.child(node, "path"))
        yield from _use_tree(walker, inner, walker.child(node, "list"))
    elif node.type == "use_wildcard":
        yield extended(next(iter(parts(node)), None)) or [""], "*"
    elif node.type == "use_as_clause":
        yield extended(walker.child(node, "path")) or [""], walker.field_text(node, "alias")
    else:
        steps = extended(node)
        yield steps, steps[-1]


@lru_cache(maxsize=4096)
def is_function_name(name: str) -> bool:
    """The compiler warns of a function in upper case, and of a type or constant in lower case."""
    return not name.lstrip("_")[:1].isupper()


def is_variant(steps: list[str]) -> bool:
    """Whether a path ends like `Shape::Circle`, and not like `Shape::new` or `Shape::MAX`."""
    if len(steps) < 2 or is_function_name(steps[-2]) or is_function_name(steps[-1]):
        return False
    return len(steps[-1]) <= 2 or not steps[-1].isupper()
