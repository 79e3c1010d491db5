"""The framework files that a repository brings, checked before they are used."""

from collections.abc import Callable, Collection, Iterator, Mapping
from inspect import signature
from itertools import accumulate
from typing import get_type_hints

from cartographer import frameworks
from cartographer.errors import SettingsError
from cartographer.frameworks.filters import FILTERS
from cartographer.frameworks.patterns import expand
from cartographer.frameworks.pickers import LITERAL, Pick, Step, parse_picker, parse_template
from cartographer.frameworks.rules import Field, Framework, Names, Picker, Rule, Template
from cartographer.records.files import Tree
from cartographer.system.steps import POSITIONAL, STEPS

_CONDITIONS = ("when", "unless", "required_when", "optional_when")
_SELECTORS = ("call", "decorator", "subclass", "read", "file", "member", "library", "skipped")
_MOST_NAMES = 20_000


def own_frameworks(tree: Tree, languages: Collection[str]) -> list[Framework]:
    found = []
    for path in tree.paths:
        if path.startswith(frameworks.OWN_FOLDER) and path.endswith(".toml"):
            try:
                found.append(_checked(frameworks.parse(tree.read(path)), languages))
            except (ValueError, RecursionError) as error:
                raise SettingsError(f"{path} is not a valid framework file: {error}") from None
    return found


def check(framework: Framework) -> None:
    """Raises `ValueError` for a pattern, picker or template that cannot be followed."""
    described: list[Rule | Field] = [*framework.rules(), *framework.field]
    counts = accumulate(len(expand(pattern)) for pattern in _patterns(framework, described))
    if any(count > _MOST_NAMES for count in counts):
        raise ValueError(f"its patterns stand for more than {_MOST_NAMES:,} names")
    for rule in described:
        for pick in _picks(rule):
            for step in (step for steps in pick.alternatives for step in steps):
                _check_step(step)
            for step in pick.filters:
                _check_call("filter", step, FILTERS, "")


def _checked(framework: Framework, languages: Collection[str]) -> Framework:
    if framework.language not in languages:
        raise ValueError(f"`language` must be one of {', '.join(sorted(languages))}")
    if framework.plugin:
        raise ValueError("only built-in files can name a `plugin`")
    check(framework)
    return framework


def _patterns(framework: Framework, described: list[Rule | Field]) -> Iterator[str]:
    stated = [framework.imports, framework.files, framework.queryable]
    for rule in described:
        stated += (getattr(rule, each, ()) for each in _SELECTORS)
        stated += (names for _, names in _conditions(rule))
    for names in stated:
        yield from [names] if isinstance(names, str) else names


def _picks(rule: Rule | Field) -> list[Pick]:
    hints = get_type_hints(type(rule), include_extras=True)
    templates = [getattr(rule, name) for name, hint in hints.items() if hint == Template]
    templates += (template for template, _ in _conditions(rule))
    pieces = [piece for each in templates for piece in parse_template(each)]
    pickers = [parse_picker(getattr(rule, name)) for name, hint in hints.items() if hint == Picker]
    return [*pickers, *[piece for piece in pieces if isinstance(piece, Pick)]]


def _conditions(rule: object) -> list[tuple[Template, Names]]:
    tables = (getattr(rule, name, {}) for name in _CONDITIONS)
    return [condition for table in tables for condition in table.items()]


def _check_step(step: Step) -> None:
    if step.name.startswith("@"):
        _check_call("step", step, STEPS, None, None)
    for position in step.arguments if step.name in POSITIONAL else ():
        if not position.removeprefix("-").isdecimal():
            raise ValueError(f"`{step.name}` takes a position, not {position!r}")
    for argument in () if step.name == LITERAL else step.arguments:
        if step.name == "@spelled":
            parse_template(argument)
            continue
        expand(argument)
        for steps in parse_picker(argument).alternatives if step.name == "@at" else ():
            for inner in steps:
                _check_step(inner)


def _check_call(
    kind: str, step: Step, table: Mapping[str, Callable[..., object]], *first: object
) -> None:
    if step.name not in table:
        raise ValueError(f"there is no {kind} `{step.name}`. They are {', '.join(sorted(table))}")
    try:
        signature(table[step.name]).bind(*first, *step.arguments)
    except TypeError as error:
        raise ValueError(f"the {kind} `{step.name}`: {error}") from None
    if kind == "filter" and "" in step.arguments[:1] and step.name != "wrap":
        raise ValueError(f"the filter `{step.name}` needs a text to look for")
