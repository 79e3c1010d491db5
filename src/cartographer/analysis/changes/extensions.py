"""A first change that copies a pattern: one more member of a family."""

import re
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.changes.candidates import Candidate, awkward_size
from cartographer.analysis.changes.families import (
    FEWEST_LOOSE_MEMBERS,
    Family,
    find_families,
    implemented_methods,
    mention_names,
)
from cartographer.analysis.changes.recipes import Example, write_recipe
from cartographer.analysis.changes.registries import Registries
from cartographer.analysis.changes.samples import any_test, test_naming
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import folder_of, likeness, stem
from cartographer.analysis.paths.wordlists import has_word, is_aside
from cartographer.analysis.scoring import Features, log_share, scorer
from cartographer.analysis.testing.suite import Suite
from cartographer.records.graph import Symbol
from cartographer.wording import Wording

# Beyond this many members, a larger family is no better evidence of how the project grows.
_LARGE_FAMILY = 512
# This many members show what a family is like.
_SAMPLE = 20
# Text is read only for the most promising families, and for their most promising members.
_MOST_FAMILIES = 3
_MOST_EXAMPLES = 5
_MOST_REGISTRIES = 3
# A file this short exists for the one member in it.
_SMALL_FILE = 200
# So does one whose name shares this much with the member's.
_NAMESAKE = 0.5
_LABEL = re.compile(r"""["']([\w-]+)["']""")


def extension_candidates(
    codebase: Codebase, ranking: Ranking, words: Wording, *, is_application: bool
) -> Iterator[Candidate]:
    score = scorer("changes").score
    families = [
        (family, _family_features(codebase, ranking, family))
        for family in find_families(codebase, is_application=is_application)
        if not _is_internal(codebase, family)
    ]
    taken: list[set[Symbol]] = []
    for family, features in sorted(families, key=lambda pair: -score(pair[1])):
        # At 0 or less, the types only happen to share a base, and are no pattern to extend.
        if score(features) <= 0 or len(taken) == _MOST_FAMILIES:
            return
        if any(not members.isdisjoint(family.members) for members in taken):
            continue
        taken.append(set(family.members))
        example, own = max(_examples(codebase, family), key=lambda pair: score(pair[1]))
        # With no list or test, only a row of like files shows that the family is there to grow.
        is_row = example.has_own_file and len(family.members) >= FEWEST_LOOSE_MEMBERS
        if example.registered or example.test or family.starts or is_row:
            write = partial(write_recipe, codebase, example, words)
            yield Candidate("family", {**own, **features}, write)


def _is_internal(codebase: Codebase, family: Family) -> bool:
    bases = (codebase.symbols[base].name for base in (family.head.bases if family.head else ()))
    is_named_so = has_word(" ".join([_topic(family), *bases]), "changes.internals")
    return is_named_so or (family.kind == "table" and all(map(is_aside, family.members)))


def _topic(family: Family) -> str:
    return f"{family.name} {folder_of(family.members[0].file).rpartition('/')[2]}"


def _family_features(codebase: Codebase, ranking: Ranking, family: Family) -> Features:
    """Plug-ins have behaviour of their own, few users, and often a file each.

    The nodes of a syntax tree have none of these, and one more of them means changes everywhere.
    """
    members = family.members
    size = {"family": 1, "members": min(1, log_share(len(members), _LARGE_FAMILY))}
    if family.kind == "command":
        return size | {"command": 1}
    every = 1 + len(members) // _SAMPLE
    sample = [_member_features(codebase, family, member) for member in members[::every]]
    central = max(ranking.files.get(s.file, 0) for s in (family.head or members[0], *members))
    return {
        **size,
        **{n: fmean(m[n] for m in sample) for n in ("inert", "entangled", "private", "indirect")},
        "peripheral": 1 - central**0.25,
        "own_files": len({member.file for member in members}) / len(members),
        "extension_point": has_word(_topic(family), "changes.extension_points"),
    }


def _member_features(codebase: Codebase, family: Family, member: Symbol) -> Features:
    head, about = family.head, " ".join((member.name, member.doc, *member.decorators))
    return {
        "awkward_size": awkward_size(member),
        "private": not member.public,
        "atypical": has_word(about, "changes.atypical") or is_aside(member),
        "inert": member.kind == "class" and not implemented_methods(codebase, member),
        "entangled": 1 - 1 / max(1, len(codebase.users_of.get(member.id, ()))),
        # Copying a grandchild of the base would bring its parent's special purpose along.
        "indirect": head is not None and family.kind == "base" and head.id not in member.bases,
        # A member in another part of the repository brings that part's packaging along.
        "far_from_base": head is not None and _top(head.file) != _top(member.file),
    }


def _top(path: str) -> str:
    return folder_of(path).partition("/")[0]


def _examples(codebase: Codebase, family: Family) -> Iterator[tuple[Example, Features]]:
    suite, registries = codebase.shared(Suite), Registries(codebase, family)
    names = mention_names(family)
    features = {member: _member_features(codebase, family, member) for member in family.members}
    for member in list(scorer("changes").rank(features))[:_MOST_EXAMPLES]:
        places = tuple(registries.of(member)[:_MOST_REGISTRIES])
        start = family.starts.get(member.id)
        # Tests often know a member by the label under which it is registered.
        lines = " ".join(codebase.lines(place.file)[place.line - 1] for place in places)
        labels = [start.name.rpartition(" ")[2]] if start else _LABEL.findall(lines)[:1]
        tests = (test_naming(suite, member.file, name) for name in (names[member.id], *labels))
        has_own_file = _has_own_file(codebase, family, member)
        own_test = any_test(suite, suite.own_test(member.file)) if has_own_file else None
        test = next(filter(None, tests), own_test)
        imported = registries.import_of(member, places[0]) if places and not start else None
        used = None if places or start else registries.use_of(member)
        name, naming = names[member.id], registries.naming_of(member)
        example = Example(family, member, name, naming, places, imported, used, test, has_own_file)
        is_registered = bool(places or start) or (example.is_known_by_file and not used)
        yield example, {**features[member], "registered": is_registered, "tested": bool(test)}


def _has_own_file(codebase: Codebase, family: Family, member: Symbol) -> bool:
    is_alone = sum(other.file == member.file for other in family.members) == 1
    is_namesake = likeness(stem(member.file), member.name) >= _NAMESAKE
    return is_alone and (is_namesake or codebase.files[member.file].lines <= _SMALL_FILE)
