"""A repository's own framework files."""

import re
from pathlib import Path

import pytest

import cartographer
from cartographer import frameworks
from cartographer.errors import SettingsError
from cartographer.frameworks.filters import FILTERS
from cartographer.system.plugins.python import layers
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
        (f"imports = {['{a,b}' * 10] * 20}", "more than 20,000 names"),
        (f'[[route]]\ncall = "a"\npath = "{"{" * 2001}"', "longer than 2,000 characters"),
        ('plugin = "os"', "only built-in files"),
        ("[[route]", "line 3"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_file_is_named_with_its_fault(repo, rule, complaint):
    folder = with_rules(repo("--- a.py\nx = 1\n"), f'name = "Own"\nlanguage = "python"\n{rule}')
    with pytest.raises(SettingsError, match=f"{RULES}.*{complaint}"):
        cartographer.index_repo(folder)


def test_a_rule_that_fails_costs_only_that_place(repo, monkeypatch):
    monkeypatch.setitem(FILTERS, "lower", lambda text: {"/HOME": "/home"}[text])
    folder = repo("""
        --- odd.py
        @page("/ODD")
        def odd(): ...
        --- views.py
        @page("/HOME")
        def home(): ...
    """)
    rules = 'name = "Own"\nlanguage = "python"\n[[route]]\ndecorator = "*.page"\n'
    with pytest.warns(RuntimeWarning, match="rule failed: KeyError"):
        data = cartographer.map_repo(with_rules(folder, rules + 'path = "${0:lower}"'))
    assert [route.path for route in data.routes] == ["/home"]
    assert [group.examples for group in data.coverage.skipped] == [("odd.py",)]


@pytest.mark.parametrize(("hook", "place"), [("amend", "net.py"), ("find", ".")])
def test_a_plugin_that_fails_leaves_the_rest_of_the_map(repo, monkeypatch, hook, place):
    monkeypatch.setattr(layers, hook, lambda *given: 1 / 0, raising=False)
    folder = repo("--- net.py\nimport os, torch\nos.environ['DEVICE']\n")
    with pytest.warns(RuntimeWarning, match="ZeroDivisionError"):
        data = cartographer.map_repo(folder)
    assert [setting.name for setting in data.configuration] == ["DEVICE"]
    assert [group.examples for group in data.coverage.skipped] == [(place,)]
