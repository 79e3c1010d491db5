import io
import json
import os
import subprocess
import sys

import pytest

import cartographer
from cartographer.cli import main
from tests.running import COMMAND, TIDES, commit, contents, environment, git, run


@pytest.fixture
def tides(repo, monkeypatch, tmp_path):
    """The sample project, as the current folder. The tests share a cache to save time."""
    monkeypatch.setenv("CARTOGRAPHER_CACHE", str(tmp_path.with_name("shared-cache")))
    root = repo(TIDES)
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def command(capsys):
    """Runs a command line, and returns its exit code, stdout and stderr."""
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_each_suffix_picks_its_format(tides, command):
    assert command("-o map.html -o docs/MAP.MD -o map.json -o .tours/map.tour") == (0, "", "")
    assert (tides / "map.html").read_text().startswith("<!doctype html>")
    assert "(../tides/cli.py" in (tides / "docs/MAP.MD").read_text()
    assert json.loads((tides / "map.json").read_text())["entrypoints"][0]["symbol"] == "main"
    assert json.loads((tides / ".tours/map.tour").read_text())["steps"]


def test_a_pipe_gets_markdown(tides, command):
    assert command("") == (0, cartographer.map_repo(tides).to_markdown(), "")


def test_graph_prints_the_index(tides, command):
    code, out, _ = command("graph -C . --exclude tables.py")
    graph = json.loads(out)
    assert (code, graph["format"]) == (0, 1)
    assert "tides/tables.py" not in [file["path"] for file in graph["files"]]
    call = {"caller": "tests/test_report.py::test_row", "callee": "tides/report.py::row"}
    assert {**call, "line": 5, "rule": "name"} in graph["calls"]


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("nowhere", 2, "nowhere does not exist"),
        ("explian main", 2, "did you mean the command explain?"),
        ("pyproject.toml", 2, "not a folder"),
        ("graph -C nowhere", 2, "nowhere does not exist"),
        ("--exclude *.py", 1, "no source"),
        ("--colour", 2, "--colour"),
        ("--jobs 0", 2, "jobs"),
        ("--language xx", 2, "unknown language"),
        ("--focus nowhere", 2, "nowhere"),
        ("--link https://example.com", 2, "{path}"),
        ("--check", 2, "-o FILE"),
        ("--budget 0", 2, "budget"),
        ("--budget 900 -o map.html", 2, "Markdown"),
        ("-o map.md -o map.pdf", 2, "map.pdf"),
        ("-o map.md -o pyproject.toml/map.md", 1, "pyproject.toml"),
        ("-o map.md -o " + "long" * 100 + ".md", 1, "too long"),
        ("file:///nowhere/at/all", 1, "cannot clone"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tides, command, line, code, words):
    before = contents(tides)
    exit_code, out, error = command(line)
    assert (exit_code, out, error.count("\n")) == (code, "", 1)
    assert words in error
    assert contents(tides) == before


def test_a_bad_output_is_found_before_the_repository_is_read(tides, command):
    (tides / "notes.md").write_text("Mine.\n")
    assert "--force" in command("nowhere -o notes.md")[2]


def test_check_ignores_moved_lines_and_names_what_changed(tides, command):
    outputs = "-o map.md -o map.html -o map.json -o map.tour"
    assert "does not exist" in command(f"--check {outputs}")[1]
    command(outputs)
    report = tides / "tides/report.py"
    report.write_text("\n\n" + report.read_text())
    assert command(f"--check {outputs}") == (0, "", "")
    report.unlink()
    before = contents(tides)

    code, out, _ = command(f"--check {outputs}")

    assert code == 1
    assert out.count("  - core file: tides/report.py\n") == 4
    assert contents(tides) == before


def test_a_committed_map_is_current_in_a_shallow_clone_on_another_branch(tides, command):
    command("-o docs/map.md")
    commit(commit(tides))
    git(tides.parent, "clone", "--depth=1", tides.as_uri(), "elsewhere")
    git(tides.parent / "elsewhere", "switch", "--create", "topic")
    assert command("../elsewhere --check -o ../elsewhere/docs/map.md") == (0, "", "")


def test_a_budget_shortens_markdown_and_leaves_the_page_whole(tides, command):
    command("-o whole.md -o whole.html")
    assert command("--budget 400 -o short.md -o short.html")[0] == 0
    assert len((tides / "short.md").read_text()) < len((tides / "whole.md").read_text())
    assert (tides / "short.html").read_text() == (tides / "whole.html").read_text()
    assert command("--check -o short.md")[0] == 0


def test_a_git_url_is_cloned_and_the_clone_removed(tides, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    result = run(*COMMAND, commit(tides).as_uri(), "-o", "../map.json", TMPDIR=str(temporary))
    assert (result.returncode, result.stderr) == (0, b"")
    assert (tmp_path / "map.json").read_text() == cartographer.map_repo(tides).to_json()
    assert not list(temporary.iterdir())


def test_output_is_utf8_whatever_the_locale(repo):
    root = repo(TIDES.replace("small harbours", "港口"))
    assert "港口".encode() in run(*COMMAND, root, LC_ALL="C", PYTHONIOENCODING="ascii").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell, and any bytes in a name")
def test_closed_streams_and_undecodable_names_are_no_obstacle(repo, tmp_path):
    root = repo(TIDES).rename(tmp_path / "caf\udce9")
    arguments = [
        root,
        "--exclude",
        "\udcff",
        "--link=/\udcff{path}",
        "-o",
        "map.md",
        "-o",
        "map.html",
    ]
    result = run("sh", "-c", '"$@" >&- 2>&-', "sh", *COMMAND, *arguments, cwd=tmp_path)
    assert result.returncode == 0
    assert "tides/cli.py" in (tmp_path / "map.md").read_text()


def test_a_closed_pipe_is_no_error(tides):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(COMMAND, env=environment(), stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_and_a_summary_in_which_text_stays_text(repo):
    root = repo(TIDES.replace("small harbours", r"[blink]ports[/] \u001b]0;title\u0007"))
    spawn = "import pty, sys; pty.spawn(sys.argv[1:])"
    screen = run(sys.executable, "-c", spawn, *COMMAND, root, TERM="xterm", COLUMNS="100").stdout
    assert b"Reading" in screen
    assert b"tides/cli.py:9" in screen
    assert b"[blink]ports[/]" in screen
    assert b"\x1b]0" not in screen


@pytest.mark.parametrize("line", ["--help", "--version", "graph --help"])
def test_help_loads_nothing_heavy(line):
    script = "import sys, cartographer.cli; cartographer.cli.main(); print(*sys.modules)"
    words = run(sys.executable, "-c", script, *line.split()).stdout.decode().split()
    heavy = {"httpx", "jinja2", "msgspec", "networkx", "numpy", "rich"}
    assert "cartographer" in words
    assert not [word for word in words if word in heavy or word.startswith("tree_sitter")]


@pytest.mark.parametrize(
    "moment",
    [
        "interrupt()",
        "type('Class', (), {'field': type('Field', (), {'__set_name__': interrupt})()})",
    ],
)
def test_ctrl_c_while_the_command_loads_leaves_no_traceback(moment):
    script = f"""if True:
        import sys
        def interrupt(*_): raise KeyboardInterrupt
        sys.addaudithook(lambda event, on: event == "import" and on[0] == "click" and {moment})
        from cartographer.cli import main
        sys.exit(main())
    """
    result = run(sys.executable, "-c", script)
    assert (result.returncode, result.stderr) == (130, b"")


@pytest.mark.parametrize(("line", "code"), [("", 2), ("-o map.md", 1)])
def test_a_deleted_current_folder_is_one_line(tmp_path, monkeypatch, command, line, code):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    ended, out, err = command(line)
    assert (ended, out, err.count("\n")) == (code, "", 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_on_stdin_is_read_as_windows_saves_it(tides, monkeypatch, command, encoding):
    report = io.BytesIO("heights of the water\r\n".encode(encoding))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(report))
    assert "tides/tables.py" in command("where - -n 1")[1]


def test_without_the_cache_a_page_leaves_no_other_file(tides, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    places = {"TMPDIR": str(scratch), "CARTOGRAPHER_CACHE": str(scratch)}
    assert run(*COMMAND, "--no-cache", "-o", "map.html", **places).returncode == 0
    assert not list(scratch.iterdir())
