"""C and C++ that are too large to link whole are linked in slices."""

from functools import partial

import pytest

import cartographer
from cartographer.indexing import graphs, outlining, pending, slices
from cartographer.workers.messages import Task
from cartographer.workers.pool import Pool
from tests.running import commit

KERNEL = """
--- include/log.h
#define log_line write_line
void write_line(const char *text);
--- core/log.c
#include "../include/log.h"
void write_line(const char *text) {}
--- core/main.c
int main(void) { return probe_disk(); }
--- drivers/disk/probe.c
#include "../../include/log.h"
static void spin(void) { log_line("spinning"); }
int probe_disk(void) { spin(); return 0; }
--- drivers/net/probe.c
static void spin(void) {}
int probe_net(void) { spin(); return 0; }
"""

SHAPES = """
--- base/shape.hpp
namespace geo { struct Shape { void draw(); }; struct Solid : Shape {}; }
--- base/shape.cpp
#include "shape.hpp"
void geo::Shape::draw() {}
--- solids/cube.hpp
#include "../base/shape.hpp"
namespace geo { struct Cube : Solid {}; }
--- app/main.cpp
#include "../solids/cube.hpp"
int main() {
    geo::Cube cube;
    cube.draw();
}
"""

SHOP = """
--- requirements.txt
flask
--- api/orders.py
from flask import Blueprint
orders = Blueprint("orders", __name__)
@orders.get("/orders")
def listed(): ...
--- site/app.py
from flask import Flask
from api.orders import orders
Flask(__name__).register_blueprint(orders, url_prefix="/api")
"""


def cut_into_slices(monkeypatch):
    monkeypatch.setattr(outlining, "MOST_LINES", 4)
    monkeypatch.setattr(slices, "MOST_LINES_IN_A_SLICE", 4)


def contents(index):
    onboarding = index.map()
    edges = sorted((call.caller, call.callee, call.rule) for call in index.calls)
    imports = sorted((edge.importer, edge.imported) for edge in index.imports)
    system = onboarding.entrypoints, onboarding.routes, onboarding.entities
    return index.files, index.symbols, edges, imports, system


@pytest.mark.parametrize("project", [KERNEL, SHAPES])
@pytest.mark.parametrize("jobs", [1, 2])
def test_slices_give_each_call_and_definition_once(repo, monkeypatch, project, jobs):
    root = repo(project)
    whole = contents(cartographer.index_repo(root, cache=False))
    cut_into_slices(monkeypatch)
    monkeypatch.setattr(graphs, "MOST_LINES_HERE", 0)

    assert contents(cartographer.index_repo(root, jobs=jobs)) == whole


def test_the_map_says_what_was_linked_in_slices(repo, monkeypatch):
    cut_into_slices(monkeypatch)
    [skipped] = cartographer.map_repo(repo(KERNEL)).coverage.skipped
    assert "callback" in skipped.reason
    assert "drivers/disk" in skipped.examples


def test_a_focused_map_and_a_diff_say_so_too(repo, monkeypatch):
    root = commit(repo(KERNEL))
    cut_into_slices(monkeypatch)
    (root / "core/main.c").write_text("int main(void) { return probe_net(); }\n")
    [skipped] = cartographer.map_repo(root, focus="drivers/net").coverage.skipped
    assert "slices" in skipped.reason
    assert "slices" in cartographer.diff_repo(root, "HEAD").to_text()


def test_another_language_is_never_cut(repo, monkeypatch):
    cut_into_slices(monkeypatch)
    [route] = cartographer.index_repo(repo(SHOP), complete=True).routes().routes
    assert route.path == "/api/orders"


def test_an_edit_links_only_the_slices_that_read_its_file(repo, monkeypatch):
    root = repo(KERNEL)
    cut_into_slices(monkeypatch)
    cartographer.map_repo(root)
    linked, link = [], pending.link_dialect

    def spy(inputs):
        linked.extend(inputs.facts.keys() - inputs.borrowed)
        return link(inputs)

    monkeypatch.setattr(pending, "link_dialect", spy)
    file = root / "drivers/net/probe.c"
    file.write_text(file.read_text().replace("spin();", "probe_disk();"))
    edited = cartographer.map_repo(root)

    assert "drivers/net/probe.c" in linked
    assert not {"core/main.c", "drivers/disk/probe.c"} & set(linked)
    assert edited == cartographer.map_repo(root, cache=False)


def test_a_pool_that_has_shrunk_uses_only_that_many_workers(tmp_path):
    slow_process_id = "__import__('time').sleep(0.1) or b'%d' % __import__('os').getpid()"
    tasks = [(bytes([n]), Task(partial(eval, slow_process_id), cost=1e6)) for n in range(12)]

    def workers_used(pool):
        return {worker for results in pool.start(tasks) for worker in results.values()}

    with Pool(tmp_path, jobs=4) as pool:
        workers_used(pool)
        pool.shrink(2)
        assert len(workers_used(pool)) in (1, 2)
