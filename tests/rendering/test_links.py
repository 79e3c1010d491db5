"""Where the links of each format lead."""

import re
from html import unescape

import pytest
from msgspec.structs import replace

from cartographer.errors import UsageError
from cartographer.records.map import EntryPoint
from cartographer.rendering import Options, render
from tests.rendering.samples import EMPTY

GITHUB = "https://github.com/o/r/blob/HEAD/a.py#L7"


def link(format, file="a.py", **options):
    data = replace(EMPTY, entrypoints=(EntryPoint(file, "main", 7, "program", ""),))
    text = render(data, format, Options(**options))
    assert "hunter2" not in text
    found = re.search(r'<a href="([^#].*?)"' if format == "html" else r"\]\((.*?)\)", text)
    return found and unescape(found[1])


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        ("https://github.com/o/r", GITHUB),
        ("https://me:hunter2@github.com/o/r.git/", GITHUB),
        ("https://github.com/o/r.git?token=hunter2", GITHUB),
        ("git@github.com:o/r.git", GITHUB),
        ("git@github.com-work:o/r.git", GITHUB),
        ("ssh://git@ssh.github.com:443/o/r.git", GITHUB),
        ("git@gitlab.com:o/sub/r.git", "https://gitlab.com/o/sub/r/-/blob/HEAD/a.py#L7"),
        ("http://gitlab.x.test:81/o/r", "http://gitlab.x.test:81/o/r/-/blob/HEAD/a.py#L7"),
        ("git@bitbucket.org:o/r.git", "https://bitbucket.org/o/r/src/HEAD/a.py#lines-7"),
        ("ssh://gitea.x.test:22/o/r", "https://gitea.x.test/o/r/src/branch/HEAD/a.py#L7"),
        ("https://unknown.test/o/r", "a.py#L7"),
        ("https://me:hunter2/x@github.com/o/r", "a.py#L7"),
        ("/home/me/github.com/r", "a.py#L7"),
        ("file:///github/r", "a.py#L7"),
    ],
)
def test_a_page_links_to_the_remote(remote, expected):
    assert link("html", remote=remote) == expected


def test_a_root_inside_the_remote_repository():
    found = link("html", remote="git@github.com:o/r", remote_folder="py/my app/")
    assert found == "https://github.com/o/r/blob/HEAD/py/my%20app/a.py#L7"


@pytest.mark.parametrize(
    ("root", "expected"), [(".", "a.py#L7"), ("../..", "../../a.py#L7"), (None, GITHUB)]
)
def test_markdown_links_from_where_it_is_written(root, expected):
    assert link("markdown", root=root, remote="git@github.com:o/r") == expected


@pytest.mark.parametrize("format", ["html", "markdown"])
class TestBothFormats:
    def test_a_template_wins(self, format):
        template = "vscode://file/My (code)/{path}:{line}"
        found = link(format, link=template, remote="git@github.com:o/r")
        assert found == "vscode://file/My%20%28code%29/a.py:7"

    def test_a_file_name_cannot_become_a_scheme_or_a_placeholder(self, format):
        assert link(format, "javascript:é (#{line})") == (
            "javascript%3A%C3%A9%20%28%23%7Bline%7D%29#L7"
        )

    def test_with_nothing_to_link_to_there_is_no_link(self, format):
        assert link(format, root=None) is None


def test_a_template_without_a_path_is_refused():
    with pytest.raises(UsageError, match="needs {path}"):  # noqa: RUF043
        Options(link="https://x.test/{file}")
