"""What holds for every format, and the two that are JSON."""

import json
import re
from html import unescape
from pathlib import Path

import jsonschema
import pytest
from msgspec.structs import replace

from cartographer.errors import UsageError
from cartographer.rendering import (
    FORMATS,
    Options,
    differences,
    is_ours,
    json_schema,
    read_json,
    render,
)
from cartographer.wording import Wording
from tests.rendering.samples import EMPTY, TIDES, with_markup
from tests.rendering.shop import SHOP

SCHEMA = Path(__file__).parents[2] / "docs" / "map.schema.json"
WITHOUT_A_CORE_FILE = replace(TIDES, core_files=TIDES.core_files[:1])


@pytest.mark.parametrize("format", FORMATS.values())
class TestEveryFormat:
    @pytest.mark.parametrize("data", [TIDES, EMPTY, with_markup()], ids=["full", "empty", "markup"])
    def test_an_output_is_recognised_and_current(self, format, data):
        text = render(data, format)
        for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
            assert is_ours(saved)
            assert differences(saved, data) == []

    def test_moved_lines_and_a_new_order_leave_it_current(self, format):
        moved = read_json(re.sub(r'("lines?": )', r"\g<1>1", render(TIDES, "json")))
        moved = replace(moved, core_files=moved.core_files[::-1], narration=())
        assert differences(render(TIDES, format), moved) == []

    def test_a_new_core_file_leaves_it_current(self, format):
        assert differences(render(WITHOUT_A_CORE_FILE, format), TIDES) == []


@pytest.mark.parametrize("format", ["html", "markdown", "tour"])
def test_every_word_of_the_maps_own_comes_from_the_catalogue(format, monkeypatch):
    monkeypatch.setattr(Wording, "say", lambda *arguments, **values: "言")
    text = render(TIDES, format)
    if format == "tour":
        text = " ".join(
            stop["title"] + " " + stop["description"] for stop in json.loads(text)["steps"]
        )
    labels = re.findall(r'(?:aria-label|placeholder)="(.*?)"', text)
    unseen = r"<(style|script).*?</\1>|```mermaid.*?```|\]\(.*?\)|<wbr>"
    shown = unescape(re.sub(r"<.*?>", " ", re.sub(unseen, "", text, flags=re.DOTALL)))
    from_the_data = render(TIDES, "json")
    words = re.findall("[A-Za-z]+", " ".join([shown, *labels]))
    assert {word for word in words if word not in from_the_data} == set()


def test_a_shortened_map_can_still_be_checked():
    text = render(TIDES, "markdown", Options(budget=200))
    assert is_ours(text)
    assert differences(text, TIDES) == []
    assert differences(text, EMPTY)


def test_a_document_that_holds_a_map_is_checked_but_is_not_ours():
    readme = f"# Tides\n\n{render(TIDES, 'markdown', Options(nested=True))}\nMore.\n"
    assert not is_ours(readme)
    assert differences(readme, TIDES) == []


@pytest.mark.parametrize(
    "text", ["", "# Notes", "<!doctype html>", "[]", '{"format": 1}', '{"title": "", "steps": []}']
)
def test_other_files_are_not_ours(text):
    assert not is_ours(text)
    assert differences(text, TIDES) == ["it holds no map that cartographer wrote"]


@pytest.mark.parametrize("data", [TIDES, SHOP], ids=["tool", "application"])
def test_json_is_read_back_whole(data):
    assert read_json(render(data, "json")) == data


def test_a_symbol_takes_one_line_of_the_json():
    lines = [line for line in render(SHOP, "json").splitlines() if '"end_line"' in line]
    assert [json.loads(line.rstrip(","))["symbol"] for line in lines] == [
        symbol.symbol for symbol in SHOP.symbols
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<html>", "not a cartographer map: JSON is malformed"),
        ('{"format": 2}', "has format 2"),
        ('{"format": 1}', "missing required field `language`"),
        (render(TIDES, "json").replace('"line": 10', '"line": "x"'), r"entrypoints\[0\].line"),
        (render(TIDES, "json").replace('"caller": 1', '"caller": 9'), "earlier step"),
        (render(SHOP, "json").replace('"file":0', '"file":99'), "not listed"),
    ],
    ids=["html", "newer", "incomplete", "mistyped", "inconsistent", "dangling"],
)
def test_bad_json_is_refused_with_its_cause(text, message):
    with pytest.raises(UsageError, match=message):
        read_json(text)


def test_the_published_schema_is_current_and_describes_the_json():
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    current = json.loads(json.dumps(json_schema()))
    assert schema == current, "docs/formats.md has the command that writes the schema"
    jsonschema.validate(json.loads(render(TIDES, "json")), schema)


def test_a_tour_follows_the_path_to_its_end():
    introduction, *stops = json.loads(render(TIDES, "tour"))["steps"]
    assert "Tide tables" in introduction["description"]
    assert [(stop["file"], stop["line"]) for stop in stops[:6]] == [
        *((step.file, step.line) for step in TIDES.paths[0].steps),
        ("tides/report.py", 4),
    ]


def test_a_tour_holds_nothing_that_codetour_would_run():
    for stop in json.loads(render(with_markup(), "tour"))["steps"]:
        assert stop.keys() <= {"title", "file", "line", "description"}
        assert not re.search(r">>|command:|\{\{|\]\(", stop["title"] + stop["description"])
