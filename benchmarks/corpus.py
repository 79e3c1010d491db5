"""Real projects, fetched from package registries and pinned by checksum.

Archives come through pip, npm and apt as the user has configured them. None of their code is run.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]

BENCHMARKS = Path(__file__).resolve().parent
CORPUS = Path.home() / ".cache/cartographer-corpus"

# Far longer than any pinned project should take.
SECONDS_UNTIL_HUNG = 600

# `pip download` asks an sdist's build backend for its metadata, which would run setup.py. These
# modules are shadowed by one that hands back PKG-INFO instead.
BUILD_BACKENDS = (
    "flit_core.buildapi",
    "hatchling.build",
    "maturin",
    "mesonpy",
    "pdm.backend",
    "poetry.core.masonry.api",
    "setuptools.build_meta",
)
INERT_BACKEND = """\
import email, os, shutil, sys

__legacy__ = sys.modules[__name__]

def prepare_metadata_for_build_wheel(metadata_directory, config_settings=None):
    with open("PKG-INFO", "rb") as file:
        name = email.message_from_binary_file(file)["Name"]
    info = name.replace("-", "_") + ".dist-info"
    os.mkdir(os.path.join(metadata_directory, info))
    shutil.copy("PKG-INFO", os.path.join(metadata_directory, info, "METADATA"))
    return info
"""


class BenchmarkError(Exception):
    """A benchmark cannot go on, for the reason in its message."""


class Source(NamedTuple):
    """A pinned archive. For Debian, `version` is the upstream version."""

    registry: str
    package: str
    version: str
    sha256: str


def find_project(name: str) -> Path:
    """The pinned project of that name, fetched if need be, or else the folder at that path."""
    for project in pinned_projects():
        if project["name"] == name:
            return fetch(project, CORPUS / "sweep")
    if not Path(name).is_dir():
        raise BenchmarkError(f"{name} is neither in projects.json nor a folder")
    return Path(name).resolve()


def pinned_projects(language: str | None = None) -> list[Json]:
    projects = read_json(BENCHMARKS / "projects.json")
    return [project for project in projects if language in (None, project["language"])]


def fetch(project: Json, folder: Path) -> Path:
    """Unpack a project into `folder` unless it is there, without the paths under its "hide"."""
    target = folder.resolve() / project["name"]
    if target.exists():
        return target
    source = Source(**project["source"])
    print(f"Fetching {source.package} {source.version}", file=sys.stderr)
    folder.mkdir(parents=True, exist_ok=True)
    # Work beside the target and rename last, so that a failure leaves no partial project.
    with tempfile.TemporaryDirectory(prefix=".fetch-", dir=target.parent) as work:
        root = unpack(download(source, Path(work)), Path(work, "tree"))
        for relative in project.get("hide", ()):
            hidden = (root / relative).resolve()
            if root not in hidden.parents:
                raise BenchmarkError(f"the hidden path {relative} is outside the project")
            shutil.rmtree(hidden) if hidden.is_dir() else hidden.unlink()
        root.rename(target)
    return target


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def select(records: Iterable[Json], names: list[str]) -> list[Json]:
    """The records whose names start with one of `names`, or all of them."""
    chosen = [record for record in records if record["name"].startswith(tuple(names or [""]))]
    if not chosen:
        raise BenchmarkError(f"nothing is named {' or '.join(names)}" if names else "no data")
    return chosen


def run(
    *command: str | Path,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
    timeout: float | None = None,
) -> str:
    """A command's output. `env` adds to the current environment."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise BenchmarkError(f"{name} did not finish in {timeout} seconds") from None
    except FileNotFoundError:
        raise BenchmarkError(f"{name} is not on PATH") from None
    if done.returncode != 0:
        last_words = " ".join(done.stderr.split())[-600:]
        raise BenchmarkError(f"{name} exited with {done.returncode}: {last_words}")
    return done.stdout


def cartographer(*arguments: str | Path, stdin: str = "") -> str:
    return run("cartographer", *arguments, stdin=stdin, timeout=SECONDS_UNTIL_HUNG)


def download(source: Source, into: Path) -> Path:
    DOWNLOADERS[source.registry](source, into)
    for file in into.iterdir():
        if file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == source.sha256:
            return file
    raise BenchmarkError(f"no download of {source.package} has the SHA-256 {source.sha256}")


def unpack(archive: Path, into: Path) -> Path:
    """Extract regular files and folders, but no links, and return the project's root."""
    if archive.suffix == ".deb":
        run("dpkg-deb", "--extract", archive, into)
        return next(into.glob("usr/share/cargo/registry/*"))
    with tarfile.open(archive) as tar:
        members = (member for member in tar if member.isfile() or member.isdir())
        tar.extractall(into, members, filter="data")
    entries = list(into.iterdir())
    return entries[0] if len(entries) == 1 and entries[0].is_dir() else into


def download_pypi(source: Source, into: Path) -> None:
    backends = into / "backends"
    for backend in BUILD_BACKENDS:
        package = backends
        for part in backend.split("."):
            package /= part
            package.mkdir(parents=True, exist_ok=True)
            (package / "__init__.py").write_text(INERT_BACKEND)
    pin = into / "pin.txt"
    pin.write_text(f"{source.package}=={source.version} --hash=sha256:{source.sha256}\n")
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary=:all:"]
    command += ["--use-pep517", "--no-build-isolation", "--ignore-requires-python"]
    run(*command, "-r", pin, cwd=into, env={"PYTHONPATH": str(backends)})


def download_npm(source: Source, into: Path) -> None:
    run("npm", "pack", "--ignore-scripts", f"{source.package}@{source.version}", cwd=into)


def download_debian(source: Source, into: Path) -> None:
    # Debian's revisions come and go while the upstream archive stays the same, so take whichever
    # revision lists the pinned checksum.
    records = run("apt-cache", *apt_options(), "showsrc", "--only-source", source.package)
    for record in records.split("\n\n"):
        if source.sha256 in record:
            revision = record.split("\nVersion: ")[1].split()[0]
            command = ["apt-get", *apt_options(), "source", "--download-only", "--only-source"]
            run(*command, f"{source.package}={revision}", cwd=into)
            return
    raise BenchmarkError(f"Debian 12 does not list the pinned {source.package} {source.version}")


def download_debian_crate(source: Source, into: Path) -> None:
    run("apt-get", "download", f"librust-{source.package}-dev", cwd=into)


@cache
def apt_options() -> list[str]:
    """Options for a private index of source packages, from the system's own Debian 12 mirror."""
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = run(*query, "Release: bookworm", "Component: main").split()
    if not mirrors:
        raise BenchmarkError("apt has no Debian 12 (bookworm) mirror configured")
    root = CORPUS / "apt"
    for folder in ("parts", "lists/partial", "cache"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "sources.list").write_text(f"deb-src {mirrors[0]} bookworm main\n")
    options = [
        f"-oDir::Etc::SourceList={root / 'sources.list'}",
        f"-oDir::Etc::SourceParts={root / 'parts'}",
        f"-oDir::State::Lists={root / 'lists'}",
        f"-oDir::Cache={root / 'cache'}",
    ]
    run("apt-get", *options, "update", "--error-on=any")
    return options


DOWNLOADERS = {
    "pypi": download_pypi,
    "npm": download_npm,
    "debian": download_debian,
    "debian-crate": download_debian_crate,
}
