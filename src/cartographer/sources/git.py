"""Read-only git commands, run so that none of the repository's code can execute."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

# Far longer than any command here takes. A repository can make git wait for ever on a pipe.
TIMEOUT_SECONDS = 60

# Each of these would otherwise let the repository's configuration name a program.
_SAFE_SETTINGS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "log.showSignature=false")

# Inside a hook, these point at the hook's repository and not at the one that is asked about.
_REDIRECTS = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|CONFIG)$")

_ENVIRONMENT = {
    # Git documents this spelling for every system. On Windows it may refuse `nul`.
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone fetches missing objects through a command of its own choosing.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
}


def run(root: Path, *arguments: str, stdin: str = "") -> str:
    """The output of a read-only command: empty if git is missing, or fails.

    Use only commands that read the index, history or configuration. Those that compare files,
    such as `status` and `diff`, run the repository's filters.
    """
    try:
        finished = subprocess.run(
            _command(root, *arguments),
            env=_environment(),
            input=stdin.encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return finished.stdout.decode(errors="replace")


def start(root: Path, *arguments: str) -> subprocess.Popen[bytes]:
    """A read-only command that answers requests through its pipes. The limits of `run` apply."""
    return subprocess.Popen(
        _command(root, *arguments),
        env=_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _command(root: Path, *arguments: str) -> list[str | Path]:
    # Git distrusts another owner's repository because of the programs that are turned off here.
    options = [
        word for setting in (*_SAFE_SETTINGS, "safe.directory=*") for word in ("-c", setting)
    ]
    return [program(), "--no-pager", *options, "-C", root, *arguments]


def _environment() -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not _REDIRECTS.match(name)}
    return inherited | _ENVIRONMENT


def program() -> str:
    """Where git is installed, or else `FileNotFoundError`.

    The system's own search also looks in the current folder, which is often the repository: always
    on Windows, and elsewhere if PATH has an empty or relative entry.
    """
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in map(Path, os.get_exec_path()):
        if folder.is_absolute() and (found := shutil.which(folder / name)):
            return os.fspath(found)
    raise FileNotFoundError(name)


def top_level(root: Path) -> Path | None:
    """The top of the working tree that the folder lies in, found without running git."""
    return next((top for top in (root, *root.parents) if os.path.lexists(top / ".git")), None)


def tracked_files(root: Path) -> dict[str, bool]:
    """Each file that the index holds beneath the folder, and whether a sparse checkout omits it."""
    entries = run(root, "ls-files", "-t", "-z").split("\0")[:-1] if top_level(root) else []
    return {entry[2:]: entry.startswith("S") for entry in entries}


def remote_url(root: Path) -> str | None:
    """The address of `origin`, or else of the first remote, without any credentials.

    A folder that merely lies inside another project's working tree has none.
    """
    address = _remote_address(root)
    return address if address and (top_level(root) == root or tracked_files(root)) else None


def remote_name(root: Path) -> str:
    """The last part of the remote's address, if the folder is the top of a working tree."""
    address = _remote_address(root) if top_level(root) == root else ""
    return re.split(r"[/:\\]", address.rstrip("/").removesuffix(".git").rstrip("/"))[-1]


def _remote_address(root: Path) -> str:
    return _without_credentials(main_remote(root)[1])


def main_remote(root: Path) -> tuple[str, str]:
    """What git calls `origin`, or else the first remote, and its address as it is configured."""
    lines = run(root, "config", "--get-regexp", r"^remote\..*\.url$").splitlines()
    line = min(lines, key=lambda line: not line.startswith("remote.origin.url "), default="")
    key, _, url = line.partition(" ")
    return key.removeprefix("remote.").removesuffix(".url"), url


def _without_credentials(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    if not separator:
        return url
    try:
        parts = urlsplit(f"{scheme}://{rest.rpartition('@')[2]}")
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc}{parts.path}"
