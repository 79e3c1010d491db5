"""The stages of a Dockerfile: see https://docs.docker.com/reference/dockerfile/."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from posixpath import join, normpath

from cartographer.manifests import shell
from cartographer.records.deployment import EnvironmentVariable


@dataclass
class Stage:
    image: str = ""
    line: int = 1  # Of its last CMD or ENTRYPOINT, or else of its FROM.
    entrypoint: tuple[str, ...] = ()
    command: tuple[str, ...] = ()
    directory: str = "/"
    copies: tuple[tuple[str, str], ...] = ()  # A path in the build context, and one in the image.
    environment: tuple[EnvironmentVariable, ...] = ()
    listens: bool = False


def parse_dockerfile(text: str) -> dict[str, Stage]:
    """The stages by name. The last, which is built by default, is also under the empty name."""
    stages = {"": Stage()}
    for line, keyword, rest in _instructions(text):
        if keyword != "FROM":
            _apply(stages[""], line, keyword, rest)
        elif words := [word for word in rest.split() if not word.startswith("--")]:
            stage = replace(stages.get(words[0].lower(), Stage(words[0])), line=line)
            stages |= dict.fromkeys(["", *map(str.lower, words[2:])], stage)
    return stages


def _apply(stage: Stage, line: int, keyword: str, rest: str) -> None:
    match keyword:
        case "CMD":
            stage.command, stage.line = _command(rest), line
        case "ENTRYPOINT":
            stage.entrypoint, stage.line = _command(rest), line
        case "WORKDIR":
            stage.directory = normpath(join(stage.directory, rest.strip('"')))
        case "COPY" | "ADD" if "--from=" not in rest:
            paths = [word for word in _exec_form(rest) or rest.split() if word[:2] != "--"]
            stage.copies += tuple(
                (source, normpath(join(stage.directory, paths[-1]))) for source in paths[:-1]
            )
        case "EXPOSE":
            stage.listens = True
        case "ENV":
            stage.environment += tuple(_variables(shell.split(rest), line))


def _instructions(text: str) -> Iterator[tuple[int, str, str]]:
    """Each instruction's first line, keyword and arguments."""
    stripped = ((number, line.strip()) for number, line in enumerate(text.split("\n"), start=1))
    lines = ((number, line) for number, line in stripped if line and not line.startswith("#"))
    for number, line in lines:
        parts = [line]
        while parts[-1].endswith("\\"):
            parts[-1:] = parts[-1][:-1], next(lines, (0, ""))[1]
        keyword, *words = " ".join(parts).split() or [""]
        for end in (word.strip("<-\"'") for word in words if word.startswith("<<")):
            # The lines of a here-document are no instructions.
            while end.isidentifier() and next(lines, (0, end))[1] != end:
                pass
        yield number, keyword.upper(), " ".join(words)


def _command(arguments: str) -> tuple[str, ...]:
    """An empty array clears what the base image runs."""
    return () if arguments == "[]" else _exec_form(arguments) or ("sh", "-c", arguments)


def _exec_form(arguments: str) -> tuple[str, ...]:
    """The words of a JSON array. Docker takes anything else for a shell's command line."""
    with suppress(ValueError, RecursionError):
        if arguments.startswith("["):
            return tuple(map(str, json.loads(arguments)))
    return ()


def _variables(words: list[str], line: int) -> Iterator[EnvironmentVariable]:
    if words and "=" not in words[0]:  # The older form: `ENV NAME some value`.
        words = [f"{words[0]}={' '.join(words[1:])}"]
    for name, _, value in (word.partition("=") for word in words):
        yield EnvironmentVariable(name, value, line)
