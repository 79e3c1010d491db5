"""A first change that copies a pattern: one more member of a family."""

import re
from collections.abc import Iterator, Sequence
from math import fsum, log2, sqrt

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.families import (
    FEWEST_LOOSE_MEMBERS,
    Family,
    duties,
    find_families,
    mention_names,
)
from cartographer.analysis.changes.recipes import Model, write_recipe
from cartographer.analysis.changes.registries import Registries
from cartographer.analysis.changes.samples import any_sample, sample_naming, sample_requesting
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.names import folder_of, likeness, stem, word_set
from cartographer.analysis.paths.demand import Demand
from cartographer.analysis.paths.vocabulary import is_aside
from cartographer.analysis.testing.suite import Suite
from cartographer.records.graph import Symbol
from cartographer.records.map import FirstChange
from cartographer.wording import Wording

# Routes and commands are what an application is made of, and their registration is certain.
_SERVED = 4.0
# A family with less promise is a few types that happen to share a base, and nobody wants one more.
_LEAST_PROMISE = 1.9
# Beyond this many members, a larger family is no better evidence of how the project grows.
_LARGE_FAMILY = 512
# This many members show what a family is like.
_SAMPLE = 20
# Programmers in every language give their extension points these names.
_EXTENSION_POINT = 2.0
_EXTENSION_WORDS = word_set("""
    adapter adapters check checker checks codec command commands controller exporter extension
    filter filters formatter lexer middleware plugin plugins provider reporter rule rules validator
""")
# One more error, or one more walk over a tree, does nothing until other code needs it.
_INTERNAL_WORDS = word_set("error errors exception exceptions mixin visitor warning")
# A member with one of these in its name or documentation is no pattern to copy.
_ATYPICAL_WORDS = word_set("abstract base compat deprecated dummy fake legacy mixin mock noop null")
# A member of about this many lines shows the whole pattern, and is read in a minute.
_IDEAL_LINES = 25
# What a member is worth as a model if no test, or no list, names it.
_UNTESTED = 0.3
_UNLISTED = 0.5
# A newcomer knows the common routes and commands, and they are the least likely to be odd.
_DEMAND_POWER = 0.3
# Text is read only for the most promising families, and for their most promising members.
_MOST_FAMILIES = 3
_MOST_MODELS = 5
_MOST_REGISTRIES = 3
# A file this short exists for the one member in it.
_SMALL_FILE = 200
# So does one whose name shares this much with the member's.
_NAMESAKE = 0.5
_LABEL = re.compile(r"""["']([\w-]+)["']""")


def suggest_extensions(
    codebase: Codebase, ranking: Ranking, suite: Suite, words: Wording
) -> Iterator[FirstChange]:
    rated = [(_promise(codebase, ranking, family), family) for family in find_families(codebase)]
    rated.sort(key=lambda pair: -pair[0])
    models: list[tuple[float, Model]] = []
    taken: set[Symbol] = set()
    for promise, family in rated:
        if promise < _LEAST_PROMISE or len(models) == _MOST_FAMILIES:
            break
        if taken.isdisjoint(family.members):
            taken.update(family.members)
            model = _choose_model(codebase, suite, family)
            models.append((promise * _evidence(model), model))
    for _, model in sorted(models, key=lambda pair: -pair[0]):
        # With no list or test, only a row of like files shows that the family is there to grow.
        is_row = model.has_own_file and len(model.family.members) >= FEWEST_LOOSE_MEMBERS
        if model.registered or model.test or is_row:
            yield write_recipe(codebase, suite, model, words)


def _promise(codebase: Codebase, ranking: Ranking, family: Family) -> float:
    """How likely it is that the project grows by one more of these, and that this is easy."""
    members = family.members
    size = log2(1 + min(len(members), _LARGE_FAMILY))
    if family.starts:
        return size * _SERVED
    named = word_set(family.name) | word_set(folder_of(members[0].file).rpartition("/")[2])
    bases = (codebase.symbols[base].name for base in (family.head.bases if family.head else ()))
    if (named | word_set(" ".join(bases))) & _INTERNAL_WORDS:
        return 0
    if family.bond == "table" and all(map(is_aside, members)):
        return 0
    files = {member.file for member in members}
    central = max(ranking.files.get(s.file, 0) for s in (family.head or members[0], *members))
    # Plug-ins have behaviour of their own, few users, and often a file each. The nodes of a syntax
    # tree have none of these, and one more of them means changes everywhere.
    sample = members[:: 1 + len(members) // _SAMPLE]
    behaving = _mean([m.kind != "class" or bool(duties(codebase, m)) for m in sample])
    unattached = _mean([1 / max(1, len(codebase.users_of.get(m.id, ()))) for m in sample])
    public = _mean([member.public for member in sample])
    apart = 1 + len(files) / len(members)
    promise = size * sqrt(sqrt(central)) * behaving * unattached * sqrt(public) * apart
    if family.head and family.bond == "base":
        # The base to name is the one that the members extend themselves.
        promise *= sqrt(_mean([family.head.id in member.bases for member in members]))
    return promise * (_EXTENSION_POINT if named & _EXTENSION_WORDS else 1)


def _mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def _choose_model(codebase: Codebase, suite: Suite, family: Family) -> Model:
    registries = Registries(codebase, family)
    names = mention_names(family)
    fitness = {member.id: _fitness(codebase, family, member) for member in family.members}
    demand = codebase.shared(Demand)
    for member, start in family.starts.items():
        fitness[member] *= demand.for_handler(start.kind, start.name) ** _DEMAND_POWER
    models = [
        _model(suite, family, registries, member, names[member.id])
        for member in sorted(family.members, key=lambda m: -fitness[m.id])[:_MOST_MODELS]
    ]
    return max(models, key=lambda model: fitness[model.symbol.id] * _evidence(model))


def _fitness(codebase: Codebase, family: Family, member: Symbol) -> float:
    lines = member.end_line - member.line + 1
    fitness = sqrt(min(lines / _IDEAL_LINES, _IDEAL_LINES / lines))
    flaws = [
        not member.public,
        bool(word_set(" ".join((member.name, member.doc, *member.decorators))) & _ATYPICAL_WORDS),
        member.kind == "class" and not duties(codebase, member),
        # Copying a grandchild of the base would bring its parent's special purpose along.
        family.head is not None and family.bond == "base" and family.head.id not in member.bases,
        len(codebase.users_of.get(member.id, ())) > _MOST_REGISTRIES,
        # A member in another part of the repository brings that part's packaging along.
        family.head is not None and _top(family.head.file) != _top(member.file),
    ]
    return fitness / (1 << sum(flaws))


def _top(path: str) -> str:
    return folder_of(path).partition("/")[0]


def _evidence(model: Model) -> float:
    is_wired = model.registered or (model.is_known_by_file and not model.used)
    return (1 if model.test else _UNTESTED) * (1 if is_wired else _UNLISTED)


def _model(
    suite: Suite, family: Family, registries: Registries, member: Symbol, name: str
) -> Model:
    places = tuple(registries.of(member)[:_MOST_REGISTRIES])
    start = family.starts.get(member.id)
    if start and family.bond == "route":
        test = sample_requesting(suite, member, start.name)
        own = suite.own_test(member.file)
        if own and (test is None or test.file != own):
            # A controller's own tests may reach its routes by name and not by address.
            named = sample_naming(suite, member.file, name)
            test = named if named and named.file == own else test
    else:
        # Tests often know a member by the label under which it is registered.
        lines = (excerpt(suite.codebase, place.file, place.line, 0, 0).text for place in places)
        labels = [start.name.rpartition(" ")[2]] if start else _LABEL.findall(" ".join(lines))
        samples = (sample_naming(suite, member.file, known) for known in (name, *labels[:1]))
        test = next(filter(None, samples), None)
    has_own_file = _has_own_file(suite.codebase, family, member)
    if has_own_file and not test:
        test = any_sample(suite, suite.own_test(member.file))
    imported = registries.import_of(member, places[0]) if places and not start else None
    used = None if places else registries.use_of(member)
    return Model(family, member, name, places, imported, used, test, has_own_file)


def _has_own_file(codebase: Codebase, family: Family, member: Symbol) -> bool:
    # A method is copied with its class only if the class exists to supply it.
    if member.kind == "method" and not member.overrides and family.bond == "route":
        return False
    is_alone = sum(other.file == member.file for other in family.members) == 1
    is_namesake = likeness(stem(member.file), member.name) >= _NAMESAKE
    return is_alone and (is_namesake or codebase.files[member.file].lines <= _SMALL_FILE)
