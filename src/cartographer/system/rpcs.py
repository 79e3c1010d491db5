"""The routes of remote procedures: their own addresses, and those that a gateway gives them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from cartographer.records.endpoints import RPC, Endpoint, Rpc, label_of
from cartographer.records.graph import file_of
from cartographer.records.spelling import folded
from cartographer.system.findings import Findings


def add_rpc_routes(findings: Findings, rpcs: Sequence[Rpc], generated: Collection[str]) -> None:
    """Also drops the generated placeholders, and the methods that are not part of a service."""
    declared = {rpc.key: rpc for rpc in reversed(rpcs)}
    services = {folded(rpc.service) for rpc in rpcs}
    handlers: dict[str, list[Endpoint]] = defaultdict(list)
    kept = []
    for endpoint in dict.fromkeys(findings.endpoints):
        if (endpoint.via, endpoint.side) == ("rpc", "serves"):
            key = folded(endpoint.key)
            is_helper = key not in declared and key.partition("/")[0] in services
            if is_helper or file_of(endpoint.symbol) in generated:
                continue
            handlers[key].append(endpoint)
        kept.append(endpoint)
    findings.endpoints = kept
    for key, served in handlers.items():
        _add_routes(findings, declared.get(key), served)


def _add_routes(findings: Findings, rpc: Rpc | None, handlers: list[Endpoint]) -> None:
    service = ".".join(filter(None, (rpc.package, rpc.service))) if rpc else ""
    path = f"/{service}/{rpc.name}" if rpc else f"/{label_of(handlers[0].key)}"
    # A handler that names an HTTP method takes plain requests at the procedure's address.
    plain = [each for each in handlers if each.method]
    for handler in plain:
        findings.add_route(replace(handler, via="http", key=path))
    for handler in [each for each in handlers if not each.method] or plain:
        findings.add_route(replace(handler, via="http", key=path, method=RPC))
        for method, address in rpc.routes if rpc else ():
            findings.add_route(replace(handler, via="http", key=address, method=method))
