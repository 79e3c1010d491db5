"""One dialect's part of the system, and the sum of such parts."""

from collections.abc import Sequence
from dataclasses import is_dataclass
from itertools import chain
from operator import attrgetter

from msgspec import Raw, Struct, msgpack
from msgspec.structs import asdict, astuple, replace

from cartographer.linking import GRAPH_FORMAT
from cartographer.records.graph import Graph, Resolution
from cartographer.records.packing import PackedGraph, pack, unpack
from cartographer.system.findings import Findings


class Part(Struct, frozen=True):
    """One dialect's graph and findings.

    It depends on no other dialect, and is plain data that a worker or the cache can supply.
    """

    graph: Graph
    findings: Findings


def encode_part(part: Part) -> Raw:
    return Raw(msgpack.encode((pack(part.graph), part.findings)))


def decode_part(encoded: Raw) -> Part:
    packed, findings = msgpack.decode(encoded, type=tuple[PackedGraph, Findings])
    return Part(unpack(packed), findings)


def joined_graphs(graphs: Sequence[Graph]) -> Graph:
    fields = asdict(empty := Graph(GRAPH_FORMAT, (), (), (), ()))
    tables = {
        name: tuple(chain.from_iterable(map(attrgetter(name), graphs)))
        for name, value in fields.items()
        if value == ()
    }
    tables["files"] = tuple(sorted(tables["files"], key=attrgetter("path")))
    tables["packages"] = tuple(dict.fromkeys(tables["packages"]))  # Each slice lists them all.
    tables["symbols"] = tuple(sorted(tables["symbols"], key=attrgetter("file")))
    return replace(
        empty,
        **tables,
        resolved_imports=_total([graph.resolved_imports for graph in graphs]),
        resolved_calls=_total([graph.resolved_calls for graph in graphs]),
        arms={path: arms for graph in graphs for path, arms in graph.arms.items()},
    )


def add_findings(total: Findings, more: Findings) -> None:
    offset = len(total.servers)
    more.served = [
        each if each.server is None else each._replace(server=each.server + offset)
        for each in more.served
    ]
    _extend(total, more)


def _extend(total: object, more: object) -> None:
    for name, held in vars(total).items():
        added = getattr(more, name)
        if is_dataclass(held):
            _extend(held, added)
        elif isinstance(held, list):
            held.extend(added)
        else:
            held.update(added)


def _total(resolutions: Sequence[Resolution]) -> Resolution:
    return Resolution(*map(sum, zip(*map(astuple, resolutions), strict=True)))
