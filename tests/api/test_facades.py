import gc

import pytest

import cartographer
from tests.running import TIDES


def test_every_exported_name_exists():
    assert all(getattr(cartographer, name) for name in cartographer.__all__)
    assert not hasattr(cartographer, "map_repository")


def test_a_map_is_immutable_data_that_survives_json(repo):
    onboarding = cartographer.map_repo(repo(TIDES))
    assert onboarding.core_files[0].reasons
    assert cartographer.Map.from_json(onboarding.to_json()) == onboarding
    assert repr(onboarding).startswith("<Map of tides")
    with pytest.raises(AttributeError):
        onboarding.core_files = ()


def test_a_map_shows_itself_in_a_notebook(repo):
    assert "<iframe" in cartographer.map_repo(repo(TIDES))._repr_html_()


def test_the_index_gives_graphs_and_the_same_map(repo):
    root = repo(TIDES)
    index = cartographer.index_repo(root)
    assert set(index.import_graph["tides/cli.py"]) >= {"tides/report.py", "tides/tables.py"}
    assert index.import_graph.nodes["tests/test_report.py"]["role"] == "test"
    assert index.call_graph["tides/cli.py::main"]["tides/tables.py::Table.heights"]["lines"] == [12]
    assert index.map() == cartographer.map_repo(root, cache=False)


def test_arguments_add_to_the_repositorys_settings(repo):
    root = repo(TIDES + '--- cartographer.toml\nexclude = ["report.py"]\n')
    paths = {file.path for file in cartographer.index_repo(root, exclude="tables.py").files}
    assert paths == {"tides/__init__.py", "tides/cli.py", "tests/test_report.py"}


def test_a_folder_without_source_is_an_error(repo):
    with pytest.raises(cartographer.NoSourceError):
        cartographer.map_repo(repo("--- README.md\nOnly words.\n"))


def test_the_host_programs_collector_is_left_alone(repo):
    def state():
        return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()

    before, during = state(), set()
    cartographer.map_repo(repo(TIDES), progress=lambda *_: during.add(state()))
    assert during | {state()} == {before}


def test_absolute_paths_inside_the_repository_are_understood(repo, tmp_path):
    root = repo(TIDES)
    index = cartographer.index_repo(root)
    assert index.explain(root / "tides/report.py").file == "tides/report.py"
    assert index.explain(f"{root}/tides/report.py:8").symbol == "row"
    assert index.trace(root / "tides/cli.py", f"{root}/tides/report.py::row").steps
    assert index.read(root / "tides/cli.py") == index.read("tides/cli.py")
    assert cartographer.map_repo(root, focus=str(root / "tides")).project.focus == "tides"
    with pytest.raises(cartographer.TargetError):
        index.explain(tmp_path / "other/tides/report.py")


def test_control_codes_in_the_source_reach_no_page(repo):
    codes = "\x1b[2J\u202e"
    onboarding = cartographer.map_repo(repo(TIDES.replace("the tides of", f"the {codes} of")))
    for text in (onboarding.to_markdown(), onboarding.to_html()):
        assert "2J" in text
        assert "\x1b" not in text
        assert "\u202e" not in text


def test_a_page_is_the_same_from_the_cache(repo):
    root = repo(TIDES)
    cartographer.map_repo(root).to_html(link="https://example.org/{path}")
    cartographer.map_repo(root).to_html()
    assert (
        cartographer.map_repo(root).to_html() == cartographer.map_repo(root, cache=False).to_html()
    )
