"""Keeps a notebook's facts on lines that its file has."""

from cartographer.records.facts import Definition, Facts


def keep_within(facts: Facts, notebook: str) -> None:
    """A notebook that is saved on one line has fewer lines than its code."""
    last = notebook.rstrip().count("\n") + 1
    definitions = [scope for scope in facts.scopes if isinstance(scope, Definition)]
    for definition in definitions:
        definition.end_line = min(definition.end_line, last)
    for placed in (definitions, facts.sites, facts.mentions, facts.imports, facts.marks):
        for fact in placed:
            fact.line = min(fact.line, last)
