"""Links one dialect from its encoded facts, in whichever process is free."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from cartographer import frameworks, languages, linking, system
from cartographer.extraction.lowering import decode_facts
from cartographer.frameworks.rules import Framework
from cartographer.indexing.transcripts import Recorder, Transcript
from cartographer.languages.launching import add_deployed_launchers
from cartographer.records.deployment import Deployment
from cartographer.records.files import File, Problem
from cartographer.records.layout import Layout
from cartographer.sources import SourceTree


class Inputs(NamedTuple):
    """Everything on which one dialect's part depends."""

    folder: str  # Of its languages.
    files: Sequence[File]
    facts: Mapping[str, bytes]  # Encoded, by path.
    prelude: bytes | None
    own_frameworks: Sequence[Framework]
    deployments: Sequence[Deployment]
    tree: SourceTree

    @property
    def frameworks(self) -> list[Framework]:
        return [*self.own_frameworks, *frameworks.built_in(self.folder)]


class Output(msgspec.Struct, frozen=True, array_like=True):
    """A part, with all that it took from the tree and the deployments."""

    part: msgspec.Raw  # Decoded only once it is known to be current.
    transcript: Transcript
    frameworks: list[str]  # Those that apply whatever the code imports.


class Report(NamedTuple):
    """What a worker sends back."""

    output: Output
    consulted: dict[str, bytes]  # The digests of the files that it read.
    warnings: list[str]


def link_dialect(inputs: Inputs) -> Output:
    facts, problems = {}, []
    for path, encoded in inputs.facts.items():
        try:
            facts[path] = decode_facts(encoded)
        except RecursionError:
            problems.append(Problem(path, "too deeply nested"))
    files = [file for file in inputs.files if file.path in facts]
    layout = _survey(inputs)
    recorder = Recorder(layout)
    prelude = decode_facts(inputs.prelude) if inputs.prelude else None
    dialect = linking.Dialect(layout, prelude, inputs.frameworks)
    part = system.link_part(files, facts, dialect, inputs.tree.paths)
    graph = replace(part.graph, problems=(*part.graph.problems, *problems, *layout.problems))
    result = msgspec.Raw(msgspec.msgpack.encode(replace(part, graph=graph)))
    return Output(result, recorder.transcript(), _applied_by_files(inputs))


def link_in_worker(inputs: Inputs) -> bytes:
    """An encoded `Report`."""
    with inputs.tree.reopened(), warnings.catch_warnings(record=True) as caught:
        output = link_dialect(inputs)
    messages = [str(each.message) for each in caught if each.category is RuntimeWarning]
    return msgspec.msgpack.encode(Report(output, inputs.tree.consulted, messages))


def tree_agrees(inputs: Inputs, output: Output) -> bool:
    """Whether the tree and the deployments still give what an earlier output took from them."""
    has_same_layout = output.transcript.agrees_with(_survey(inputs))
    return has_same_layout and output.frameworks == _applied_by_files(inputs)


def _survey(inputs: Inputs) -> Layout:
    layout = languages.load(inputs.files[0].language).survey(inputs.tree, list(inputs.facts))
    add_deployed_launchers(layout, inputs.files, inputs.deployments)
    return layout


def _applied_by_files(inputs: Inputs) -> list[str]:
    return [each.name for each in frameworks.in_use(inputs.frameworks, (), inputs.tree.paths)]
