"""The services of Protocol Buffers files, with the HTTP routes that a gateway gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import inflection

from cartographer.records.endpoints import Rpc
from cartographer.records.files import Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_HTTP_OPTION = "google.api.http"
_VERBS = ("get", "put", "post", "delete", "patch")
# `{name=shelves/*/books/*}` stands for the path after its `=`.
_RESOURCE_NAME = re.compile(r"\{([\w.]+)=([^{}]*)\}")


def read_rpcs(tree: Tree) -> list[Rpc]:
    texts = ((path, tree.read(path)) for path in tree.paths if path.lower().endswith(".proto"))
    return [rpc for path, text in texts if "service" in text for rpc in _rpcs(path, text)]


def _rpcs(path: str, text: str) -> Iterator[Rpc]:
    from tree_sitter_language_pack import get_parser

    root = get_parser("proto").parse(text.encode()).root_node
    package = "".join(_text(each, "full_ident") for each in _children(root, "package"))
    for service in _children(root, "service"):
        for rpc in _children(service, "rpc"):
            options = _children(rpc, "option")
            http = [each for each in options if _text(each, "full_ident") == _HTTP_OPTION]
            routes = tuple(route for option in http for route in _bindings(option))
            names = (package, _text(service, "service_name"), _text(rpc, "rpc_name"))
            yield Rpc(*names, path, rpc.start_point[0] + 1, routes)


def _bindings(node: Node) -> Iterator[tuple[str, str]]:
    """Each `verb: "path"` in an option, among its additional bindings too."""
    for key, value in pairwise(child for child in node.named_children if not child.is_extra):
        name = (key.text or b"").decode()
        if name in _VERBS and (path := _text(value, "string").strip("\"'")):
            yield name.upper(), _RESOURCE_NAME.sub(_spelled_out, path)
        for block in _children(value, "block_lit"):
            yield from _bindings(block)


def _spelled_out(variable: re.Match[str]) -> str:
    name, segments = variable[1], variable[2].split("/")
    spelled = []
    for previous, segment in pairwise([name, *segments]):
        parameter = inflection.singularize(previous) if len(segments) > 1 else name
        spelled.append({"*": f"{{{parameter}}}", "**": f"{{*{name}}}"}.get(segment, segment))
    return "/".join(spelled)


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.named_children if child.type == kind]


def _text(node: Node, kind: str) -> str:
    return "".join((child.text or b"").decode() for child in _children(node, kind)[:1])
