"""A repository's own framework files."""

import re
from pathlib import Path

import pytest

import cartographer
from cartographer import frameworks
from cartographer.errors import SettingsError
from tests.frameworks.test_examples import found_in

MANUAL = Path(__file__).parents[2] / "docs/frameworks.md"
RULES = ".cartographer/frameworks/own.toml"


def with_rules(folder, text):
    (folder / RULES).parent.mkdir(parents=True, exist_ok=True)
    (folder / RULES).write_text(text, encoding="utf-8")
    return folder


def test_the_manuals_example_works_as_a_repositorys_own_file(repo):
    text = re.search(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    (example,) = frameworks.parse(text).example
    found = found_in(cartographer.index_repo(with_rules(repo(example.files), text)))
    assert (found["routes"], found["links"]) == ({*example.routes}, {*example.links})


def test_rules_name_the_repositorys_own_code_and_an_edit_parses_nothing_again(repo):
    folder = repo("""
        --- web.py
        def page(path): return lambda view: view
        --- views.py
        from web import page
        @page("/home")
        def home(): ...
    """)
    rules = 'name = "Own"\nlanguage = "python"\n[[route]]\ndecorator = "web.py::page"\npath = "%s"'
    index = cartographer.index_repo(with_rules(folder, rules % "${0}"))
    assert found_in(index)["routes"] == {"/home -> home"}

    parsed = []
    index = cartographer.index_repo(
        with_rules(folder, rules % "/v2${0}"),
        progress=lambda stage, done, total: parsed.append(total * (stage == "parsing")),
    )
    assert found_in(index)["routes"] == {"/v2/home -> home"}
    assert not any(parsed)


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ('[[route]]\ncall = "a"\npaht = "x"', r"unknown field `paht`.*route\[0\]"),
        ('[[route]]\npath = "x"', "a rule needs one of call"),
        ('[[route]]\ncall = "a"\npath = "${0"', "expected `}`"),
        ('[[route]]\ncall = "a"\nhandler = "@nope"', "no step `@nope`"),
        ('[[route]]\ncall = "a"\npath = "${0:shout}"', "no filter `shout`"),
        ('[[route]]\ncall = "a"\npath = "${0:strip}"', "the filter `strip`"),
        ('[[route]]\ncall = "a"\nhandler = "@parameter(x)"', "takes a position"),
        (f'[[route]]\ncall = "{"{a,b}" * 40}"', "more than 2,000 names"),
        ('plugin = "os"', "only built-in files"),
        ("[[route]", "line 3"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(repo, rule, complaint):
    folder = with_rules(repo("--- a.py\nx = 1\n"), f'name = "Own"\nlanguage = "python"\n{rule}')
    with pytest.raises(SettingsError, match=f"{RULES}.*{complaint}"):
        cartographer.index_repo(folder)
