"""The command lines in a project's documents and CI workflows. They are only ever shown."""

from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from markdown_it import MarkdownIt

from cartographer.manifests.reader import ManifestReader, join, list_at, table_at, text_at, texts_at

_SHELLS = frozenset({"", "sh", "bash", "zsh", "shell", "console", "shell-session", "text", "cli"})
_BLOCKS = ("fence", "code_block")
_PROMPTS = ("$ ", "% ", "> ")


class Script(NamedTuple):
    """Command lines that run one after another, each with its line in the file."""

    file: str
    folder: str
    lines: list[tuple[int, str]]
    headings: str = ""  # Those that it stands under, or its job's name.
    is_inline: bool = False


def scripts_in_document(path: str, text: str) -> Iterator[Script]:
    folder = dirname(path)
    if not path.lower().endswith((".md", ".markdown", ".mdx")):
        # Other markups indent their code, or set it off by lines that are no commands.
        for number, line in _logical_lines(text, 1):
            yield Script(path, folder, [(number, line)])
        return
    headings: dict[str, str] = {}
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for before, token in zip(tokens[-1:] + tokens, tokens, strict=False):
        first, above = (token.map or [0])[0] + 1, " ".join(headings.values())
        if before.type == "heading_open":
            headings = {tag: each for tag, each in headings.items() if tag < before.tag}
            headings[before.tag] = token.content
        elif token.type in _BLOCKS and "".join(token.info.lower().split()[:1]) in _SHELLS:
            lines = _logical_lines(token.content, first + (token.type == "fence"))
            yield Script(path, folder, lines, above)
        children = token.children or []
        for previous, child in zip([token, *children], children, strict=False):
            # A link's text names a tool's manual, and is no instruction.
            if child.type == "code_inline" and previous.type != "link_open":
                yield Script(path, folder, _logical_lines(child.content, first), above, True)


def scripts_in_workflow(reader: ManifestReader, path: str) -> Iterator[Script]:
    """The steps of a GitHub Actions workflow, or the scripts of GitLab CI's jobs."""
    workflow = reader.yaml(path)
    for name, job in (table_at(workflow, "jobs") or workflow).items():
        folders = (
            text_at(each, "defaults", "run", "working-directory") for each in (job, workflow)
        )
        default = next(filter(None, folders), "")
        for step in list_at(job, "steps"):
            folder = join("", text_at(step, "working-directory") or default)
            if (run := text_at(step, "run")) and "windows" not in text_at(job, "runs-on"):
                yield Script(path, folder, _located_lines(run), name)
        items = [*texts_at(job, "before_script"), *texts_at(job, "script")]
        yield Script(path, "", [line for item in items for line in _located_lines(item)], name)


def _located_lines(scalar: str) -> list[tuple[int, str]]:
    """A YAML block starts on the line after its mark."""
    return _logical_lines(scalar, getattr(scalar, "line", 1) + ("\n" in scalar))


def _logical_lines(text: str, first: int) -> list[tuple[int, str]]:
    """Without prompts and comments, and joined where a backslash continues one."""
    lines: list[tuple[int, str]] = []
    for number, raw in enumerate(text.split("\n"), start=first):
        line = raw.partition(" #")[0].strip()
        if lines and lines[-1][1].endswith("\\"):
            lines[-1] = lines[-1][0], f"{lines[-1][1][:-1].rstrip()} {line}"
        elif line and not line.startswith("#"):
            lines.append((number, line[2:].lstrip() if line.startswith(_PROMPTS) else line))
    return lines
