"""Each tiny repository in benchmarks/cases stands for one kind of fault."""

import json
from pathlib import Path

import pytest

from benchmarks.check_cases import case_failures
from cartographer.cli import main

FOLDER = Path(__file__).parents[1] / "benchmarks/cases"
CASES = [json.loads(file.read_bytes()) for file in sorted(FOLDER.glob("*.json"))]


@pytest.mark.parametrize("with_git", [False, True], ids=["plain", "git"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, with_git, tmp_path, capsys):
    def cartographer(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    failures = list(case_failures(cartographer, case, tmp_path, with_git=with_git))
    assert not failures, "\n".join([case["why"], *failures])
