"""Server templates and plain HTML, read for their forms and links."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname

from cartographer.manifests.templates.syntaxes import (
    Syntax,
    is_under,
    shared_folders,
    syntax_of,
    syntaxes,
)
from cartographer.records.files import Tree
from cartographer.records.templates import PageDirective, Template


def template_paths(paths: Iterable[str], *, has_routes: bool) -> list[str]:
    """The files that may be templates. Where code has no routes, only those that can have one."""
    known = (each for each in syntaxes() if has_routes or each.page_directive)
    suffixes = tuple(suffix for syntax in known for suffix in syntax.suffixes)
    return [path for path in paths if path.endswith(suffixes) and syntax_of(path)]


def read_templates(tree: Tree, paths: Iterable[str]) -> Iterator[Template]:
    """The templates among these files that bear on a request, a call or a route."""
    for path in paths:
        if (syntax := syntax_of(path)) and (template := _read(path, tree.read(path), syntax)):
            yield template


def _read(path: str, text: str, syntax: Syntax) -> Template | None:
    # Many repositories have no templates, and these modules compile many patterns.
    from cartographer.manifests.templates.markup import MarkupReader
    from cartographer.manifests.templates.pug import pug_as_html

    reader = MarkupReader(path, pug_as_html(text) if syntax.name == "pug" else text, syntax)
    links = tuple(reader.links())
    calls = tuple(reader.calls()) if is_under(path, syntax.server_folders) else ()
    pages = tuple(_page_directives(text, syntax))
    includes, bindings = tuple(reader.includes()), tuple(reader.bindings)
    found = (links, calls, pages, includes, bindings, tuple(reader.messages))
    if not (any(found) or reader.sets_base):
        return None
    based = _folder_shown_with(path) if reader.sets_base else None
    return Template(path, syntax.name, len(text.splitlines()), *found, based, syntax.helper_files)


def _folder_shown_with(path: str) -> str:
    folder = dirname(path)
    return dirname(folder) if basename(folder).lower() in shared_folders() else folder


def _page_directives(text: str, syntax: Syntax) -> Iterator[PageDirective]:
    for found in re.finditer(syntax.page_directive, text) if syntax.page_directive else ():
        yield PageDirective(found[1] or "", text.count("\n", 0, found.start()) + 1)
