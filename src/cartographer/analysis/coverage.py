"""What the map leaves out, and why."""

from collections import Counter, defaultdict

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.records.files import Cause, Role
from cartographer.records.map import Coverage, Skipped
from cartographer.wording import Wording

# The map opens with a notice if it lacks this share of the source's lines, and of its files.
# The second keeps one large script or table from counting as much of the source.
_MUCH_OF_THE_LINES = 0.25
_MUCH_OF_THE_FILES = 0.1
# These are read for their tables and services, though not as source.
_SCHEMAS = ("sql", "protobuf")
_LANGUAGES_NAMED = 3
_UNREAD: tuple[Cause, ...] = (
    "too large",
    "unreadable",
    "too deeply nested",
    "parser crashed",
    "parser timed out",
    "beyond the size limit",
    "not checked out",
)


def report_coverage(codebase: Codebase, words: Wording) -> Coverage:
    graph, reasons = codebase.graph, _reasons(words)
    files = [file for file in graph.files if is_within(file.path, codebase.focus)]
    left_out = [(reasons[problem.cause], problem.path) for problem in graph.problems]
    left_out += [(reasons[file.role], file.path) for file in files if file.role in reasons]
    unsupported = words.say("Written in a language that cartographer cannot read")
    left_out += [(unsupported, file.path) for file in graph.unsupported]
    paths = defaultdict(set)
    for reason, path in left_out:
        # A folder around the focus bears on it too.
        if is_within(path, codebase.focus) or is_within(codebase.focus, path) or path == ".":
            paths[reason].add(path)
    skipped = [Skipped(reason, len(group), tuple(sorted(group))) for reason, group in paths.items()]
    return Coverage(
        imports=graph.resolved_imports,
        calls=graph.resolved_calls,
        roles=dict(sorted(Counter(file.role for file in files).items())),
        skipped=tuple(sorted(skipped, key=lambda group: (-group.count, group.examples))),
        notice=_notice(codebase, words),
        has_base_path=any(each.below_base for each in graph.endpoints),
    )


def _notice(codebase: Codebase, words: Wording) -> str:
    """Says how much of the source the map lacks and why, if that is much or the checkout sparse."""
    graph, focus = codebase.graph, codebase.focus
    foreign = [f for f in graph.unsupported if f.role == "source" and is_within(f.path, focus)]
    foreign = [file for file in foreign if file.language not in _SCHEMAS]
    unread = {
        problem.path: problem.cause
        for problem in graph.problems
        if problem.cause in _UNREAD and is_within(problem.path, focus)
    }
    read = [file for file in codebase.subject.values() if file.path not in unread]
    lines, missing = sum(file.lines for file in read), len(foreign) + len(unread)
    # A file that could not be read is taken to be of average length.
    missing_lines = sum(file.lines for file in foreign) + len(unread) * lines / max(len(read), 1)
    is_much = missing_lines >= _MUCH_OF_THE_LINES * (lines + missing_lines)
    is_many = missing >= _MUCH_OF_THE_FILES * (len(read) + missing)
    if not missing or not ((is_much and is_many) or "not checked out" in unread.values()):
        return ""
    reasons = _reasons(words)
    counts = Counter(reasons[cause] for cause in unread.values())
    if foreign:
        languages = Counter(file.language for file in foreign).most_common(_LANGUAGES_NAMED)
        names = words.say(", ").join(language for language, _ in languages)
        reason = words.say("Written in a language that cartographer cannot read")
        counts[f"{reason} ({names})"] = len(foreign)
    opening = words.say(
        "This map covers only {read} of {all} source files.",
        read=f"{len(read):,}",
        all=f"{len(read) + missing:,}",
    )
    causes = (
        words.say("{reason}: {n}.", reason=reason, n=f"{count:,}")
        for reason, count in counts.most_common()
    )
    return " ".join([opening, *causes])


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
        "not checked out": words.say("Left out of this sparse checkout"),
        "syntax errors": words.say("Read only in part, because of syntax errors"),
        "too deeply nested": words.say("Nested too deeply to be read"),
        "parser crashed": words.say("The parser crashed"),
        "parser failed in part": words.say(
            "Read only in part, because the parser failed on some code"
        ),
        "parser timed out": words.say("The parser ran out of time"),
        "rule failed": words.say("Read only in part, because a framework's rule failed"),
        "linked in slices": words.say(
            "Linked in slices to save memory, so callbacks and overrides across them are missing"
        ),
        "beyond the size limit": words.say("Read only for their imports, to save memory"),
        "malformed manifest": words.say("Manifests that could not be understood"),
    }
