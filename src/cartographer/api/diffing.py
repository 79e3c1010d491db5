"""Indexes the two sides of a range, and has them compared."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cartographer.api.own_maps import without_own_maps
from cartographer.api.pipeline import Pipeline
from cartographer.errors import UsageError
from cartographer.languages.tokens import tokens_of
from cartographer.records.diff import ChangedFile, DiffData, Owner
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
    """The result is redacted."""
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
        files = (
            ChangedFile(
                path, "removed" if path not in new else "changed" if path in old else "added"
            )
            for path in paths
        )
        owners = sorted(
            read_owners(root, sides.base, paths).items(), key=lambda o: (-len(o[1]), o[0])
        )
        outline = replace(
            outline,
            files=tuple(files),
            owners=tuple(Owner(name, tuple(owned)) for name, owned in owners),
        )
        if history:
            from cartographer.analysis.diff.companions import untouched_companions

            log = read_log(root, start=sides.base)
            outline = replace(
                outline, companions=tuple(untouched_companions(log, paths, set(new.paths), words))
            )
        former, current = _over(pipeline, old), _over(pipeline, new)
        before, after = former.codebases_with(current)
        base, head = _side(former, before, paths), _side(current, after, paths)
        from cartographer.analysis.diff import compare

        data = compare(outline, base, head, words)
        # A commit's id looks like a key.
        return replace(current.redactor.record(data), base=sides.base, head=sides.head)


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
