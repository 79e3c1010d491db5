"""What a Gradle script declares, in Groovy or in Kotlin. It is a program, which is never run."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cartographer.languages.syntax import descendants, end_line, line, parse, text

_STRINGS = ("string", "string_literal")
_NAMES = ("identifier", "simple_identifier", "boolean_literal")
_ENDS = ("{", "}", ";")
# After one of these, a statement goes on in the next line.
_CONTINUATIONS = ("(", ",", "=")
_MAIN_CLASS_SETTINGS = ("mainClass", "mainClassName", "Main-Class")


@dataclass
class _Statement:
    """Both dialects have several spellings for each setting, but all have the same words."""

    words: list[str] = field(default_factory=list)  # Names and strings, in order.
    strings: set[str] = field(default_factory=set)
    blocks: tuple[str, ...] = ()  # The first word of each block around it.

    def string_after(self, name: str) -> str:
        """The next string, unless it interpolates something."""
        rest = self.words[self.words.index(name) + 1 :] if name in self.words else []
        found = next(filter(self.strings.__contains__, rest), "")
        return "" if "$" in found else found


class GradleScript:
    def __init__(self, path: str, source: str) -> None:
        grammar = "kotlin" if path.endswith(".kts") else "groovy"
        self._statements = list(_statements(grammar, source)) if source else []

    @property
    def root_name(self) -> str:
        return self._setting("rootProject", "name")

    @property
    def description(self) -> str:
        return self._setting("description")

    @property
    def main_classes(self) -> list[str]:
        found = (
            each.string_after(key) for each in self._statements for key in _MAIN_CLASS_SETTINGS
        )
        return list(filter(None, found))

    def applies(self, plugin: str) -> bool:
        """Whether a plug-in is applied, by the end of its id or of its alias in a catalogue."""
        wanted = _letters(plugin)
        for statement in self._statements:
            words = statement.words
            if ("plugins" in statement.blocks or words[:2] == ["apply", "plugin"]) and (
                "false" not in words
            ):
                named = words[: words.index("version")] if "version" in words else words
                if _letters("".join(named)).endswith(wanted):
                    return True
        return False

    def has_block(self, name: str) -> bool:
        return any(name in statement.blocks for statement in self._statements)

    def mentions(self, name: str) -> bool:
        return any(name in statement.words for statement in self._statements)

    def _setting(self, *names: str) -> str:
        """A property of the project itself, and not of a task or another block."""
        own = (each for each in self._statements if not each.blocks)
        found = (
            each.string_after(names[-1]) for each in own if each.words[: len(names)] == [*names]
        )
        return next(found, "")


def _statements(grammar: str, source: str) -> Iterator[_Statement]:
    """Made from tokens, which stay right where a grammar misjudges a script's structure."""
    statement, last_line, last_token = _Statement(), 0, ""
    blocks: tuple[str, ...] = ()
    root = parse(grammar, source.encode())
    for node in descendants(root, *_STRINGS, *_NAMES, *_ENDS, *_CONTINUATIONS, ")"):
        token = text(node)
        if token in _ENDS or (line(node) > last_line and last_token not in _CONTINUATIONS):
            yield statement
            if token == "{":
                blocks += (next(iter(statement.words), ""),)
            blocks = blocks[:-1] if token == "}" else blocks
            statement = _Statement(blocks=blocks)
        if node.type in (*_STRINGS, *_NAMES):
            statement.words.append(token.strip("\"'`"))
        if node.type in _STRINGS:
            statement.strings.add(statement.words[-1])
        last_line, last_token = end_line(node), token
    yield statement


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name)).lower()
