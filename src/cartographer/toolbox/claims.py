"""Finds what a passage says that can be looked up: names, paths, addresses and commands."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import tomli

SEPARATOR = r"(?:[?&!]?\.|::|\??->|#)"
"""Matches what stands between an owner and its member."""

# The patterns are ASCII so that a name ends where Chinese text begins, with no space between.
NAME = re.compile(r"\b[A-Za-z_]\w*", re.ASCII)
_CODE = re.compile(r"`([^`]+)`")
_UNMARKED_NAME = re.compile(
    r"""
      \b[A-Za-z]\w*_\w+ | \b_\w+                 # snake_case
    | \b[A-Za-z]*(?:[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2})\w*  # camelCase, PascalCase, HTTPClient
    | \b[A-Za-z]\w*(?=\((?!e?s\)))               # A call, but not "file(s)".
    | (?<=[$@])[A-Za-z]\w*
    | (?<=[a-z][ ])[A-Z]\w+(?=[ ](?:class|function|method|module|interface|struct|table)\b)
    """,
    re.ASCII | re.VERBOSE,
)
_CHAIN = re.compile(rf"\b[A-Za-z_]\w*(?:(?:\(\))?{SEPARATOR}[A-Za-z_]\w*)+", re.ASCII)
_SEGMENT = r"(?:[\w.@+*-]|\[[\w.\[\]]+\]|\{[\w.]+\}|<[\w:]+>|(?<=/)[:$](?=\w)|(?<=/)\([\w-]+\))+"
_PATH = re.compile(rf"(~?/?{_SEGMENT}(?:/{_SEGMENT})*/?)(?::(\d{{1,9}}))?", re.ASCII)
_SUFFIX = re.compile(r"\.[A-Za-z]\w*$", re.ASCII)
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*", re.ASCII)
_IP_ADDRESS = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b", re.ASCII)
_LINE = re.compile(r"\blines? (\d{1,9})\b", re.IGNORECASE)
_LINK = re.compile(r"\w://[\w\[]|\bwww\.\w|\w@[\w-]+\.\w|\b(?:mailto|javascript|command):\S", re.I)
_MARKUP = re.compile(r"<[A-Za-z/!][^<>]*>|\]\(|!\[")
# These look like files or members, and are neither: "e.g.", and a product such as Node.js.
_ORDINARY = re.compile(
    r"\b(?:e\.g|i\.e|a\.k\.a|U\.S|ASP\.NET|Socket\.IO)\b|(?<![`/])\b[A-Z][a-z]+\.js\b", re.ASCII
)
_RUNS_A_DOWNLOAD = re.compile(
    r"\|\s*`?(?:sudo\s+)?(?:(?:ba|z|da|k)?sh|iex|pwsh|powershell|python3?|node|perl|ruby)\b"
    r"|[$<]\(\s*(?:curl|wget)\b|\b(?:curl|wget|iwr)\s(?:-\S+\s)*[\w-]+(?:\.[\w-]+)+",
    re.ASCII,
)
_ARGUMENT = re.compile(r" ([\w@./=:~*-]*[\w/*])", re.ASCII)


class Claims:
    """The things that one passage names, whether or not they are in backticks."""

    def __init__(self, prose: str) -> None:
        self._prose = _ORDINARY.sub("", prose)
        self._code: list[str] = _CODE.findall(self._prose)
        self._unmarked = _CODE.sub("`", self._prose)

    @property
    def is_plain_text(self) -> bool:
        prose = self._prose
        return not (_LINK.search(prose) or _MARKUP.search(self._unmarked) or "```" in prose)

    @property
    def runs_a_download(self) -> bool:
        return bool(_RUNS_A_DOWNLOAD.search(self._prose))

    @property
    def lines(self) -> list[int]:
        return list(map(int, _LINE.findall(self._prose)))

    @property
    def names(self) -> list[str]:
        names = NAME.findall(" ".join(self._code)) + _UNMARKED_NAME.findall(self._unmarked)
        return [name for name in names if name not in _words("familiar")]

    @property
    def literals(self) -> list[str]:
        """What is true only letter for letter: options and IP addresses."""
        return _FLAG.findall(self._prose) + _IP_ADDRESS.findall(self._prose)

    def chains(self) -> Iterator[tuple[str, list[str]]]:
        """Each dotted name with its parts. It may be a member, a module, a file or a host."""
        without_paths = _PATH.sub(lambda path: " " if "/" in path[1] else path[0], self._prose)
        for chain in _CHAIN.findall(without_paths):
            yield chain, NAME.findall(chain)

    def paths(self) -> Iterator[tuple[str, int | None]]:
        """Each path, route or `file:line`. In plain prose, "and/or" is none of these."""
        for text, is_code in [(self._unmarked, False), *((span, True) for span in self._code)]:
            for found, line in _PATH.findall(text):
                path = found.rstrip(".")
                has_suffix = bool(_SUFFIX.search(path))
                is_marked = is_code or has_suffix or "." in path or path.startswith(("/", "~/"))
                if line and has_suffix:
                    yield path, int(line)
                elif "/" in path and NAME.search(path) and (is_marked or path.endswith("/")):
                    yield path, None

    def commands(self) -> Iterator[str]:
        programs = _words("programs")
        for span in self._code:
            program, _, arguments = span.removeprefix("$ ").partition(" ")
            is_program = program in programs | _words("ambiguous_programs") or program[:2] == "./"
            if arguments and is_program:
                yield f"{program} {arguments}"
        for word in NAME.finditer(self._unmarked):
            if word[0] in programs:
                yield from self._unmarked_command(word)

    def _unmarked_command(self, program: re.Match[str]) -> Iterator[str]:
        """A program's name starts a command if "run" precedes it, or a subcommand follows it."""
        text, arguments, position = self._unmarked, [], program.end()
        while (found := _ARGUMENT.match(text, position)) and found[1] not in _words("connectives"):
            arguments.append(found[1])
            position = found.end()
        is_ordered = text[: program.start()].lower().endswith(("run ", "execute ", "type "))
        if arguments and (
            is_ordered or arguments[0] in _words("subcommands") or arguments[0][0] == "-"
        ):
            yield " ".join([program[0], *arguments])


@cache
def _words(kind: str) -> frozenset[str]:
    lists = tomli.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    return frozenset(lists[kind].split())
