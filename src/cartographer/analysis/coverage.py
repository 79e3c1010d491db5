"""What the map leaves out, and why."""

from collections import Counter, defaultdict

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.records.files import Cause, Role
from cartographer.records.map import Coverage, Skipped
from cartographer.wording import Wording

# Enough to show what kind of file is meant.
_MOST_EXAMPLES = 5


def report_coverage(codebase: Codebase, words: Wording) -> Coverage:
    graph, reasons = codebase.graph, _reasons(words)
    files = [file for file in graph.files if is_within(file.path, codebase.focus)]
    left_out = [(reasons[problem.cause], problem.path) for problem in graph.problems]
    left_out += [(reasons[file.role], file.path) for file in files if file.role in reasons]
    unsupported = words.say("Written in a language that cartographer cannot read")
    left_out += [(unsupported, file.path) for file in graph.unsupported]
    paths = defaultdict(set)
    for reason, path in left_out:
        if is_within(path, codebase.focus):
            paths[reason].add(path)
    skipped = [
        Skipped(reason, len(group), tuple(sorted(group)[:_MOST_EXAMPLES]))
        for reason, group in paths.items()
    ]
    return Coverage(
        imports=graph.resolved_imports,
        calls=graph.resolved_calls,
        roles=dict(sorted(Counter(file.role for file in files).items())),
        skipped=tuple(sorted(skipped, key=lambda group: (-group.count, group.examples))),
    )


def _reasons(words: Wording) -> dict[Cause | Role, str]:
    return {
        "generated": words.say("Generated code, left out of the ranking"),
        "vendored": words.say("Copies of other projects, left out of the ranking"),
        "binary": words.say("Binary files with the name of a source file"),
        "too large": words.say("Too large to be written by hand"),
        "unreadable": words.say("Could not be read"),
        "link": words.say("Symbolic links, which are not followed"),
        "minified": words.say("Minified code"),
        "installed packages": words.say("Installed packages"),
        "submodule": words.say("Submodules"),
        "excluded": words.say("Excluded by the settings"),
        "syntax errors": words.say("Read only in part, because of syntax errors"),
        "too deeply nested": words.say("Nested too deeply to be read"),
        "parser crashed": words.say("The parser crashed"),
        "parser timed out": words.say("The parser ran out of time"),
        "beyond the size limit": words.say("Read only for their imports, to save memory"),
        "malformed manifest": words.say("Manifests that could not be understood"),
    }
