"""An application's paths: from the user's action to the table, and only what can happen."""

import pytest

import cartographer
from cartographer.errors import SettingsError
from tests.support import write_repo

NOTES = """
    --- web/package.json
    {"name": "web", "dependencies": {"react": "19"}}
    --- web/NoteEditor.jsx
    import { createNote } from "./client"
    export function NoteEditor({ draft }) {
      return <SaveButton note={draft} onDone={() => {}} />
    }
    function SaveButton({ note }) {
      return <button onClick={() => createNote(note)} />
    }
    --- web/client.js
    export function createNote(note) {
      return fetch("/api/notes", { method: "POST", body: note })
    }
    --- server/app.py
    from flask import Flask
    import auth, store

    app = Flask(__name__)

    @app.post("/api/login")
    def login(name):
        return store.find_user(name)

    @app.post("/api/notes")
    def create_note(text):
        auth.check_token(text)
        auth.require_permission(text)
        return store.insert_note(text)

    @app.get("/api/notes")
    def list_notes():
        return store.all_notes()

    @app.delete("/api/notes/<id>")
    def delete_note(id):
        return store.drop_note(id)

    @app.post("/api/notes/<id>/unpin")
    def unpin(id):
        return store.unpin_note(id)
    --- server/auth.py
    import store

    def check_token(request):
        return store.find_user(request)

    def require_permission(request):
        return store.find_user(request)
    --- server/schema.sql
    create table notes (id integer, text text, pinned integer);
    create table users (name text);
    --- server/store.py
    import sqlite3

    db = sqlite3.connect("notes.db")

    def insert_note(text):
        db.execute("insert into notes (text) values (?)", [text])

    def all_notes():
        return db.execute("select * from notes")

    def drop_note(id):
        db.execute("delete from notes where id = ?", [id])

    def unpin_note(id):
        db.execute("update notes set pinned = 0 where id = ?", [id])

    def find_user(name):
        return db.execute("select * from users where name = ?", [name])
"""


def symbols(path):
    return [step.symbol for step in path.steps]


def traced(repo, files, start):
    return symbols(cartographer.index_repo(repo(files)).trace(start))


def pinned(repo, *pins):
    settings = f"    --- cartographer.toml\n    journeys = {list(pins)}\n"
    return cartographer.map_repo(repo(NOTES + settings))


def test_the_first_path_runs_from_the_users_action_to_the_table(repo):
    path = cartographer.map_repo(repo(NOTES)).paths[0]
    assert (path.title, path.address) == ("Create a note", "POST /api/notes")
    assert path.steps[0].file == "web/NoteEditor.jsx"
    assert [step.symbol for step in path.steps if step.via == "http"] == ["create_note"]
    assert symbols(path)[-1] == "insert_note"
    assert path.ending.endswith("It writes to `notes`.")


def test_checks_of_access_take_one_step_at_most(repo):
    path = cartographer.map_repo(repo(NOTES)).paths[0]
    assert sum(step.file == "server/auth.py" for step in path.steps) <= 1
    assert "find_user" not in symbols(path)


def test_each_route_has_one_path_with_a_plain_title(repo):
    data = cartographer.map_repo(repo(NOTES))
    assert len(data.paths) == 3
    assert sorted((path.address, path.title) for path in data.paths + data.other_paths) == [
        ("DELETE /api/notes/{id}", "Delete a note"),
        ("GET /api/notes", "Browse notes"),
        ("POST /api/login", "Login"),
        ("POST /api/notes", "Create a note"),
        ("POST /api/notes/{id}/unpin", "Unpin (notes)"),
    ]


def test_a_component_is_handed_its_props(repo):
    steps = cartographer.index_repo(repo(NOTES)).trace("NoteEditor").steps
    assert (steps[1].symbol, steps[1].data) == ("SaveButton", "`note`, `onDone`")


def test_pinned_routes_and_symbols_come_first_in_their_order(repo):
    paths = pinned(repo, "DELETE /api/notes/7", "login").paths
    addresses = [path.address for path in paths]
    assert addresses == ["DELETE /api/notes/{id}", "POST /api/login", "POST /api/notes"]


def test_a_pin_that_matches_nothing_is_an_error(repo):
    with pytest.raises(SettingsError, match="journeys has 'POST /api/nowhere'"):
        pinned(repo, "POST /api/nowhere")


@pytest.mark.parametrize(("literal", "runs"), [("true", False), ("false", True)])
def test_a_literal_argument_turns_a_branch_off(repo, literal, runs):
    files = f"""
        --- main.js
        export function collect(event) {{
          return parse(event, {{ skipLookup: {literal} }})
        }}
        function parse(event, options) {{
          if (event && !options?.skipLookup) {{
            return lookUp(event)
          }}
        }}
        function lookUp(event) {{ return fetch(event) }}
    """
    assert ("lookUp" in traced(repo, files, "collect")) == runs


@pytest.mark.parametrize(("word", "step"), [("hot", "hottest"), ("newest", "latest")])
def test_a_quoted_word_chooses_among_branches(repo, word, step):
    files = f"""
        --- books.py
        def index(page):
            return render("{word}", page)
        def render(kind, page):
            if kind == "hot":
                return hottest(kind, page)
            elif kind == "rated":
                return best(kind, page)
            else:
                return latest()
        def hottest(kind, page): pass
        def best(kind, page): pass
        def latest(): pass
    """
    assert traced(repo, files, "index") == ["index", "render", step]


ARMS = {
    "a.py": "def start(x):\n if x:\n  left(x)\n else:\n  right(x)\n after(x)\n"
    "def left(x): pass\ndef right(x): pass\ndef after(x): pass",
    "a.go": "package a\nfunc start(x int) {\nswitch x {\ncase 1:\nleft(x)\ncase 2:\nright(x)\n}\n"
    "after(x)\n}\nfunc left(x int) {}\nfunc right(x int) {}\nfunc after(x int) {}",
    "a.c": "void left(int x) {}\nvoid right(int x) {}\nvoid after(int x) {}\nvoid start(int x) {\n"
    "switch (x) {\ncase 1: left(x); break;\ncase 2: right(x); break;\n}\nafter(x);\n}",
    "lib.rs": "fn left(x: u8) {}\nfn right(x: u8) {}\nfn after(x: u8) {}\nfn start(x: u8) {\n"
    "match x {\n1 => left(x),\n_ => right(x),\n}\nafter(x);\n}",
}


@pytest.mark.parametrize("file", ARMS)
def test_a_path_takes_one_arm_of_a_conditional(repo, file):
    steps = traced(repo, f"--- {file}\n{ARMS[file]}\n", "start")
    assert steps in (["start", "left", "after"], ["start", "right", "after"])


def test_nothing_follows_an_arm_that_returns(repo):
    files = """
        --- a.py
        def start(x):
            if x:
                return early(x)
            late(x)
        def early(x): pass
        def late(x): pass
    """
    assert traced(repo, files, "start") in (["start", "early"], ["start", "late"])


def test_a_path_stays_with_the_implementation_that_the_settings_default_to(repo):
    def driver(name, lines):
        body = "        row += 1\n" * lines
        return (
            f"--- {name}.py\nfrom base import Driver\nclass {name.title()}(Driver):\n"
            f"    def insert(self, row):\n{body}    def count(self, row):\n{body}"
        )

    files = (
        "--- base.py\nimport os\nfrom abc import ABC, abstractmethod\n"
        "KIND = os.environ.get('DRIVER', 'sqlite')\nclass Driver(ABC):\n"
        "    @abstractmethod\n    def insert(self, row): ...\n"
        "    @abstractmethod\n    def count(self, row): ...\n"
        "def start(driver: Driver, row):\n    driver.insert(row)\n    return driver.count(row)\n"
        + driver("mysql", 9)
        + driver("sqlite", 3)
    )
    assert traced(repo, files, "start") == ["start", "Sqlite.insert", "Sqlite.count"]


def flask_app(*routes, readme=""):
    """Each route has a handler of its name, with the same work beneath it."""
    handlers = "".join(
        f"@app.{method}({path!r})\ndef {name}(data):\n    return store.on_{name}(data)\n"
        for method, path, name in routes
    )
    store = "".join(f"def on_{name}(data):\n    return data\n" for _, _, name in routes)
    return (
        f"--- README.md\n# Demo\n\n{readme}\n--- store.py\n{store}"
        f"--- app.py\nfrom flask import Flask\nimport store\napp = Flask(__name__)\n{handlers}"
    )


def all_paths(folder):
    data = cartographer.map_repo(folder)
    return data.paths + data.other_paths


@pytest.mark.parametrize(
    ("readme", "first"),
    [
        ("Demo is a tool for invoicing your customers.", "POST /invoices"),
        ("Demo is a tool for booking your parcels in.", "POST /parcels"),
        ("Demo is a server that delivers webhooks for you.", "POST /webhooks"),
    ],
)
def test_the_first_path_is_about_what_the_readme_describes(repo, readme, first):
    routes = [("post", f"/{x}s", f"create_{x}") for x in ("webhook", "invoice", "parcel")]
    assert all_paths(repo(flask_app(*routes, readme=readme)))[0].address == first


def test_two_versions_of_a_route_have_one_path(repo):
    routes = [("post", f"/v{n}/parcels", f"create_parcel_v{n}") for n in (1, 2)]
    assert [path.title for path in all_paths(repo(flask_app(*routes)))] == ["Create a parcel"]


@pytest.mark.parametrize(
    ("path", "name", "title"),
    [
        ("/search", "index", "Search"),
        ("/parcels/new", "new", "Open the form for a parcel"),
        ("/parcels/<id>", "get_parcels", "View a parcel"),
        ("/parcels", "handle_parcels_get_all", "View parcels"),
    ],
)
def test_a_title_reads_as_a_user_would_say_it(repo, path, name, title):
    assert all_paths(repo(flask_app(("get", path, name))))[0].title == title


def test_a_path_does_not_start_at_an_unrelated_page_that_links_to_it(repo):
    link = '<a href="/parcels">Back</a>\n'
    files = flask_app(("get", "/parcels", "list_parcels")) + f"--- templates/404.html\n{link}"
    assert all_paths(repo(files))[0].steps[0].file == "app.py"
    files += f"--- templates/parcel.html\n{link}"
    assert all_paths(repo(files))[0].steps[0].file == "templates/parcel.html"


def test_a_handler_of_any_method_is_followed_into_the_arm_of_its_request(repo):
    folder = repo("""
        --- package.json
        {"name": "links", "dependencies": {"next": "14"}}
        --- components/Toolbar.jsx
        export function Remove() { return fetch("/api/links", { method: "DELETE" }) }
        export function Add() { return fetch("/api/links", { method: "POST" }) }
        --- pages/api/links.js
        import { postLink, dropLinks } from "../../lib/links"
        export default function links(req, res) {
          if (req.method === "DELETE") {
            return dropLinks(req.body, req.user)
          } else if (req.method === "POST") {
            return postLink(req.body)
          }
        }
        --- lib/links.js
        export function postLink(link) { return link }
        export function dropLinks(links, user) { return unlink(links, user) }
        function unlink(links, user) { return links }
    """)
    path = all_paths(folder)[0]
    assert (path.address, symbols(path)) == ("POST /api/links", ["Add", "links", "postLink"])


def test_a_message_is_followed_into_the_arm_of_its_variant(repo):
    folder = repo("""
        --- Cargo.toml
        [package]
        name = "notes"
        --- src/main.rs
        use std::sync::mpsc;
        enum Command { Insert, Count }
        struct Store { sender: mpsc::Sender<Command> }
        impl Store {
            fn size(&self) { self.sender.send(Command::Count); }
        }
        fn serve(inbox: mpsc::Receiver<Command>) {
            match inbox.recv().unwrap() {
                Command::Insert => save_note(),
                Command::Count => count_notes(),
            }
        }
        fn save_note() { write_note(); }
        fn write_note() {}
        fn count_notes() {}
        fn main() {
            let (sender, inbox) = mpsc::channel();
            std::thread::spawn(|| serve(inbox));
            Store { sender }.size();
        }
    """)
    path = cartographer.index_repo(folder).trace("Store.size")
    assert symbols(path) == ["Store.size", "serve", "count_notes"]


def test_a_link_on_a_page_is_not_followed(repo):
    folder = repo("""
        --- menu.tsx
        export const Menu = () => <a href="/history">History</a>;
        --- app.tsx
        import { Hono } from "hono";
        import { Menu } from "./menu";
        new Hono()
          .get("/home", function home() { return <Menu />; })
          .get("/history", function history() { return <p />; });
    """)
    assert symbols(cartographer.index_repo(folder).trace("home")) == ["home", "Menu"]


def test_what_only_a_framework_calls_has_a_path(repo):
    folder = repo("""
        --- Decoder.java
        import io.netty.channel.ChannelInboundHandlerAdapter;
        class Decoder extends ChannelInboundHandlerAdapter {
            protected void channelRead(Object message) { new Store().keep(message); }
        }
        --- Store.java
        class Store { void keep(Object position) { } }
        --- Main.java
        class Main { public static void main(String[] args) { } }
    """)
    path = all_paths(folder)[0]
    assert path.title == "A call to `Decoder.channelRead`"
    assert symbols(path) == ["Decoder.channelRead", "Store.keep"]


def test_a_main_that_loads_its_commands_by_name_gives_way_to_a_command(tmp_path):
    work = "".join(f"    hour += {n}\n" for n in range(200))
    write_repo(
        tmp_path,
        """
        --- pyproject.toml
        [project]
        name = "tides"
        scripts = { tides = "main:main" }
        --- main.py
        from importlib import import_module

        def main():
            import_module(choose_command(input())).command()

        def choose_command(word):
            return word.lower()
        --- predict.py
        import click
        from tables import height

        @click.command("predict")
        def command():
            print(height(3))
        """,
    )
    (tmp_path / "tables.py").write_text(f"def height(hour):\n{work}    return hour\n")
    first = cartographer.map_repo(tmp_path).paths[0]
    assert [step.symbol for step in first.steps] == ["command", "height"]


def test_an_address_that_a_handler_only_builds_is_not_requested(repo):
    shop = """
        --- routes/web.php
        <?php
        use Illuminate\\Support\\Facades\\Route;
        Route::get("/items", [Items::class, "index"]);
        Route::get("/wipe", [Items::class, "wipe"])->name("wipe");
        --- app/Items.php
        <?php
        class Items {
            function index() { return $this->describe(); }
            function describe() { return [file_get_contents("items"), route("wipe")]; }
            function wipe() { file_put_contents("items", ""); }
        }
    """
    index = cartographer.index_repo(repo(shop))
    assert [link.label for link in index.links] == ["GET /wipe"]
    assert symbols(index.trace("GET /items")) == ["Items.index", "Items.describe"]


def test_procedures_and_jobs_have_true_titles(repo):
    files = """
        --- schema.sql
        create table notes (text text);
        --- app.py
        import sqlite3
        from celery import shared_task
        from flask import Flask
        app, db = Flask(__name__), sqlite3.connect("notes.db")
        @app.post("/notes.titles")
        def titles():
            return db.execute("select * from notes")
        @shared_task
        def sync_notes_task():
            return keep()
        def keep():
            db.execute("insert into notes values ('')")
    """
    titles = {path.address: path.title for path in cartographer.map_repo(repo(files)).paths}
    assert titles["sync_notes_task"] == "Sync notes"
    assert titles["POST /notes.titles"] == "Titles"
