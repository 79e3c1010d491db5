"""What a draft gives back, as plain data."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from cartographer.agent import Usage

Status = Literal["passing", "failing", "unverified", "empty", "planned", "unplanned"]

# A server that enforces the schema uses these bounds to stop a model that rambles.
_Line = Annotated[str, Meta(extra_json_schema={"maxLength": 300})]
_Lines = Annotated[tuple[_Line, ...], Meta(extra_json_schema={"maxItems": 10})]

_RIGHTS = """\
This command will run in a scratch copy, several times. It runs the repository's code and the
model's code with your rights, and is not sandboxed. To confine it, use a container, as in
  --test 'docker run --rm --init --network none -v "$PWD":/work -w /work IMAGE pytest'"""


class Plan(Struct, frozen=True):
    files: _Lines
    steps: _Lines
    check: _Line


class Proposal(Struct, frozen=True):
    """What the user is asked to confirm. Nothing has run yet."""

    task: str
    plan: Plan
    test_command: str

    def to_text(self) -> str:
        command = self.test_command if self.test_command.isprintable() else repr(self.test_command)
        lines = [
            f"Task: {self.task.strip().splitlines()[0]}",
            "Plan, written by a model:",
            *(f"  {number}. {step}" for number, step in enumerate(self.plan.steps, 1)),
            f"Files: {', '.join(self.plan.files)}",
            f"Check: {self.plan.check}",
            *([f"Test command: {command}", "", _RIGHTS] if command else []),
        ]
        return "\n".join(lines) + "\n"


class Run(Struct, frozen=True):
    """One run of the test command."""

    exit_code: int | None  # None if the time ran out.
    output: str  # Its end, redacted.

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    def __str__(self) -> str:
        if self.exit_code is None:
            return "timed out"
        return "passed" if self.passed else f"failed with exit code {self.exit_code}"


class Change(Struct, frozen=True):
    file: str
    is_new: bool
    added: int
    removed: int


class TouchedTest(Struct, frozen=True):
    file: str
    name: str  # Empty for the file as a whole.
    how: Literal["added", "edited", "removed"]


class Draft(Struct, frozen=True, kw_only=True):
    """The outcome of a draft. Only the status "passing" is a success."""

    # Opens a patch, so that the file still tells its status once the summary is gone.
    HEADING: ClassVar[bytes] = b"# Drafted with cartographer. Status: "

    status: Status
    reason: str  # Why the status is what it is.
    usage: Usage
    proposal: Proposal | None = None
    patch: bytes = b""  # Each file's lines are in that file's own encoding.
    changes: tuple[Change, ...] = ()
    touched_tests: tuple[TouchedTest, ...] = ()
    before: Run | None = None
    after: Run | None = None
    account: str = ""  # The model's own summary. The status does not depend on it.

    @property
    def succeeded(self) -> bool:
        return self.status == "passing"

    @classmethod
    def is_own_output(cls, content: bytes) -> bool:
        """Whether a file is a drafted patch, or is empty, as a shell leaves one for a patch."""
        return not content or content.startswith(cls.HEADING)

    def to_text(self) -> str:
        """The summary that the command prints."""
        lines = [
            f"{'Created' if each.is_new else 'Changed'} {each.file} (+{each.added} -{each.removed})"
            for each in self.changes
        ]
        lines += [
            f"Test {test.how}: {test.file}" + (f"::{test.name}" if test.name else "")
            for test in self.touched_tests
        ]
        if self.account:
            lines.append(f"The model says: {self.account}")
        for moment, run in (("before", self.before), ("after", self.after)):
            if run:
                last_line = run.output.rpartition("\n")[2].strip("= ")
                is_in_doubt = moment == "after" and run.passed and not self.succeeded
                outcome = "exit code 0" if is_in_doubt else run
                lines.append(
                    f"Tests {moment}: {outcome}" + (f" ({last_line})" if last_line else "")
                )
        return "\n".join([*lines, f"{self.status.capitalize()}: {self.reason}."]) + "\n"
