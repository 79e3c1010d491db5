"""The test to copy, or else the place for a new one, with the command that runs it."""

import posixpath
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

from cartographer.analysis.names import folder_of, likeness, stem
from cartographer.analysis.testing.mentions import has_identifier
from cartographer.analysis.testing.openings import first_test, tests_in
from cartographer.analysis.testing.suite import Suite, subject_of
from cartographer.records.map import Move, Place
from cartographer.wording import Wording

# A sample is looked for in this many of the closest files.
_MOST_FILES_READ = 15


class TestStep(NamedTuple):
    move: Move
    file: str  # The file that gets the test or shows how. Empty if there are no tests.
    command: str


def smallest_test(
    suite: Suite, files: Iterable[str], topic: str, fits: Callable[[str], bool]
) -> Place | None:
    """The fitting test that is named most like the topic. The files come closest first."""
    found = [
        # Many tests use a thing only on their way to something else.
        (-likeness(topic, test.title) / rank, rank, len(test.text), Place(file, test.line))
        for rank, file in enumerate(islice(files, _MOST_FILES_READ), start=1)
        if fits(suite.text(file))
        for test in tests_in(suite.text(file))
        if fits(test.text)
    ]
    return min(found, key=lambda row: row[:-1])[-1] if found else None


def test_naming(suite: Suite, path: str, name: str) -> Place | None:
    """A test that is close to a file and mentions a name in it."""
    return smallest_test(suite, suite.closeness(path), name, partial(has_identifier, name))


def any_test(suite: Suite, file: str) -> Place | None:
    """The first test in a file, or its top if none is recognised. Nothing for no file."""
    return Place(file, first_test(suite.text(file)) or 1) if file else None


def copy_test(suite: Suite, sample: Place, name: str, words: Wording) -> TestStep:
    text = words.say("Copy this test of `{name}`, and run it on yours.", name=name)
    return TestStep(Move(text, sample), sample.file, suite.command(sample.file))


def place_test(suite: Suite, path: str, name: str, words: Wording) -> TestStep:
    """Beside the nearest test, unless that test shows that each file keeps its own."""
    nearest = suite.nearest(path, name)
    sample, command = any_test(suite, nearest), suite.command_for_all(path)
    if not nearest:
        text = words.say("No test was found to copy, so yours will be the first.")
    elif nearest != path and suite.codebase.files[nearest].role != "test":
        text = words.say("Put your test in the source file itself, as this file does.")
    elif nearest not in suite.covering(path) and (new := _new_file(suite, path, nearest)):
        text = words.say("Put your test in a new file, `{file}`, modelled on this one.", file=new)
    else:
        text, command = words.say("Put your test near this one."), suite.command(nearest)
    return TestStep(Move(text, sample), nearest, command)


def _new_file(suite: Suite, path: str, model: str) -> str:
    """A file's test, named and placed as the model is, if the model lives beside other source."""
    folder = folder_of(model)
    if folder == folder_of(path) or folder not in suite.source_folders:
        return ""
    subject, name = subject_of(model), posixpath.basename(model)
    if subject.lower() in ("", "s"):  # `tests.py` is named after nothing.
        return ""
    new = posixpath.join(folder_of(path), stem(path).join(name.rsplit(subject, 1)))
    return "" if new in suite.codebase.files else new
