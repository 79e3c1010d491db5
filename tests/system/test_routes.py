"""Routes and links, through the map, the queries and the command."""

import json
import subprocess

import pytest

import cartographer
from cartographer.cli import main

NOTES = """
    --- server/app.py
    from flask import Flask
    app = Flask(__name__)
    def store(text): return text
    @app.post("/api/notes")
    def add(): return store("x")
    @app.get("/api/notes")
    def everything(): return []
    @app.get("/api/notes/<int:key>")
    def show(key): return key
    @app.get("/api/notes/recent")
    def recent(): return []
    --- client/api.py
    import requests
    def save(): return requests.post("http://localhost:5000/api/notes")
    def load(key): return requests.get(f"http://notes/api/notes/{key}?full=1")
    def lost(): return requests.delete("/api/drafts")
    def theirs(): return requests.get("https://partner.example/api/notes")
    --- tests/test_notes.py
    import requests
    def test_adding(): requests.post("/api/notes")
"""


@pytest.fixture
def notes(repo):
    return cartographer.index_repo(repo(NOTES))


def test_the_map_has_every_route_and_counts_the_requests(notes):
    onboarding = notes.map()
    assert [(r.method, r.path, r.symbol) for r in onboarding.routes] == [
        ("GET", "/api/notes", "everything"),
        ("POST", "/api/notes", "add"),
        ("GET", "/api/notes/recent", "recent"),
        ("GET", "/api/notes/{key}", "show"),
    ]
    requests = onboarding.requests
    assert (requests.matched, requests.foreign) == (2, 1)
    assert [(r.method, r.address, r.line) for r in requests.unmatched] == [
        ("DELETE", "/api/drafts", 4)
    ]
    for page in (onboarding.to_markdown(), onboarding.to_html()):
        assert "2 of 3 outgoing requests were matched" in page and "drafts" in page


def test_the_command_filters_routes_and_names_their_clients_and_tests(repo, capsys):
    assert main(["routes", "post", "notes", "-C", str(repo(NOTES)), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    (route,) = answer["routes"]
    assert [client["symbol"] for client in route["clients"]] == ["save"]
    assert [test["symbol"] for test in route["tests"]] == ["test_adding"]
    assert answer["total"] == 4


@pytest.mark.parametrize(
    ("address", "handler"),
    [
        ("POST /api/notes", "add"),
        ("get /api/notes/", "everything"),
        ("/api/notes/7", "show"),
        ("/api/notes/:id", "show"),
        ("http://localhost:5000/api/notes/recent?page=2", "recent"),
    ],
)
def test_explain_takes_an_address(notes, address, handler):
    assert notes.explain(address).symbol == handler


def test_an_address_with_two_methods_asks_which(notes):
    with pytest.raises(cartographer.TargetError, match="'GET /api/notes', 'POST /api/notes'"):
        notes.explain("/api/notes")


def test_trace_and_explain_cross_a_link_and_say_how(notes):
    steps = notes.trace("save", "store").steps
    assert [(step.symbol, step.via, step.label) for step in steps] == [
        ("save", "call", ""),
        ("add", "http", "POST /api/notes"),
        ("store", "call", ""),
    ]
    assert "save  client/api.py:2  [http: POST /api/notes]" in notes.explain("add").to_text()


def test_a_folder_of_clones_is_one_system(repo):
    folder = repo(NOTES)
    for clone in ("server", "client"):
        subprocess.run(["git", "init", "-q", folder / clone], check=True)
    links = {(link.caller, link.callee) for link in cartographer.index_repo(folder).links}
    assert ("client/api.py::save", "server/app.py::add") in links


def test_a_schema_gives_a_procedure_its_full_name_and_its_gateway_routes(repo):
    folder = repo("""
        --- .cartographer/frameworks/rpc.toml
        name = "Own"
        language = "python"
        [[receiver]]
        subclass = "*.ShelfServicer"
        member = "*"
        via = "rpc"
        key = "Shelf/${@name}"
        --- shelf.proto
        syntax = "proto3";
        package library.v1;
        service Shelf {
          // rpc Burn(Book) returns (Book);
          rpc GetBook(Book) returns (Book) {
            option (google.api.http) = {
              get: "/v1/{name=shelves/*/books/*}"
              additional_bindings { post: "/v1/books:find" }
            };
          }
        }
        --- server.py
        from generated import ShelfServicer
        class Shelf(ShelfServicer):
            def get_book(self, request): return request
            def helper(self): return 1
    """)
    assert [(r.method, r.path, r.symbol) for r in cartographer.map_repo(folder).routes] == [
        ("RPC", "/library.v1.Shelf/GetBook", "Shelf.get_book"),
        ("POST", "/v1/books:find", "Shelf.get_book"),
        ("GET", "/v1/shelves/{shelf}/books/{book}", "Shelf.get_book"),
    ]


def test_trace_takes_the_namesake_that_the_start_reaches(repo):
    index = cartographer.index_repo(repo(NOTES + "    --- server/old.py\n    def store(): pass\n"))
    assert index.trace("save", "store").steps[-1].file == "server/app.py"


def test_a_path_starts_at_a_client_of_a_handler_that_only_passes_the_request_on(repo):
    folder = repo("""
        --- server/app.py
        from flask import Flask
        import notes
        app = Flask(__name__)
        app.add_url_rule("/v1/notes", view_func=notes.create_note, methods=["POST"])
        @app.post("/v2/notes")
        def create_note(): return notes.create_note()
        --- server/notes.py
        import sqlite3
        def create_note(): return insert()
        def insert(): sqlite3.connect("notes.db").execute("insert into note values (1)")
        --- client/api.py
        import requests
        def save(): return requests.post("/v2/notes")
        --- cartographer.toml
        journeys = ["POST /v1/notes"]
    """)
    steps = cartographer.map_repo(folder).paths[0].steps
    assert [step.symbol for step in steps] == ["save", "create_note", "create_note", "insert"]


def test_a_value_behind_a_long_chain_of_methods_is_read(repo):
    chain = "".join(f"    def m{n}(self): return self.m{n + 1}()\n" for n in range(45))
    folder = repo(
        "--- app.py\nimport flask, other\napp = flask.Flask(__name__)\n"
        f"class Chain:\n{chain}    def m45(self): return other.page()\n"
        "Chain().m0().path = '/a'\n"
        "@app.get(other.page().path)\ndef show(): return 1\n"
    )
    assert [route.symbol for route in cartographer.map_repo(folder).routes] == ["show"]


def test_many_migrations_are_not_called_unread_source(repo):
    sql = "".join(f"--- db/{n}.sql\ncreate table t{n} (id int);\n" for n in range(9))
    onboarding = cartographer.map_repo(repo("--- app.py\nprint(1)\n" + sql))
    assert (onboarding.coverage.notice, len(onboarding.entities)) == ("", 9)


def test_a_vendored_library_is_no_client(repo):
    library = """    --- vendor/sdk/client.py
    import requests
    def ping(): return requests.post("/api/notes")
"""
    routes = cartographer.index_repo(repo(NOTES + library)).routes("POST").routes
    assert [client.file for route in routes for client in route.clients] == ["client/api.py"]


def test_a_request_from_a_test_among_the_source_is_not_counted(repo):
    folder = repo("""
        --- Cargo.toml
        [package]
        name = "notes"
        --- src/main.rs
        use axum::{routing::get, Router};
        async fn list() {}
        async fn ping() { reqwest::get("http://localhost/notes").await; }
        fn main() { Router::new().route("/notes", get(list)); }
        #[tokio::test]
        async fn missing() { reqwest::get("http://localhost/drafts").await; }
    """)
    requests = cartographer.map_repo(folder).requests
    assert (requests.matched, requests.unmatched) == (1, ())


def test_a_route_that_extends_a_test_type_of_another_file_is_not_listed(repo):
    folder = repo("""
        --- Cargo.toml
        [package]
        name = "notes"
        --- src/main.rs
        mod stub;
        #[cfg(test)]
        pub struct Fake;
        fn main() {}
        --- src/stub.rs
        use axum::{routing::get, Router};
        use crate::Fake;
        async fn list() {}
        impl Fake { fn router() -> Router { Router::new().route("/fake", get(list)) } }
        fn router() -> Router { Router::new().route("/notes", get(list)) }
    """)
    assert [route.path for route in cartographer.map_repo(folder).routes] == ["/notes"]
