"""The map as a CodeTour, which follows the data path through the reader's editor."""

import json
import posixpath
import re
from collections.abc import Iterator

from cartographer.records.map import DataPath, MapData
from cartographer.rendering import structure
from cartographer.rendering.markdown.inline import code, literal, prose
from cartographer.rendering.options import Options
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.prose import plain, symbol_name

# CodeTour finds its commands, variables and references in the raw text, even inside code. A space
# of no width breaks them up and does not show.
_ACTIVE = re.compile(r"(?<=command)(?=:)|(?<=>)(?=>)|(?<=\{)(?=\{)|(?<=\])(?=\()|(?<=\[)(?=#)")

_Stop = dict[str, str | int]


def render(data: MapData, options: Options) -> str:
    phrases = Phrases(data)
    answers = [f"**{answer.question}** {prose(answer.text)}" for answer in phrases.answers()]
    stops = [_stop(phrases.name, [prose(data.project.description), *answers])]
    for index, path in enumerate(data.paths):
        stops += _follow(phrases, index, path)
    stops += [
        _stop(
            f"{phrases.headings['change']}: {plain(change.title)}",
            [prose(text) for text in (change.title, change.why, *(m.text for m in change.moves))],
            file=change.file,
            line=change.line,
        )
        for change in data.first_changes[:1]
    ]
    for stop in stops:
        if "file" in stop:  # CodeTour looks for it from the workspace.
            stop["file"] = posixpath.normpath(f"{options.root or '.'}/{stop['file']}")
    tour = {
        "$schema": "https://aka.ms/codetour-schema",
        "title": _inert(phrases.title),
        "steps": stops,
        "cartographer": structure.summarize(data),
    }
    return json.dumps(tour, indent=2, ensure_ascii=False) + "\n"


def _follow(phrases: Phrases, index: int, path: DataPath) -> Iterator[_Stop]:
    say = phrases.words.say
    for number, step in enumerate(path.steps):
        name = symbol_name(step.file, step.symbol)
        paragraphs = [
            f"**{prose(phrases.path_title(path))}**" if number == 0 else "",
            f"{code(name)} {prose(step.summary)}",
            prose(phrases.arrival(path, step)),
            prose(say("It receives {data}.", data=step.data)) if step.data else "",
            *(
                f"*{literal(phrases.byline(passage))}:* {prose(passage.text)}"
                for passage in phrases.passages(f"step:{index}:{number}")
            ),
            prose(path.ending) if step is path.steps[-1] and not path.ends_at else "",
        ]
        yield _stop(name, paragraphs, file=step.file, line=step.line)
    if end := path.ends_at:
        line = path.ending_line or end.line
        yield _stop(say("Where the trail ends"), [prose(path.ending)], file=end.file, line=line)


def _stop(title: str, paragraphs: list[str], **place: str | int) -> _Stop:
    description = "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph)
    return {"title": _inert(title), **place, "description": _inert(description)}


def _inert(text: str) -> str:
    return _ACTIVE.sub("\N{ZERO WIDTH SPACE}", text)
