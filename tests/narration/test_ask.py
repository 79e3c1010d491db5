"""Questions, and the tools with which a model looks for their answers."""

import json

import pytest

import cartographer
from cartographer.cli import main
from tests.model_server import ModelServer, calls, says, text_of
from tests.running import TIDES

QUESTION = "How is the height computed?"
NOTHING = says({"found": False})


def finding(file="tides/tables.py", line=14):
    citations = [{"file": file, "line": line}]
    return says({"found": True, "text": "`Table.height` multiplies.", "citations": citations})


def test_an_answer_quotes_the_lines_that_it_cites(repo, capfd):
    with ModelServer(calls("read", path="tables.py", start=13), finding()) as server:
        assert main(["ask", QUESTION, "-C", str(repo(TIDES)), *server.options]) == 0
    assert QUESTION in text_of(server.requests[0])
    assert "def height(self, hour):" in text_of(server.requests[0])
    printed = capfd.readouterr()
    assert printed.out == (
        "`Table.height` multiplies.\n\n"
        "  tides/tables.py:14  return len(self.port) * hour\n\n"
        "Written by a model, scripted\n"
    )
    assert printed.err.startswith(f"Used {server.billed:,} of 60,000 tokens")


def test_a_model_may_say_that_it_found_nothing(repo, capfd):
    with ModelServer(NOTHING) as server:
        assert main(["ask", QUESTION, "-C", str(repo(TIDES)), *server.options]) == 0
    assert "found no answer" in capfd.readouterr().out


def test_an_answer_that_cannot_be_confirmed_is_withheld(repo, capfd):
    with ModelServer(otherwise=finding(line=400)) as server:
        assert main(["ask", QUESTION, "--json", "-C", str(repo(TIDES)), *server.options]) == 1
    printed = capfd.readouterr()
    assert json.loads(printed.out)["text"] == ""
    assert "tides/tables.py:400 is not a line" in printed.err


def test_an_answer_must_rest_on_lines_that_were_read(repo):
    # The search lists every one of these files, but quotes only the best three.
    others = "".join(f"--- tides/gauge{n}.py\ndef height{n}(): return {n}\n" for n in range(4))
    index = cartographer.index_repo(repo(TIDES + others))
    listed = index.where(QUESTION).places[-1]
    guess = finding(listed.file, listed.line)
    with ModelServer(guess, guess, guess, calls("read", path=listed.file), guess) as server:
        assert "you have not read" in index.ask(QUESTION, model=server.model()).problem
        assert index.ask(QUESTION, model=server.model(reasoning_effort="none")).text


def test_an_answer_may_cite_a_document(repo):
    folder = repo(TIDES + "--- docs/units.md\n# Units\n\nHeights are in metres.\n")
    with ModelServer(calls("search", text="metres"), finding("units.md", 3)) as server:
        (cited,) = cartographer.index_repo(folder).ask(QUESTION, model=server.model()).citations
    assert (cited.file, cited.text) == ("docs/units.md", "Heights are in metres.")


def test_asking_needs_a_model(repo):
    assert main(["ask", QUESTION, "-C", str(repo(TIDES))]) == 2
    with pytest.raises(cartographer.UsageError, match="needs a model"):
        cartographer.index_repo(repo(TIDES)).ask(QUESTION)


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (calls("explain", target="Table.height"), "Table.heights"),
        (calls("trace", start="main", end="row"), "render"),
        (calls("where", task="format a row"), "tides/report.py"),
        (calls("explain", target="Moon"), "Error: "),
        (calls("read", path="long.py"), "[380 more lines left out; read on from 121]"),
        (calls("read", path="long.py", start=501), "Error: long.py has only 500 lines"),
        (calls("read", path="long.py", start=9, end=2), "Error: the end, 2, is before"),
        (calls("read", path="test_report.py"), "def test_row"),
        (calls("read", path="deploy.yaml"), "1  region: north\n2  login: [redacted]"),
        (calls("search", text="SMALL harbours"), "pyproject.toml:\n3  description"),
        (calls("search", text="row(1)", path="tides/"), "No file holds"),
        (calls("search", text="hunter2"), "No file holds"),
        (calls("search", text="Confid"), "No file holds"),
        (calls("search", text=" "), "Error: the text to search for is empty"),
        (calls("read", path=".env"), "names no single file"),
        (calls("read", path="secrets.yaml"), "names no single file"),
        (calls("read", path="people.csv"), "names no single file"),
        (calls("read", path="../outside.py"), "names no single file"),
        (calls("read", path="link.py"), "names no single file"),
    ],
)
def test_the_tools_reach_the_repositorys_text_and_nothing_else(repo, tmp_path, call, result):
    private = "".join(
        f"--- {name}\nConfidential\n" for name in (".env", "secrets.yaml", "people.csv")
    )
    settings = "--- deploy.yaml\nregion: north\nlogin: hunter2x\n"
    folder = repo(f"{TIDES}{private}{settings}--- long.py\n" + "pass\n" * 500)
    (tmp_path / "outside.py").write_text("Confidential = 1\n")
    (folder / "link.py").symlink_to(tmp_path / "outside.py")
    with ModelServer(call, NOTHING) as server:
        cartographer.index_repo(folder).ask(QUESTION, model=server.model())
    assert result in server.requests[1]["messages"][-1]["content"]
    assert "Confidential" not in json.dumps(server.requests)


def test_a_question_may_hold_bytes_that_are_not_text(repo):
    with ModelServer(NOTHING) as server:
        cartographer.index_repo(repo(TIDES)).ask("height \udcff \ud83d", model=server.model())
    assert "The question: height \\xff ?" in text_of(server.requests[0])


def test_a_failed_question_still_says_what_it_cost(repo, capfd):
    with ModelServer(calls("read", path="tables.py")) as server:
        assert main(["ask", QUESTION, "-C", str(repo(TIDES)), *server.options]) == 1
    bill, cause = capfd.readouterr().err.splitlines()
    assert bill.startswith(f"Used {server.billed:,} of") and "the script has ended" in cause
