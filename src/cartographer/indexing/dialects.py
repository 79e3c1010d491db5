"""Links one dialect from its encoded facts, in whichever process is free."""

import warnings
from collections.abc import Sequence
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
from cartographer.system.parts import Part, encode_part


class Inputs(NamedTuple):
    """Everything on which the part of one dialect, or of one slice of it, depends."""

    folder: str  # Of its languages.
    files: Sequence[File]  # Of the whole dialect.
    facts: dict[str, bytes]  # Encoded, by path. A slice has those of its own and borrowed files.
    prelude: bytes | None
    own_frameworks: Sequence[Framework]
    deployments: Sequence[Deployment]
    tree: SourceTree
    place: str = ""  # The folder in which a slice lies. A whole dialect has none.
    borrowed: frozenset[str] = frozenset()

    @property
    def files_read(self) -> list[File]:
        return [file for file in self.files if file.path in self.facts]

    @property
    def frameworks(self) -> list[Framework]:
        return [*self.own_frameworks, *frameworks.built_in(self.folder)]


class Basis(NamedTuple):
    """What a part depends on besides its facts. It is checked before the part is used again."""

    transcript: Transcript
    frameworks: list[str]  # Those that apply whatever the code imports.


class Report(NamedTuple):
    """What a worker sends back."""

    part: msgspec.Raw  # It goes into the cache as it is.
    basis: Basis
    consulted: dict[str, bytes]  # The digests of the files that it read.
    warnings: list[str]


def link_dialect(inputs: Inputs) -> tuple[Part, Basis]:
    """Link one dialect. This empties `inputs.facts`, so that no file is held twice in memory."""
    facts = {}
    problems = [Problem(inputs.place, "linked in slices")] if inputs.place else []
    for file in inputs.files_read:
        try:
            facts[file.path] = decode_facts(inputs.facts.pop(file.path))
        except RecursionError:
            problems.append(Problem(file.path, "too deeply nested"))
    files = [file for file in inputs.files if file.path in facts]
    own = [file for file in files if file.path not in inputs.borrowed]
    borrowed = [file for file in files if file.path in inputs.borrowed]
    layout = survey(inputs)
    recorder = Recorder(layout)
    prelude = decode_facts(inputs.prelude) if inputs.prelude else None
    dialect = linking.Dialect(layout, prelude, inputs.frameworks, borrowed)
    part = system.link_part(own, facts, dialect, inputs.tree.paths)
    graph = replace(part.graph, problems=(*part.graph.problems, *problems, *layout.problems))
    return replace(part, graph=graph), Basis(recorder.transcript(), _applied_by_files(inputs))


def prepare_to_link(folder: str) -> bytes:
    """A worker that runs this has imported the stages and read the dialect's rules."""
    return b"%d" % len(frameworks.built_in(folder))


def link_in_worker(inputs: Inputs) -> bytes:
    """An encoded `Report`."""
    with inputs.tree.reopened(), warnings.catch_warnings(record=True) as caught:
        part, basis = link_dialect(inputs)
    messages = [str(each.message) for each in caught if each.category is RuntimeWarning]
    return msgspec.msgpack.encode((encode_part(part), basis, inputs.tree.consulted, messages))


def is_current(basis: Basis, inputs: Inputs) -> bool:
    """Whether the tree and the deployments still give what an earlier part took from them."""
    has_same_layout = basis.transcript.agrees_with(survey(inputs))
    return has_same_layout and basis.frameworks == _applied_by_files(inputs)


def survey(inputs: Inputs) -> Layout:
    paths = [file.path for file in inputs.files]
    layout = languages.load(inputs.files[0].language).survey(inputs.tree, paths)
    add_deployed_launchers(layout, inputs.files, inputs.deployments)
    return layout


def _applied_by_files(inputs: Inputs) -> list[str]:
    return [each.name for each in frameworks.in_use(inputs.frameworks, (), inputs.tree.paths)]
