"""The summary that each output carries, and by which `--check` judges it.

A summary has claims, which must stay true, and lists, which must also stay complete. It has no
ranks, line numbers or counts, so a map is never stale for merely being ordered differently.
"""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha256

import msgspec

from cartographer.errors import UsageError
from cartographer.records.current_code import CurrentCode
from cartographer.records.files import folders_above
from cartographer.records.map import MapData
from cartographer.rendering.json import UNREADABLE, read_json

# In Markdown, a map lies between these lines.
START = "<!-- cartographer:start -->"
END = "<!-- cartographer:end -->"

_COMMENT = re.compile(r"^<!-- cartographer:structure (\[.*\]) -->\r?$", re.MULTILINE)

# Version 0.1.0 wrote no such line, and no lists.
_FORMAT = "format: 2"
_FIRST_DIGEST = "digest: "
_SHORTENED = "short: "
_NAMED = "named: "
_SHARED = "paths: "
_ENTRY = "entry point: "
_FILE_CLAIMS = ("core file: ", "file: ")
_SYMBOL_CLAIMS = ("symbol: ", "step: ")
_CLAIMS = (*_FILE_CLAIMS, *_SYMBOL_CLAIMS, "folder: ", "hop: ")
# A longer list is kept as its digest, since people and models also read the raw Markdown.
_LONGEST_LIST = 40
_MARK_LENGTH = 5


def differences(
    text: str, data: MapData, current_code: Callable[[], CurrentCode] | None = None
) -> list[str]:
    """Why a written map, in any format, is stale: one line each, and none if it is current.

    Without `current_code`, only what `data` itself holds counts as true.
    """
    written, current = _read(text), summarize(data)
    if written is None:
        return ["it holds no map that cartographer wrote"]
    if written == current:
        return []
    if written and written[0].startswith(_FIRST_DIGEST):
        is_same = written[0] == _FIRST_DIGEST + _digest(_first_summary(data))
        return [] if is_same else ["its areas, entry points, core files or paths have changed"]
    now = current_code() if current_code else _current_code_in(data)
    true = {*current, *_lesser_claims(data, text), *_true_claims(now)}
    if written and written[0].startswith(_SHORTENED):
        return list(_shortened_differences(written[0], data, true))
    gone = [f"- {line}" for line in written if line.startswith(_CLAIMS) and line not in true]
    if any(
        _is_any_gone(line.removeprefix(_NAMED), true) for line in written if line.startswith(_NAMED)
    ):
        gone.append("a symbol in its tables or its further paths is gone")
    lists = _list_differences(written, data) if _FORMAT in written else ()
    return [*gone, *_entry_differences(written, current, now), *lists]


def is_ours(text: str) -> bool:
    """Whether cartographer wrote the whole text, and not merely a region of it."""
    text = text.removeprefix("\ufeff").removeprefix("<!doctype html>").strip()
    if text.startswith(START) and text.endswith(END):
        text = text.removeprefix(START).lstrip()
    return bool(_COMMENT.match(text)) or _read_json(text) is not None


def summarize(data: MapData) -> list[str]:
    lists = (line for kind, items in _lists(data).items() for line in _list_lines(kind, items))
    return [_FORMAT, *_entries(data), *_claims(data), *lists]


def summarize_text(data: MapData, shown: str) -> list[str]:
    """The summary, with a mark for each further symbol that a text names."""
    marks = "".join(map(_mark, _lesser_claims(data, shown)))
    return summarize(data) + ([_NAMED + marks] if marks else [])


def condense(data: MapData, shown: str) -> list[str]:
    """For an output with no room for names: a digest of the lists, and a mark for each claim."""
    claims = [line for line in _claims(data) if _is_shown(line, shown)]
    claims += _lesser_claims(data, shown)
    return [f"{_SHORTENED}{_digest_of_lists(data)} {''.join(map(_mark, claims))}"]


def comment(summary: list[str]) -> str:
    """The summary as the comment that opens a page or Markdown."""
    encoded = msgspec.json.encode(_packed(summary)).decode()
    # Without angle brackets, no name can end the comment or open a tag.
    inert = encoded.replace("<", r"\u003c").replace(">", r"\u003e")
    return f"<!-- cartographer:structure {inert} -->"


def _entries(data: MapData) -> list[str]:
    """Which of its exported names lead a library's map is only a ranking, so they are claims."""
    return sorted({f"{_ENTRY}{e.file} {e.symbol}" for e in data.entrypoints if e.kind != "api"})


def _claims(data: MapData) -> list[str]:
    key_symbols = [*data.key_types, *(each for core in data.core_files for each in core.symbols)]
    files = [guide.file for guide in data.guides]
    files += [command.file for command in data.project.commands]
    files += [need.file for need in data.needs] + [service.file for service in data.services]
    for change in data.first_changes:
        files += [change.file, change.test_file, *(m.at.file for m in change.moves if m.at)]
    lines = {
        *(f"folder: {folder}" for area in data.areas for folder in area.folders),
        *(f"core file: {core.file}" for core in data.core_files),
        *(f"file: {file}" for file in files if file),
        *(f"symbol: {each.file} {each.symbol}" for each in key_symbols),
        *(f"symbol: {each.file} {each.symbol}" for each in data.entrypoints),
    }
    for path in data.paths:
        names = [f"{step.file} {step.symbol}" for step in path.steps]
        for step, name in zip(path.steps, names, strict=True):
            if step.caller is None:
                lines.add(f"step: {name}")
            else:
                lines.add(f"hop: {names[step.caller]} → {name}")
    return sorted(lines)


def _lesser_claims(data: MapData, shown: str) -> list[str]:
    """The steps of further paths, handlers, and the users of entities. Only some are shown."""
    steps = (step for path in data.other_paths for step in path.steps)
    named = {(step.file, step.symbol) for step in steps}
    named |= {(handler.file, handler.symbol) for handler in (*data.commands, *data.jobs)}
    named |= {(data.files[s.file].file, s.symbol) for s in data.symbols if s.writes or s.reads}
    spans = set(shown.split("`"))
    lines = {f"symbol: {file} {symbol}" for file, symbol in named if symbol in spans}
    return sorted(lines.difference(_claims(data)))


def _lists(data: MapData) -> dict[str, list[str]]:
    lists = {
        "route": (f"{r.method or '*'} {r.path} {r.file} {r.symbol}" for r in data.routes),
        "entity": (f"{entity.name} {entity.file}" for entity in data.entities),
        "service": (service.name for service in data.services),
        "need": (need.kind for need in data.needs),
        "key": (setting.name for setting in data.configuration),
        "command": (command.name for command in data.commands),
        "job": (job.name for job in data.jobs),
    }
    return {kind: sorted(set(items)) for kind, items in lists.items()}


def _list_lines(kind: str, items: Sequence[str]) -> list[str]:
    if len(items) > _LONGEST_LIST:
        return [f"{kind} digest: {_digest(items)}"]
    return [f"{kind}: {item}" for item in items]


def _list_differences(written: Sequence[str], data: MapData) -> Iterator[str]:
    for kind, items in _lists(data).items():
        if digest := next((line for line in written if line.startswith(f"{kind} digest: ")), ""):
            if [digest] != _list_lines(kind, items):
                yield f"at least one {kind} was added, removed or changed"
            continue
        old = {line for line in written if line.startswith(f"{kind}: ")}
        new = {f"{kind}: {item}" for item in items}
        yield from (f"- {line}" for line in sorted(old - new))
        yield from (f"+ {line}" for line in sorted(new - old))


def _entry_differences(
    written: Sequence[str], current: Sequence[str], now: CurrentCode
) -> Iterator[str]:
    old, new = ({line for line in lines if line.startswith(_ENTRY)} for lines in (written, current))
    starts = set(_lines(_ENTRY, now.starts))
    # Version 0.1.0 did not set a library's names apart.
    true = starts if _FORMAT in written else set(_lines(_ENTRY, now.symbols))
    yield from (f"- {line}" for line in sorted(old - new - true))
    yield from (f"+ {line}" for line in sorted((new - old) & starts))


def _shortened_differences(line: str, data: MapData, true: Iterable[str]) -> Iterator[str]:
    digest, _, marks = line.removeprefix(_SHORTENED).partition(" ")
    if digest != _digest_of_lists(data):
        yield "its entry points, routes, entities, services or keys have changed"
    if _is_any_gone(marks, true):
        yield "it names a file, a symbol or a call that is gone"


def _is_any_gone(marks: str, true: Iterable[str]) -> bool:
    claimed = {marks[start : start + _MARK_LENGTH] for start in range(0, len(marks), _MARK_LENGTH)}
    return bool(claimed.difference(map(_mark, true)))


def _true_claims(now: CurrentCode) -> Iterator[str]:
    places = {".", *now.files, *(folder for file in now.files for folder in folders_above(file))}
    yield from (f"folder: {place}" for place in places)
    yield from (kind + file for kind in _FILE_CLAIMS for file in now.files)
    yield from (line for kind in _SYMBOL_CLAIMS for line in _lines(kind, now.symbols))
    yield from (f"hop: {' '.join(caller)} → {' '.join(callee)}" for caller, callee in now.hops)


def _current_code_in(data: MapData) -> CurrentCode:
    """As much as a map knows without its graph, as when it was read back from JSON."""
    named = [(data.files[each.file].file, each.symbol) for each in data.symbols]
    hops = [
        (name, named[used])
        for name, each in zip(named, data.symbols, strict=True)
        for used in (*each.uses, *(link.target for link in each.links))
    ]
    starts = [(entry.file, entry.symbol) for entry in data.entrypoints]
    steps = [
        (step.file, step.symbol) for path in (*data.paths, *data.other_paths) for step in path.steps
    ]
    return CurrentCode([each.file for each in data.files], [*named, *starts, *steps], hops, starts)


def _first_summary(data: MapData) -> list[str]:
    """What version 0.1.0 kept of a map."""
    lines = sorted(f"area: {area.name}" for area in data.areas)
    lines += sorted(f"{_ENTRY}{entry.file} {entry.symbol}" for entry in data.entrypoints)
    lines += sorted(f"core file: {core.file}" for core in data.core_files)
    paths = [[f"step: {step.file} {step.symbol}" for step in path.steps] for path in data.paths]
    return lines + [step for path in sorted(paths) for step in path]


def _is_shown(claim: str, text: str) -> bool:
    names = (part.rpartition(" ")[2] for part in claim.split(" → "))
    return all(f"`{name}`" in text or f"`{name}:" in text for name in names)


def _lines(kind: str, symbols: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"{kind}{file} {name}" for file, name in symbols)


def _digest_of_lists(data: MapData) -> str:
    return _digest([_entries(data), _lists(data)])


def _digest(value: object) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:12]


def _mark(claim: str) -> str:
    return b64encode(sha256(claim.encode()).digest()).decode()[:_MARK_LENGTH]


def _packed(summary: Sequence[str]) -> list[str]:
    """Long paths make up most of a summary, so each is written once and then as `^number`."""
    counts = Counter(word for line in summary for word in line.split(" "))
    shared = [w for w, n in counts.items() if w.startswith("^") or (n > 1 and "/" in w)]
    numbers = {word: f"^{number}" for number, word in enumerate(shared)}
    lines = [" ".join(numbers.get(word, word) for word in line.split(" ")) for line in summary]
    return [_SHARED + " ".join(shared), *lines] if shared else lines


def _unpacked(lines: list[str]) -> list[str]:
    if not (lines and lines[0].startswith(_SHARED)):
        return lines
    shared = lines[0].removeprefix(_SHARED).split(" ")
    words = {f"^{number}": word for number, word in enumerate(shared)}
    return [" ".join(words.get(word, word) for word in line.split(" ")) for line in lines[1:]]


def _read(text: str) -> list[str] | None:
    text = text.removeprefix("\ufeff")
    if match := _COMMENT.search(text):
        try:
            return _unpacked(msgspec.json.decode(match[1], type=list[str]))
        except UNREADABLE:
            return None
    return _read_json(text)


def _read_json(text: str) -> list[str] | None:
    try:
        return msgspec.json.decode(text, type=_Tour).cartographer
    except UNREADABLE:
        pass
    try:
        data = read_json(text)
    except UsageError:
        return None
    has_lists = msgspec.json.decode(text, type=_Fields).routes is not None
    return summarize(data) if has_lists else _first_summary(data)


class _Tour(msgspec.Struct):
    cartographer: list[str]


class _Fields(msgspec.Struct):
    routes: list[msgspec.Raw] | None = None
