"""The confirmed test command, and the evidence that it tests the copy."""

import os
import re
import shutil
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import msgspec

from cartographer.agent import Agent, trim, without_key
from cartographer.drafting.copying import Copy
from cartographer.drafting.environment import environment_for
from cartographer.drafting.job import Job
from cartographer.drafting.process import run_shell
from cartographer.drafting.results import Draft, Run
from cartographer.drafting.text import DISGUISING
from cartographer.drafting.workspace import Workspace
from cartographer.redaction import redact

_OUTPUT_TOKENS = 1900  # With its verdict, this fills one result of a tool.
_TERMINAL_CODE = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|\r|{DISGUISING.pattern}")
# A syntax error in every language, PHP and its templates included.
_DAMAGE = b"<script>)(</script><?php )(\n"


class Suite:
    def __init__(self, agent: Agent, job: Job, copy: Copy, workspace: Workspace) -> None:
        self.workspace = workspace
        self._agent = agent
        self._job = job
        self._copy = copy
        self._runs: dict[str, Run] = {}
        startup = shutil.copytree(Path(__file__).with_name("startup"), copy.scratch / "startup")
        self._witness = copy.scratch / "witness"
        self._witness.touch()
        self._environment = environment_for(copy, startup, self._witness, agent.model.key())
        self._start = self._starting_point()
        self.before = self.run()

    def run(self) -> Run:
        """The result for the files as they are now, from a run that this very process made."""
        state = _digest(self.workspace.revisions)
        if state not in self._runs:
            self._job.log("Running the tests")
            self._runs[state] = self._execute()
            self._job.log(f"The tests {self._runs[state]}")
        return self._runs[state]

    def recall(self) -> Run:
        """The result to show the model. Output varies, so a resumed draft must see the old one."""

        def written() -> str:
            run = self.run()
            return f"{run.exit_code}\n{run.output}"

        command = [self._job.test_command, self._job.test_timeout]
        # Another first result means that the machine has changed, and the old runs are void.
        key = [command, self._start, self.before.exit_code, _digest(self.workspace.revisions)]
        code, _, output = self._agent.remember(key, written).partition("\n")
        return Run(None if code == "None" else int(code), output)

    def notices_damage(self, paths: Sequence[str]) -> bool:
        """Whether breaking these files in the copy makes the command fail."""
        self._job.log("Checking that the tests use the changed files")
        with self.workspace.holding(dict.fromkeys(paths, _DAMAGE)):
            return not self._execute().passed

    @property
    def loaded(self) -> set[str]:
        """The repository's modules that Python was seen to load from the copy."""
        return self._loaded_from(self._copy.root)

    @property
    def strays(self) -> set[str]:
        """Those that it loaded from the user's own tree."""
        return self._loaded_from(self._copy.original)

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
        files = set(os.fsdecode(self._witness.read_bytes()).split("\n"))
        return {path for path in self.workspace.tree.paths if f"{root}/{path}" in files}

    def _execute(self) -> Run:
        command = self._copy.relocated(self._job.test_command)
        code, output = run_shell(
            command, self._copy.root, self._environment, self._job.test_timeout
        )
        self.workspace.reset()
        text = _TERMINAL_CODE.sub("", output.decode(errors="replace"))
        # The tests can still read the key from a file such as `.env`, and print it.
        text = without_key(text, self._agent.model.key())
        text = text.replace(f"{self._copy.root}/", "").replace(str(self._copy.root), ".")
        run = Run(code, trim(redact(text).strip(), _OUTPUT_TOKENS, keep_end=True))
        self._agent.record("tests", exit_code=run.exit_code, output=run.output)
        return run


def _digest(value: object) -> str:
    return sha256(msgspec.msgpack.encode(value)).hexdigest()
