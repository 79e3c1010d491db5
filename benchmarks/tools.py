"""The tools that speed.py compares: how to install each one, and how to run it on a repository."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from corpus import BENCHMARKS, run

AIDER = "aider-chat==0.86.2"
CODEGRAPH = "@colbymchenry/codegraph@1.6.1"

# The peers may not report usage, look for updates, download anything or leave a process behind.
QUIET_PEERS = {
    "AIDER_ANALYTICS": "false",
    "CODEGRAPH_NO_DAEMON": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "DO_NOT_TRACK": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}


class Tool(NamedTuple):
    """Commands to run in the repository's root."""

    name: str
    first_run: list[str]
    later_run: list[str]
    leaves: str = ""  # A pattern for what it writes into the repository.


def cartographer() -> Tool:
    command = ["cartographer", ".", "-o", "../map.html"]
    return Tool("cartographer", command, command)


def aider(folder: Path) -> Tool:
    python = folder / "bin/python"
    install_once(
        folder,
        AIDER,
        [sys.executable, "-m", "venv", folder],
        [python, "-m", "pip", "install", AIDER],
    )
    command = [str(python), "-I", str(BENCHMARKS / "aider_map.py")]
    return Tool("aider", command, command, ".aider*")


def codegraph(folder: Path) -> Tool:
    install_once(folder, CODEGRAPH, ["npm", "install", "--prefix", folder, CODEGRAPH])
    program = str(folder / "node_modules/.bin/codegraph")
    return Tool("codegraph", [program, "init", "-y", "."], [program, "sync", "."], ".codegraph")


def parser(folder: Path) -> Tool:
    command = [sys.executable, str(BENCHMARKS / "bare_parse.py")]
    return Tool("parser", command, command)


def install_once(folder: Path, pin: str, *commands: list[str | Path]) -> None:
    receipt = folder / "installed.txt"
    if receipt.exists() and receipt.read_text() == pin:
        return
    print(f"Installing {pin}", file=sys.stderr)
    for command in commands:
        run(*command, env=QUIET_PEERS)
    receipt.write_text(pin)


PEERS: dict[str, Callable[[Path], Tool]] = {
    "aider": aider,
    "codegraph": codegraph,
    "parser": parser,
}
