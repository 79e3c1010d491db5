"""The subcommands. Each is a module of this package with a `command`, imported only on use."""

COMMANDS = {
    "where": "Find the files and symbols in which a task belongs.",
    "explain": "Show what a file or symbol is for, what uses it, and which tests cover it.",
    "trace": "Follow the calls from one symbol to another, or onward from one.",
    "routes": "List the routes, each with its handler, its clients and its tests.",
    "diff": "Show what a change does to the system: what it breaks, reaches and needs tested.",
    "ask": "Have a language model answer a question, with checked citations.",
    "draft": "Have a language model draft a change as a tested patch.",
    "graph": "Print every file, symbol, import and call as JSON.",
    "mcp": "Serve the map and these queries to a coding assistant, over MCP.",
}
