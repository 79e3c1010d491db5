"""Constants and required files.

Any file may add to any class or module, so each constant is a namespace of its own that holds only
that constant. A use is an import, which the layout looks up as Ruby does: from the innermost
enclosing class or module outwards.
"""

import re

from tree_sitter import Node

from cartographer.languages.ruby.keys import CORE
from cartographer.languages.ruby.literals import word
from cartographer.languages.ruby.walker import RubyWalker
from cartographer.languages.syntax import line
from cartographer.records.expressions import Expression, Name
from cartographer.records.facts import Block, ImportFact, Namespace
from cartographer.records.keys import constant_key

REQUIRES = frozenset({"require", "require_relative", "require_dependency", "autoload"})

_OWN_FOLDER = re.compile(r"__dir__|dirname\(__FILE__\)")
_PATH_PIECE = re.compile(r"""(?:['"]|__dir__\})([\w./-]+)['"]""")


def constant(walker: RubyWalker, node: Node) -> Name | None:
    path = walker.text(node)
    if not (path.replace("::", "").isidentifier() and path.lstrip(":")[0].isupper()):
        walker.field(node, "scope")
        return None
    places = () if path.startswith("::") else walker.context.nesting
    path = path.removeprefix("::")
    module = constant_key(path, places)
    use = walker.constants.get(module)
    if use is None:
        name = path.rpartition("::")[2]
        fact = ImportFact(module, name, line(node), implied=path in CORE)
        use = walker.constants[module] = Name(name, walker.scopes.add(Block(0, {})))
        walker.scopes.bind(name, walker.facts.add_import(fact), scope=use.scope)
    walker.facts.mention(use, node)
    return use


def assign_constant(walker: RubyWalker, node: Node, value: Expression | None) -> None:
    name = full_name(walker, walker.text(node))
    walker.scopes.bind(name.rpartition("::")[2], value, scope=open_namespace(walker, name))


def full_name(walker: RubyWalker, path: str) -> str:
    """The name of a constant that is defined here."""
    return path[2:] if path.startswith("::") else "::".join([*walker.context.nesting[:1], path])


def open_namespace(walker: RubyWalker, name: str) -> int:
    return walker.scopes.add(Namespace(0, {}, shared=name))


def require(walker: RubyWalker, function: str, argument: Node) -> None:
    source = walker.text(argument)
    if "__dir__" in source or "__FILE__" in source:
        # A path from the file itself starts with a `..` that steps out of it.
        start = "." if _OWN_FOLDER.search(source) else "./__FILE__"
        path = "/".join([start, *_PATH_PIECE.findall(source)])
    elif argument.type == "string" and (path := word(argument)):
        path = f"./{path}" if function == "require_relative" else path
    else:
        walker.visit(argument)
        return
    walker.facts.add_import(ImportFact(path, "", line(argument)))
