"""Compose files, Dockerfiles, Procfiles and the like into records of what is run."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from posixpath import basename, dirname, relpath
from typing import NamedTuple

from cartographer.manifests import shell
from cartographer.manifests.dockerfile import Stage, parse_dockerfile
from cartographer.manifests.formats import line_naming
from cartographer.manifests.kubernetes import read_workloads
from cartographer.manifests.reader import (
    ManifestReader,
    join,
    list_at,
    table_at,
    text_at,
    texts_at,
    value_at,
)
from cartographer.records.deployment import Deployment, EnvironmentVariable
from cartographer.records.files import AUXILIARY, Problem, Tree, folders_above

# The group of each pattern is the part of the name that tells several such files apart.
_COMPOSE = re.compile(r"(?:docker-)?compose(?:[.-]([\w.-]+))?\.ya?ml", re.IGNORECASE)
_DOCKERFILE = re.compile(
    r"(?:([\w.-]+)\.)?(?:docker|container)file(?:[.-](?!.*(?:ignore|md|j2|py|go|[jt]s)$)([\w.-]+))?",
    re.IGNORECASE,
)
_PROCFILE = re.compile(r"Procfile(?:\.(\w+))?")


class Deployments(NamedTuple):
    found: list[Deployment]
    problems: list[Problem]


def read_deployments(tree: Tree) -> Deployments:
    """Everything that is deployed, apart from what tests, examples and editors set up."""
    reader = ManifestReader(tree)
    paths = [
        path for path in tree.paths if _may_deploy(path.lower()) and not AUXILIARY.search(path)
    ]

    def named(pattern: re.Pattern[str]) -> list[str]:
        return [path for path in paths if pattern.fullmatch(basename(path))]

    stages_of = cache(lambda path: parse_dockerfile(reader.text(path)))
    found = []
    for path in named(_COMPOSE):
        for name, service in table_at(reader.yaml(path), "services").items():
            context, dockerfile = _build_of(reader, path, service)
            stage = stages_of(dockerfile).get(text_at(service, "build", "target").lower(), Stage())
            found.append(_service(reader, path, name, service, context, dockerfile, stage))
    contexts = {service.dockerfile: service.folder for service in reversed(found)}
    for path in named(_DOCKERFILE):
        context = contexts.get(path)
        found.append(_image(reader, path, context, stages_of(path)[""]))
    for path in named(_PROCFILE):
        found += _processes(reader, path)
    found += _supervised(reader)
    return Deployments([*found, *read_workloads(tree)], reader.problems)


def _may_deploy(path: str) -> bool:
    """A quick test that spares nearly every path the patterns."""
    return "file" in path or "compose" in path


def _build_of(reader: ManifestReader, path: str, service: object) -> tuple[str | None, str]:
    """The folder and the Dockerfile that a Compose service is built from, if they are here."""
    stated = text_at(service, "build") or text_at(service, "build", "context")
    context = join(dirname(path), stated)
    is_elsewhere = ":" in stated or "$" in stated or context.startswith(("/", ".."))
    if value_at(service, "build") is None or is_elsewhere:
        return None, ""
    names = texts_at(service, "build", "dockerfile") or ["Dockerfile", "dockerfile"]
    paths = (join(context, name) for name in names)
    return context, next(filter(reader.paths.__contains__, paths), "")


def _service(
    reader: ManifestReader,
    path: str,
    name: str,
    service: object,
    context: str | None,
    dockerfile: str,
    stage: Stage,
) -> Deployment:
    home = dirname(path)
    entrypoint, command = _words(service, "entrypoint"), _words(service, "command")
    # A service's own entrypoint also drops the image's command.
    words = [*(entrypoint or stage.entrypoint), *(command or (() if entrypoint else stage.command))]
    directory = text_at(service, "working_dir") or stage.directory
    folders = _mirrored(home, _mounts(service), directory)
    if context is not None:
        folders += [*_mirrored(context, stage.copies, directory), context]
    needed = [*texts_at(service, "depends_on"), *table_at(service, "depends_on")]
    return Deployment(
        "compose",
        str(name),
        path,
        _line_of(name),
        folder=context,
        dockerfile=dockerfile,
        image=str(text_at(service, "image")),
        command=_final_command(reader, words, folders),
        working_folders=tuple(dict.fromkeys(folders)),
        environment=tuple(_environment(service)),
        depends_on=tuple(map(str, needed)),
        optional=bool(texts_at(service, "profiles")),
        listens=bool(list_at(service, "ports")),
        hostnames=tuple(map(str, texts_at(service, "container_name"))),
    )


def _words(service: object, key: str) -> list[str]:
    return shell.split(text_at(service, key)) or list(map(str, texts_at(service, key)))


def _mounts(service: object) -> list[tuple[str, str]]:
    """Each folder of the host that is mounted, and where. A bare name is a volume instead."""
    mounts = []
    for volume in list_at(service, "volumes"):
        source, _, rest = text_at(volume).partition(":")
        source, target = source or text_at(volume, "source"), rest.partition(":")[0]
        if source.startswith("."):
            mounts.append((source, join("/", target or text_at(volume, "target"))))
    return mounts


def _environment(service: object) -> Iterator[EnvironmentVariable]:
    for key, value in table_at(service, "environment").items():
        text = str(value) if isinstance(value, str) else None
        yield EnvironmentVariable(str(key), text, _line_of(key))
    for item in texts_at(service, "environment"):
        name, equals, text = str(item).partition("=")
        yield EnvironmentVariable(name, text if equals else None, _line_of(item))


def _line_of(text: str) -> int:
    return getattr(text, "line", 1)


def _image(reader: ManifestReader, path: str, context: str | None, stage: Stage) -> Deployment:
    # Unless Compose says so, it may be built from its own folder or from any above it.
    contexts = list(folders_above(path)) if context is None else [context]
    copied = [
        folder for each in contexts for folder in _mirrored(each, stage.copies, stage.directory)
    ]
    folders = [*copied, *contexts]
    name = _DOCKERFILE.fullmatch(basename(path))
    return Deployment(
        "dockerfile",
        (name and (name[1] or name[2])) or basename(dirname(path)),
        path,
        stage.line,
        folder=contexts[0],
        dockerfile=path,
        image=stage.image,
        command=_final_command(reader, [*stage.entrypoint, *stage.command], folders),
        working_folders=tuple(dict.fromkeys(folders)),
        environment=stage.environment,
        listens=stage.listens,
    )


def _processes(reader: ManifestReader, path: str) -> Iterator[Deployment]:
    folder = dirname(path)
    for number, line in enumerate(reader.text(path).split("\n"), start=1):
        name, _, rest = line.strip().partition(":")
        # The release phase runs once, before a deployment.
        if rest and name != "release" and name.replace("-", "_").isidentifier():
            command = _final_command(reader, shell.split(rest), [folder])
            yield Deployment(
                "procfile", name, path, number, folder, command=command, working_folders=(folder,)
            )


def _supervised(reader: ManifestReader) -> Iterator[Deployment]:
    """The processes that supervisord or s6 keeps running inside one image."""
    for path in reader.tree.paths:
        if path.endswith("/run") and ("/s6" in path or "services.d/" in path):
            lines = enumerate(reader.text(path).replace("\\\n", " ").split("\n"), start=1)
            name = basename(dirname(path)).removeprefix("svc-")
            programs = [(name, n, line) for n, line in lines if line.strip().startswith("exec ")][
                :1
            ]
        elif path.endswith((".conf", ".ini")) and "supervisor" in path:
            programs = [
                (name[8:], line_naming(reader.text(path), name), text_at(options, "command"))
                for name, options in reader.ini(path).items()
                if name.startswith("program:")
            ]
        else:
            continue
        for name, line, text in () if AUXILIARY.search(path) else programs:
            command = _final_command(reader, shell.split(text), [""])
            yield Deployment("supervisor", name, path, line, "", command=command)


def _mirrored(base: str, copies: Sequence[tuple[str, str]], directory: str) -> list[str]:
    """The paths beneath `base` that are copied or mounted to become a container's directory."""
    directory = join("/", directory)
    return [
        join(base, source.lstrip("/"), relpath(directory, target))
        for source, target in reversed(copies)
        if f"{directory}/".startswith(f"{target.rstrip('/')}/")
    ]


def _final_command(
    reader: ManifestReader, words: Sequence[str], folders: Sequence[str]
) -> tuple[str, ...]:
    """The last command, since those before it only prepare, as migrations do.

    A shell script of the repository is replaced by the program that it ends up executing.
    """
    *_, command = [[], *shell.commands_in(words)]
    for position, word in enumerate(command[:2]):
        paths = [join(folder, name) for folder in folders for name in (word, basename(word))]
        script = next(filter(None, map(reader.text, paths)), "") if word.endswith(".sh") else ""
        lines = [line.strip() for line in script.replace("\\\n", " ").split("\n")]
        executed = [line for line in lines if line.startswith("exec ")]
        for program in shell.commands_in(shell.split("".join(executed[-1:])))[:1]:
            passed = command[position + 1 :]
            return tuple(each for part in program for each in (passed if part == "$@" else [part]))
    return tuple(command)
