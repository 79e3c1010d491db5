"""Maven's and Gradle's build files."""

import posixpath
import re
from typing import NamedTuple

from cartographer.manifests.reader import ManifestReader, join, text_at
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
_MAVEN_MAIN = re.compile(r"<(?:mainClass|start-class|exec\.mainClass|Main-Class)>\s*([^<\s]+)")
_MAVEN_PLUGIN = re.compile(r"<plugin>.*?</plugin>", re.DOTALL)
_MAVEN_EXECUTION = re.compile(r"<execution>.*?</execution>", re.DOTALL)
_GRADLE_MAIN = re.compile(
    r"""(?:\bmainClass(?:Name|\.set)?|Main-Class["'])[\s=:(to]*["']([\w.]+)"""
)
_GRADLE_BOOT = re.compile(r"""["']org\.springframework\.boot["'](?!.*apply\W+false)""")
_GRADLE_APPLICATION = re.compile(r"""^\s*application\b|(id|plugin)\W+application["']""", re.M)
_GRADLE_LIBRARY = re.compile(r"\bjava-library\b|\bwithJavadocJar\b")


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
    source = reader.code(path)
    tool = _tool(reader, folder, "mvnw", "mvn")
    commands = [Command("build", f"{tool} package", path), Command("test", f"{tool} test", path)]
    is_built = text_at(project, "packaging") != "pom"
    is_boot = is_built and "spring-boot-maven-plugin" in source
    if is_boot:
        commands.append(Command("run", f"{tool} spring-boot:run", path))
    main_classes = [
        text_at(project, "properties", name.strip("${}")) or name
        for name in _MAVEN_MAIN.findall(_MAVEN_PLUGIN.sub(_without_build_steps, source))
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
    is_published = "maven-javadoc-plugin" in source
    return Module(package, tuple(dict.fromkeys(main_classes)), is_application, is_published)


def _without_build_steps(plugin: re.Match[str]) -> str:
    """A class that the exec plugin runs in a phase is a step of the build, not the program."""
    text = plugin[0]
    for execution in _MAVEN_EXECUTION.findall(text) if "exec-maven-plugin" in text else ():
        if "<phase>" not in execution:
            continue
        if "<goal>java<" in execution and not _MAVEN_MAIN.search(execution):
            # It runs the class that the plugin itself names.
            return ""
        text = text.replace(execution, "")
    return text


def _gradle(reader: ManifestReader, path: str) -> Module:
    folder, source = posixpath.dirname(path), reader.code(path)
    tool = _tool(reader, folder, "gradlew", "gradle")
    commands = [Command("build", f"{tool} build", path), Command("test", f"{tool} test", path)]
    is_boot = _GRADLE_BOOT.search(source) is not None
    if is_boot or _GRADLE_APPLICATION.search(source):
        commands.append(Command("run", f"{tool} {'bootRun' if is_boot else 'run'}", path))
    settings = "".join([reader.code(join(folder, name)) for name in _MANIFESTS[-2:]])
    package = Package(
        _setting(r"rootProject\.name", settings) or posixpath.basename(folder),
        folder,
        path,
        "java",
        _setting("^description", source),
        commands=tuple(commands),
        test_one=f"{tool} test --tests {{stem}}",
    )
    is_application = is_boot or "android.application" in source
    main_classes = tuple(dict.fromkeys(_GRADLE_MAIN.findall(source)))
    return Module(package, main_classes, is_application, bool(_GRADLE_LIBRARY.search(source)))


def _setting(name: str, source: str) -> str:
    found = re.search(rf"""{name} *=? *(["'])([^$\n]+?)\1""", source, re.MULTILINE)
    return found[2] if found else ""


def _tool(reader: ManifestReader, folder: str, wrapper: str, installed: str) -> str:
    """The build's own wrapper script as seen from a folder, or else the installed tool."""
    for steps, home in enumerate(folders_above(join(folder, wrapper))):
        if join(home, wrapper) in reader.paths:
            return ("../" * steps or "./") + wrapper
    return installed
