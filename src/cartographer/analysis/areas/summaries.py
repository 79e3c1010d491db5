"""Says what an area's job is: in its own words if it has any, and otherwise from the graph."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from cartographer.analysis.areas.clusters import Group
from cartographer.analysis.areas.names import label_of
from cartographer.analysis.areas.parts import Part
from cartographer.analysis.centrality import Ranking, best_first
from cartographer.analysis.codebase import INDEX_STEMS, TYPES, Codebase, grouped
from cartographer.analysis.documents import plain_sentence, read_introduction
from cartographer.analysis.entities import Entities
from cartographer.analysis.excerpts import code, file_summary, listed, summary
from cartographer.analysis.highlights import key_symbols
from cartographer.analysis.names import folder_of
from cartographer.analysis.routes import Routes
from cartographer.wording import Wording

_MOST_NAMES = 3
_MOST_FOLDERS = 6
_LONGEST_LINE = 140
# Serving routes, for one, is an area's job if it has a route for every so many files.
_FILES_PER_CASE = 5
_FEWEST_CASES = 3
_REMARK = re.compile(r"(?:caution|warning|note|todo|fixme)\b", re.IGNORECASE)


def summarise(codebase: Codebase, ranking: Ranking, group: Group, words: Wording) -> str:
    texts = {part: _own_words(codebase, part) for part in group[:_MOST_NAMES]}
    if len(group) == 1 and texts[group[0]]:
        return texts[group[0]]
    if all(texts.values()):
        return " ".join(f"`{label_of(part)}`: {text.rstrip('.')}." for part, text in texts.items())
    files = sorted((f for part in group for f in part.files), key=lambda f: -ranking.files[f])
    least = max(_FEWEST_CASES, len(files) / _FILES_PER_CASE)
    sentences = [text for cases, text in _jobs(codebase, files, words) if cases >= least]
    if folders := _main_folders(ranking, group)[:_MOST_FOLDERS]:
        names = listed(f"`{folder}`" for folder in folders)
        sentences.append(words.say("Main folders: {names}.", names=names))
    return " ".join([*sentences, _definitions(codebase, ranking, files, words)])


def _own_words(codebase: Codebase, part: Part) -> str:
    return next(filter(_is_one_line, _documentation(codebase, part)), "")


def _documentation(codebase: Codebase, part: Part) -> Iterator[str]:
    if part.is_file:
        yield file_summary(codebase, part.path)
    elif not part.is_loose:
        stems = (*INDEX_STEMS, posixpath.basename(part.path))
        for file in part.files:
            folder, name = posixpath.split(file)
            if folder == part.path and posixpath.splitext(name)[0] in stems:
                yield file_summary(codebase, file)
        for package in codebase.graph.packages:
            if package.folder == part.path:
                yield plain_sentence(package.description)
        yield read_introduction(codebase, part.path).description


def _is_one_line(text: str) -> bool:
    is_words = " " in text or not text.isascii()
    return is_words and len(text) <= _LONGEST_LINE and not _REMARK.match(text)


def _jobs(codebase: Codebase, files: Sequence[str], words: Wording) -> Iterator[tuple[int, str]]:
    """What these files may do for the system, each after the number of its cases."""
    own = set(files)
    routes = sum(route.file in own for route in codebase.shared(Routes).served)
    yield routes, words.say("Serves {n} routes.", n=routes)
    receivers = (e for e in codebase.graph.endpoints if (e.via, e.side) == ("queue", "serves"))
    tasks = len({each.symbol for each in receivers if codebase.symbols[each.symbol].file in own})
    yield tasks, words.say("Runs {n} background tasks.", n=tasks)
    entities = (codebase.graph.entities[index] for index in codebase.shared(Entities).weights)
    stored = [f"`{entity.name}`" for entity in entities if entity.file in own]
    count, names = len(stored), listed(stored[:_MOST_NAMES])
    yield count, words.say("Defines {n} entities, led by {names}.", n=count, names=names)


def _main_folders(ranking: Ranking, group: Group) -> list[str]:
    """The folders of an area that mostly consists of them, unless its name has them all."""
    if len(group) > 1:
        labels = [label_of(part) for part in group if not (part.is_loose or part.is_file)]
        return labels if len(group) > _MOST_NAMES or group[0].is_loose else []
    start = len(group[0].path)
    inner = grouped(group[0].files, lambda f: folder_of(f)[start:].lstrip("/").partition("/")[0])
    weights = {name: sum(ranking.files[file] for file in files) for name, files in inner.items()}
    is_mostly_folders = weights.pop("", 0) < sum(weights.values()) and len(weights) > 1
    return list(best_first(weights)) if is_mostly_folders else []


def _definitions(codebase: Codebase, ranking: Ranking, files: Sequence[str], words: Wording) -> str:
    """The best symbol of each of the best files, or in a small area its main type's comment."""
    best = [s for file in files[:_MOST_NAMES] for s in key_symbols(codebase, ranking, file)[:1]]
    is_around_a_type = best and best[0].kind in TYPES and len(files) <= _MOST_NAMES
    if is_around_a_type and _is_one_line(said := summary(best[0])):
        return words.say("Built around {name}: {summary}", name=code(best[0]), summary=said)
    # A name that a framework dictates, such as `POST`, says less than its file's path.
    if best and len(names := dict.fromkeys(map(code, best))) == len(best):
        return words.say("Main definitions: {names}.", names=listed(names))
    paths = [*dict.fromkeys("/".join(file.split("/")[-2:]) for file in files)][:_MOST_NAMES]
    return words.say("Main files: {names}.", names=listed(f"`{path}`" for path in paths))
