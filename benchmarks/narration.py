#!/usr/bin/env python3
"""Narrate a project and ask one question about it, and score what the endpoint gave.

    python benchmarks/narration.py click --model NAME --base-url http://127.0.0.1:8080/v1

Nothing is taken from the store of replies, so every run is paid for. The scores say whether a
model keeps to the protocol and to the evidence. They do not say whether its prose is good.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus import BenchmarkError, find_project

import cartographer

COLUMNS = (
    "Job",
    "Calls",
    "Tool calls",
    "Replies accepted",
    "Citations valid",
    "Passages",
    "Tokens",
    "Seconds",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", nargs="?", default="click", help="a pinned project or a folder")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", default="")
    parser.add_argument("--context", type=int)
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--question", default="How is an option's value read from the environment?")
    parser.add_argument("--keep", type=Path, help="a folder for the traces, the map and the answer")
    arguments = parser.parse_args()

    with TemporaryDirectory() as scratch:
        os.environ["CARTOGRAPHER_CACHE"] = scratch
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            measure(arguments, folder)
        except (BenchmarkError, cartographer.CartographerError) as error:
            sys.exit(str(error))


def measure(arguments, folder):
    def model(job):
        trace = folder / f"{job}.jsonl"
        trace.unlink(missing_ok=True)
        limits = {"context": arguments.context, "max_tokens": arguments.max_tokens}
        return cartographer.Model(
            arguments.model, base_url=arguments.base_url, trace=trace, **limits
        )

    index = cartographer.index_repo(find_project(arguments.project))
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")

    started, narrator = time.monotonic(), model("narration")
    onboarding = index.map(model=narrator)
    (folder / "map.md").write_text(onboarding.to_markdown(), encoding="utf-8")
    print_row(narrator.trace, len(onboarding.narration), onboarding.usage, started)

    started, answerer = time.monotonic(), model("ask")
    answer = index.ask(arguments.question, model=answerer)
    (folder / "answer.txt").write_text(answer.to_text(), encoding="utf-8")
    print_row(answerer.trace, int(bool(answer.citations)), answer.usage, started)


def print_row(trace, passages, usage, started):
    events = [json.loads(line) for line in trace.read_text(encoding="utf-8").splitlines()]
    checks = [event for event in events if event["event"] == "check"]
    citations = [event for event in events if event["event"] == "citations"]
    cells = [
        trace.stem,
        usage.calls,
        sum(event["event"] == "tool" for event in events),
        f"{sum(not check['problem'] for check in checks)} of {len(checks)}",
        f"{sum(each['valid'] for each in citations)} of {sum(each['cited'] for each in citations)}",
        passages,
        f"{usage.sent + usage.received:,} of {usage.cap:,}",
        round(time.monotonic() - started),
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    for warning in usage.warnings:
        print(warning, file=sys.stderr)


if __name__ == "__main__":
    main()
