"""Data paths, traced through small real repositories."""

import random

import pytest

import cartographer
from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.paths.tracer import Tracer
from cartographer.records.files import File
from cartographer.records.graph import Call, Graph, Symbol

COMPILER = """
    --- pyproject.toml
    [project]
    name = "tally"
    scripts = { tally = "tally.cli:main" }
    --- tally/__init__.py
    --- tally/cli.py
    from tally.check import check
    from tally.emit import emit
    from tally.parse import parse
    from tally.support import log_start, recover

    def main(text):
        log_start(text)
        try:
            tree = parse(text)
        except ValueError:
            tree = recover(text)
        check(tree)
        return emit(tree, "out.txt")
    --- tally/parse.py
    def parse(text):
        "Turn text into a tree. Nothing is checked yet."
        tree = []
        for token in tokenize(text):
            tree.append(token)
        return tree

    def tokenize(text):
        for word in text.split():
            if word:
                yield word.lower()
    --- tally/check.py
    def check(tree):
        for node in tree:
            if not node:
                raise ValueError(node)
    --- tally/emit.py
    def emit(tree, target):
        with open(target, "w") as output:
            output.write(" ".join(tree))
        return len(tree)
    --- tally/support.py
    def log_start(text):
        print("starting")
        print(len(text))

    def recover(text):
        words = text.split()
        return words[:1]
"""


def outline(path):
    """The steps' names, each indented beneath its caller."""
    depths = []
    for step in path.steps:
        depths.append(0 if step.caller is None else depths[step.caller] + 1)
    return [" " * depth + step.symbol for depth, step in zip(depths, path.steps, strict=True)]


def test_a_path_is_a_tree_in_running_order_without_logging_or_recovery(repo):
    [path] = cartographer.map_repo(repo(COMPILER)).paths
    assert outline(path) == ["main", " parse", "  tokenize", " check", " emit"]


def test_a_step_shows_its_definition_its_call_and_its_data(repo):
    step = cartographer.map_repo(repo(COMPILER)).paths[0].steps[1]
    assert (step.file, step.line) == ("tally/parse.py", 1)
    assert (step.called_at.file, step.called_at.line) == ("tally/cli.py", 9)
    assert step.data == "`text`"
    assert step.summary == "Turn text into a tree."
    assert "tree = parse(text)" in step.excerpt.text


def test_a_path_ends_where_the_users_own_code_takes_over(repo):
    folder = repo("""
        --- pyproject.toml
        [project]
        name = "hooks"
        --- hooks/__init__.py
        class Runner:
            def __init__(self, action):
                self.action = action

            def run(self, line):
                options = self.parse(line)
                return self.invoke(options)

            def parse(self, line):
                return line.split()

            def invoke(self, options):
                return self.action(options)
    """)
    path = cartographer.map_repo(folder).paths[0]
    assert outline(path) == ["Runner.run", " Runner.parse", " Runner.invoke"]
    assert "`self.action`" in path.ending
    assert (path.ending_step, path.ending_line) == (2, 13)


def test_a_route_is_followed_through_its_service_to_the_database(repo):
    folder = repo("""
        --- shop/__init__.py
        --- shop/web.py
        from flask import Flask
        from shop.service import place_order

        app = Flask(__name__)

        @app.get("/health")
        def health():
            return "ok"

        @app.post("/orders/<item>")
        def create_order(item):
            return place_order(item)
        --- shop/service.py
        from shop.store import save

        def place_order(item):
            if not item:
                raise ValueError(item)
            return save(item)
        --- shop/store.py
        import sqlite3

        def save(item):
            connection = sqlite3.connect("shop.db")
            connection.execute("insert into orders values (?)", (item,))
    """)
    path = cartographer.map_repo(folder).paths[0]
    assert (path.title, path.address) == ("Create an order", "POST /orders/{item}")
    assert outline(path) == ["create_order", " place_order", "  save"]
    assert "database" in path.ending


def test_a_node_calls_back_the_visitor_that_is_at_work(repo):
    folder = repo("""
        --- tree.py
        class Visitor:
            def visit_leaf(self, leaf): ...

        class Leaf:
            def accept(self, visitor: Visitor):
                return visitor.visit_leaf(self)

        class Counter(Visitor):
            def run(self, leaf: Leaf):
                return leaf.accept(self)

            def visit_leaf(self, leaf):
                return 1

        class Printer(Visitor):
            def visit_leaf(self, leaf):
                print("<")
                print(leaf)
                print(">")

        def main():
            Counter().run(Leaf())

        if __name__ == "__main__":
            main()
    """)
    steps = cartographer.map_repo(folder).paths[0].steps
    assert [step.symbol for step in steps[-2:]] == ["Leaf.accept", "Counter.visit_leaf"]


def test_a_much_used_function_is_followed_into_the_wrapper_that_its_file_made(repo):
    core = """
        --- wrapping.py
        def guard(step):
            def inner(request):
                return step(request)
            return inner
        --- core.py
        from wrapping import guard

        class Handler:
            def __init__(self):
                self.chain = guard(self.route)

            def respond(self, request):
                return self.chain(request)

            def route(self, request):
                return request
        --- serve.py
        from core import Handler

        if __name__ == "__main__":
            Handler().respond("/")
    """
    user = """
        --- {}.py
        from core import Handler

        def use(handler: Handler):
            handler.respond("/")
    """
    folder = repo(core + "".join(map(user.format, ["one", "two", "three"])))
    steps = cartographer.map_repo(folder).paths[0].steps
    assert [step.symbol for step in steps[-2:]] == ["guard.inner", "Handler.route"]


def test_code_that_calls_nothing_has_no_path(repo):
    assert cartographer.map_repo(repo("--- limits.py\nMOST = 3\n")).paths == ()


def tracer_of(sizes, calls):
    """A tracer over functions of the given lengths, each in a file of its own."""
    symbols = tuple(Symbol(name, name, name, "function", 1, size) for name, size in sizes.items())
    files = tuple(File(name, "python", "source", size) for name, size in sizes.items())
    codebase = Codebase(Graph(1, files, symbols, (), tuple(calls)), tree=None)
    scores = {name: size / 100 for name, size in sizes.items()}
    return Tracer(codebase, Ranking(dict.fromkeys(sizes, 1.0), scores)), codebase.symbols


def names(trace):
    return [visit.symbol.name for visit in trace.visits]


def test_one_callee_stands_for_a_site_with_many():
    sizes = {"main": 10, "heavy": 90} | {f"light{n}": 9 for n in range(200)}
    calls = [Call("main", name, 2, "override") for name in reversed(sizes) if name != "main"]
    tracer, symbols = tracer_of(sizes, calls)
    assert names(tracer.trace(symbols["main"])) == ["main", "heavy"]


@pytest.mark.parametrize("seed", range(20))
def test_every_hop_is_a_real_call_in_a_tangled_graph(seed):
    chance = random.Random(seed)
    sizes = {f"f{n}": chance.randint(1, 80) for n in range(60)}
    calls = [
        Call(caller, chance.choice(list(sizes)), site, "name", site)
        for caller in sizes
        for site in range(4)
    ]
    tracer, symbols = tracer_of(sizes, calls)
    trace = tracer.trace(symbols["f0"])
    assert 1 < len(set(names(trace))) == len(trace.visits) <= 12
    for index, visit in enumerate(trace.visits[1:], 1):
        call = visit.call
        assert call in calls
        assert visit.caller < index
        assert (call.caller, call.callee) == (names(trace)[visit.caller], visit.symbol.id)


def tool(readme):
    """A program with five commands, of which `audit` has the most code."""
    names = ["audit", "bake", "carve", "dust", "etch"]
    files = [
        f"--- README.md\n{readme}",
        '--- pyproject.toml\n[project]\nname = "kiln"\nscripts = { kiln = "kiln.cli:main" }',
        "--- kiln/__init__.py\n--- kiln/commands/__init__.py",
        "--- kiln/cli.py\n"
        f"from kiln.commands import {', '.join(names)}\n"
        f"TABLE = {{{', '.join(f'{name!r}: {name}.run' for name in names)}}}\n"
        "def main(name, text):\n    return TABLE[name](text)",
    ]
    for name in names:
        body = "    text = text.strip()\n" * (30 if name == "audit" else 3)
        files.append(f"--- kiln/commands/{name}.py\ndef run(text):\n{body}    return text")
    return "\n".join(files) + "\n"


@pytest.mark.parametrize(
    ("readme", "command"),
    [
        ("Nothing is typed here, though kiln etch is named.", "audit"),
        ("$ kiln etch a.txt\n--- docs/more.md\nTry `kiln etch` or `kiln audit`.", "etch"),
    ],
)
def test_a_program_is_followed_into_the_command_that_its_documents_type_most(repo, readme, command):
    path = cartographer.map_repo(repo(tool(readme))).paths[0]
    assert [step.file for step in path.steps] == ["kiln/cli.py", f"kiln/commands/{command}.py"]


LIBRARY = """
    --- shelf.py
    from flask import Flask
    import store

    app = Flask(__name__)

    @app.post("/login")
    def login(name):
        return store.find(name)

    @app.post("/books/<id>/export")
    def export(id):
        return store.find(id)

    @app.post("/books")
    def create(book):
        store.get_title(book)
        return store.add(book)
    --- store.py
    import sqlite3

    db = sqlite3.connect("shelf.db")

    def get_title(book):
        return book["title"]

    def add(book):
        db.execute("insert into books values (?)", [book])
        db.commit()
        return db.execute("select count(*) from books")

    def find(key):
        return db.execute("select * from books where key = ?", [key])
"""


def test_the_first_request_is_to_the_main_resource_and_ends_at_what_it_writes(repo):
    path = cartographer.map_repo(repo(LIBRARY)).paths[0]
    assert (path.title, path.address) == ("Create a book", "POST /books")
    assert outline(path) == ["create", " add"]
    assert path.ending == "`add` reaches the database through `db.commit`."


def test_a_web_frameworks_first_path_is_a_request_and_not_its_set_up(repo):
    folder = repo("""
        --- package.json
        {"name": "quay", "main": "app.js"}
        --- app.js
        import { insert, lookup } from "./tree.js"
        export class App {
          get(path, handler) { insert(this.tree, path, handler) }
          handle(request) { return lookup(this.tree, request.path) }
        }
        --- tree.js
        export function insert(tree, path, handler) { tree[path] = handler }
        export function lookup(tree, path) { return tree[path] }
    """)
    path = cartographer.map_repo(folder).paths[0]
    assert path.title == "A request through `App.handle`"
    assert [step.symbol for step in path.steps] == ["App.handle", "lookup"]


def test_a_front_end_is_followed_from_a_page_and_not_into_its_widgets(repo):
    folder = repo("""
        --- package.json
        {"name": "shop", "dependencies": {"react": "19"}}
        --- src/pages/Orders.jsx
        import { Card } from "../components/ui/card"
        import { OrderList } from "../components/OrderList"
        export function Orders() { return <Card><OrderList /></Card> }
        --- src/components/ui/card.jsx
        export function Card({ children }) { return <div>{children}</div> }
        --- src/components/OrderList.jsx
        export function OrderList() { return <ul /> }
        --- src/main.jsx
        import { createRoot } from "react-dom/client"
        import { Orders } from "./pages/Orders"
        createRoot(document.body).render(<Router pages={[Orders]} />)
    """)
    path = cartographer.map_repo(folder).paths[0]
    assert path.title == "Showing the page `Orders`"
    assert [step.symbol for step in path.steps] == ["Orders", "OrderList"]


def test_a_path_spends_its_steps_on_the_work_and_not_on_the_settings(repo):
    def chain(word, length, lines):
        body = "    value += 1\n" * lines
        calls = [f"{word}_{n}(value)" for n in range(1, length)] + ["value"]
        return "".join(
            f"def {word}_{n}(value):\n{body}    return {call}\n" for n, call in enumerate(calls)
        )

    folder = repo(
        "--- main.py\nfrom config import read_0\nfrom work import solve_0\n"
        "def main(value):\n    read_0(value)\n    solve_0(value)\n"
        "if __name__ == '__main__':\n    main(1)\n"
        f"--- config.py\n{chain('read', 11, 40)}--- work.py\n{chain('solve', 11, 10)}"
    )
    files = [step.file for step in cartographer.map_repo(folder).paths[0].steps]
    assert files.count("work.py") > 3 * files.count("config.py")
