import os
import random
import re
import shutil
import sqlite3
import stat
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import cartographer
from cartographer.storage import Cache, key_of, keys
from tests.running import run

ENTRIES = {key_of(number): random.Random(number).randbytes(12_000) for number in range(60)}


def store(folder, entries=ENTRIES, **options):
    with Cache(folder, **options) as cache:
        cache.put(entries)


def found(folder, keys=ENTRIES):
    with Cache(folder) as cache:
        return {key: value for key in keys if (value := cache.get(key)) is not None}


def database(folder):
    (file,) = folder.rglob("*.sqlite3")
    return file


def test_entries_outlast_the_run(tmp_path):
    store(tmp_path)
    assert found(tmp_path, [*ENTRIES, b"absent"]) == ENTRIES


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_open_it(tmp_path):
    store(tmp_path)
    file = database(tmp_path)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no user ids")
def test_another_users_cache_is_not_trusted(tmp_path, monkeypatch):
    store(tmp_path)
    someone_else = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: someone_else)
    assert found(tmp_path) == {}


@pytest.mark.parametrize("seed", range(40))
def test_damage_costs_entries_but_never_changes_one(tmp_path, seed):
    store(tmp_path)
    chance = random.Random(seed)
    content = bytearray(database(tmp_path).read_bytes())
    reach = chance.choice([100, 4096, 5 * 4096, len(content)])
    for _ in range(chance.choice([1, 10, 300])):
        content[chance.randrange(reach)] = chance.randrange(256)
    database(tmp_path).write_bytes(content[: chance.choice([None, None, len(content) // 2])])

    assert found(tmp_path).items() <= ENTRIES.items()
    store(tmp_path)
    assert found(tmp_path).items() <= ENTRIES.items()


@pytest.mark.parametrize("part", [b"SQLite format", b"CREATE TABLE", b"PRIMARY KEY"])
def test_a_ruined_cache_is_started_afresh(tmp_path, part):
    store(tmp_path)
    file = database(tmp_path)
    file.write_bytes(file.read_bytes().replace(part, part[:-2] + b"\xff\xff"))
    assert found(tmp_path) == {}
    store(tmp_path)
    assert found(tmp_path) == ENTRIES


def test_a_folder_that_cannot_be_made_only_misses(tmp_path):
    (tmp_path / "file").touch()
    store(tmp_path / "file" / "cache")
    assert found(tmp_path / "file" / "cache") == {}


def test_a_locked_cache_still_answers_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("cartographer.storage.cache._LOCK_WAIT_SECONDS", 0.01)
    store(tmp_path)
    with closing(sqlite3.connect(database(tmp_path))) as other_run:
        other_run.execute("BEGIN IMMEDIATE")
        store(tmp_path, {b"new": b"value"})
        assert found(tmp_path, [*ENTRIES, b"new"]) == ENTRIES


def test_runs_can_share_a_new_cache(tmp_path):
    def work(_):
        store(tmp_path)
        return found(tmp_path)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(6))) == [ENTRIES] * 6


def test_the_entries_unused_for_longest_make_room(tmp_path, monkeypatch):
    store(tmp_path)
    favourite, unused = list(ENTRIES)[:2]
    next_week = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: next_week)
    found(tmp_path, [favourite])

    store(tmp_path, {b"new": b"value"}, size_limit=600_000)

    assert found(tmp_path, [favourite, unused, b"new"]).keys() == {favourite, b"new"}
    assert database(tmp_path).stat().st_size <= 600_000


def test_the_fingerprint_follows_the_code_and_not_its_place(tmp_path):
    script = (
        "from cartographer.storage import fingerprint as f; print(f('records').hex(), f().hex())"
    )
    for place in ("here", "there"):
        shutil.copytree(Path(cartographer.__file__).parent, tmp_path / place / "src/cartographer")

    def fingerprints(place):
        home = str(tmp_path / place / "src")
        return run(sys.executable, "-Pc", script, PYTHONPATH=home).stdout.split()

    stage, whole = fingerprints("here")
    assert fingerprints("there") == [stage, whole]
    (tmp_path / "there/templates").mkdir()
    (tmp_path / "there/templates/page.html").write_text("edited")
    same_stage, new_whole = fingerprints("there")
    assert same_stage == stage
    assert new_whole != whole
    (tmp_path / "there/src/cartographer/records/facts.py").write_text("edited")
    assert fingerprints("there")[0] != stage


def test_a_read_only_cache_still_answers(tmp_path, monkeypatch):
    store(tmp_path)
    connect = sqlite3.connect
    # Permissions would not bind the superuser, who runs the tests in many containers.
    monkeypatch.setattr(
        sqlite3, "connect", lambda file, timeout: connect(f"{file.as_uri()}?mode=ro", uri=True)
    )
    store(tmp_path, {b"new": b"entry"})
    assert found(tmp_path, [*ENTRIES, b"new"]) == ENTRIES


def test_the_fingerprint_follows_every_library_that_can_change_a_result():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    names = {re.split("[<>=]", each)[0].replace("-", "_") for each in project["dependencies"]}
    unfollowed = {name for name in names if not name.startswith(keys._LIBRARIES)}
    assert unfollowed == {"click", "httpx", "networkx", "platformdirs", "rich"}
