"""The code that runs when a program starts. A key that only some feature needs is not required."""

import re
from collections.abc import Set
from functools import cached_property

from cartographer.analysis.codebase import Codebase
from cartographer.records.configuration import SettingUse

_OF_SETTINGS = re.compile(r"\w*(?:Config|Settings|Env)\w*\.")
_FAILS = re.compile(
    r"\b(?:throw|raise|panic|abort|Fatalf?)\b.{0,200}\n?.{0,200}"
    r"(?:required|must be|not set|not defined|[Mm]issing).*"
)
# Such code is loaded when its feature is used.
_OF_A_FEATURE = re.compile(r"(?:^|/)(?:integrations?|plugins?|connectors|extensions|ee)/")
_MOST_CALLS = 3


class StartUp:
    """The code that runs when a program starts. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def includes(self, use: SettingUse) -> bool:
        if _OF_A_FEATURE.search(use.file) or self._is_caught(use):
            return False
        symbol = self._codebase.symbols.get(use.symbol)
        if symbol is None or symbol.kind in ("module", "class"):
            return True
        # A framework makes the objects that hold settings, so no call leads to them.
        return symbol.id in self._reached or bool(_OF_SETTINGS.match(symbol.name))

    def checks(self, use: SettingUse) -> bool:
        """As in `if (!url) throw Error("DATABASE_URL must be set")`, outside any other branch."""
        symbol = self._codebase.symbols.get(use.symbol)
        if symbol is None or (symbol.kind != "module" and symbol.name != "main"):
            return False
        text = "\n".join(self._codebase.lines(use.file)[use.line - 1 : use.line + 3])
        failure = _FAILS.search(text)
        if failure is None or use.name not in failure[0] or "&&" in text or " and " in text:
            return False
        return _indent(text) <= (0 if symbol.kind == "module" else 4)

    def _is_caught(self, use: SettingUse) -> bool:
        """Whether it stands in a `try` block, whose handler may well go on without the key."""
        *before, own = self._codebase.lines(use.file)[: use.line] or [""]
        openers = (line for line in reversed(before) if line and _indent(line) < _indent(own))
        return next(openers, "").strip(" \t:{") in ("try", "begin")

    @cached_property
    def _reached(self) -> Set[str]:
        """What a program's entry always calls."""
        codebase = self._codebase
        starts = (each for each in codebase.graph.starts if each.kind not in ("routes", "api"))
        reached = {start.symbol for start in starts if start.server is None}
        for _ in range(_MOST_CALLS):
            calls = (call for caller in reached for call in codebase.calls_from.get(caller, ()))
            reached = reached | {call.callee for call in calls if call.guard == "always"}
        return reached


def _indent(text: str) -> int:
    spaced = text.expandtabs(4)
    return len(spaced) - len(spaced.lstrip())
