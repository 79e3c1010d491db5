"""A Go file's package and imports."""

import re
from functools import lru_cache

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.go.walker import GoWalker
from cartographer.languages.syntax import first, line
from cartographer.records.expressions import either
from cartographer.records.facts import Class, ImportFact

# By convention, `go-yaml`, `yaml-go`, `yaml.v3` and `yaml/v3` are all the package `yaml`.
_PACKAGE_NAME = re.compile(r"(?:go-)?([^/]+?)(?:[-.]go)?(?:[./]v(?:[2-9]|\d\d+)|\.v[01])?$")


def source_file(walker: GoWalker, node: Node) -> None:
    walker.top_level = node.children
    walker.visit_all(node.named_children)
    _bind_misnamed_imports(walker)


def package_clause(walker: GoWalker, node: Node) -> None:
    module = walker.scopes.module
    module.shared = walker.text(first(node, "package_identifier"))
    module.doc = comment_above(node)


def import_spec(walker: GoWalker, node: Node) -> None:
    path = walker.field_text(node, "path")[1:-1]
    imported = walker.facts.add_import(ImportFact(path, "", line(node)))
    name = walker.field_text(node, "name")
    if not name and (name := _customary_name(path)):
        walker.unnamed_imports[name] = imported
    if name == ".":
        walker.scopes.module.wildcards.append(imported)
    else:
        walker.scopes.bind(name, imported).private = True


def _bind_misnamed_imports(walker: GoWalker) -> None:
    """Go rejects unused imports, so one that seems unused has a name other than its folder's."""
    qualifiers, scopes = walker.qualifiers, walker.scopes
    unused = [each for name, each in walker.unnamed_imports.items() if name not in qualifiers]
    if unused:
        with scopes.enter(Class(0, {}, "", 1, 1)) as names:
            for qualifier in qualifiers:
                scopes.bind(qualifier, either(*unused))
        scopes.module.wildcards.append(names)


@lru_cache(maxsize=4096)
def _customary_name(path: str) -> str:
    match = _PACKAGE_NAME.search(path)
    return match[1] if match else ""
