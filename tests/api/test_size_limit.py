import cartographer
from cartographer.indexing import outlining

PROJECT = """
    --- main.py
    from drivers.disk import fast
    def main(): fast.spin()
    --- drivers/disk/fast.py
    import main
    def spin(): ...
"""


def test_the_deepest_files_of_a_huge_repository_are_outlined_and_named(repo, monkeypatch):
    monkeypatch.setattr(outlining, "MOST_LINES", 3)
    folder = repo(PROJECT)

    [skipped] = cartographer.map_repo(folder).coverage.skipped
    assert skipped.examples == ("drivers/disk/fast.py",)
    assert "spin" in {symbol.name for symbol in cartographer.index_repo(folder).symbols}

    focused = cartographer.map_repo(folder, focus="drivers")
    assert [symbol.symbol for symbol in focused.core_files[0].symbols] == ["spin"]
