"""Shell command lines as words. Nothing is expanded or run."""

import shlex
from collections.abc import Sequence
from itertools import dropwhile, groupby, takewhile
from posixpath import basename

_SEPARATORS = frozenset({";", "&&", "||", "&", "(", ")"})
_SHELLS = frozenset({"sh", "bash", "ash", "dash", "zsh"})
# These only prepare for the program that follows them.
_PREFIXES = frozenset({"exec", "env", "cross-env", "tini", "dumb-init", "--"})


def split(line: str) -> list[str]:
    """The words and operators of a line: none if a quote is left open."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return []


def commands_in(words: Sequence[str]) -> list[list[str]]:
    """Each command among the words, without its variables, redirections or `sh -c`."""
    commands = []
    for is_separator, group in groupby(words, _SEPARATORS.__contains__):
        command = list(takewhile(_is_argument, dropwhile(_is_prefix, group)))
        if script := _inline_script(command):
            commands += commands_in(split(script))
        elif command and not is_separator:
            commands.append(command)
    return commands


def _is_prefix(word: str) -> bool:
    return basename(word) in _PREFIXES or ("=" in word and word.partition("=")[0].isidentifier())


def _is_argument(word: str) -> bool:
    return not word.startswith(("|", "<", ">", "&>"))


def _inline_script(command: Sequence[str]) -> str:
    for program, option, script in zip(command, command[1:], command[2:], strict=False):
        if basename(program) in _SHELLS and option.startswith("-") and option.endswith("c"):
            return script
    return ""
