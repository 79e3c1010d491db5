"""The confirmed test command, and the evidence that it tests the copy."""

import os
import re
import shutil
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from cartographer.agent import Agent, trim, without_key
from cartographer.drafting.copying import Copy
from cartographer.drafting.environment import environment_for
from cartographer.drafting.job import Job
from cartographer.drafting.process import run_shell
from cartographer.drafting.results import Draft, Run
from cartographer.drafting.tally import Tally, tally_of
from cartographer.drafting.text import INVISIBLE
from cartographer.drafting.workspace import Workspace
from cartographer.redaction import redact

_OUTPUT_TOKENS = 1900  # With its verdict, this fills one result of a tool.
_TERMINAL_CODE = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|\r|{INVISIBLE.pattern}")


class Suite:
    def __init__(self, agent: Agent, job: Job, copy: Copy, workspace: Workspace) -> None:
        self.workspace = workspace
        self._agent = agent
        self._job = job
        self._copy = copy
        self._runs: dict[str, tuple[Run, Tally]] = {}
        startup = shutil.copytree(Path(__file__).with_name("startup"), copy.scratch / "startup")
        copy.module_log.touch()
        self._environment = environment_for(copy, startup, agent.model.key())
        self._start = self._starting_point()
        self.before, self.first_tally = self._current()

    def run(self) -> Run:
        """The result for the files as they are now, from a real run and never a stored one."""
        return self._current()[0]

    def tally(self) -> Tally:
        return self._current()[1]

    def _current(self) -> tuple[Run, Tally]:
        state = _digest(self.workspace.revisions)
        if state not in self._runs:
            self._job.log("Running the tests")
            self._runs[state] = self._execute()
            self._job.log(f"The tests {self._runs[state][0]}")
        return self._runs[state]

    def recall(self) -> Run:
        """The result to show the model. Output varies, so a resumed draft must see the old one."""

        def written() -> str:
            run = self.run()
            return f"{run.exit_code}\n{run.output}"

        command = [self._job.test_command, self._job.test_timeout]
        # If the first exit code differs, the machine has changed and stored runs do not apply.
        key = [command, self._start, self.before.exit_code, _digest(self.workspace.revisions)]
        code, _, output = self._agent.remember(key, written).partition("\n")
        return Run(None if code == "None" else int(code), output)

    def passes_with(self, contents: Mapping[str, bytes | None], purpose: str) -> bool:
        """Whether the command passes while some edited files have other contents, or are gone."""
        self._job.log(purpose)
        with self.workspace.holding(contents):
            return self._execute()[0].passed

    @property
    def loaded(self) -> set[str]:
        """The repository's modules that Python was seen to load from the copy."""
        return self._loaded_from(self._copy.root)

    @property
    def escape(self) -> str:
        """Says so if Python loaded a module from the user's own tree."""
        if not (modules := self._loaded_from(self._copy.original)):
            return ""
        return f"the test command loads {min(modules)} from your own tree, and not from the copy"

    def _starting_point(self) -> str:
        """A digest of the files, without those that an earlier try at this draft wrote."""
        tree, trace = self.workspace.tree, self._agent.model.trace
        traced = Path(trace).resolve() if trace else None

        def is_ours(path: str) -> bool:
            content = tree.read_bytes(path)
            is_patch = isinstance(content, bytes) and Draft.is_own_output(content)
            return is_patch or self._copy.original / path == traced

        return _digest([(path, tree.digest(path)) for path in tree.paths if not is_ours(path)])

    def _loaded_from(self, root: Path) -> set[str]:
        files = set(os.fsdecode(self._copy.module_log.read_bytes()).split("\n"))
        return {path for path in self.workspace.tree.paths if f"{root}/{path}" in files}

    def _execute(self) -> tuple[Run, Tally]:
        self._copy.report.unlink(missing_ok=True)
        command = self._copy.relocated(self._job.test_command)
        code, output = run_shell(
            command, self._copy.root, self._environment, self._job.test_timeout
        )
        self.workspace.reset()
        text = _TERMINAL_CODE.sub("", output.decode(errors="replace"))
        text = "\n".join(line for line in text.split("\n") if str(self._copy.report) not in line)
        # The tests can still read the key from a file such as `.env`, and print it.
        text = without_key(text, self._agent.model.key())
        text = text.replace(f"{self._copy.root}/", "").replace(str(self._copy.root), ".")
        run = Run(code, trim(redact(text).strip(), _OUTPUT_TOKENS, keep_end=True))
        self._agent.record("tests", exit_code=run.exit_code, output=run.output)
        return run, tally_of(text, self._copy.report)


def _digest(value: object) -> str:
    return sha256(msgspec.msgpack.encode(value)).hexdigest()
