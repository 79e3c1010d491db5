"""Ranking, core files and areas, on graphs that are built without any parsing."""

import json
import random
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import pytest

from cartographer.analysis import Codebase, build_map
from cartographer.analysis.centrality import rank
from cartographer.analysis.core import rank_core_files
from cartographer.analysis.edges import weigh_calls
from cartographer.analysis.entries import find_entries
from cartographer.analysis.pagerank import DAMPING, Network
from cartographer.analysis.paths import trace_paths
from cartographer.analysis.reach import Reach
from cartographer.records.files import File
from cartographer.records.graph import MODULE, Call, Graph, Start, Symbol
from cartographer.records.settings import Settings
from cartographer.wording import Wording
from tests.analysis import stored_graphs

FUNCTION_LINES = 20
LABELS = Path(__file__).parents[2] / "benchmarks/labels"


def codebase_of(edges):
    """Equally long functions, named `file::name`, of which the first caller is the program."""
    functions = {}
    for name in dict.fromkeys(name for edge in edges for name in edge):
        functions.setdefault(name.split("::")[0], []).append(name)
    files, symbols = [], []
    for path, names in sorted(functions.items()):
        lines = 1 + FUNCTION_LINES * len(names)
        files.append(File(path, "go", "source", lines))
        symbols.append(Symbol(f"{path}::{MODULE}", path, MODULE, "module", 1, lines))
        symbols += [
            Symbol(name, path, name.split("::")[1], "function", line, line + FUNCTION_LINES - 1)
            for name, line in zip(names, range(2, lines, FUNCTION_LINES), strict=True)
        ]
    calls = [Call(*edge, 2, "name", site) for site, edge in enumerate(edges)]
    start = Start("program", edges[0][0], "run", "manifest", "go.mod", 1)
    graph = Graph(1, tuple(files), tuple(symbols), (), tuple(calls), starts=(start,))
    return Codebase(graph, SimpleNamespace(paths=sorted(functions), read=lambda path: ""))


def map_of(edges):
    return build_map(codebase_of(edges), Settings(), Wording())


def scores_of(edges):
    codebase = codebase_of(edges)
    return rank(codebase, find_entries(codebase)).files


def random_edges(seed):
    chance = random.Random(seed)
    folders = ["", "a/", "a/util/", "b/util/", "b/c/d/", *(f"e/{n}/" for n in range(20))]
    folders = folders[: chance.randint(1, len(folders))]
    files = [f"{chance.choice(folders)}f{n % 7}.go" for n in range(chance.randint(1, 80))]
    names = [f"{chance.choice(files)}::f{n}" for n in range(150)]
    return [(chance.choice(names), chance.choice(names)) for _ in range(chance.randint(1, 300))]


@pytest.mark.parametrize("seed", range(5))
def test_pagerank_agrees_with_networkx(seed):
    chance = random.Random(seed)
    graph = nx.DiGraph()
    graph.add_weighted_edges_from((*edge, chance.random()) for edge in random_edges(seed))
    restarts = {node: chance.random() for node in graph}
    edges = {node: {to: edge["weight"] for to, edge in graph[node].items()} for node in graph}
    network = Network(graph, edges)
    walks = network.pagerank(restarts), network.pagerank(restarts, reverse=True)
    for scores, walked in zip(walks, (graph, graph.reverse()), strict=True):
        expected = nx.pagerank(walked, DAMPING, restarts, tol=1e-10, max_iter=1000)
        assert scores == pytest.approx(expected, rel=0.0001)


@pytest.mark.parametrize("seed", range(5))
def test_reach_agrees_with_a_search(seed):
    edges = random_edges(seed)
    codebase, graph = codebase_of(edges), nx.DiGraph(edges)
    reach = Reach(codebase)
    lines = sum(file.lines for file in codebase.graph.files)
    for name in graph:
        expected = FUNCTION_LINES * (1 + len(nx.descendants(graph, name))) / lines
        assert reach.share([codebase.symbols[name]]) == pytest.approx(expected, abs=0.02)


def test_the_alternatives_of_one_site_share_its_weight():
    calls = [Call("run", f"rule{n}", 1, "override", site=1) for n in range(100)]
    weights = weigh_calls([*calls, Call("run", "report", 2, "name", site=2)])["run"]
    assert (weights["rule7"], weights["report"]) == (0.01, 1)


def test_the_file_that_drives_the_work_leads_the_one_that_everything_calls():
    stages = [f"stage{n}.go::run" for n in range(4)]
    edges = [("main.go::main", "engine.go::run"), ("engine.go::run", "engine.go::step")]
    edges += [("engine.go::step", stage) for stage in stages]
    edges += [(user, f"text.go::trim{n}") for user in stages for n in range(3)]
    edges += [(f"dead.go::f{n}", f"dead.go::f{n + 1}") for n in range(3)]
    core = map_of(edges).core_files
    assert core[0].file == "engine.go"
    assert "`run`" in " ".join(core[0].reasons)


# A known gap: Scrapy loads its spiders and middleware by name, and six of eight are found.
@pytest.mark.parametrize(
    ("name", "floor"), [("bat", 6), ("click", 5), ("coverage", 7), ("fastify", 8), ("scrapy", 6)]
)
def test_a_real_projects_core_files_stay_in_the_top_ten(name, floor):
    core = json.loads((LABELS / f"{name}.json").read_text(encoding="utf-8"))["core"]
    codebase, entries = stored_graphs.load(name)
    ranking = rank(codebase, entries)
    top = rank_core_files(codebase, ranking, trace_paths(codebase, entries, ranking, Wording()))[
        :10
    ]
    assert len(set(top) & set(core)) >= floor


def test_of_two_like_files_the_one_that_the_program_reaches_leads():
    scores = scores_of([("main.go::main", "live.go::run"), ("old.go::main", "dead.go::run")])
    assert scores["live.go"] > 1.05 * scores["dead.go"]


def test_of_two_like_files_the_one_with_more_code_beneath_it_leads():
    edges = [("main.go::main", "deep.go::run"), ("deep.go::run", "long.go::f0")]
    edges += [("main.go::main", "flat.go::run"), ("flat.go::run", "short.go::f0")]
    edges += [("long.go::f0", f"long.go::f{n}") for n in range(1, 9)]
    scores = scores_of(edges)
    assert scores["deep.go"] > 1.1 * scores["flat.go"]


@pytest.mark.parametrize("helper", ["utils.go", "contrib/cart.go"])
def test_of_two_like_files_the_one_named_as_a_helper_trails(helper):
    peer = helper.replace("utils", "orders").replace("contrib", "orders")
    scores = scores_of([("main.go::main", f"{file}::run") for file in (helper, peer)])
    assert scores[helper] < 0.8 * scores[peer]


def test_areas_follow_the_folders_and_lie_above_what_they_use():
    edges = [
        (f"src/{user}/f{n}.go::run", f"src/{used}/f{n}.go::run")
        for user, used in [("web", "orders"), ("web", "stock"), ("orders", "db"), ("stock", "db")]
        for n in range(2)
    ]
    areas = map_of(edges).areas
    assert {area.name: area.layer for area in areas} == {"web": 0, "orders": 1, "stock": 1, "db": 2}


def test_a_folder_of_independent_siblings_stays_one_area():
    edges = [("cli/a.go::main", "lint/a.go::run"), ("lint/a.go::run", "config/a.go::load")]
    edges += [("lint/a.go::run", f"rules/rule{n}.go::check") for n in range(60)]
    edges += [("config/a.go::load", f"config/a.go::read{n}") for n in range(8)]
    edges += [("cli/a.go::main", f"cli/a.go::flag{n}") for n in range(8)]
    assert {area.name: area.files for area in map_of(edges).areas}["rules"] == 60


def test_small_folders_with_the_same_users_share_an_area_and_draw_no_cycle():
    large = [f"part{n}" for n in range(10)]
    edges = [(f"{name}/a.go::run", f"{name}/a.go::step{n}") for name in large for n in range(12)]
    edges += [("cli/a.go::main", "mcp/a.go::serve")]
    edges += [("mcp/a.go::serve", f"{name}/a.go::run") for name in large]
    edges += [
        (f"{name}/a.go::run", f"{base}/a.go::f") for name in large for base in ("log", "text")
    ]
    areas = map_of(edges).areas
    assert "log + text" in {area.name for area in areas}
    arrows = nx.DiGraph((area.name, use.area) for area in areas for use in area.uses)
    assert nx.is_directed_acyclic_graph(arrows)


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_gives_a_consistent_map(seed):
    data = map_of(random_edges(seed))
    names = {area.name for area in data.areas}
    assert 0 < len(names) == len(data.areas) <= 12
    assert sum(area.files for area in data.areas) == data.project.files
    assert {listing.area for listing in data.files} == names
    assert all(use.area in names for area in data.areas for use in area.uses)
    assert 0 < len({core.file for core in data.core_files}) == len(data.core_files) <= 10
    assert all(core.reasons for core in data.core_files)


def test_a_huge_flat_folder_keeps_every_file():
    chance = random.Random(0)
    names = [f"f{n}.go::run" for n in range(400)]
    data = map_of([(name, chance.choice(names)) for name in names * 4])
    assert [area.files for area in data.areas] == [400]
