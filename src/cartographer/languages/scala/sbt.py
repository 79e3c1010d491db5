"""build.sbt, which is read as syntax and never run."""

from typing import NamedTuple

from cartographer.languages.scala.grammar import lower
from cartographer.records.expressions import Attribute, Text, plain_name


class Build(NamedTuple):
    names: list[str]  # Of every project that states one.
    descriptions: list[str]
    folders: list[str]  # Of its subprojects.


def read_build(text: str) -> Build:
    build = Build([], [], [])
    for site in lower(".scala", text).sites:
        callee, given = site.callee, site.arguments[0] if site.arguments else None
        if type(given) is not Text:
            continue
        key = plain_name(callee.of) if type(callee) is Attribute and callee.name == ":=" else ""
        if key in ("name", "description"):
            (build.names if key == "name" else build.descriptions).append(given.text)
        elif plain_name(callee) == "file":
            build.folders.append(given.text)
    return build
