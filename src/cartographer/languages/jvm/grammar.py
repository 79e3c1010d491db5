"""Chooses between the grammars of Java and Kotlin."""

from cartographer.languages.jvm import java, kotlin
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return kotlin.lower(text) if suffix == ".kt" else java.lower(text)
