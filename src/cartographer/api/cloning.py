"""A git URL into a folder."""

import os
import re
import subprocess
from pathlib import Path

from cartographer.errors import CartographerError
from cartographer.sources import git

# `https://host/path`, or the short form `user@host:path`.
GIT_URL = re.compile(r"(https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:")

_CREDENTIALS = re.compile(r"(?<=://)\S*@")
# Inside a hook, these point git at the hook's own repository.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


def clone(url: str, folder: Path) -> None:
    """Fetch the newest commit. The user's git settings apply, since they hold the credentials."""
    # Those settings may name hooks by a relative path, which would lead into the clone.
    no_hooks = ["-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor="]
    inherited = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    try:
        finished = subprocess.run(
            [git.program(), *no_hooks, "clone", "--quiet", "--depth=1", "--", url, folder],
            env=inherited | {"GIT_LFS_SKIP_SMUDGE": "1"},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except FileNotFoundError:
        raise CartographerError("mapping a URL needs git, which is not installed") from None
    if finished.returncode:
        lines = [line for line in finished.stderr.splitlines() if not line.startswith("Warning")]
        cause = next(iter(lines), "git failed").removeprefix("fatal: ")
        raise CartographerError(_CREDENTIALS.sub("", f"cannot clone {url}: {cause}"))
