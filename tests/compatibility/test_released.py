"""What version 0.1.0 wrote still opens whole. record.py made the fixtures; never edit them."""

import json
from pathlib import Path

import httpx
import msgspec
import pytest

import cartographer
from cartographer.agent.budget import Budget
from cartographer.agent.endpoint import Endpoint
from cartographer.agent.trace import Trace
from cartographer.agent.wire import Request
from cartographer.storage.replies import ReplyStore
from tests.compatibility.record import PROJECT

RELEASED = Path(__file__).with_name("0.1.0")


def fixture(name):
    return (RELEASED / name).read_text(encoding="utf-8")


def as_far_as(old, new):
    """`new` without the fields that were added since `old` was written."""
    if isinstance(old, dict):
        return {key: as_far_as(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.parametrize("name", ["map.json", "with-settings.json"])
def test_map_json_keeps_every_value_and_can_be_shown(name):
    onboarding = cartographer.Map.from_json(fixture(name))
    old = json.loads(fixture(name))
    assert as_far_as(old, json.loads(onboarding.to_json())) == old
    for text in (onboarding.to_html(), onboarding.to_markdown()):
        assert "Tide tables for small harbours." in text
        assert all(passage["text"] in text for passage in old["narration"])


@pytest.mark.parametrize("file", ["cartographer.toml", "pyproject.toml"])
def test_every_setting_has_the_effect_that_it_had(repo, file):
    root = repo(PROJECT)
    with (root / file).open("a") as settings:
        settings.write("[tool.cartographer]\n" * (file == "pyproject.toml"))
        settings.write(fixture("cartographer.toml"))
    old = cartographer.Map.from_json(fixture("with-settings.json"))
    index = cartographer.index_repo(root)
    new = index.map()

    assert (new.language, new.project.focus) == (old.language, old.project.focus) == ("zh", "tides")
    assert new.entrypoints[0].symbol == old.entrypoints[0].symbol == "Table.heights"
    roles = {each.path: each.role for each in index.files}
    assert (roles["tests/harbour.py"], "tides/draft.py" in roles) == ("source", False)
    narrated = index.map(model=cartographer.Model("any", dry_run=True))
    assert "Heights are in metres." in "".join(narrated.usage.unsent)


def test_each_stored_reply_answers_the_request_that_bought_it(monkeypatch):
    monkeypatch.delattr(httpx, "Client")  # The server that was recorded is gone.
    recorded = json.loads(fixture("requests.json"))
    model = cartographer.Model("scripted", base_url=recorded["base_url"])
    endpoint = Endpoint(
        model, model.name, None, Budget(10**6), ReplyStore(RELEASED), Trace(None, "")
    )

    replies = []
    for body in recorded["requests"]:
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        request = Request(body["model"], body["messages"], body.get("tools", []), schema)
        replies.append(json.loads(msgspec.json.encode(endpoint.complete(request, None, "")[0])))

    stored = [json.loads(file.read_bytes()) for file in RELEASED.glob("replies-1/*.json")]
    assert len(stored) == len(replies) > 0
    for old in stored:
        assert any(all(reply[field] == old[field] for field in old) for reply in replies)


@pytest.mark.parametrize("name", ["map.md", "shortened.md", "chinese.md"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markdown_gains_markers_and_keeps_its_notes(repo, name, newline):
    root = repo(PROJECT)
    notes = "\n- Ask Ann about `ports`.\n\n## About this map\n\nIt is useful.\n"
    (root / name).write_text(fixture(name) + notes, encoding="utf-8", newline=newline)
    onboarding = cartographer.map_repo(root)
    onboarding.write(root / name)
    expected = (onboarding.to_markdown() + notes).replace("\n", newline)
    assert (root / name).read_bytes() == expected.encode()


def test_notes_inside_an_unmarked_map_are_saved(repo):
    root = repo(PROJECT)
    edited = fixture("map.md").replace("## The areas", "Ask Ann.\n\n## The areas")
    (root / "MAP.md").write_text(edited, "utf-8")
    for _ in range(2):
        cartographer.map_repo(root).write(root / "MAP.md")
        assert (root / "MAP.md.0.1.0.bak").read_text("utf-8") == edited


def test_markdown_whose_end_cannot_be_told_is_left_alone(repo):
    root = repo(PROJECT)
    (root / "MAP.md").write_text(fixture("map.md").replace("About this map", "My notes"), "utf-8")
    with pytest.raises(cartographer.OutputError, match="mark a region"):
        cartographer.map_repo(root).write(root / "MAP.md")
