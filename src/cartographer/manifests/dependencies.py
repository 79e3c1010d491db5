"""The packages that manifests depend on to run, without those for tests and development."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from posixpath import basename, splitext

from cartographer.manifests import shell
from cartographer.manifests.formats import line_naming
from cartographer.manifests.reader import ManifestReader, list_at, table_at, text_at, texts_at
from cartographer.records.configuration import Dependency
from cartographer.records.files import AUXILIARY

_Names = Callable[[ManifestReader, str], Iterator[str]]
_FOR_DEVELOPMENT = ("test", "dev", "lint", "doc", "typ", "debug")


def read_dependencies(reader: ManifestReader) -> dict[str, list[Dependency]]:
    """By the folder of the language that they are for."""
    found: dict[str, list[Dependency]] = {}
    for path in reader.tree.paths:
        kind = _MANIFESTS.get(path.rpartition("/")[2]) or _MANIFESTS.get(path[path.rfind(".") :])
        if (
            kind
            and not AUXILIARY.search(path)
            and "test" not in splitext(basename(path))[0].lower()
        ):
            language, names_in = kind
            text = reader.text(path)
            found.setdefault(language, []).extend(
                Dependency(name, path, line_naming(text, name, basename(name.replace(":", "/"))))
                for name in filter(None, names_in(reader, path))
            )
    return found


def _package_json(reader: ManifestReader, path: str) -> Iterator[str]:
    manifest = reader.json(path)
    yield from table_at(manifest, "dependencies") | table_at(manifest, "optionalDependencies")


def _composer(reader: ManifestReader, path: str) -> Iterator[str]:
    yield from table_at(reader.json(path), "require")


def _pyproject(reader: ManifestReader, path: str) -> Iterator[str]:
    manifest = reader.toml(path)
    extras = table_at(manifest, "project", "optional-dependencies")
    yield from map(_distribution, texts_at(manifest, "project", "dependencies"))
    for extra in extras:
        if not extra.startswith(_FOR_DEVELOPMENT):
            yield from map(_distribution, texts_at(extras, extra))
    yield from map(_distribution, table_at(manifest, "tool", "poetry", "dependencies"))


def _requirements(reader: ManifestReader, path: str) -> Iterator[str]:
    yield from map(_distribution, reader.text(path).split("\n"))


def _distribution(requirement: str) -> str:
    name = takewhile(lambda letter: letter.isalnum() or letter in "-_.", requirement.strip())
    return "".join(name).lower().replace("_", "-")


def _cargo(reader: ManifestReader, path: str) -> Iterator[str]:
    """Each crate, and `crate/feature` for each feature, which is how a driver is often chosen."""
    manifest = reader.toml(path)
    crates = table_at(manifest, "workspace", "dependencies") | table_at(manifest, "dependencies")
    for name, options in crates.items():
        yield name
        yield from (f"{name}/{feature}" for feature in texts_at(options, "features"))
    features = table_at(manifest, "features")
    yield from (each.replace("?/", "/") for name in features for each in texts_at(features, name))


def _pom(reader: ManifestReader, path: str) -> Iterator[str]:
    project = reader.xml(path)
    holders = [project, *list_at(project, "profiles", "profile")]
    for dependency in (d for each in holders for d in list_at(each, "dependencies", "dependency")):
        if text_at(dependency, "scope") != "test":
            yield f"{text_at(dependency, 'groupId')}:{text_at(dependency, 'artifactId')}"


def _gradle(reader: ManifestReader, path: str) -> Iterator[str]:
    for line in reader.text(path).split("\n"):
        configuration, *words = (":" in line and shell.split(line)) or [""]
        if configuration in ("implementation", "api", "runtimeOnly", "compile", "runtime"):
            yield from (":".join(word.split(":")[:2]) for word in words if ":" in word)


def _sbt(reader: ManifestReader, path: str) -> Iterator[str]:
    for line in reader.text(path).split("\n"):
        parts = [part.split('"')[-2] for part in line.split("%") if part.count('"') == 2]
        if "% test" not in line.replace('"', "").lower() and len(parts) > 1:
            yield ":".join(parts[:2])


def _version_catalog(reader: ManifestReader, path: str) -> Iterator[str]:
    for library in table_at(reader.toml(path), "libraries").values():
        module = text_at(library) or text_at(library, "module")
        parts = (
            module.split(":")[:2] if module else [text_at(library, k) for k in ("group", "name")]
        )
        yield ":".join(parts)


def _dotnet_project(reader: ManifestReader, path: str) -> Iterator[str]:
    for group in list_at(reader.xml(path), "ItemGroup"):
        yield from (text_at(each, "Include") for each in list_at(group, "PackageReference"))


def _gemfile(reader: ManifestReader, path: str) -> Iterator[str]:
    is_for_development = False
    for line in reader.text(path).split("\n"):
        keyword, *words = shell.split(line.replace(",", " ")) or [""]
        groups = {word.strip(":[]") for word in words} & {"test", "development", "production"}
        is_limited = bool(groups) and "production" not in groups
        if keyword in ("group", "end"):
            is_for_development = is_limited
        elif keyword == "gem" and words and not (is_for_development or is_limited):
            yield words[0]


def _prisma(reader: ManifestReader, path: str) -> Iterator[str]:
    """Prisma brings its own drivers, and the schema names one as its `provider`."""
    for line in reader.text(path).split("\n"):
        key, _, value = line.partition("=")
        if key.strip() == "provider":
            yield from (f"prisma/{provider}" for provider in shell.split(value)[:1])


_MANIFESTS: dict[str, tuple[str, _Names]] = {
    "package.json": ("javascript", _package_json),
    ".prisma": ("javascript", _prisma),
    "composer.json": ("php", _composer),
    "pyproject.toml": ("python", _pyproject),
    "requirements.txt": ("python", _requirements),
    "Cargo.toml": ("rust", _cargo),
    "pom.xml": ("jvm", _pom),
    "build.gradle": ("jvm", _gradle),
    "build.gradle.kts": ("jvm", _gradle),
    "build.sbt": ("scala", _sbt),
    "libs.versions.toml": ("jvm", _version_catalog),
    ".csproj": ("csharp", _dotnet_project),
    "Gemfile": ("ruby", _gemfile),
}
