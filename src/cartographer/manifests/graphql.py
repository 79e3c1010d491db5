"""The fields that a GraphQL document asks its server for."""

from collections.abc import Iterator

from tree_sitter import Node


def root_fields(document: str) -> Iterator[tuple[str, str]]:
    """The top fields of each operation, after its type: `Query`, `Mutation` or `Subscription`."""
    from tree_sitter_language_pack import get_parser

    root = get_parser("graphql").parse(document.encode()).root_node
    path = ("document", "definition", "executable_definition", "operation_definition")
    for operation in _below(root, *path):
        kind = "".join(map(_text, _below(operation, "operation_type"))) or "query"
        for name in _below(operation, "selection_set", "selection", "field", "name"):
            yield kind.title(), _text(name)


def _below(node: Node, *types: str) -> list[Node]:
    found = [node]
    for wanted in types:
        found = [child for each in found for child in each.named_children if child.type == wanted]
    return found


def _text(node: Node) -> str:
    return (node.text or b"").decode()
