"""A model's choice of journeys, core files, first change and places."""

import json

import pytest

import cartographer
from cartographer.cli import main
from tests.model_server import ModelServer, reasons, says, text_of
from tests.narration.narrators import fields_of, writing

THINGS = [
    *("ant", "bee", "cat", "dog", "eel", "fox", "gnu"),
    *("hen", "ibex", "jay", "koi", "lark", "mole", "newt"),
]
README = "--- README.md\n# Zoo\n\nZoo keeps a register of the animals in a park.\n"
ZOO = README + "".join(
    f"""--- zoo/{thing}.py
from flask import Blueprint

from zoo.{thing}_store import keep_{thing}

pages = Blueprint("{thing}", __name__)


@pages.post("/{thing}s")
def add_{thing}(name):
    return keep_{thing}(name.strip())
--- zoo/{thing}_store.py
def keep_{thing}(name):
    with open("{thing}s.txt", "a") as register:
        register.write(name)
"""
    for thing in THINGS
)
FILES = [f"zoo/{thing}_store.py" for thing in reversed(THINGS)][:10]


@pytest.fixture
def zoo(repo):
    return repo(ZOO)


def choice(*journeys, files=FILES, first_change=2):
    journeys = journeys or [
        (f"POST /{thing}s", f"Admit a {thing}") for thing in ("koi", "cat", "hen")
    ]
    chosen = [{"start": start, "title": title} for start, title in journeys]
    return says(
        {"purpose": "Zoos.", "journeys": chosen, "core_files": files, "first_change": first_change}
    )


def mapped(folder, *script, **options):
    with ModelServer(*script, otherwise=writing()) as server:
        return cartographer.map_repo(folder, model=server.model(), **options), server


def addresses(paths):
    return [path.address for path in paths]


def test_the_map_follows_the_choice_and_says_so(zoo):
    plain = cartographer.map_repo(zoo)
    onboarding, server = mapped(zoo, choice())
    assert "register of the animals" in text_of(server.requests[0])
    assert addresses(onboarding.paths) == ["POST /kois", "POST /cats", "POST /hens"]
    assert onboarding.paths[0].title == "Admit a koi" and len(onboarding.other_paths) == 9
    assert [core.file for core in onboarding.core_files] == FILES
    assert onboarding.first_changes[0] == plain.first_changes[1]
    assert {each.about for each in onboarding.choices} == {"paths", "core_files", "first_changes"}
    topics = {passage.about for passage in onboarding.narration}
    assert {"step:0:0", "step:1:0", "step:2:1", f"file:{FILES[-1]}"} <= topics


def test_a_route_or_symbol_beyond_the_twelve_is_traced(zoo):
    plain = cartographer.map_repo(zoo)
    listed = addresses(plain.paths + plain.other_paths)
    first, second = (thing for thing in THINGS if f"POST /{thing}s" not in listed)
    onboarding, _ = mapped(zoo, choice((f"/{first}s", "One"), (f"add_{second}", "Two")))
    steps = [[step.symbol for step in path.steps] for path in onboarding.paths[:2]]
    assert steps == [[f"add_{thing}", f"keep_{thing}"] for thing in (first, second)]


def test_the_printed_setting_keeps_the_paths_without_a_model(zoo, tmp_path, capfd):
    page = tmp_path / "map.json"
    with ModelServer(choice(), otherwise=writing()) as server:
        assert main([str(zoo), "-o", str(page), *server.options]) == 0
    (line,) = (each for each in capfd.readouterr().err.splitlines() if each.startswith("journeys"))
    (zoo / "cartographer.toml").write_text(line)
    chosen = cartographer.Map.from_json(page.read_text())
    pinned = cartographer.map_repo(zoo)
    assert [path.steps for path in pinned.paths] == [path.steps for path in chosen.paths]


@pytest.mark.parametrize("name", ["map.json", "map.md"])
def test_a_chosen_map_passes_the_check_until_the_code_changes(zoo, tmp_path, name):
    mapped(zoo, choice())[0].write(tmp_path / name)
    plain = cartographer.map_repo(zoo)
    assert plain.check(tmp_path / name) == []
    (zoo / plain.core_files[0].file).unlink()
    assert cartographer.map_repo(zoo).check(tmp_path / name)


@pytest.mark.parametrize(
    "reply",
    [
        says("I like them all."),
        choice(("POST /moons", "Go"), ("ghost", "Boo"), files=["zoo/moon.py"], first_change=9),
    ],
)
def test_a_useless_reply_leaves_the_plain_map_whole(zoo, reply):
    onboarding, _ = mapped(zoo, reply, reply)
    plain = json.loads(cartographer.map_repo(zoo).to_json())
    assert json.loads(onboarding.to_json()) | {"narration": []} == plain
    assert "the ranking stands" in onboarding.usage.warnings[0] and onboarding.narration


def test_nothing_invented_enters_through_a_choice(zoo):
    journeys = [("POST /kois", "Feed the TelemetryUploader"), ("POST /cats", "`add_cat`")]
    reply = choice(
        *journeys, ("POST /moons", "Fly"), files=["zoo/moon.py", "README.md", *FILES[:8]]
    )
    onboarding, server = mapped(zoo, reply, reply)
    assert "'POST /moons'" in server.requests[1]["messages"][-1]["content"]
    assert addresses(onboarding.paths[:2]) == ["POST /kois", "POST /cats"]
    assert len(onboarding.core_files) == 10 and "add_cat" not in onboarding.paths[1].title
    assert not any(word in onboarding.to_json() for word in ("Telemetry", "moon"))


def test_pinned_journeys_and_a_task_outrank_the_model(zoo):
    onboarding, server = mapped(zoo, choice(), task="keep_eel loses names")
    assert fields_of(server.requests[0]) == ["purpose", "core_files"]
    assert "keep_eel" in [step.symbol for step in onboarding.paths[0].steps]
    (zoo / "cartographer.toml").write_text('journeys = ["POST /jays"]')
    assert mapped(zoo, choice())[0].paths[0].address == "POST /jays"


def test_a_model_that_only_reasons_is_not_asked_to_narrate(zoo):
    with ModelServer(otherwise=reasons(10**6, choice())) as server:
        onboarding = cartographer.map_repo(zoo, model=server.model(max_tokens=200_000))
    assert len(server.requests) == 2 and "--reasoning-effort" in onboarding.usage.warnings[0]


def test_no_request_is_sent_with_too_little_to_answer_from(zoo):
    with ModelServer(choice(), otherwise=writing()) as server:
        usage = cartographer.map_repo(zoo, model=server.model(max_tokens=6500)).usage
    narrating = [each for each in server.requests if "core_files" not in fields_of(each)]
    assert narrating and all(".py:" in text_of(request) for request in narrating)
    assert "budget ran out" in usage.warnings[-1]


def test_where_puts_the_models_places_first(zoo):
    index = cartographer.index_repo(zoo)
    plain = index.where("keep a name", limit=20).places
    with ModelServer(says({"places": [17, 2]})) as server:
        found = index.where("keep a name", limit=3, model=server.model())
    assert found.places == (plain[16], plain[1], plain[0])
    assert "A model chose" in found.to_text() and found.usage.calls == 1


def test_where_keeps_its_own_order_after_a_useless_reply(zoo, capfd, monkeypatch):
    query = ["where", "keep a name", "-C", str(zoo)]
    with ModelServer(otherwise=says({"places": [99]})) as server:
        monkeypatch.setenv("CARTOGRAPHER_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert main(query) == 0 and not server.requests
        plain = capfd.readouterr().out
        assert main([*query, *server.options]) == 0
    printed = capfd.readouterr()
    assert printed.out == plain and "own order stands" in printed.err


def test_a_schema_among_the_core_files_can_be_chosen_and_narrated(repo):
    schema = "--- schema.prisma\nmodel Animal {\n  id Int @id\n  name String\n}\n"
    files = ["schema.prisma", *FILES[:9]]
    onboarding, server = mapped(repo(ZOO + schema), choice(files=files))
    assert "- schema.prisma | 4 |" in text_of(server.requests[0])
    assert [core.file for core in onboarding.core_files] == files
    assert "file:schema.prisma" in {passage.about for passage in onboarding.narration}
