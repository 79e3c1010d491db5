"""The files that a change can touch, and what kind each is."""

import posixpath
from collections.abc import Iterator
from typing import Literal

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.names import folder_of, word_set
from cartographer.analysis.paths.wordlists import has_word
from cartographer.analysis.readable import is_readable
from cartographer.analysis.scoring import lexicon
from cartographer.records.files import GUEST_ROLES, MIGRATIONS
from cartographer.records.graph import MODULE, Symbol

FileKind = Literal["source", "template", "schema", "deployment", "script", "configuration", "docs"]

# A longer file of these kinds is data, or was written by a tool.
_MOST_CHARACTERS = 100_000


def searchable_files(codebase: Codebase) -> Iterator[tuple[str, FileKind]]:
    for path in codebase.tree.paths:
        kind = _kind(codebase, path) if is_within(path, codebase.focus) else None
        if kind and (path in codebase.subject or _has_usual_size(codebase.tree.read(path))):
            yield path, kind


def symbols_of(codebase: Codebase, path: str) -> list[Symbol]:
    """A file that the graph lacks has one symbol, which stands for all of it."""
    if path in codebase.files:
        return list(codebase.symbols_in[path])
    return [Symbol(f"{path}::{MODULE}", path, MODULE, "module", 1, len(codebase.lines(path)))]


def _has_usual_size(text: str) -> bool:
    return 0 < len(text) <= _MOST_CHARACTERS


def _is_left_out(path: str, name: str) -> bool:
    if has_word(folder_of(path), "where.left_out") or has_word(name, "where.records"):
        return True
    # An applied migration is never edited.
    is_applied = any(map(str.isdigit, path)) and MIGRATIONS.search(path)
    return bool(is_applied) or not is_readable(path)


def _kind(codebase: Codebase, path: str) -> FileKind | None:
    name = posixpath.basename(path).lower()
    suffix = name.rpartition(".")[2]
    is_template = suffix in lexicon("where.template_suffixes") or name.endswith(".blade.php")
    if path in codebase.subject:
        return "template" if is_template else "source"
    role = file.role if (file := codebase.files.get(path)) else None
    if role in (*GUEST_ROLES, "generated") or _is_left_out(path, name):
        return None
    is_data = suffix in lexicon("where.configuration_suffixes")
    if is_data and has_word(path, "where.translations") and "en" not in word_set(path):
        return None
    signs: dict[FileKind, object] = {
        "docs": suffix in lexicon("where.docs_suffixes"),
        "template": is_template,
        "schema": suffix in lexicon("where.schema_suffixes"),
        "deployment": has_word(name, "where.deployment_files")
        or (is_data and has_word(folder_of(path), "where.deployment_folders")),
        "script": role == "script" or suffix in lexicon("where.script_suffixes"),
        "configuration": is_data or name in (".env.example", ".env.sample"),
    }
    return next((kind for kind, sign in signs.items() if sign), None)
