"""Where a new test goes, and the command that will run it."""

import posixpath

from msgspec import Struct

from cartographer.analysis.changes.samples import any_sample
from cartographer.analysis.names import folder_of, stem
from cartographer.analysis.testing.suite import Suite, subject_of
from cartographer.records.graph import Symbol
from cartographer.records.map import Move
from cartographer.wording import Wording


class Placement(Struct, frozen=True):
    move: Move
    test_file: str  # The file that gets the test or shows how. Empty if there are no tests.
    command: str


def place_test(suite: Suite, symbol: Symbol, words: Wording) -> Placement:
    """Beside the nearest test, unless that test shows that each file keeps its own."""
    path = symbol.file
    nearest = suite.nearest(path, symbol.name)
    if not nearest:
        first = words.say("No test was found to copy, so yours will be the first.")
        return Placement(Move(first), "", suite.command_for_all(path))
    sample = any_sample(suite, nearest)
    if nearest != path and suite.codebase.files[nearest].role != "test":
        text = words.say("Put your test in the source file itself, as this file does.")
        return Placement(Move(text, sample), nearest, suite.command_for_all(path))
    if nearest not in suite.covering(path) and (new := _new_file(suite, path, nearest)):
        text = words.say("Put your test in a new file, `{file}`, modelled on this one.", file=new)
        return Placement(Move(text, sample), nearest, suite.command_for_all(path))
    return Placement(
        Move(words.say("Put your test near this one."), sample), nearest, suite.command(nearest)
    )


def _new_file(suite: Suite, path: str, model: str) -> str:
    """A file's test, named and placed as the model is, if the model lives beside other source."""
    folder = folder_of(model)
    if folder == folder_of(path) or folder not in suite.source_folders:
        return ""
    name = posixpath.basename(model).replace(subject_of(model), stem(path), 1)
    new = posixpath.join(folder_of(path), name)
    return "" if new in suite.codebase.files or not subject_of(model) else new
