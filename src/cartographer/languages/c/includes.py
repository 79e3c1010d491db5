"""Finds the file that an `#include` means, without knowing the compiler's flags for certain."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from cartographer.manifests.reader import join
from cartographer.records.files import folders_above

_SYSTEM_HEADER = re.compile(
    r"(?:assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|std[a-z]+"
    r"|strings?|threads|time|[uw]char|wctype|aio|alloca|dirent|dlfcn|elf|endian|err|error|fcntl"
    r"|features|fnmatch|getopt|glob|grp|iconv|io|libgen|link|malloc|memory|netdb|paths|poll|process"
    r"|pthread|pwd|regex|sched|search|semaphore|spawn|syslog|termios|unistd|utime|windows|winsock2?"
    r"|(?:sys|arpa|netinet)/\w+)\.h"
)
_INCLUDE_FOLDER = re.compile(r"(?:^|/)(?:include|includes|inc)(?:/uapi)?$")


class Includes:
    def __init__(self, paths: Sequence[str], declared: Collection[str]) -> None:
        self._declared = declared
        # The build makes `config.h` of the template `config.h.in`.
        self._files = {path.removesuffix(".in"): path for path in paths}
        self._files.update({path: path for path in paths})
        self._roots: dict[str, list[str]] = defaultdict(list)
        for path in self._files:
            steps = path.split("/")
            for depth in range(len(steps)):
                self._roots["/".join(steps[depth:])].append("/".join(steps[:depth]))
        self._found: dict[tuple[str, str], str | None] = {}

    def locate(self, importer: str, spelling: str) -> str | None:
        key = (importer.rpartition("/")[0], spelling)
        if key not in self._found:
            self._found[key] = self._search(*key)
        return self._found[key]

    def _search(self, folder: str, spelling: str) -> str | None:
        name, is_quoted = spelling[1:-1].replace("\\", "/"), spelling.startswith('"')
        if is_quoted and (beside := self._files.get(join(folder, name))):
            return beside
        if is_system_header(name):
            return None
        name = join("", name)
        roots = self._roots.get(name, [])
        if not is_quoted and "/" not in name:
            # A bare name in angle brackets is another library's, unless a search path has it.
            roots = [root for root in roots if self._is_searched(root)]
        root = self._best_root(folder, roots) if len(roots) > 1 else next(iter(roots), None)
        return None if root is None else self._files[join(root, name)]

    def _best_root(self, folder: str, roots: list[str]) -> str | None:
        """The fittest of several, unless two are tied."""
        around = set(folders_above(f"{folder}/"))
        ranked = sorted(((self._fitness(around, root), root) for root in roots), reverse=True)
        return None if ranked[0][0] == ranked[1][0] else ranked[0][1]

    def _is_searched(self, root: str) -> bool:
        return root in self._declared or bool(_INCLUDE_FOLDER.search(root))

    def _fitness(self, around: set[str], root: str) -> tuple[int, bool, int, int]:
        """An include folder serves the code beside it first. After that, the nearest wins."""
        served = _INCLUDE_FOLDER.sub("", root)
        shared = next(filter(around.__contains__, folders_above(f"{served}/")))
        return (
            len(served) if shared == served else -1,
            self._is_searched(root),
            len(shared),
            -root.count("/"),
        )


def is_system_header(name: str) -> bool:
    return bool(_SYSTEM_HEADER.fullmatch(name))
