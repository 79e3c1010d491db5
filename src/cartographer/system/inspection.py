"""Applies the rules and plug-ins to one dialect, before and after it is linked."""

from collections.abc import Mapping, Sequence

from cartographer.frameworks.rules import Framework
from cartographer.linking.edges import Inspection
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import Unit
from cartographer.records.facts import Facts
from cartographer.records.graph import ExitKind
from cartographer.system.alternatives import fullest
from cartographer.system.clients import clients_used
from cartographer.system.configuration import settings_read
from cartographer.system.conventions import Conventions
from cartographer.system.crossings import bindings, crossings
from cartographer.system.data.reading import find_data
from cartographer.system.faults import Faults
from cartographer.system.findings import Findings
from cartographer.system.openapi import implementations
from cartographer.system.plugins import hooks
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.serving import Serving
from cartographer.system.templates.views import views_of


def amend(frameworks: Sequence[Framework], facts: Mapping[str, Facts], faults: Faults) -> None:
    """Add to one dialect's facts what its frameworks generate."""
    conventions = Conventions(frameworks)
    for path, own in facts.items():
        with faults.confined_to(path):
            conventions.apply(own)
    for _, hook in hooks(frameworks, "amend"):
        for path, own in facts.items():
            with faults.confined_to(path):
                hook(path, own)
    for _, hook in hooks(frameworks, "amend_together"):
        with faults.confined_to():
            hook(facts)


def inspect(
    findings: Findings, resolver: Resolver, symbols: Symbols, frameworks: Sequence[Framework]
) -> Inspection:
    """Apply the rules to one linked dialect, and add what they find to `findings`."""
    effects = {}
    with findings.faults.confined_to():
        reader = Reader(Program(resolver, symbols), frameworks, findings.faults)
        _apply_rules(reader, frameworks, findings)
        effects = _effects(reader, frameworks)
    return Inspection(effects, {each.symbol for each in findings.served if each.kind == "worker"})


def _apply_rules(reader: Reader, frameworks: Sequence[Framework], findings: Findings) -> None:
    with reader.guarded():
        Serving(reader, findings).run()
    with reader.guarded():
        findings.endpoints += fullest(crossings(reader))
        findings.bindings += bindings(reader)
        findings.implementations += implementations(reader)
    with reader.guarded():
        findings.settings += settings_read(reader)
        findings.clients += clients_used(reader, frameworks)
    for framework, hook in hooks(frameworks, "find"):
        with reader.guarded():
            hook(reader, framework, findings)
    with reader.guarded():
        findings.views += views_of(reader, findings.endpoints)
    with reader.guarded():
        find_data(reader, findings.data)


def _effects(reader: Reader, frameworks: Sequence[Framework]) -> dict[tuple[Unit, int], ExitKind]:
    effects: dict[tuple[Unit, int], ExitKind] = {}
    for rule, match in reader.confirmed(rule for each in frameworks for rule in each.effect):
        if call := match.term.call:
            effects.setdefault((call.unit, call.number), rule.kind)
    return effects
