"""Maven's and Gradle's build files."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cartographer.languages.jvm.gradle import GradleScript
from cartographer.manifests.reader import ManifestReader, join, list_at, table_at, text_at
from cartographer.records.files import folders_above
from cartographer.records.layout import Command, Package

_MANIFESTS = (
    "pom.xml",
    "build.gradle.kts",
    "build.gradle",
    "settings.gradle.kts",
    "settings.gradle",
)
# Build files in these places are the data of tests, or templates.
_NOT_BUILT = re.compile(r"(^|/)src/(main|test|it)/")
_MAIN_CLASS_TAGS = ("mainClass", "start-class", "exec.mainClass", "Main-Class")


class Module(NamedTuple):
    package: Package
    main_classes: tuple[str, ...] = ()
    is_application: bool = False
    is_published: bool = False  # For other code to use, as its API documentation shows.


def read_modules(reader: ManifestReader) -> dict[str, Module]:
    """The module in each folder that has a build file."""
    found = [path for path in reader.tree.paths if path.endswith(_MANIFESTS)]
    modules: dict[str, Module] = {}
    for name in _MANIFESTS:
        for path in found:
            folder, filename = posixpath.split(path)
            if filename == name and folder not in modules and not _NOT_BUILT.search(path):
                modules[folder] = (_maven if name == "pom.xml" else _gradle)(reader, path)
    return dict(sorted(modules.items()))


def _maven(reader: ManifestReader, path: str) -> Module:
    folder, project = posixpath.dirname(path), reader.xml(path)
    plugins = {text_at(plugin, "artifactId") for plugin in _elements(project, "plugin")}
    tool = _tool(reader, folder, "mvnw", "mvn")
    commands = [Command("build", f"{tool} package", path), Command("test", f"{tool} test", path)]
    is_boot = text_at(project, "packaging") != "pom" and "spring-boot-maven-plugin" in plugins
    if is_boot:
        commands.append(Command("run", f"{tool} spring-boot:run", path))
    # A class may be given as a property, such as `${main}`.
    main_classes = [
        text_at(project, "properties", name.strip("${}")) or name for name in _main_classes(project)
    ]
    package = Package(
        text_at(project, "artifactId"),
        folder,
        path,
        "java",
        text_at(project, "description"),
        commands=tuple(commands),
        test_one=f"{tool} test -Dtest={{stem}}",
    )
    is_application = is_boot or text_at(project, "packaging") == "war"
    is_published = "maven-javadoc-plugin" in plugins
    return Module(package, tuple(dict.fromkeys(main_classes)), is_application, is_published)


def _elements(parent: object, *tags: str) -> Iterator[object]:
    """The elements with one of these tags, at any depth."""
    for tag in table_at(parent):
        for child in list_at(parent, tag):
            yield from [child] if tag in tags else _elements(child, *tags)


def _main_classes(parent: object) -> list[str]:
    """A class that the exec plugin runs in a phase is a step of the build, and is left out."""
    found = Counter(map(text_at, _elements(parent, *_MAIN_CLASS_TAGS)))
    for plugin in _elements(parent, "plugin"):
        if text_at(plugin, "artifactId") != "exec-maven-plugin":
            continue
        for step in (each for each in _elements(plugin, "execution") if text_at(each, "phase")):
            # A step without a class of its own runs the one that the plugin names.
            inherits = "java" in _elements(step, "goal") and not _main_classes(step)
            found.subtract(map(text_at, _elements(plugin if inherits else step, *_MAIN_CLASS_TAGS)))
    return [name for name in +found if name]


def _gradle(reader: ManifestReader, path: str) -> Module:
    folder, script = posixpath.dirname(path), GradleScript(path, reader.text(path))
    tool = _tool(reader, folder, "gradlew", "gradle")
    commands = [Command("build", f"{tool} build", path), Command("test", f"{tool} test", path)]
    is_boot = script.applies("springframework.boot") or script.applies("plugins.spring.boot")
    is_android = script.applies("android.application")
    if is_boot or (
        not is_android and (script.applies("application") or script.has_block("application"))
    ):
        commands.append(Command("run", f"{tool} {'bootRun' if is_boot else 'run'}", path))
    settings = (join(folder, name) for name in _MANIFESTS[-2:])
    names = (GradleScript(each, reader.text(each)).root_name for each in settings)
    package = Package(
        next(filter(None, names), posixpath.basename(folder)),
        folder,
        path,
        "java",
        script.description,
        commands=tuple(commands),
        test_one=f"{tool} test --tests {{stem}}",
    )
    is_published = script.applies("java-library") or script.mentions("withJavadocJar")
    main_classes = tuple(dict.fromkeys(script.main_classes))
    return Module(package, main_classes, is_boot or is_android, is_published)


def _tool(reader: ManifestReader, folder: str, wrapper: str, installed: str) -> str:
    """The build's own wrapper script as seen from a folder, or else the installed tool."""
    for steps, home in enumerate(folders_above(join(folder, wrapper))):
        if join(home, wrapper) in reader.paths:
            return ("../" * steps or "./") + wrapper
    return installed
