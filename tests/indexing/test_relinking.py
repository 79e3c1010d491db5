"""An edit links again only what it must, and every answer is that of a cold run."""

import random
import re
import sys
from functools import partial

import pytest

import cartographer
from cartographer import frameworks, languages
from cartographer.cli import main
from cartographer.indexing import graphs, pending
from cartographer.mcp import LiveIndex
from cartographer.workers import pool
from tests.running import commit, is_running, run, wait_until
from tests.support import write_repo

SHOP = '''
--- requirements.txt
flask
flask-sqlalchemy
--- .cartographer/frameworks/own.toml
name = "Own"
language = "python"
[[need]]
library = "redis"
kind = "redis"
--- shop/__init__.py
--- shop/models.py
"""What is stored."""

from flask_sqlalchemy import SQLAlchemy

db = SQLAlchemy()


class Order(db.Model):
    total = db.Column(db.Integer)

    def price(self):
        """With the tax."""
        return self.total * 2
--- shop/app.py
"""The API."""

import os

import redis
from flask import Flask

from shop.models import Order

app = Flask(__name__)


@app.post("/api/orders")
def place():
    if os.environ.get("SHOP_CLOSED"):
        return refuse()

    return Order.query.first().price()


def refuse():
    return Order().price()


if __name__ == "__main__":

    app.run()
--- tests/test_app.py
"""Tests."""

from shop.app import place


def test_place():
    assert place()
--- web/package.json
{"name": "web", "main": "cart.js", "dependencies": {"express": "5"}}
--- web/cart.js
// The cart.

import express from "express";

const app = express();

app.get("/cart", show);

export function show() {

  return order();
}

export function order() {
  return fetch("/api/orders", { method: "POST" });
}
'''


@pytest.fixture
def relinked(monkeypatch):
    """The languages that are linked in this process."""
    linked, link = [], pending.link_dialect

    def spy(inputs):
        linked.append(inputs.files[0].language)
        return link(inputs)

    monkeypatch.setattr(pending, "link_dialect", spy)
    return linked


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def answers(index):
    """Between them, they show every table of the graph."""
    queries = (index.routes(), index.explain("shop/app.py"), index.where("order price"))
    return "".join(each.to_json() for each in (index.map(), index, *queries))


def cold(root):
    return answers(cartographer.index_repo(root, cache=False))


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("web/cart.js", "return order()", "return show()", ["javascript"]),
        ("shop/app.py", "return refuse()", "return place()", ["python"]),
        ("shop/app.py", "import os\n", "# Lower.\nimport os\n\n\n", []),
        ("shop/models.py", "With the tax.", "Before\n        the tax.", []),
        ("shop/models.py", "What is stored.", "Tables.", []),
        ("web/cart.js", "export function show", "/** Draws it. */\nexport function show", []),
        ("web/cart.js", "}\n", "}\n// Done.\n", []),
        ("tests/test_app.py", "assert place()", "place()\n    assert not print()", []),
        ("web/package.json", '"5"', '"5.1"', []),
        ("web/package.json", '"main": "cart.js"', '"bin": "cart.js"', ["javascript"]),
    ],
)
def test_only_a_dialect_whose_code_changed_is_linked_again(
    repo, relinked, path, old, new, expected
):
    root = repo(SHOP)
    cartographer.map_repo(root)
    relinked.clear()

    rewrite(root / path, old, new)
    edited = cartographer.map_repo(root)

    assert relinked == expected
    assert edited == cartographer.map_repo(root, cache=False)


FOLDERS = sorted({row.folder for row in languages.TABLE.values()})
MAY_HOLD_A_LONG_STRING = re.compile(r"\"\"\"|'''|`|<<|[#@]\"|\\\n")


@pytest.mark.parametrize("folder", FOLDERS)
def test_what_any_rule_has_found_moves_with_its_lines(tmp_path, relinked, folder):
    examples = [each for framework in frameworks.built_in(folder) for each in framework.example]
    for number, example in enumerate(examples):
        write_repo(tmp_path / f"app{number}", example.files)
    chance = random.Random(0)
    index = partial(cartographer.index_repo, tmp_path, jobs=1, complete=True)
    files = index().files
    for path in (tmp_path / file.path for file in files if file.language in languages.TABLE):
        if not MAY_HOLD_A_LONG_STRING.search(text := path.read_text()):
            path.write_text(re.sub("(?<=[\n;{}])\n", lambda _: "\n" * chance.randint(1, 3), text))
    relinked.clear()

    moved = index()._graph

    assert relinked == []
    assert moved == index(cache=False)._graph


SPRING = """
--- pom.xml
<project><artifactId>shop</artifactId></project>
--- src/main/resources/application.yml
base: /old
--- src/main/java/Orders.java
import org.springframework.web.bind.annotation.*;
@RestController class Orders { @GetMapping("${base}") void list() {} }
"""


def test_a_setting_from_a_yaml_file_is_followed(repo):
    root = repo(SPRING)
    assert [route.path for route in cartographer.map_repo(root).routes] == ["/old"]
    rewrite(root / "src/main/resources/application.yml", "old", "new")
    assert [route.path for route in cartographer.map_repo(root).routes] == ["/new"]


def test_a_part_for_which_the_layout_failed_is_not_used_again(repo, monkeypatch):
    root = repo(SPRING)

    def fail(*arguments):
        raise ValueError

    with monkeypatch.context() as patch, pytest.warns(RuntimeWarning):
        patch.setattr("cartographer.languages.jvm.settings.Settings.value", fail)
        cartographer.map_repo(root)
    (root / "NOTES.md").write_text("More.\n")
    assert [route.path for route in cartographer.map_repo(root).routes] == ["/old"]


def test_a_new_file_leaves_the_other_dialects_alone(repo, relinked):
    root = repo(SHOP)
    cartographer.map_repo(root)
    (root / "web/more.js").write_text("export const more = 1;\n")
    (root / "NOTES.md").write_text("More.\n")
    cartographer.map_repo(root)
    assert sorted(relinked) == ["javascript", "javascript", "python"]


def test_an_edited_template_is_read_again(repo):
    root = repo(SHOP + '--- shop/templates/cart.html\n<a href="/cart">Cart</a>\n')

    def requested():
        links = cartographer.index_repo(root).links
        return [link.label for link in links if link.caller.startswith("shop/templates/")]

    assert requested() == ["GET /cart"]
    (root / "shop/templates/cart.html").write_text('<form method="post" action="/api/orders">\n')
    assert requested() == ["POST /api/orders"]


def test_a_diff_links_an_untouched_dialect_once(repo, relinked):
    root = commit(repo(SHOP))
    rewrite(root / "shop/app.py", "return refuse()", "return place()")
    assert [each.symbol for each in cartographer.diff_repo(root, "HEAD").changed] == ["place"]
    assert sorted(relinked) == ["javascript", "python", "python"]


def test_workers_link_a_folder_and_a_commit_as_this_process_does(repo, relinked, monkeypatch):
    root = commit(repo(SHOP))
    rewrite(root / "shop/app.py", "/api/orders", "/api/sales")
    here = cold(root), cartographer.diff_repo(root, "HEAD", cache=False)
    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)
    relinked.clear()

    diff = cartographer.diff_repo(root, "HEAD", jobs=2)

    assert (answers(cartographer.index_repo(root, jobs=2)), diff) == here
    assert relinked == []


def test_a_manifest_that_only_a_worker_read_is_followed(repo, monkeypatch):
    root = repo(SHOP + "--- web/jsconfig.json\n{}\n--- web/page.js\nimport '#lib/cart';\n")
    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)
    assert not cartographer.index_repo(root, jobs=2).import_graph.succ["web/page.js"]
    (root / "web/jsconfig.json").write_text('{"compilerOptions": {"paths": {"#lib/*": ["./*"]}}}')
    assert cartographer.index_repo(root, jobs=2).import_graph.succ["web/page.js"]


def worker_that_links_by(statement):
    return (
        "import os, warnings; from cartographer import system\n"
        "link = system.link_part\n"
        f"def link_part(*arguments):\n    {statement}\n    return link(*arguments)\n"
        f"system.link_part = link_part\n{pool._BOOTSTRAP}"
    )


def test_a_dialect_that_ends_its_worker_is_linked_here(repo, relinked, monkeypatch):
    root = repo(SHOP)
    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)
    monkeypatch.setattr(pool, "_BOOTSTRAP", worker_that_links_by("os._exit(9)"))
    onboarding = cartographer.map_repo(root, jobs=2)
    assert sorted(relinked) == ["javascript", "python"]
    assert onboarding == cartographer.map_repo(root, jobs=1, cache=False)


def test_a_dialect_is_linked_here_even_if_no_further_worker_can_start(repo, monkeypatch):
    root, allowed = repo(SPRING), [pool.start_python]

    def start(*arguments):
        if not allowed:
            raise BlockingIOError("out of memory")
        return allowed.pop()(*arguments)

    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)
    monkeypatch.setattr(pool, "_BOOTSTRAP", worker_that_links_by("os._exit(9)"))
    monkeypatch.setattr(pool, "start_python", start)
    assert cartographer.map_repo(root, jobs=2).routes


def test_running_out_of_memory_in_a_worker_and_then_here_is_one_line(repo, monkeypatch, capfd):
    def exhausted(inputs):
        raise MemoryError

    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)
    monkeypatch.setattr(pool, "_BOOTSTRAP", worker_that_links_by("raise MemoryError"))
    monkeypatch.setattr(pending, "link_dialect", exhausted)
    assert main([str(repo(SHOP)), "--jobs=2"]) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert line.startswith("cartographer: out of memory")


def test_the_warnings_of_a_worker_reach_the_caller(repo, monkeypatch):
    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)
    warning = "warnings.warn('a rule failed', RuntimeWarning)"
    monkeypatch.setattr(pool, "_BOOTSTRAP", worker_that_links_by(warning))
    with pytest.warns(RuntimeWarning, match="a rule failed"):
        cartographer.map_repo(repo(SHOP), jobs=2)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_stops_linking_when_its_run_is_killed(repo, tmp_path):
    log = tmp_path / "worker"
    endless = (
        f"open({str(log)!r}, 'w').write(str(os.getpid())); os.kill(os.getppid(), 9)\n"
        "    while True: pass"
    )
    script = (
        "import sys, cartographer; from cartographer.indexing import graphs\n"
        "from cartographer.workers import pool\n"
        "graphs.MOST_LINES_HERE, pool._BOOTSTRAP = 0, sys.argv[2]\n"
        "cartographer.map_repo(sys.argv[1], jobs=2)"
    )
    run(sys.executable, "-P", "-c", script, repo(SHOP), worker_that_links_by(endless))
    wait_until(lambda: not is_running(log.read_text()))


def sources(root):
    return sorted(file for file in root.rglob("*") if file.suffix in (".py", ".js"))


def others(root):
    """The file that `answers` asks about stays where it is."""
    return [file for file in sources(root) if file.name != "app.py"]


def insert(file, chance, line):
    lines = file.read_text().split("\n")
    lines.insert(chance.randrange(len(lines)), line)
    file.write_text("\n".join(lines))


def add_blank_lines(root, chance):
    for file in sources(root):
        insert(file, chance, "\n" * chance.randrange(3))


def remove_blank_lines(root, chance):
    for file in chance.sample(sources(root), 2):
        file.write_text(file.read_text().replace("\n\n", "\n", chance.randrange(1, 5)))


def add_comments(root, chance):
    for file in sources(root):
        note = f"Note {chance.randrange(99)}."
        insert(file, chance, f"# {note}" if file.suffix == ".py" else f"/** {note} */")


def add_call(root, chance):
    insert(chance.choice(sources(root)), chance, chance.choice(["refuse()", "order()", "Order()"]))


def delete_line(root, chance):
    file = chance.choice(sources(root))
    lines = file.read_text().split("\n")
    del lines[chance.randrange(len(lines))]
    file.write_text("\n".join(lines))


def rename(root, chance):
    file = chance.choice(others(root))
    file.replace(file.with_stem(chance.choice(["models", "cart", "other", "test_other"])))


def delete(root, chance):
    chance.choice(others(root)).unlink()


EDITS = [add_blank_lines, remove_blank_lines, add_comments, add_call, delete_line, rename, delete]


@pytest.mark.parametrize("seed", range(2))
def test_any_edits_give_the_bytes_of_a_cold_run_in_the_library_and_the_server(repo, seed):
    chance, root = random.Random(seed), repo(SHOP)
    live = LiveIndex(str(root))
    live.answer(answers)
    for edit in chance.sample(EDITS, len(EDITS)):
        edit(root, chance)
        # They share the cache, so each must sometimes be the first to meet an edit.
        askers = [lambda: live.answer(answers), lambda: answers(cartographer.index_repo(root))]
        assert [ask() for ask in chance.sample(askers, 2)] == [cold(root)] * 2, edit.__name__
