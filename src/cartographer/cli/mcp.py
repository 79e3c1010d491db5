"""`cartographer mcp`."""

import signal
from typing import Any

import click

from cartographer.cli.commands import COMMANDS
from cartographer.cli.options import index_options, language_option, repo_option
from cartographer.errors import CartographerError


@click.command(
    "mcp", help=COMMANDS["mcp"] + " It speaks on stdin and stdout, so a client must start it."
)
@repo_option
@language_option
@index_options
def command(repo: str, **options: Any) -> None:
    try:
        # The SDK's first major version has a package of the same name, without this class.
        from mcp.server import MCPServer  # noqa: F401
    except ImportError:
        raise CartographerError(
            "the server needs the MCP SDK: pip install 'cartographer-map[mcp]'"
        ) from None
    from cartographer.mcp import LiveIndex, build_server

    # An orderly exit would wait for the SDK's thread, which is blocked on stdin.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    build_server(LiveIndex(repo, watch=True, **options)).run()
