"""Links one dialect from its encoded facts, in whichever process is free."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from cartographer import frameworks, languages, linking, system
from cartographer.extraction.lowering import decode_facts
from cartographer.frameworks.rules import Framework
from cartographer.languages.launching import add_deployed_launchers
from cartographer.records.deployment import Deployment
from cartographer.records.files import File, Problem, Tree
from cartographer.sources import SourceTree
from cartographer.system.own_rules import own_frameworks


class Inputs(NamedTuple):
    """Everything on which one dialect's part depends."""

    files: Sequence[File]
    facts: Mapping[str, bytes]  # Encoded, by path.
    prelude: bytes | None
    deployments: Sequence[Deployment]
    tree: SourceTree  # It lists no other dialect's source.


class Output(msgspec.Struct, frozen=True, array_like=True):
    part: msgspec.Raw  # Decoded only once it is known to be current.
    consulted: dict[str, bytes]  # The digests of the manifests and other files that were read.
    warnings: list[str] = []


def link_dialect(inputs: Inputs) -> Output:
    facts, problems = {}, []
    for path, encoded in inputs.facts.items():
        try:
            facts[path] = decode_facts(encoded)
        except RecursionError:
            problems.append(Problem(path, "too deeply nested"))
    files = [file for file in inputs.files if file.path in facts]
    names = frozenset(file.language for file in inputs.files)
    layout = languages.load(min(names)).survey(inputs.tree, list(facts))
    add_deployed_launchers(layout, inputs.files, inputs.deployments)
    prelude = decode_facts(inputs.prelude) if inputs.prelude else None
    known = known_frameworks(inputs.tree, folder_of(min(names)))
    dialect = linking.Dialect(names, layout, prelude, known)
    part = system.link_part(files, facts, dialect, inputs.tree.paths)
    graph = replace(part.graph, problems=(*part.graph.problems, *problems, *layout.problems))
    encoded = msgspec.msgpack.encode(replace(part, graph=graph))
    return Output(msgspec.Raw(encoded), inputs.tree.consulted)


def link_in_worker(inputs: Inputs) -> bytes:
    """An encoded `Output`, with the warnings that nobody would see in a worker."""
    with inputs.tree.reopened(), warnings.catch_warnings(record=True) as caught:
        output = link_dialect(inputs)
    messages = [str(each.message) for each in caught if each.category is RuntimeWarning]
    return msgspec.msgpack.encode(replace(output, warnings=messages))


def known_frameworks(tree: Tree, folder: str) -> list[Framework]:
    """For one language folder: the repository's own, and then the built-in ones."""
    own = own_frameworks(tree, languages.TABLE)
    return [
        *(each for each in own if folder_of(each.language) == folder),
        *frameworks.built_in(folder),
    ]


def folder_of(language: str) -> str:
    """Languages that share a folder are one dialect."""
    return languages.TABLE[language].folder
