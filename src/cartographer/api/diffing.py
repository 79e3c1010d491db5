"""Indexes the two sides of a range, and has them compared."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cartographer.api.own_maps import without_own_maps
from cartographer.api.pipeline import Pipeline
from cartographer.errors import UsageError
from cartographer.languages.tokens import tokens_of
from cartographer.records.diff import Change, ChangedFile, DiffData, Owner
from cartographer.records.tokens import Token
from cartographer.sources import SourceTree
from cartographer.sources.history import read_log
from cartographer.sources.owners import read_owners
from cartographer.sources.ranges import resolve_range
from cartographer.sources.revisions import changed_paths, lacking, open_commit, open_objects

if TYPE_CHECKING:  # The analysis is loaded while the workers link.
    from cartographer.analysis import Codebase
    from cartographer.analysis.diff import Side


def diff_of(pipeline: Pipeline, revisions: str | None, history: bool) -> DiffData:
    """The redacted diff of a range of commits, or by default of the working tree."""
    if pipeline.repository.is_clone:
        raise UsageError("diff needs the history, which a URL does not bring: clone it first")
    root, words = pipeline.tree.root, pipeline.words
    sides = resolve_range(root, revisions)
    outline = DiffData(sides.base, sides.head, language=words.language)
    with open_objects(root) as objects:

        def tree_at(commit: str) -> SourceTree:
            return without_own_maps(open_commit(root, commit, pipeline.settings, objects))

        old, new = tree_at(sides.base), tree_at(sides.head) if sides.head else pipeline.tree
        paths = changed_paths(old, new)
        if not paths:
            return outline
        files = tuple(ChangedFile(path, _change_to(path, old, new)) for path in paths)
        outline = replace(outline, files=files, owners=_owners(root, sides.base, paths))
        if history:
            from cartographer.analysis.diff.companions import untouched_companions

            log = read_log(root, start=sides.base)
            companions = untouched_companions(log, paths, set(new.paths), words)
            outline = replace(outline, companions=tuple(companions))
        former, current = _over(pipeline, old), _over(pipeline, new)
        before, after = former.codebases_with(current)
        base, head = _side(former, before, paths), _side(current, after, paths)
        from cartographer.analysis.diff import compare

        data = compare(outline, base, head, words)
        # Redaction takes a commit's id for a secret, so the ids are put back.
        return replace(current.redactor.record(data), base=sides.base, head=sides.head)


def _change_to(path: str, old: SourceTree, new: SourceTree) -> Change:
    if path not in new:
        return "removed"
    return "changed" if path in old else "added"


def _owners(root: Path, base: str, paths: Sequence[str]) -> tuple[Owner, ...]:
    """The owners of the changed files, the one with the most files first."""
    owners = [Owner(name, tuple(files)) for name, files in read_owners(root, base, paths).items()]
    return tuple(sorted(owners, key=lambda owner: (-len(owner.files), owner.name)))


def _over(pipeline: Pipeline, tree: SourceTree) -> Pipeline:
    """A change is judged across the whole root, and a commit may lack what the settings name."""
    settings = replace(pipeline.settings, focus="")
    return pipeline.over(
        tree, replace(settings, entrypoints=(), journeys=()) if tree.commit else settings
    )


def _side(pipeline: Pipeline, codebase: "Codebase", paths: Sequence[str]) -> "Side":
    from cartographer.analysis.diff import Side

    tree = pipeline.tree
    if not codebase.files:
        return Side(codebase, lambda path: (), lambda: None)
    unreadable = {each.path for each in codebase.graph.problems if each.cause == "unreadable"}
    if tree.commit and not unreadable.isdisjoint(paths):
        raise lacking(tree.commit)

    @cache
    def tokens(path: str) -> list[Token]:
        return tokens_of(path, codebase.files[path].language, codebase.text(path))

    return Side(codebase, tokens, cache(pipeline.map_data))
