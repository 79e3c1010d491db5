import os

import pytest

from cartographer.errors import SettingsError
from cartographer.records.settings import Settings
from cartographer.sources import open_tree, read_settings
from tests.support import write_repo


def read(folder, content):
    (folder / "a.py").write_bytes(content)
    return open_tree(folder).read("a.py")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "text", ["", "é", "╔═╗║\n", "x = '½'\n", "open(p, encoding='latin-1')  # → 🧭\n"]
)
def test_unicode_is_read_exactly(tmp_path, text, end, encoding):
    assert read(tmp_path, text.replace("\n", end).encode(encoding)) == text


@pytest.mark.parametrize("header", ["", "# -*- coding: latin-1 -*-\n"])
def test_latin_1_is_read_exactly(tmp_path, header):
    text = f"{header}def größe(): return 'café'\n"
    assert read(tmp_path, text.encode("latin-1")) == text


@pytest.mark.parametrize("first", ["", "#!/usr/bin/python\n"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("shift_jis", "表示"),
        ("Shift_JIS", "ソ"),
        ("gbk", "密码"),
        ("koi8-r", "мир"),
        ("cp1251", "мир"),
    ],
)
def test_a_coding_line_is_obeyed(tmp_path, first, encoding, word):
    text = f"{first}# -*- coding: {encoding} -*-\ndef {word}(): return '{word}'\n"
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("saved_as", ["utf-8", "latin-1"])
@pytest.mark.parametrize("declared", ["ascii", "utf-8", "nonsense", "hex"])
def test_a_coding_line_that_does_not_fit_is_passed_over(tmp_path, declared, saved_as):
    text = f"# coding: {declared}\nx = 'größe'\n"
    assert read(tmp_path, text.encode(saved_as)) == text


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("shift_jis", "表示機能"),
        ("big5", "顯示功能"),
        ("gbk", "检查用户密码"),
        ("euc_kr", "사용자 확인"),
        ("cp1251", "Проверка пароля"),
        ("cp1252", "Vérifie la taille"),
        ("ascii", "~{ab~} and +AGE-"),
        ("utf-8", "long " * 50_000 + "größe"),
    ],
    ids=lambda value: value[:10],
)
def test_an_undeclared_encoding_is_detected(tmp_path, encoding, comment):
    text = f"// {comment}\nint size;\n"
    assert read(tmp_path, text.encode(encoding)) == text


def test_binary_content_has_no_text(tmp_path):
    assert read(tmp_path, b"\x7fELF\0\0\1\2") == ""


def test_only_listed_files_can_be_read(tmp_path):
    write_repo(tmp_path, "--- out\nx\n--- in/.gitignore\nown\n--- in/own\nx\n--- in/a.py\nx\n")
    tree = open_tree(tmp_path / "in")
    (tmp_path / "in/a.py").unlink()
    (tmp_path / "in/a.py").symlink_to("../out")
    for path in ("../out", str(tmp_path / "out"), "own", "a.py"):
        assert tree.read(path) == ""


def test_an_edit_that_keeps_size_and_time_changes_the_digest(tmp_path):
    file = write_repo(tmp_path, "--- a.py\nx = 1\n--- b.py\n") / "a.py"
    before, status = open_tree(tmp_path), file.stat()
    before.read("a.py")
    file.write_text("x = 2\n")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    after = open_tree(tmp_path)
    assert list(before.consulted) == ["a.py"]
    assert before.digest("a.py") != after.digest("a.py")


def test_a_file_edited_between_two_reads_matches_neither_version(tmp_path):
    tree = open_tree(write_repo(tmp_path, "--- a.py\nx = 1\n"))
    old = tree.digest("a.py")
    write_repo(tmp_path, "--- a.py\nx = 2\n")
    tree.read("a.py")
    assert tree.consulted["a.py"] not in (old, open_tree(tmp_path).digest("a.py"))


def settings_of(folder, fixture):
    return read_settings(open_tree(write_repo(folder, fixture)))


@pytest.mark.parametrize(
    "fixture",
    [
        '--- cartographer.toml\nexclude = ["old"]',
        '--- cartographer.toml\n\ufeff# Ours.\r\nexclude = "old"\r\n',
        '--- cartographer.toml\n[tool.cartographer]\nexclude = ["old"]',
        '--- pyproject.toml\n[tool.cartographer]\nexclude = ["old"]',
        '--- pyproject.toml\ntool.cartographer.exclude = ["old"]',
        '--- pyproject.toml\n[tool]\ncartographer = {\n  exclude = ["old"],\n}',
        '--- pyproject.toml\n[tool]\ncartographer = { exclude = ["old"] }',
        '--- cartographer.toml\nexclude = ["old"]\n--- pyproject.toml\ntool.cartographer.focus="a"',
    ],
)
def test_settings_are_read(tmp_path, fixture):
    assert settings_of(tmp_path, fixture) == Settings(exclude=("old",))


def test_a_broken_manifest_without_settings_is_passed_over(tmp_path):
    assert settings_of(tmp_path, "--- pyproject.toml\n[project") == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "Did you mean 'exclude'"),
        ('model = "x"', "no setting 'model'"),
        ("focus = 1", "focus must be a string"),
        ("include = [1]", "include must be a list of strings"),
        ('exclude = ["[z-a]"]', "not a valid pattern"),
        ("focus = \n", "not valid TOML.*line 1"),
    ],
)
def test_bad_settings_name_their_fault(tmp_path, text, message):
    with pytest.raises(SettingsError, match=f"^cartographer.toml.*{message}"):
        settings_of(tmp_path, f"--- cartographer.toml\n{text}")
