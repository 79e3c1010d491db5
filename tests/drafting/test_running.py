"""What the test command can reach, and that it is the copy which gets tested."""

import sysconfig
import venv

import pytest

import cartographer
from tests.drafting.scripts import (
    HARMLESS,
    IMPORTS,
    PYTHON,
    RUN_TESTS,
    drafted,
    is_running,
    replaces,
    results,
    snapshot,
)
from tests.running import TIDES, wait_until
from tests.support import write_repo

SOURCE_LAYOUT = TIDES.replace("--- tides/", "--- src/tides/") + "--- .gitignore\n.venv/\n"
IN_FEET = replaces("src/tides/report.py", "} m", "} ft")
CHECK = "-c \"from tides.report import row; assert row(1) == '1 m'\""
# The way of setuptools, which maps each package to its folder.
FINDER = """
import importlib.util, sys

class Finder:
    def find_spec(name, path, target=None):
        if name == "tides":
            return importlib.util.spec_from_file_location(name, "{source}/tides/__init__.py")

sys.meta_path.append(Finder)
"""


def install_editable(root, folder, way):
    venv.create(folder, symlinks=True)
    packages = sysconfig.get_path("purelib", vars={"base": folder})
    hook = "--- tides.pth\nimport __editable___tides\n--- __editable___tides.py" + FINDER
    files = {"path": "--- tides.pth\n{source}\n", "finder": hook}[way]
    write_repo(packages, files.format(source=root / "src"))
    launcher = folder / "bin/check"
    launcher.write_text(
        f"#!{folder}/bin/python\nfrom tides.report import row\nexit(row(1) != '1 m')"
    )
    launcher.chmod(0o755)


@pytest.mark.parametrize("way", ["path", "finder"])
@pytest.mark.parametrize("place", ["repo/.venv", "elsewhere"])
def test_an_editable_install_is_turned_to_the_copy(repo, tmp_path, monkeypatch, way, place):
    root = repo(SOURCE_LAYOUT)
    install_editable(root, tmp_path / place, way)
    monkeypatch.setenv("PATH", f"{tmp_path / place}/bin", prepend=":")
    before = snapshot(root)

    draft, _ = drafted(root, IN_FEET, test="check")

    assert (draft.before.passed, draft.status) == (True, "failing")
    assert snapshot(root) == before


def test_an_environment_in_the_project_needs_no_start_up_hook(repo):
    root = repo(SOURCE_LAYOUT)
    install_editable(root, root / ".venv", "finder")
    draft, _ = drafted(root, IN_FEET, test=f".venv/bin/python -I {CHECK}")
    assert (draft.before.passed, draft.status) == (True, "failing")


def test_a_command_that_escapes_the_hook_is_found_out(repo, tmp_path):
    root = repo(SOURCE_LAYOUT)
    install_editable(root, tmp_path / "elsewhere", "path")
    draft, _ = drafted(root, IN_FEET, test=f"PYTHONPATH=. {tmp_path}/elsewhere/bin/python {CHECK}")
    assert (draft.after.passed, draft.status) == (True, "unverified")


def test_tests_of_an_ordinary_install_verify_nothing(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write_repo(tmp_path / "installed", TIDES)))
    draft, _ = drafted(repo(SOURCE_LAYOUT), IN_FEET, test=f"{PYTHON} {CHECK}")
    assert (draft.after.passed, draft.status) == (True, "unverified")


def test_a_module_loaded_from_the_original_stops_the_draft(repo, tmp_path):
    root = repo(TIDES)
    loader = f"""
        --- load.py
        import importlib.util, sys
        spec = importlib.util.spec_from_file_location("report", "{root}/tides/report.py")
        sys.modules["report"] = importlib.util.module_from_spec(spec)
        """
    with pytest.raises(cartographer.UsageError, match=r"loads tides/report\.py from your own"):
        drafted(root, test=f"{PYTHON} {write_repo(tmp_path, loader)}/load.py")


def test_a_change_that_no_test_loads_is_pointed_out(tides):
    draft, _ = drafted(tides, HARMLESS, test=f"{PYTHON} -c 'import tides.tables'")
    assert (draft.status, draft.reason.endswith("no test covers them")) == ("passing", True)


def test_the_installations_own_start_up_hook_still_runs(tides, tmp_path, monkeypatch):
    write_repo(tmp_path / "own", "--- sitecustomize.py\nprint('own hook')\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "own"))
    assert drafted(tides)[0].before.output == "own hook"


def test_ignored_files_are_usable_and_never_written_or_patched(repo):
    root = repo(TIDES + "--- .gitignore\nnode_modules/\n--- node_modules/dep/data\nneeded\n")
    (root / "node_modules/self").symlink_to(root / "tides")
    before = snapshot(root)
    litter = "echo x | tee -a node_modules/dep/data node_modules/self/cli.py litter.py"
    command = (
        f"grep -q needed node_modules/dep/data && {IMPORTS} && test ! -e litter.py && {litter}"
    )

    draft, _ = drafted(root, HARMLESS, test=f"{command} && cd {root} && touch here")

    assert (draft.status, [each.file for each in draft.changes]) == ("passing", ["tides/report.py"])
    assert snapshot(root) == before


def test_no_secret_reaches_the_command(tides, tmp_path, monkeypatch):
    hidden = {
        "OPENAI_API_KEY": "a",
        "npm_config__authToken": "b",
        "MYSQL_PWD": "c",
        "DATABASE_URL": "postgres://me:made-up@localhost/tides",
        "REDIS_URL": "redis://:made-up@localhost",
        "STORE_URL": "mysql://dev:made-up@localhost/tides",
        "INNOCENT": "the model's own",
        "BUILD": "ghp_" + "Zx81Qm4Lp0" * 3,
    }
    for name, value in {**hidden, "HARBOUR": "Brest"}.items():
        monkeypatch.setenv(name, value)
    drafted(tides, test=f"env > {tmp_path}/env", settings={"api_key": "the model's own"})
    names = {line.partition("=")[0] for line in (tmp_path / "env").read_text().split("\n")}
    assert (names & hidden.keys(), {"HARBOUR", "PATH"} <= names) == (set(), True)


def test_a_hanging_test_is_ended_with_its_children(tides, tmp_path):
    child = f"(trap '' TERM; exec sleep 600) & echo $! >> {tmp_path}/children"
    command = f"{child}; if grep -q 'as lines' tides/report.py; then echo stuck; wait; fi"
    draft, server = drafted(tides, HARMLESS, RUN_TESTS, test=command, test_timeout=1)

    assert (draft.before.passed, draft.after.exit_code, draft.status) == (True, None, "failing")
    assert "stuck\nThe tests timed out" in results(server)[1]
    for pid in (tmp_path / "children").read_text().split():
        wait_until(lambda pid=pid: not is_running(pid))


def test_long_output_keeps_its_end(tides):
    draft, _ = drafted(tides, test=f"{PYTHON} -c 'print(*range(10**5), sep=chr(10))'")
    assert draft.before.output.endswith("99999") and len(draft.before.output) < 10_000


def test_a_command_that_cannot_start_costs_no_more_tokens(tides):
    with pytest.raises(cartographer.UsageError, match=r"cannot be started.*no-such-runner"):
        drafted(tides, test="no-such-runner")


def test_output_holds_nothing_that_a_terminal_obeys(tides):
    draft, _ = drafted(tides, test=r"printf '\033[31mred\033c\007'")
    assert draft.before.output == "redc"


def test_a_key_that_the_tests_print_goes_no_further(repo):
    root = repo(TIDES + "--- .env\nplainkey\n")
    draft, server = drafted(root, test="cat .env", settings={"api_key": "plainkey"})
    assert draft.before.output == "[key]" and "plainkey" not in str(server.requests)
