"""Helpers that the tests share."""

import re
from pathlib import Path
from textwrap import dedent

import cartographer


def files_of(fixture):
    """A whole repository in one string: a line `--- path` starts each file."""
    parts = re.split(r"^--- (.+)\n", dedent(fixture), flags=re.MULTILINE)[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def write_repo(folder, fixture):
    for name, text in files_of(fixture).items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
    return Path(folder)


class Linked:
    """A fixture's index in a form that is easy to assert on. A symbol's id is `file::name`."""

    def __init__(self, folder):
        self.index = cartographer.index_repo(folder, complete=True)
        self.imports = {(edge.importer, edge.imported) for edge in self.index.imports}

    @property
    def entrypoints(self):
        return [f"{entry.file}::{entry.symbol}" for entry in self.index.map().entrypoints]

    @property
    def handlers(self):
        """Each route, command or task, and the name of the symbol that handles it."""
        entries = self.index.map().entrypoints
        return {handler.name: handler.symbol for entry in entries for handler in entry.handlers}

    def callees(self, caller):
        """The ids of what a symbol calls. `caller` is an id or a name."""
        callers = {each.id for each in self.index.symbols if caller in (each.id, each.name)}
        assert callers, f"no symbol is called {caller}"
        return {call.callee for call in self.index.calls if call.caller in callers}

    def called(self, caller):
        """Like `callees`, without the files."""
        return {callee.partition("::")[2] for callee in self.callees(caller)}
