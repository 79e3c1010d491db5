"""Questions for git, asked so that none of the repository's code can run."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from cartographer.errors import CartographerError
from cartographer.redaction import redact

# Far above any honest answer. A repository can make git wait for ever, on a named pipe.
TIMEOUT_SECONDS = 60

# Each of these would otherwise let the repository's configuration name a program.
_DISARMED = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "log.showSignature=false")

# Inside a hook, these point at the hook's repository and not at the one that is asked about.
_REDIRECTS = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|CONFIG)$")

_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone fetches missing objects through a command of its own choosing.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
}


def run(root: Path, *arguments: str) -> str:
    """The output of a read-only command: empty if git is missing, or fails.

    Use only commands that read the index, history or configuration. Those that compare files,
    such as `status` and `diff`, run the repository's filters.
    """
    # Git distrusts another owner's repository because of the programs that are disarmed here.
    options = [f for setting in (*_DISARMED, "safe.directory=*") for f in ("-c", setting)]
    try:
        finished = subprocess.run(
            ["git", "--no-pager", *options, "-C", root, *arguments],
            env=_own_environment() | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return finished.stdout.decode(errors="replace")


def top_level(root: Path) -> Path | None:
    """The top of the working tree that the folder lies in, found without running git."""
    return next((top for top in (root, *root.parents) if os.path.lexists(top / ".git")), None)


def tracked_files(root: Path) -> list[str]:
    """What the index holds beneath the folder, deleted files included."""
    return run(root, "ls-files", "-z").split("\0")[:-1] if top_level(root) else []


def remote_url(root: Path) -> str | None:
    """The address of `origin`, or else of the first remote, without any credentials.

    A folder that merely lies inside another project's working tree has none.
    """
    lines = run(root, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    if not lines or not tracked_files(root):
        return None
    line = min(lines, key=lambda line: not line.startswith("remote.origin.url "))
    return _without_credentials(line.partition(" ")[2]) or None


def clone(url: str, folder: Path) -> None:
    """Fetch the latest commit of a repository, with the user's own git settings and credentials."""
    command = ["git", "-c", "protocol.ext.allow=never", "clone", "--quiet", "--depth=1", "--", url]
    try:
        finished = subprocess.run([*command, folder], env=_own_environment(), capture_output=True)
    except OSError:
        raise CartographerError("Mapping a URL needs git, which is not installed.") from None
    if finished.returncode:
        address = _without_credentials(url)
        lines = finished.stderr.decode(errors="replace").replace(url, address).splitlines()
        reason = next((line for line in lines if not line.startswith("warning:")), "git failed")
        raise CartographerError(redact(f"Cannot clone {address}: {reason.removeprefix('fatal: ')}"))


def _own_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _REDIRECTS.match(name)}


def _without_credentials(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    if not separator:
        return url
    try:
        parts = urlsplit(f"{scheme}://{rest.rpartition('@')[2]}")
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc}{parts.path}"
