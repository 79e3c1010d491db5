"""Facts, the frameworks' rules and the manifests into the graph of a whole system."""

from collections.abc import Mapping, Sequence
from functools import partial

from cartographer import linking
from cartographer.frameworks import in_use
from cartographer.records.facts import Facts
from cartographer.records.files import File
from cartographer.records.graph import Graph
from cartographer.records.manifests import Manifests
from cartographer.system.clients import clients_declared
from cartographer.system.completion import complete
from cartographer.system.findings import Findings
from cartographer.system.inspection import amend, inspect


def link_system(
    files: Sequence[File],
    facts: Mapping[str, Facts],
    dialects: Mapping[str, linking.Dialect],
    manifests: Manifests,
) -> Graph:
    """`dialects` are by language folder, each with every framework that is known for it."""
    findings = Findings(settings=[*manifests.settings], deployments=[*manifests.deployments])
    for folder, dependencies in manifests.dependencies.items():
        if folder in dialects:
            findings.clients += clients_declared(dialects[folder].frameworks, dependencies)
    amended = []
    for dialect in dialects.values():
        own = {file.path: facts[file.path] for file in files if file.language in dialect.languages}
        modules = {fact.module for each in own.values() for fact in each.imports}
        frameworks = list(in_use(dialect.frameworks, modules, manifests.paths))
        amend(frameworks, own, findings.faults)
        amended.append(dialect._replace(frameworks=frameworks))
    graph = linking.link(files, facts, amended, partial(inspect, findings))
    return complete(graph, findings, manifests)
