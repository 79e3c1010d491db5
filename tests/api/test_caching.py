"""The cache saves work, and never changes an answer."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cartographer
from cartographer.workers.pool import Pool
from tests.running import COMMAND, TIDES, commit, environment, git, run


def stages_of(call, root, **options):
    stages = set()
    call(root, progress=lambda stage, done, total: stages.add(stage), **options)
    return stages - {"reading"}


def test_only_the_stages_whose_inputs_changed_run_again(repo):
    root = repo(TIDES + "--- data.csv\n1\n")
    assert stages_of(cartographer.map_repo, root) == {"parsing", "linking", "mapping"}
    for name in ("map.html", "map.json", "docs/map.md", ".tours/map.tour"):
        cartographer.map_repo(root).write(root / name)
    (root / "data.csv").write_text("2\n")
    assert stages_of(cartographer.map_repo, root) == set()
    assert stages_of(cartographer.map_repo, root, focus="tides") == {"mapping"}
    (root / "pyproject.toml").write_text("")
    assert stages_of(cartographer.map_repo, root) == {"linking", "mapping"}
    cartographer.index_repo(root)
    assert stages_of(cartographer.index_repo, root) == set()


def test_no_cache_leaves_nothing_behind(repo):
    cartographer.map_repo(repo(TIDES), cache=False)
    assert not list(Path(os.environ["CARTOGRAPHER_CACHE"]).iterdir())


def modules(root):
    return sorted(root.glob("t*/*.py"))


def add_function(root, chance):
    with chance.choice(modules(root)).open("a") as file:
        file.write(
            f"\n\ndef step{chance.randrange(9)}():\n    return step{chance.randrange(9)}()\n"
        )


def add_module(root, chance):
    (root / f"tides/m{chance.randrange(3)}.py").write_text("from tides.cli import main\nmain()\n")


def edit_keeping_size_and_time(root, chance):
    file = chance.choice([root / "pyproject.toml", *modules(root)])
    before = file.stat()
    old, new = chance.sample(["main", "port", "Tide"], 2)
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def rename(root, chance):
    folder = chance.choice(["tides", "tests"])
    chance.choice(modules(root)).replace(root / folder / f"m{chance.randrange(3)}.py")


def delete(root, chance):
    if len(modules(root)) > 3:
        chance.choice(modules(root)).unlink()


def change_other_file(root, chance):
    name, texts = chance.choice(
        [
            ("README.md", ["# Tides\n\nHigh water.\n", "# Tides\n\nLow water.\n"]),
            (".gitignore", ["m0.py", "m2.py"]),
            (".gitattributes", ["report.py linguist-generated", ""]),
            ("setup.cfg", ["[options.entry_points]\nconsole_scripts = r = tides.report:row", ""]),
        ]
    )
    (root / name).write_text(chance.choice(texts))


def change_manifest(root, chance):
    with (root / "pyproject.toml").open("a") as file:
        file.write(f'row{chance.randrange(10**6)} = "tides.tables:Table"\n')


def change_what_is_mapped(root, chance):
    with (root / "cartographer.toml").open("a") as file:
        print(chance.choice(['exclude = ["cli.py"]', 'include = ["tests"]']), file=file)


def change_how_it_is_mapped(root, chance):
    with (root / "cartographer.toml").open("a") as file:
        print(chance.choice(['focus = "tides"', 'language = "zh"']), file=file)


def switch_branch(root, chance):
    git(commit(root), "switch", "topic")


CHANGES = [add_function, add_module, edit_keeping_size_and_time, rename, delete, switch_branch]
CHANGES += [change_other_file, change_manifest, change_what_is_mapped, change_how_it_is_mapped]


def answers(root, **options):
    """One of each kind of result that the cache holds."""
    index = cartographer.index_repo(root, **options)
    onboarding = index.map()
    places = index.where("main step height port")
    return onboarding.to_json(), onboarding.to_html(), places.to_json(), index.to_json()


@pytest.mark.parametrize("seed", range(2))
def test_a_cached_run_equals_a_cold_one_after_any_changes(repo, seed):
    chance = random.Random(seed)
    # A new file would make every result stale, and hide a fault in what else the keys hold.
    others = "tests/README README.md cartographer.toml setup.cfg .gitignore .gitattributes"
    root = commit(repo(TIDES + "".join(f"--- {name}\n" for name in others.split())))
    git(root, "switch", "--create", "topic")
    add_function(root, chance)
    git(commit(root), "switch", "main")
    answers(root)
    for change in chance.sample(CHANGES, len(CHANGES)):
        change(root, chance)
        assert answers(root) == answers(root, cache=False), change.__name__


def test_an_edit_during_a_run_does_not_outlive_its_undoing(repo):
    root = repo(TIDES)
    file = root / "tides/report.py"
    original = file.read_text()

    def edit(stage, done, total):
        if stage == "mapping":
            file.write_text(original.replace("height", "depth"))
            (root / "tides/cli.py").write_text("# Mid-edit.\n" * 20)

    cartographer.map_repo(root, progress=edit)
    repo(TIDES)

    assert cartographer.map_repo(root) == cartographer.map_repo(root, cache=False)


def test_an_edit_before_a_file_is_parsed_is_not_stored_as_the_old_text(repo, monkeypatch):
    root = repo(TIDES)
    start = Pool.start

    def edit_and_start(pool, tasks):
        (root / "tides/cli.py").write_text("# Mid-edit.\n")
        return start(pool, tasks)

    with monkeypatch.context() as patch:
        patch.setattr(Pool, "start", edit_and_start)
        cartographer.map_repo(root)
    repo(TIDES)

    assert cartographer.map_repo(root) == cartographer.map_repo(root, cache=False)


def test_simultaneous_runs_share_a_ruined_cache(repo):
    root = repo(TIDES)
    expected = cartographer.map_repo(root).to_markdown().encode()
    (database,) = Path(os.environ["CARTOGRAPHER_CACHE"]).rglob("*.sqlite3")
    database.write_bytes(database.read_bytes()[::-1])
    runs = [
        subprocess.Popen([*COMMAND, root], env=environment(), stdout=subprocess.PIPE)
        for _ in range(3)
    ]
    assert [process.communicate()[0] for process in runs] == [expected] * 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
@pytest.mark.parametrize("blocks", [1, 100])
def test_a_full_cache_changes_nothing(repo, blocks):
    root = repo(TIDES)
    limited = run("sh", "-c", f'ulimit -f {blocks}; "$@"', "sh", *COMMAND, root)
    expected = cartographer.map_repo(root, cache=False).to_markdown()
    assert (limited.stdout.decode(), limited.stderr) == (expected, b"")
    assert cartographer.map_repo(root).to_markdown() == expected


def test_what_another_version_stored_is_not_used(repo, tmp_path):
    root = repo(TIDES)
    older = shutil.copytree(Path(cartographer.__file__).parent, tmp_path / "older/cartographer")
    worker = older / "extraction/lowering.py"
    worker.write_text(worker.read_text().replace("(content,", "(b'def older(): ...',"))
    command = [*COMMAND, "graph", "-C", root]
    assert b"older" in run(*command, PYTHONPATH=str(older.parent)).stdout
    assert "older" not in cartographer.index_repo(root).to_json()


def test_an_unchanged_run_loads_no_stage_and_no_template(repo):
    script = "import sys, cartographer.cli; cartographer.cli.main(); print(*sys.modules)"
    root = repo(TIDES + "--- .gitignore\nbuild/\n--- cartographer.toml\nexclude = 'old/'\n")
    command = [sys.executable, "-P", "-c", script, root, "-o", root / "map.html"]
    cold, warm = (set(run(*command).stdout.decode().split()) for _ in range(2))
    heavy = {"cartographer.analysis", "cartographer.linking", "cartographer.sources.inventory"}
    heavy |= {"chardet", "jinja2", "pygments"}
    assert heavy <= cold
    assert not warm & (heavy | {"httpx", "networkx", "numpy", "tree_sitter"})
