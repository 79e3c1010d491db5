"""The subcommands. Each is a module of this package with a `command`, imported only on use."""

COMMANDS = {
    "graph": "Print every file, symbol, import and call as JSON.",
}
