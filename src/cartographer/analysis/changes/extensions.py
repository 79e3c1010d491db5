"""A first change that copies a pattern: one more member of a family."""

from collections.abc import Iterator
from math import log2, sqrt
from statistics import fmean

from msgspec import Struct

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.families import Family, find_families, mention_names
from cartographer.analysis.changes.impact import describe_impact
from cartographer.analysis.changes.registries import Registries
from cartographer.analysis.changes.suite import Suite
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.paths.names import folder_of, short_name, shown_name, word_set
from cartographer.records.graph import Symbol
from cartographer.records.map import FirstChange, Move, Place
from cartographer.redaction import redact
from cartographer.wording import Wording

# Routes and commands are what an application is made of, and their registration is certain.
_SERVED = 3.0
# Beyond this many members, a larger family is no better evidence of how the project grows.
_LARGE_FAMILY = 32
# Programmers in every language give their extension points these names.
_EXTENSION_POINT = 2.0
_EXTENSION_WORDS = word_set("""
    adapter adapters check checker checks codec command commands controller exporter extension
    filter filters formatter lexer middleware plugin plugins provider reporter rule rules validator
""")
# Nobody's first change is one more error.
_ERROR_WORDS = word_set("error errors exception exceptions warning")
# A member with one of these in its name or documentation is no pattern to copy.
_ATYPICAL_WORDS = word_set("abstract base compat deprecated dummy fake legacy mixin mock noop null")
# A member of about this many lines shows the whole pattern, and is read in a minute.
_IDEAL_LINES = 25
# What a member is worth as a model if no test, or no list, names it.
_UNTESTED = 0.3
_UNLISTED = 0.5
# Text is read only for the most promising families, and for their most promising members.
_MOST_FAMILIES = 4
_MOST_MODELS = 6
_MOST_METHODS = 4
_MOST_REGISTRIES = 2


class _Model(Struct, frozen=True):
    """The member to copy."""

    family: Family
    symbol: Symbol
    registered: tuple[Place, ...]
    test: Place | None  # Where a test names it.


def suggest_extensions(
    codebase: Codebase, ranking: Ranking, suite: Suite, words: Wording
) -> Iterator[FirstChange]:
    rated = [(_promise(codebase, ranking, family), family) for family in find_families(codebase)]
    rated.sort(key=lambda pair: -pair[0])
    models: list[tuple[float, _Model]] = []
    taken: set[Symbol] = set()
    for promise, family in rated:
        if promise and len(models) < _MOST_FAMILIES and taken.isdisjoint(family.members):
            taken.update(family.members)
            model = _choose_model(codebase, suite, family)
            models.append((promise * _evidence(model), model))
    for _, model in sorted(models, key=lambda pair: -pair[0]):
        yield _suggestion(codebase, suite, model, words)


def _promise(codebase: Codebase, ranking: Ranking, family: Family) -> float:
    """How likely it is that the project grows by one more of these, and that this is easy."""
    members = family.members
    size = log2(1 + min(len(members), _LARGE_FAMILY))
    if family.starts:
        return size * _SERVED
    named = word_set(family.name) | word_set(folder_of(members[0].file).rpartition("/")[2])
    if named & _ERROR_WORDS:
        return 0
    files = {member.file for member in members}
    central = max(ranking.files.get(s.file, 0) for s in (family.head or members[0], *members))
    # Plug-ins have behaviour of their own, few users, and often a file each. The nodes of a syntax
    # tree have none of these, and one more of them means changes everywhere.
    behaving = fmean(
        member.kind != "class" or bool(_duties(codebase, member)) for member in members
    )
    unattached = fmean(1 / max(1, len(codebase.users_of.get(m.id, ()))) for m in members)
    public = fmean(member.public for member in members)
    apart = 1 + len(files) / len(members)
    promise = size * sqrt(sqrt(central)) * behaving * unattached * sqrt(public) * apart
    return promise * (_EXTENSION_POINT if named & _EXTENSION_WORDS else 1)


def _duties(codebase: Codebase, member: Symbol) -> list[Symbol]:
    """The methods by which a class fills in its base."""
    methods = codebase.members_of.get(member.id, ())
    return [method for method in methods if method.overrides and method.kind != "constructor"]


def _choose_model(codebase: Codebase, suite: Suite, family: Family) -> _Model:
    registries = Registries(codebase, family)
    names = mention_names(family)
    fitness = {member.id: _fitness(codebase, family, member) for member in family.members}
    models = [
        _Model(
            family,
            member,
            tuple(registries.of(member)[:_MOST_REGISTRIES]),
            _test_of(suite, family, member, names[member.id]),
        )
        for member in sorted(family.members, key=lambda m: -fitness[m.id])[:_MOST_MODELS]
    ]
    return max(models, key=lambda model: fitness[model.symbol.id] * _evidence(model))


def _fitness(codebase: Codebase, family: Family, member: Symbol) -> float:
    lines = member.end_line - member.line + 1
    fitness = sqrt(min(lines / _IDEAL_LINES, _IDEAL_LINES / lines))
    flaws = [
        not member.public,
        bool(word_set(f"{member.name} {member.doc}") & _ATYPICAL_WORDS),
        member.kind == "class" and not _duties(codebase, member),
        # Copying a grandchild of the base would bring its parent's special purpose along.
        family.head is not None and family.bond == "base" and family.head.id not in member.bases,
        len(codebase.users_of.get(member.id, ())) > _MOST_REGISTRIES,
    ]
    return fitness / (1 << sum(flaws))


def _evidence(model: _Model) -> float:
    return (1 if model.test else _UNTESTED) * (1 if model.registered else _UNLISTED)


def _test_of(suite: Suite, family: Family, member: Symbol, name: str) -> Place | None:
    if start := family.starts.get(member.id):
        # Tests reach a route by its address: its last fixed part, after a slash.
        parts = [
            part for part in start.name.split("/")[1:] if part.replace("-", "_").isidentifier()
        ]
        return suite.naming(member, name) or suite.naming(member, (parts or [start.name])[-1])
    return suite.naming(member, name) or suite.named_after(member)


def _suggestion(codebase: Codebase, suite: Suite, model: _Model, words: Wording) -> FirstChange:
    family, symbol = model.family, model.symbol
    title, why = _introduce(family, words)
    test_move, test_file = _test_move(suite, model, words)
    moves = [_copy_move(codebase, model, words), *_register_moves(codebase, model, words)]
    return FirstChange(
        title,
        symbol.file,
        symbol.line,
        "extend",
        why,
        (*moves, test_move),
        words.say("Nothing depends on a new one yet.")
        + " "
        + describe_impact(codebase, symbol, words),
        test_file,
        suite.command(test_file) if test_file else "",
        excerpt(codebase, symbol.file, symbol.line, before=len(symbol.decorators), after=14),
    )


def _introduce(family: Family, words: Wording) -> tuple[str, str]:
    facts = {"name": redact(family.name), "n": f"{len(family.members):,}"}
    match family.bond:
        case "route":
            title = words.say("Add a route")
            why = words.say("The project serves {n} routes, all declared in one way.", **facts)
        case "command":
            title = words.say("Add a command")
            why = words.say("The project has {n} commands, all declared in one way.", **facts)
        case "task":
            title = words.say("Add a background task")
            why = words.say("The project has {n} tasks, all declared in one way.", **facts)
        case "base":
            title = words.say("Add another `{name}`", **facts)
            why = words.say("{n} types build on `{name}`, and one more can join them.", **facts)
        case "decorator":
            title = words.say("Add another `@{name}`", **facts)
            why = words.say("{n} definitions are registered with `@{name}`.", **facts)
        case "table":
            title = words.say("Add a function to the table in `{name}`", **facts)
            why = words.say("`{name}` lists {n} functions that are used alike.", **facts)
        case "folder":
            title = words.say("Add a file to `{name}`", **facts)
            why = words.say("{n} files in `{name}` follow one pattern.", **facts)
    return title, why


def _copy_move(codebase: Codebase, model: _Model, words: Wording) -> Move:
    symbol = model.symbol
    members = model.family.members
    lines = symbol.end_line - symbol.line + 1
    facts = {"name": shown_name(symbol), "folder": folder_of(symbol.file) or "."}
    if sum(member.file == symbol.file for member in members) == 1 and not model.family.starts:
        text = words.count(
            lines,
            "Copy `{name}` ({n} line) to a new file in `{folder}`, under a new name.",
            "Copy `{name}` ({n} lines) to a new file in `{folder}`, under a new name.",
            **facts,
        )
    else:
        text = words.count(
            lines,
            "Copy `{name}` ({n} line) within its file, under a new name.",
            "Copy `{name}` ({n} lines) within its file, under a new name.",
            **facts,
        )
    if duties := _duties(codebase, symbol)[:_MOST_METHODS]:
        methods = ", ".join(f"`{short_name(method)}`" for method in duties)
        text += " " + words.say("Put your own behaviour in {methods}.", methods=methods)
    return Move(text, Place(symbol.file, symbol.line))


def _register_moves(codebase: Codebase, model: _Model, words: Wording) -> list[Move]:
    symbol = model.symbol
    name = mention_names(model.family)[symbol.id]
    if start := model.family.starts.get(symbol.id):
        text = words.say(
            "This line registers it as `{label}`. Give yours a line like it.",
            label=redact(start.name),
        )
        return [Move(text, place) for place in model.registered]
    if model.registered:
        text = words.say("`{name}` is listed here with the others. Add yours.", name=name)
        return [Move(text, place) for place in model.registered]
    if model.family.bond == "decorator":
        text = words.say("Keep `@{name}`, which registers it.", name=redact(model.family.name))
        return [Move(text)]
    text = words.say(
        "No list of them was found. Search for `{name}` to see how one comes into use.", name=name
    )
    return [Move(text)]


def _test_move(suite: Suite, model: _Model, words: Wording) -> tuple[Move, str]:
    name = shown_name(model.symbol)
    if model.test:
        text = words.say("Copy this test of `{name}`, and run it on yours.", name=name)
        return Move(text, model.test), model.test.file
    if nearest := suite.nearest(model.symbol.file):
        text = words.say("No test of `{name}` was found. Put yours in this file.", name=name)
        return Move(text, Place(nearest, 1)), nearest
    return Move(words.say("No test was found to copy, so try your change by hand.")), ""
