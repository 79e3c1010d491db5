"""The operations that a repository's OpenAPI and Swagger documents declare."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from cartographer.manifests.formats import Table
from cartographer.manifests.reader import ManifestReader, join, list_at, table_at, text_at, value_at
from cartographer.records.endpoints import Operation
from cartographer.records.files import Tree

_DOCUMENT = re.compile(r"(api|swagger|spec|contract).*\.(ya?ml|json)$", re.IGNORECASE)
_VERBS = ("get", "put", "post", "delete", "patch", "head", "options")


def read_operations(tree: Tree) -> list[Operation]:
    reader = ManifestReader(tree)
    paths = [path for path in tree.paths if _DOCUMENT.search(path) and "paths" in reader.text(path)]
    return [operation for path in paths for operation in _operations(reader, path)]


def _operations(reader: ManifestReader, path: str) -> Iterator[Operation]:
    document = _parsed(reader, path)
    if "openapi" not in document and "swagger" not in document:
        return
    base = text_at(document, "basePath") or _server_path(document)
    for address, item in table_at(document, "paths").items():
        if reference := text_at(item, "$ref"):
            item = _referred(reader, path, reference)
        for verb in _VERBS:
            if name := text_at(item, verb, "operationId"):
                yield Operation(name, verb.upper(), base, address, path)


def _server_path(document: Table) -> str:
    try:
        return urlsplit(text_at(next(iter(list_at(document, "servers")), None), "url")).path
    except ValueError:
        return ""


def _referred(reader: ManifestReader, path: str, reference: str) -> object:
    """What `file#/json/pointer` leads to."""
    file, _, pointer = reference.partition("#")
    keys = [unquote(key).replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:]]
    return value_at(_parsed(reader, join(posixpath.dirname(path), file) if file else path), *keys)


def _parsed(reader: ManifestReader, path: str) -> Table:
    return reader.json(path) if path.lower().endswith(".json") else reader.yaml(path)
