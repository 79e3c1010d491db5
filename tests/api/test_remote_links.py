"""A page links to lines that are on the remote, or says why it cannot."""

import re

import pytest

import cartographer
from tests.running import TIDES, commit, git

URL = "git@github.com:harbour/tides.git"


@pytest.fixture
def upstream(repo):
    return commit(repo(TIDES))


@pytest.fixture
def clone(upstream, tmp_path):
    """Clone for real, and then give the remote the address of a host. No request goes there."""

    def cloned(*options):
        git(tmp_path, "clone", *options, upstream.as_uri(), "clone")
        git(tmp_path / "clone", "remote", "set-url", "origin", URL)
        return tmp_path / "clone"

    return cloned


def head(root):
    return git(root, "rev-parse", "HEAD")


def page(root):
    return cartographer.map_repo(root).to_html()


def linked(text):
    """The commits, and the files, that a page links to."""
    found = re.findall(r'href="https://github.com/harbour/tides/blob/(\w+)/(.*?)#', text)
    return {each for each, _ in found}, {file for _, file in found}


def edit(root):
    file = root / "tides/report.py"
    file.write_text("\n\n" + file.read_text())
    return root


@pytest.mark.parametrize("options", [[], ["--depth=1"], ["--single-branch"]])
def test_an_old_release_links_to_its_own_commit(upstream, clone, options):
    release = head(upstream)
    git(upstream, "tag", "--annotate", "--message=Release", "v1")
    commit(edit(upstream))
    text = page(clone("--branch=v1", *options))
    assert linked(text)[0] == {release}
    assert f"Links lead to commit <code>{release[:10]}</code>.</p>" in text


def test_edited_and_untracked_files_get_a_notice_and_no_link(clone):
    root = clone()
    assert "tides/report.py" in linked(page(root))[1]
    (edit(root) / "tides/new.py").write_text("def fresh(): ...\n")
    text = page(root)
    assert linked(text)[1] & {"tides/cli.py", "tides/report.py", "tides/new.py"} == {"tides/cli.py"}
    assert "2 files are new or edited" in text


def test_an_edit_that_is_undone_after_mapping_still_counts(clone):
    root = edit(clone())
    onboarding = cartographer.map_repo(root)
    git(root, "checkout", ".")
    assert "tides/report.py" not in linked(onboarding.to_html())[1]
    assert "tides/report.py" in linked(page(root))[1]


def test_converted_line_ends_are_no_edit(clone):
    root = clone("--config=core.autocrlf=true")
    assert b"\r\n" in (root / "tides/cli.py").read_bytes()
    assert "new or edited" not in page(root)


def test_an_unpushed_commit_links_to_what_the_remote_has(upstream, clone):
    root = commit(edit(clone()))
    text = page(root)
    commits, files = linked(text)
    assert commits == {head(upstream)}
    assert "tides/report.py" not in files
    assert f"<code>{head(root)[:10]}</code> was not on the remote" in text


def test_a_repository_that_was_never_pushed_says_so(upstream):
    git(upstream, "remote", "add", "origin", URL)
    assert "work only once it is pushed" in page(upstream)


def test_a_folder_links_to_its_place_in_the_repository(clone):
    assert "tides/cli.py" in linked(page(clone() / "tides"))[1]


def test_committing_a_page_does_not_change_it_or_make_it_stale(clone):
    root = clone()
    outputs = [root / "docs/map.html", root / "MAP.md"]
    for output in outputs:
        cartographer.map_repo(root).write(output)
    assert page(commit(root)) == outputs[0].read_text()
    assert cartographer.map_repo(commit(edit(root))).check(outputs[0]) == []
