"""Scala's packages and imports. An import counts for its whole file, wherever it stands."""

from collections.abc import Sequence
from functools import reduce

from tree_sitter import Node

from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import first, line, parts, split
from cartographer.records.expressions import Attribute, Expression
from cartographer.records.facts import ImportFact, Namespace

_LONGEST_PATH = 20


def package(walker: Walker, node: Node) -> None:
    scopes, body = walker.scopes, first(node, "template_body")
    found = scopes.enclosing(Namespace)
    outer = found[1] if found else scopes.module
    named = walker.child(node, "name")
    name = ".".join(map(walker.text, parts(named))) or walker.text(named)
    shared = f"{outer.shared}.{name}".removeprefix(".")
    if body is not None or node.type == "package_object":
        with scopes.enter(Namespace(scopes.index, {}, shared)):
            walker.visit_all(parts(body))
        return
    # After `package a` and `package b`, the members of both are visible.
    if outer.shared:
        fact = ImportFact(outer.shared, "", line(node), implied=True)
        outer.wildcards.append(walker.facts.add_import(fact))
    outer.shared = shared


def import_(walker: Walker, node: Node) -> None:
    for *path, last in split(each for each in node.children if each.is_named or each.type == ","):
        words = [word for word in map(walker.text, path) if word != "_root_"]
        for selector in parts(last) if last.type == "namespace_selectors" else [last]:
            _select(walker, words, selector)


def _select(walker: Walker, words: list[str], selector: Node) -> None:
    if "wildcard" in selector.type and words:
        walker.scopes.module.wildcards.append(_named(walker, words, selector))
        return
    name = walker.field_text(selector, "name") or walker.text(selector)
    alias = walker.field_text(selector, "alias") or name
    if alias != "_":
        value = _named(walker, [*words, name], selector)
        walker.scopes.bind(alias, value, scope=0).private = True


def _named(walker: Walker, words: Sequence[str], at: Node) -> Expression:
    """A path starts with a package, unless its first word is an object or a variable."""
    root, scopes = words[0], walker.scopes
    capitals = (position for position, word in enumerate(words) if word[:1].isupper())
    is_whole = "wildcard" in at.type or len(words) == 1
    end = next(capitals, len(words) if is_whole else len(words) - 1)
    if end == 0 or root in scopes.visible or (scopes.index and root in scopes.current.variables):
        named, rest = walker.facts.use(root, at), words[1:]
    else:
        fact = ImportFact(".".join(words[:end]), "".join(words[end : end + 1]), line(at))
        named, rest = walker.facts.add_import(fact), words[end + 1 :]
    return reduce(Attribute, rest[:_LONGEST_PATH], named)
