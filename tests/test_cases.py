"""Each tiny repository in benchmarks/cases stands for one kind of fault."""

import json
import re
from pathlib import Path

import pytest

from benchmarks.check_cases import case_failures
from cartographer.cli import main
from cartographer.languages import Conventions

CASES = Path(__file__).parents[1] / "benchmarks/cases"
MUST_BE_FOUND = ("files", "imports", "calls", "entrypoints")


def supported_cases():
    """The cases, less what they expect to find in languages that are not supported."""
    for file in sorted(CASES.glob("*.json")):
        case = json.loads(file.read_bytes())
        wanted = {
            kind: [item for item in case["expect"].get(kind, []) if is_supported(case, item)]
            for kind in MUST_BE_FOUND
        }
        if any(wanted.values()):
            yield {**case, "expect": case["expect"] | wanted}


def is_supported(case, item):
    ends = [item] if isinstance(item, str) else item
    return all(language_of(case, end.partition("::")[0]) for end in ends)


def language_of(case, path):
    if shebang := re.match(r"#!.*[/ ](\S+)$", case["files"].get(path, ""), re.MULTILINE):
        return Conventions().language_run_by(shebang[1])
    return Conventions().language_of(path)


@pytest.mark.parametrize("with_git", [False, True], ids=["plain", "git"])
@pytest.mark.parametrize("case", list(supported_cases()), ids=lambda case: case["name"])
def test_case(case, with_git, tmp_path, capsys):
    def cartographer(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    failures = list(case_failures(cartographer, case, tmp_path, with_git=with_git))
    assert not failures, "\n".join([case["why"], *failures])
