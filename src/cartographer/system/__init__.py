"""Facts, the frameworks' rules and the manifests into the graph of a whole system."""

from collections.abc import Mapping, Sequence
from functools import partial

from cartographer import linking
from cartographer.frameworks import in_use
from cartographer.frameworks.rules import Framework
from cartographer.records.facts import Facts
from cartographer.records.files import File
from cartographer.records.graph import Graph
from cartographer.records.manifests import Manifests
from cartographer.system.clients import clients_declared
from cartographer.system.completion import complete
from cartographer.system.findings import Findings
from cartographer.system.inspection import amend, inspect
from cartographer.system.parts import Part, add_findings, joined_graphs


def link_part(
    files: Sequence[File],
    facts: Mapping[str, Facts],
    dialect: linking.Dialect,
    paths: Sequence[str],
) -> Part:
    """Link one dialect, and apply those of its frameworks that its imports or `paths` call for."""
    findings = Findings()
    modules = {fact.module for each in facts.values() for fact in each.imports}
    frameworks = list(in_use(dialect.frameworks, modules, paths))
    amend(frameworks, facts, findings.faults)
    dialect = dialect._replace(frameworks=frameworks)
    return Part(linking.link(files, facts, dialect, partial(inspect, findings)), findings)


def join_parts(
    parts: Sequence[Part], frameworks: Mapping[str, Sequence[Framework]], manifests: Manifests
) -> Graph:
    """The whole system. `frameworks` are those known for each language folder that is present."""
    findings = Findings(settings=[*manifests.settings], deployments=[*manifests.deployments])
    for folder, dependencies in manifests.dependencies.items():
        findings.clients += clients_declared(frameworks.get(folder, ()), dependencies)
    for part in parts:
        add_findings(findings, part.findings)
    graph = joined_graphs([part.graph for part in parts])
    return complete(graph, findings, manifests) if graph.files else graph
