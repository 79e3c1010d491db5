"""Ranges, the ways that git can fall short, and the command's outputs."""

import json
import os

import pytest

import cartographer
from cartographer.cli import main
from cartographer.records.diff import Breakage, DiffData
from cartographer.rendering.diff import diff_markdown
from tests.running import commit, contents, git


@pytest.fixture
def branched(shop):
    """Since the fork, main has changed `discount` and the branch `with_tax`. `total` is unsaved."""
    git(shop.root, "branch", "topic")
    shop.edit("shop/prices.py", "10", "15")
    commit(shop.root)
    git(shop.root, "switch", "topic")
    shop.edit("shop/prices.py", "1.2", "1.3")
    commit(shop.root)
    shop.edit("shop/prices.py", "result = 0", "result = 1")
    return shop


def test_ranges_mean_what_they_do_to_git(branched):
    expected = {
        None: {"with_tax", "total"},
        "HEAD": {"total"},
        "main": {"discount", "with_tax", "total"},
        "main...HEAD": {"with_tax"},
        "main...": {"with_tax"},
        "main..topic": {"discount", "with_tax"},
        "main^!": {"discount"},
    }
    assert {each: {name for name, _ in branched.changed(each)} for each in expected} == expected


def test_a_folder_of_a_repository_sees_only_its_own_files(shop):
    shop.edit("shop/prices.py", "1.2", "1.3")
    shop.edit("web/orders.js", "POST", "PUT")
    diff = cartographer.index_repo(shop.root / "web").diff("HEAD")
    assert diff.base == git(shop.root, "rev-parse", "HEAD")
    assert [(each.file, each.symbol) for each in diff.changed] == [("orders.js", "placeOrder")]


def test_what_a_checkout_changes_or_the_map_leaves_out_is_no_change(shop):
    shop.write("--- .env\nKEY=1\n--- node_modules/a/index.js\nx()\n--- skipped/a.py\nx = 1\n")
    commit(shop.root)
    shop.edit("shop/prices.py", "\n", "\r\n")
    shop.edit("skipped/a.py", "1", "2")
    cartographer.map_repo(shop.root).write(shop.root / "MAP.md")
    diff = shop.diff(exclude=["skipped"])
    assert diff.files == ()
    assert "nothing has changed" in diff.to_text()


def test_a_sparse_checkout_has_deleted_nothing(shop):
    git(shop.root, "sparse-checkout", "set", "shop")
    assert shop.diff().files == ()


def test_the_first_source_of_a_repository_is_all_added(project):
    repo = project("--- README.md\nSoon.\n")
    repo.write("--- a.py\ndef f():\n    pass\n")
    assert ("f", "added") in repo.changed()


@pytest.mark.skipif(os.name != "posix", reason="the programs are shell commands")
def test_it_runs_none_of_the_repositorys_programs_and_writes_nothing(shop, tmp_path):
    shop.write("--- .gitattributes\n* filter=own diff=own\n")
    commit(shop.root)
    shop.edit("shop/prices.py", "1.2", "1.3")
    program = f"touch {tmp_path / 'ran'}; cat"
    for key in ("filter.own.clean", "filter.own.smudge", "diff.own.textconv", "core.fsmonitor"):
        git(shop.root, "config", key, program)
    before = contents(shop.root)

    assert shop.diff("HEAD~", history=True).changed

    assert not (tmp_path / "ran").exists()
    assert contents(shop.root) == before


def test_a_mapped_base_is_not_linked_again(shop):
    cartographer.map_repo(shop.root)
    for rate in ("1.3", "1.4"):
        shop.write(f"--- shop/models.py\nRATE = {rate}\n")
        stages = []
        shop.diff(progress=lambda stage, *counts, stages=stages: stages.append(stage))
        assert stages.count("linking") == 1


def error_of(capsys, *arguments):
    assert main(["diff", *map(str, arguments)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_each_lack_has_one_line_with_its_remedy(branched, tmp_path, capsys):
    root = branched.root
    assert "no revision 'mian'" in error_of(capsys, "mian", "-C", root)
    assert "first commit" in error_of(capsys, "HEAD~^!", "-C", root)
    assert "no revision '--all'" in error_of(capsys, "-C", root, "--", "--all")

    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    assert "--unshallow" in error_of(capsys, "HEAD~", "-C", tmp_path / "shallow")

    git(root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", root.as_uri(), "partial")
    assert "partial clone" in error_of(capsys, "HEAD~", "-C", tmp_path / "partial")
    git(tmp_path / "partial", "diff", "--stat", "HEAD~")
    assert cartographer.diff_repo(tmp_path / "partial", "HEAD~").changed

    (tmp_path / "plain").mkdir()
    assert "not in a git repository" in error_of(capsys, "-C", tmp_path / "plain")
    git(tmp_path / "plain", "init")
    assert "commit first" in error_of(capsys, "-C", tmp_path / "plain")


def test_fail_on_gates_only_what_it_names(shop, capsys):
    shop.edit("shop/app.py", '"/orders"', '"/purchases"')
    arguments = ["diff", "HEAD", "-C", str(shop.root), "--json"]
    assert main([*arguments, "--fail-on", "cycles"]) == 0
    capsys.readouterr()
    assert main([*arguments, "--fail-on", "broken"]) == 1
    assert json.loads(capsys.readouterr().out)["broken"][0]["file"] == "web/orders.js"


def test_markdown_is_short_and_notifies_nobody(shop):
    shop.write("--- CODEOWNERS\n* @ann\n")
    commit(shop.root)
    shop.edit("shop/prices.py", "1.2", "1.3")
    shop.write("--- shop/<b>@ann.py\n" + "".join(f"def f{n}():\n    pass\n" for n in range(500)))
    markdown = shop.diff().to_markdown()

    assert len(markdown) < 3000
    assert "```mermaid" in markdown
    outside_code = "".join(markdown.split("`")[::2])
    assert "@ann" in markdown
    assert "@ann" not in outside_code
    assert "<b>" not in outside_code


def test_an_unpaired_backtick_notifies_nobody():
    broken = Breakage("a.js", 1, "It requests `/a`b`/@ann/#12, which is gone.", "request")
    markdown = diff_markdown(DiffData("base", "head", broken=(broken,)))
    assert "ann" in markdown
    assert "@ann" not in markdown
    assert "#12" not in markdown
