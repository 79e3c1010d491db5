"""Where the links of each format lead."""

import re
from html import unescape

import pytest
from msgspec.structs import replace

from cartographer.errors import UsageError
from cartographer.records.map import EntryPoint
from cartographer.rendering import Options, Remote, render
from tests.rendering.samples import EMPTY

GITHUB = "https://github.com/o/r/blob/c0ffee/a.py#L7"
AZURE = "/p/_git/r?path=/a.py&version=GCc0ffee&line=7&lineEnd=8&lineStartColumn=1&lineEndColumn=1"
BITBUCKET = "/repos/r/browse/a.py?at=c0ffee#7"


def link(format, file="a.py", remote="", folder="", **options):
    data = replace(EMPTY, entrypoints=(EntryPoint(file, "main", 7, "program", ""),))
    text = render(
        data, format, Options(remote=Remote(remote, "c0ffee", "c0ffee", folder), **options)
    )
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
        ("git@gitlab.com:o/sub/r.git", "https://gitlab.com/o/sub/r/-/blob/c0ffee/a.py#L7"),
        ("http://gitlab.x.test:81/o/r", "http://gitlab.x.test:81/o/r/-/blob/c0ffee/a.py#L7"),
        ("git@bitbucket.org:o/r.git", "https://bitbucket.org/o/r/src/c0ffee/a.py#lines-7"),
        ("ssh://gitea.x.test:22/o/r", "https://gitea.x.test/o/r/src/commit/c0ffee/a.py#L7"),
        ("acme@acme.ghe.com:o/r.git", "https://acme.ghe.com/o/r/blob/c0ffee/a.py#L7"),
        ("git@gitee.com:o/r.git", "https://gitee.com/o/r/blob/c0ffee/a.py#L7"),
        ("https://o@dev.azure.com/o/p/_git/r", f"https://dev.azure.com/o{AZURE}"),
        ("git@ssh.dev.azure.com:v3/o/p/r", f"https://dev.azure.com/o{AZURE}"),
        ("o@vs-ssh.visualstudio.com:v3/o/p/r", f"https://dev.azure.com/o{AZURE}"),
        ("https://o.visualstudio.com/p/_git/r", f"https://o.visualstudio.com{AZURE}"),
        ("http://x.test:8080/tfs/c/p/_git/r", f"http://x.test:8080/tfs/c{AZURE}"),
        ("https://me@x.test/git/scm/key/r.git", f"https://x.test/git/projects/KEY{BITBUCKET}"),
        ("ssh://git@x.test:7999/key/r.git", f"https://x.test/projects/KEY{BITBUCKET}"),
        ("git@bitbucket.x.test:~me/r.git", f"https://bitbucket.x.test/users/me{BITBUCKET}"),
        ("https://unknown.test/o/r", "a.py#L7"),
        ("https://me:hunter2/x@github.com/o/r", "a.py#L7"),
        ("/home/me/github.com/r", "a.py#L7"),
        ("file:///github/r", "a.py#L7"),
    ],
)
def test_a_page_links_to_the_remote(remote, expected):
    assert link("html", remote=remote) == expected


def test_a_root_inside_the_remote_repository():
    found = link("html", remote="git@github.com:o/r", folder="py/my app/")
    assert found == "https://github.com/o/r/blob/c0ffee/py/my%20app/a.py#L7"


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
