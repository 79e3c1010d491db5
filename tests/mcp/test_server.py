"""The SDK's own client drives the real server process."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters

from cartographer.wording.tokens import estimate_tokens
from tests.model_server import ModelServer
from tests.running import COMMAND, TIDES, commit, environment, run
from tests.support import write_repo

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


class Session:
    """A client whose calls block."""

    def __init__(self, portal, client):
        self._portal = portal
        self.client = client

    def request(self, method, *arguments):
        return self._portal.call(getattr(self.client, method), *arguments)

    def answer(self, tool, **arguments):
        return self._text(tool, arguments, is_error=False)

    def refusal(self, tool, **arguments):
        return self._text(tool, arguments, is_error=True)

    def _text(self, tool, arguments, is_error):
        result = self.request("call_tool", tool, arguments)
        (content,) = result.content
        assert result.is_error == is_error, content.text
        assert result.structured_content is None
        return content.text


@contextmanager
def serving(location, *options, mode="auto", **variables):
    program, *arguments = [*COMMAND, "mcp", "-C", str(location), *options]
    server = StdioServerParameters(command=program, args=arguments, env=environment(**variables))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode)) as client,
    ):
        yield Session(portal, client)


@pytest.fixture(scope="module", params=["auto", "legacy"])
def mode(request):
    return request.param


@pytest.fixture(scope="module")
def tides(mode, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    root = write_repo(folder / "repo", TIDES)
    (folder / "outside.py").write_text("hidden = 1\n")
    (root / "link.py").symlink_to(folder / "outside.py")
    (root / ".env").write_text("hidden=1\n")
    (root / "tides/keys.py").write_text(f'TOKEN = "{SECRET}"\n' + "depth = 1\n" * 300)
    variables = {"CARTOGRAPHER_CACHE": str(folder / "cache")}
    with serving(root, mode=mode, **variables) as session:
        yield session


def test_each_era_of_client_gets_its_own_protocol(tides, mode):
    assert (tides.client.protocol_version >= "2026-07-28") == (mode == "auto")


def test_the_tools_all_only_read(tides):
    tools = tides.request("list_tools").tools
    names = [tool.name for tool in tools]
    assert names == ["map", "where", "explain", "trace", "routes", "diff", "read"]
    for tool in tools:
        assert tool.description and tool.annotations.read_only_hint
        assert all(field["description"] for field in tool.input_schema["properties"].values())


def test_answers_hold_their_source(tides):
    assert "tides/cli.py" in tides.answer("map")
    assert "def render(heights):" in tides.answer("where", task="render a row of the report")
    assert "return len(self.port) * hour" in tides.answer("explain", target="Table.height")
    assert "row(height) for height in heights" in tides.answer("trace", start="main", end="row")
    assert "8  def row(height):" in tides.answer("read", path="tides/report.py", start=8, end=9)


def test_a_reply_is_bounded_and_says_what_it_left_out(tides):
    assert "more lines left out" in tides.answer("read", path="tides/keys.py")
    short = tides.answer("map", budget=400)
    assert estimate_tokens(short) <= 400
    assert "shortened" in short
    assert "limit" in tides.refusal("where", task="tides", limit=1000)
    assert "budget" in tides.refusal("map", budget=10**6)


def test_secrets_are_redacted(tides):
    for text in (tides.answer("read", path="keys.py"), tides.answer("explain", target="keys.py")):
        assert "TOKEN" in text
        assert SECRET not in text


@pytest.mark.parametrize("path", ["../outside.py", "link.py", ".env"])
def test_only_indexed_files_can_be_read(tides, path):
    assert "names no single indexed source file" in tides.refusal("read", path=path)


def test_a_wrong_name_gets_its_cause(tides):
    assert "Table.heigth" in tides.refusal("explain", target="Table.heigth")


def test_the_map_is_a_resource(tides):
    (resource,) = tides.request("list_resources").resources
    (content,) = tides.request("read_resource", resource.uri).contents
    assert content.mime_type == "text/markdown"
    assert "Tide tables for small harbours." in content.text


def test_the_prompt_carries_the_task(tides):
    assert "`map`" in tides.request("get_prompt", "onboarding").messages[0].content.text
    (message,) = tides.request("get_prompt", "onboarding", {"task": "print {feet}"}).messages
    assert message.content.text.endswith("My task: print {feet}")


def test_calls_at_the_same_time_agree(tides):
    with ThreadPoolExecutor(8) as pool:
        answers = set(pool.map(lambda _: tides.answer("trace", start="main"), range(16)))
    assert len(answers) == 1


def test_a_running_server_recovers_from_bad_settings_and_follows_an_edit(repo):
    root = repo(TIDES + "--- cartographer.toml\nexclud = []\n")
    with serving(root) as session:
        assert "Did you mean 'exclude'?" in session.refusal("map")
        with pytest.raises(MCPError, match="Did you mean"):
            session.request("read_resource", "cartographer://map")
        (root / "cartographer.toml").unlink()
        assert "in_feet" in session.refusal("explain", target="in_feet")
        (root / "tides/units.py").write_text("def in_feet(height):\n    return height * 3.28\n")
        assert "3.28" in session.answer("explain", target="in_feet")


def test_a_url_is_served_and_a_model_in_the_environment_is_not_used(repo):
    url = commit(repo(TIDES)).as_uri()
    with (
        ModelServer() as endpoint,
        serving(url, CARTOGRAPHER_MODEL="any", OPENAI_BASE_URL=endpoint.url) as session,
    ):
        assert "tides/cli.py" in session.answer("map")
        assert not endpoint.requests


def test_a_missing_folder_stops_the_server_with_one_line(tmp_path):
    finished = run(*COMMAND, "mcp", "-C", "nowhere", cwd=tmp_path)
    assert (finished.returncode, finished.stderr) == (2, b"cartographer: nowhere does not exist.\n")


def test_a_missing_sdk_gets_one_line_that_says_how_to_install_it():
    script = "import sys, cartographer.cli as c; sys.modules['mcp'] = None; exit(c.main(['mcp']))"
    finished = run(sys.executable, "-P", "-c", script)
    (line,) = finished.stderr.splitlines()
    assert finished.returncode == 1
    assert b"cartographer-map[mcp]" in line
