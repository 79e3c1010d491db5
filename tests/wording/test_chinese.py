"""In Chinese, the only English words that a reader sees are the repository's own."""

import json
import re
from html import unescape

import pytest

import cartographer
from cartographer.cli.summary import print_summary
from tests.running import TIDES, commit

# No prose of the repository's own is left to hide a word of the map's.
CODE = re.sub(r'""".*"""|description = .*', "", TIDES) + "--- legacy.pl\nprint 1;\n"
# Names of products and of things that are typed.
PROPER = "cartographer Python Perl API git fetch unshallow pip install pytest map html end"


@pytest.fixture
def index(repo):
    return cartographer.index_repo(commit(repo(CODE)), language="zh")


def english_in(text):
    def words(text):
        return set(re.findall(r"[a-z]{2,}", text.lower()))

    assert re.search("[一-鿿]", text)
    return words(text) - words(f"{CODE} {PROPER}")


def test_markdown(index):
    onboarding = index.map(task="render a row", history=True)
    for text in (index.map().to_markdown(budget=500), onboarding.to_markdown()):
        assert (
            english_in(re.sub(r"(?s)<!--.*?-->|```mermaid.*?```|`[0-9a-f]{7,}`", "", text)) == set()
        )


def test_the_page(index):
    page = re.sub(r"(?s)<(script|style)\b.*?</\1>|<!--.*?-->", "", index.map().to_html())
    labels = re.findall(r'\b(?:aria-label|title|placeholder|alt|data-more)="([^"]*)"', page)
    assert '<html lang="zh"' in page
    assert english_in(unescape(" ".join([re.sub(r"<[^>]*>", " ", page), *labels]))) == set()


def test_the_tour(index, tmp_path):
    index.map().write(tmp_path / "map.tour")
    tour = json.loads((tmp_path / "map.tour").read_text(encoding="utf-8"))
    texts = [step[field] for step in tour["steps"] for field in ("title", "description")]
    assert english_in(" ".join([tour["title"], *texts])) == set()


def test_the_prose_of_the_json(index):
    def prose(value):
        if isinstance(value, dict | list):
            return " ".join(map(prose, value.values() if isinstance(value, dict) else value))
        # A value of one word is a name, or a constant of the schema.
        return value if isinstance(value, str) and not re.fullmatch(r"[!-~]*", value) else ""

    assert english_in(prose(json.loads(index.map().to_json()))) == set()


def test_the_terminal_summary(index, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "110")
    print_summary(index.map())
    assert english_in(capsys.readouterr().out) == set()


def test_answers(index):
    answers = [index.where("row"), index.explain("row"), index.trace("main", "row")]
    assert english_in("".join(answer.to_text(source=True) for answer in answers)) == set()
