"""Redaction is applied where text leaves: to each result of the API, and to each prompt."""

from functools import cached_property

import pytest
from msgspec import Struct

import cartographer
from cartographer.agent import Tool
from cartographer.api.redacting import redacting
from cartographer.records.layout import Command
from cartographer.redaction import Redactor
from tests.agent.goals import GOOD, Look, agent_of, goal
from tests.model_server import ModelServer, calls
from tests.running import COMMAND, run

SECRET = "Fake4zh9"
SHOP = f'''
--- pyproject.toml
[project]
name = "shop"
description = "A shop whose demo account opens with {SECRET} today."
--- shop2go/cli.py
def load2cart():
    """Open the \x1b[31m database with {SECRET} in `load2cart`."""
    return ("root", "{SECRET}", "shop2go")


def main():
    return load2cart()


if __name__ == "__main__":
    main()
'''


class Setting(Struct, frozen=True):
    name: str
    default: str | None


class Route(Struct, frozen=True):
    path: str
    file: str
    symbol: str
    remarks: tuple[str, ...] = ()


def test_no_result_repeats_a_secret(repo):
    index = cartographer.index_repo(repo(SHOP))
    results = [index.map(), index.map(task="load2cart"), index.where("database")]
    results += [index.explain("load2cart"), index.trace("main")]
    for text in [*(result.to_json() for result in results), index.read("shop2go/cli.py")]:
        assert SECRET not in text
        assert "[redacted]" in text
    assert index.explain("load2cart").summary.endswith("[redacted] in `load2cart`.")
    assert '"[redacted]", "shop2go")' in index.read("shop2go/cli.py")


def test_an_excerpt_below_a_long_docstring_still_knows_what_is_prose(repo):
    source = '"""\n' + "Words.\n" * 150 + f'"""\ndef f(x2offset):\n    """Try {SECRET}."""\n'
    index = cartographer.index_repo(repo(f"--- a.py\n{source}"))
    assert index.read("a.py", 154).endswith('"""Try [redacted]."""\n')


def test_a_new_member_is_redacted_without_asking():
    @redacting(exempt=())
    class Queries:
        _redactor = Redactor()

        def method(self):
            return Route("/", "a.py", "f", (f"Try {SECRET}.",))

        computed = property(method)
        kept = cached_property(method)

    queries = Queries()
    assert {queries.method(), queries.computed, queries.kept} == {
        Route("/", "a.py", "f", ("Try [redacted].",))
    }


def test_names_and_addresses_survive():
    route = Route("/v1/{id}/password:reset2fa", f"migrations/{'0a1b' * 8}.py", "Xk9Auth2.go4it")
    records = [route, Setting("AUTH0X_S3KEY", None)]
    assert Redactor().record(records) == records


@pytest.mark.parametrize(
    ("name", "default", "shown"),
    [
        ("POSTGRES_PASSWORD", "postgres", "[redacted]"),
        ("spring.datasource.password", "shop", "[redacted]"),
        ("SECRET_KEY", 'change "me" now', "[redacted]"),
        ("ZUGANG", "swordfish", "[redacted]"),
        ("DATABASE_URL", "postgres://ann:shop@db/shop", "postgres://ann:[redacted]@db/shop"),
        ("DATABASE_HOST", "localhost", "localhost"),
        ("DISABLE_PASSWORD", "false", "false"),
        ("PASSWORD_ITERATIONS", "600000", "600000"),
        ("SECRET_KEY", "", ""),
    ],
)
def test_a_default_is_hidden_if_it_could_be_a_credential(name, default, shown):
    assert Redactor().record(Setting(name, default)) == Setting(name, shown)


def test_a_secret_is_not_shown_in_an_address_that_is_built_from_it(repo):
    folder = repo("""
        --- app.py
        import os, flask, requests
        app = flask.Flask(__name__)
        API_TOKEN, PASSWORD, RESET_PASSWORD = "welcome", "swordfish", "reset-password"
        UPSTREAM = os.environ.get("UPSTREAM", f"http://db/{PASSWORD}")
        LOGIN = os.environ.get("LOGIN", API_TOKEN)
        @app.get("/hook/" + API_TOKEN)
        def hook(): ...
        @app.get(f"/{RESET_PASSWORD}")
        def reset():
            requests.get(f"http://localhost/hook/{API_TOKEN}")
            requests.get("http://bot/{}/send".format(API_TOKEN))
            requests.get("http://bot/keys/Fake4zh9/send")
            requests.get("http://hunter@bot/")
    """)
    index = cartographer.index_repo(folder)
    assert [route.path for route in index.routes().routes] == ["/hook/…", "/reset-password"]
    assert [link.label for link in index.links] == ["GET /hook/…"]
    data = index.map()
    for text in (data.to_json(), data.to_html(), index.to_json(), index.routes().to_json()):
        assert not [each for each in ("welcome", "swordfish", SECRET, "hunter") if each in text]


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("DB_PASSWORD=shop pip install .", "DB_PASSWORD=[redacted] pip install ."),
        ("CI=1 ZUGANG=swordfish pytest", "CI=1 ZUGANG=[redacted] pytest"),
        ("RAILS_ENV=test bin/rails db:setup", "RAILS_ENV=test bin/rails db:setup"),
    ],
)
def test_a_command_loses_its_secret_and_nothing_else(command, shown):
    assert Redactor().record(Command("run", command, "README.md")).command == shown


def test_no_part_of_a_goal_brings_a_secret_into_a_prompt():
    text = f"It opens with {SECRET}."
    complaints = iter([text, None])
    careless = goal(
        material=lambda room: text,
        pinned=lambda: text,
        tools=[Tool("look", "Look.", Look, lambda call: text)],
        check=lambda reply, seen: next(complaints),
    )
    with ModelServer(calls("look", name="a"), GOOD, GOOD) as server:
        agent_of(server).run(careless)
    assert SECRET not in str(server.requests)
    assert str(server.requests[-1]).count("[redacted]") == 4


@pytest.mark.parametrize(
    "query", [("explain", "load2cart"), ("where", "database"), ("trace", "main")]
)
def test_piped_output_holds_no_escape_code(repo, query):
    result = run(*COMMAND, *query, "--source", cwd=repo(SHOP))
    assert b"load2cart" in result.stdout
    assert b"\x1b" not in result.stdout
