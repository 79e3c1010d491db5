#!/usr/bin/env python3
"""Lower seeded mutations of real files, and show the shortest text on which each fault occurs."""

import argparse
import random
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from cartographer import languages
from cartographer.records.facts import Facts

# A fault needs little text, and small files give more trials in the same time.
LARGEST_FILE = 12_000
MOST_EDITS = 6
LONGEST_SPAN = 8
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_LINE_NUMBER = re.compile(r"^line \d+: ")


class Sample(NamedTuple):
    language: str
    suffix: str
    text: str


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="where to find source files")
    parser.add_argument("--language", help="only the files in this language")
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    samples = list(samples_in(options.folders, options.language))
    if not samples:
        parser.error("there is no such source file in these folders")

    found = fuzz(samples, options.trials, options.seed)
    for fault, sample in found.items():
        print(f"{sample.language}: {fault}\n    {shrink(sample, fault).text!r}")
    print(f"{options.trials} trials on {len(samples)} files, {len(found)} faults")
    return 1 if found else 0


def samples_in(folders: Sequence[Path], only: str | None) -> Iterator[Sample]:
    conventions = languages.Conventions()
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        language = conventions.language_of(path.name)
        is_wanted = language is not None and only in (None, language)
        if is_wanted and path.is_file() and 0 < path.stat().st_size <= LARGEST_FILE:
            text = path.read_text(encoding="utf-8", errors="replace")
            yield Sample(language, languages.suffix_of(path.name), text)


def fuzz(samples: Sequence[Sample], trials: int, seed: int) -> dict[str, Sample]:
    """Each distinct fault, with the first mutation that showed it."""
    chance = random.Random(seed)
    found: dict[str, Sample] = {}
    for _ in range(trials):
        sample = chance.choice(samples)
        mutation = sample._replace(text=mutate(sample.text, chance))
        for fault in faults_of(mutation):
            found.setdefault(fault, mutation)
    return found


def mutate(text: str, chance: random.Random) -> str:
    """Delete, replace or insert a few runs of tokens. New ones come from the same text."""
    tokens = _TOKEN.findall(text)
    original = tokens.copy()

    def span(length: int) -> slice:
        start = chance.randint(0, length)
        return slice(start, start + min(chance.randint(0, LONGEST_SPAN) for _ in range(2)))

    for _ in range(chance.randint(1, MOST_EDITS)):
        is_deletion = chance.random() < 0.4
        tokens[span(len(tokens))] = [] if is_deletion else original[span(len(original))]
    is_cut_short = chance.random() < 0.1
    return "".join(tokens[: chance.randint(0, len(tokens))] if is_cut_short else tokens)


def faults_of(sample: Sample) -> list[str]:
    """What goes wrong between a file's text and its facts, as the main process receives them."""
    try:
        facts = languages.load(sample.language).lower(sample.suffix, sample.text)
        msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=Facts)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = "/".join(Path(frame.filename).parts[-2:])
        return [f"the whole file: {type(error).__name__} at {place}:{frame.lineno}"]
    return [_LINE_NUMBER.sub("", fault) for fault in facts.faults]


def shrink(sample: Sample, fault: str) -> Sample:
    """Remove ever shorter runs of tokens, for as long as the fault stays."""
    tokens = _TOKEN.findall(sample.text)
    length = len(tokens) // 2
    while length:
        start = 0
        while start < len(tokens):
            fewer = tokens[:start] + tokens[start + length :]
            if fault in faults_of(sample._replace(text="".join(fewer))):
                tokens = fewer
            else:
                start += length
        length //= 2
    return sample._replace(text="".join(tokens))


if __name__ == "__main__":
    sys.exit(main())
