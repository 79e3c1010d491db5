"""The schema files that define a system as much as its source does."""

from collections.abc import Iterator, Sequence

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.entities import Entities
from cartographer.records.files import AUXILIARY, MIGRATIONS
from cartographer.records.map import DataPath, Place
from cartographer.records.spelling import folded


def main_schemas(codebase: Codebase, paths: Sequence[DataPath]) -> list[str]:
    """The schema that defines the main entity, and the one that declares the main path's call."""
    first = list(codebase.shared(Entities).weights)[:1]
    stored = [codebase.graph.entities[index].file for index in first]
    calls = [step.label for path in paths[:1] for step in path.steps if step.via == "rpc"]
    declared = [place.file for key in calls[:1] for place in rpc_declarations(codebase, key)]
    # Each service may keep a copy of a shared schema.
    declared.sort(key=lambda file: file.count("/"))
    return [
        file
        for file in (*stored, *declared[:1])
        if file not in codebase.files and is_within(file, codebase.focus)
        if not (MIGRATIONS.search(file.replace("-", "_")) or AUXILIARY.search(file))
    ]


def rpc_declarations(codebase: Codebase, key: str) -> Iterator[Place]:
    """Where `.proto` files declare a procedure, given as `Service/Method`."""
    return (Place(rpc.file, rpc.line) for rpc in codebase.graph.rpcs if rpc.key == folded(key))
