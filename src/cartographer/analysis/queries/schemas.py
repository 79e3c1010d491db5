"""`explain` for a schema: a file that is not source, and declares tables or procedures."""

import posixpath

from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.queries.entities import uses_of_entity
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.records.answers import ExplanationData, LeftOut
from cartographer.records.graph import MODULE
from cartographer.records.map import KeySymbol
from cartographer.records.spelling import folded


def schema_meant(knowledge: Knowledge, target: str) -> str | None:
    """The one schema whose path is the target, or ends with it. A source file comes first."""
    graph, path = knowledge.codebase.graph, posixpath.normpath(target.replace("\\", "/"))
    schemas = {entity.file for entity in graph.entities} | {rpc.file for rpc in graph.rpcs}
    found = [path] if path in schemas else [file for file in schemas if file.endswith(f"/{path}")]
    return found[0] if len(found) == 1 and not knowledge.targets.files_ending(path) else None


def explain_schema(
    knowledge: Knowledge, file: str, most_items: int, most_lines: int
) -> ExplanationData:
    codebase = knowledge.codebase
    members, users = [], []
    for index, entity in enumerate(codebase.graph.entities):
        if entity.file == file:
            stored = uses_of_entity(codebase, index)
            members.append(KeySymbol(file, entity.name, entity.line, "class"))
            users += [use.file for use in (*stored.writers, *stored.readers)]
    rpcs = [rpc for rpc in codebase.graph.rpcs if rpc.file == file]
    members += [KeySymbol(file, f"{rpc.service}.{rpc.name}", rpc.line, "method") for rpc in rpcs]
    keys = {rpc.key for rpc in rpcs}
    ends = (each for each in codebase.graph.endpoints if each.via == "rpc")
    users += [each.file for each in ends if folded(each.key) in keys]
    affected = [each for each in dict.fromkeys(users) if each != file]
    length = len(codebase.lines(file))
    return ExplanationData(
        file=file,
        symbol=MODULE,
        line=1,
        end_line=length,
        kind="module",
        role="source",
        summary="",
        excerpt=excerpt(codebase, file, 1, 0, min(length, most_lines) - 1),
        members=tuple(members[:most_items]),
        affected=tuple(affected[:most_items]),
        left_out=LeftOut(
            lines=max(0, length - most_lines),
            members=len(members[most_items:]),
            affected=len(affected[most_items:]),
        ),
        language=knowledge.words.language,
    )
