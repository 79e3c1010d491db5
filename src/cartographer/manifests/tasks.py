"""The scripts and targets that package managers and task runners are told of."""

import re
from posixpath import basename

from cartographer.manifests.formats import line_naming
from cartographer.manifests.reader import ManifestReader, table_at

# What stands before a rule's colon. An assignment has `:=` or `::=` there.
_RULE = re.compile(r"@?(\w[^:#\n]*):(?!:?=)")


def declared_tasks(reader: ManifestReader, path: str) -> dict[str, int]:
    """Each task of a package.json, a composer.json, a Taskfile, a justfile or a Makefile."""
    text = reader.text(path)
    if path.endswith(".json"):
        # A key such as `build` or `test` may also stand above the scripts.
        above, mark, rest = text.partition('"scripts"')
        scripts = table_at(reader.json(path), "scripts")
        return {name: above.count("\n") + line_naming(mark + rest, name) for name in scripts}
    if path.endswith((".yml", ".yaml")):
        return {str(n): getattr(n, "line", 1) for n in table_at(reader.yaml(path), "tasks")}
    return declared_targets(text, "just" if "just" in basename(path).lower() else "make")


def declared_targets(text: str, runner: str = "make") -> dict[str, int]:
    targets: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if rule := _RULE.match(line):
            # The words after a recipe's name are its parameters.
            names = rule[1].split()[:1] if runner == "just" else rule[1].split()
            if runner == "just" or "=" not in rule[1]:
                for name in names:
                    targets.setdefault(name, number)
    return targets
