"""The models of a Prisma schema."""

from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from cartographer.records.entities import Entity, Field


def read_models(text: str, file: str) -> Iterator[Entity]:
    """A field whose type is another model becomes a relation once all models are known."""
    from tree_sitter_language_pack import get_parser

    root = get_parser("prisma").parse(text.encode()).root_node
    for model in _below(root, "model_block"):
        name = _text(model, "identifier")
        fields = tuple(
            Field(_text(column, "identifier"), _text(column, "field_type"))
            for column in _below(model, "model_field")
        )
        mapped = [
            _text(attribute, "string").strip('"')
            for attribute in _below(model, "model_multi_attribute")
            if _text(attribute, "identifier") == "map"
        ]
        line = model.start_point[0] + 1
        yield Entity(name, next(iter(mapped), name), file, line, fields, summary=_doc(model))


def _doc(model: Node) -> str:
    texts = ((node.text or b"").decode() for node in _before(model))
    lines = [*takewhile(lambda text: text.startswith("///"), texts)]
    return " ".join(line.lstrip("/").strip() for line in reversed(lines))


def _before(node: Node) -> Iterator[Node]:
    while node.prev_sibling:
        node = node.prev_sibling
        yield node


def _below(node: Node, kind: str) -> Iterator[Node]:
    pending = node.named_children[::-1]
    while pending:
        if (child := pending.pop()).type == kind:
            yield child
        else:
            pending += reversed(child.named_children)


def _text(node: Node, kind: str) -> str:
    return next(((child.text or b"").decode() for child in _below(node, kind)), "")
