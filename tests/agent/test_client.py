"""The ways in which real endpoints differ and fail."""

import json
import time
from email.utils import formatdate

import pytest

from cartographer import ModelError, UsageError
from cartographer.agent import Agent, Model, chosen_model
from tests.agent.goals import GOOD, LOOK, agent_of, goal
from tests.model_server import HANG_UP, TRICKLE, ModelServer, Raw, calls, refuses, says, text_of


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between attempts, which are recorded instead of taken."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "CARTOGRAPHER_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"answer": "yes"}\n```',
        'Sure {friend}! Here it is: {"answer": "yes"} Enjoy.',
        '<think>Perhaps {"answer": "no"}.</think>{"answer": "yes"}',
        '{"answer": "yes"}<think>Or {"answer": "no"}',
        '{"reply": {"answer": "yes"}}',
        '[{"answer": "yes"}]',
    ],
)
def test_json_is_found_however_it_is_wrapped(content):
    with ModelServer(says(content)) as server:
        assert agent_of(server).run(goal()).reply.answer == "yes"


@pytest.mark.parametrize(
    "fault",
    [
        refuses(429, "slow down"),
        Raw(502, b"<html>Bad gateway</html>"),
        Raw(200, {"error": {"code": 503, "message": "the provider fell over"}}),
        says("", "network_error"),
        HANG_UP,
    ],
)
def test_a_passing_fault_is_retried(fault):
    with ModelServer(fault, GOOD) as server:
        assert agent_of(server).run(goal()).reply


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        (refuses(401, "who are you"), "401: who are you .no API key is set", 1),
        (refuses(500, "out of\nmemory"), "500: out of memory$", 4),
        (Raw(400, [{"error": {"message": "in an array"}}]), "in an array", 1),
        (Raw(200, {"error": {"code": 402, "message": "no credit"}}), "402: no credit", 1),
        (Raw(429, {"error": {"message": "pay", "code": "insufficient_quota"}}), "429: pay", 1),
        (refuses(429, "later", {"Retry-After": 3600}), "try again in 3600 s", 1),
        (Raw(200, b"<html>Welcome</html>"), "did not answer with a chat completion", 1),
        (Raw(200, {"choices": []}), "did not answer with a chat completion", 1),
        (Raw(200, {"choices": [says("", tool_calls=[1])]}), "not answer with a chat", 1),
    ],
)
def test_a_lasting_fault_is_named(fault, cause, attempts):
    with ModelServer(otherwise=fault) as server, pytest.raises(ModelError, match=cause):
        agent_of(server).run(goal())
    assert len(server.requests) == attempts


def test_the_server_says_how_long_to_wait(pauses):
    waits = [
        {"Retry-After": 7},
        {"retry-after-ms": 250, "Retry-After": 1},
        {"Retry-After": formatdate(time.time() + 100, usegmt=True)},
    ]
    with ModelServer(*(refuses(429, "busy", wait) for wait in waits), GOOD) as server:
        agent_of(server).run(goal())
    assert pauses == [7, 0.25, pytest.approx(90, abs=10)]


def test_gemini_says_how_long_to_wait_in_the_body(pauses):
    details = [{"violations": []}, {"@type": "google.rpc.RetryInfo", "retryDelay": "17.5s"}]
    busy = Raw(429, [{"error": {"code": 429, "message": "quota", "details": details}}])
    with ModelServer(busy, GOOD) as server:
        agent_of(server).run(goal())
    assert pauses == [17.5]


@pytest.mark.parametrize("host", ["openai", "cognitiveservices", "services.ai"])
def test_azures_key_goes_to_each_of_its_hosts(monkeypatch, host):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure")
    assert Model("m", base_url=f"https://mine.{host}.azure.com/openai/v1").key() == "azure"


@pytest.mark.parametrize("counts", [[4096], [4500, 4400]], ids=["a full context", "a fall"])
def test_a_slightly_cut_prompt_is_reported_before_the_next_request(counts):
    script = [
        Raw(200, {"choices": [calls("look", name=str(count))], "usage": {"prompt_tokens": count}})
        for count in counts
    ]
    warned_after = []
    with ModelServer(*script, GOOD) as server:
        agent = agent_of(server, on_warning=lambda _: warned_after.append(len(server.requests)))
        agent.run(goal(material=lambda room: "word " * 4500, tools=[LOOK]))
    assert warned_after == [len(counts)] and "may have cut" in agent.usage.warnings[0]


def test_a_trickle_of_blank_lines_meets_the_deadline():
    with ModelServer(TRICKLE) as server, pytest.raises(ModelError, match=r"no reply in 0\.3 s"):
        agent_of(server, timeout=0.3).run(goal())


def test_a_server_that_has_stopped_is_named():
    with ModelServer() as server:
        agent = agent_of(server)
    with pytest.raises(ModelError, match=r"cannot reach 127\.0\.0\.1"):
        agent.run(goal())


def test_refused_parameters_are_respelled_once_for_the_run():
    script = [
        refuses(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        refuses(400, "This response_format type is unavailable now"),
    ]
    with ModelServer(*script, otherwise=GOOD) as server:
        agent = agent_of(server)
        assert agent.run(goal()).reply and agent.run(goal(task="Again.")).reply
    assert set(server.requests[0]) == {"model", "messages", "max_tokens", "response_format"}
    assert [set(each) for each in server.requests[2:]] == 2 * [
        {"model", "messages", "max_completion_tokens"}
    ]


def test_a_schema_that_the_server_cannot_enforce_is_dropped():
    with ModelServer(refuses(500, "Failed to parse input at pos 22: Well"), GOOD) as server:
        assert agent_of(server).run(goal()).reply
    assert "response_format" not in server.requests[1]


def test_a_reply_is_replayed_exactly_as_received():
    reply = calls("look", name="a")
    reply["message"] |= {"reasoning_content": "hm", "reasoning_details": [{"data": "x"}]}
    reply["message"]["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "s"}}
    with ModelServer(reply, GOOD) as server:
        agent_of(server).run(goal(tools=[LOOK]))
    assert server.requests[1]["messages"][2] == reply["message"]


@pytest.mark.parametrize("told", ["the available context size (4096 tokens)", "the context window"])
def test_an_overflow_teaches_the_context_size(told):
    def answer(request):
        return GOOD if server.tokens_in(request) < 4096 else refuses(400, f"request exceeds {told}")

    with ModelServer(otherwise=answer) as server:
        assert agent_of(server).run(goal(material=lambda room: "word " * room)).reply
    assert "Decide the matter." in text_of(server.requests[-1])


def test_a_context_that_nothing_fits_ends_the_goal():
    with ModelServer(otherwise=refuses(400, "context length exceeded")) as server:
        assert agent_of(server).run(goal()).limit == "context"


def test_a_withheld_reply_is_not_asked_for_again():
    with ModelServer(says("", "content_filter")) as server:
        assert "withheld" in agent_of(server).run(goal()).problem


@pytest.mark.parametrize(
    ("usage", "warning"), [(None, "reports no usage"), ({"prompt_tokens": 20}, "may have cut")]
)
def test_doubtful_counts_are_reported(usage, warning):
    with ModelServer(Raw(200, {"choices": [GOOD], "usage": usage})) as server:
        agent = agent_of(server)
        agent.run(goal(material=lambda room: "word " * 1000))
    assert warning in agent.usage.warnings[0]


def test_a_server_that_ignores_the_limit_is_reported():
    usage = {"prompt_tokens": 100, "completion_tokens": 9000}
    with ModelServer(Raw(200, {"choices": [GOOD], "usage": usage})) as server:
        agent = agent_of(server)
        agent.run(goal())
    assert "the cap may not hold" in agent.usage.warnings[0]


def test_the_key_is_sent_but_never_repeated(tmp_path, monkeypatch):
    monkeypatch.setenv("CARTOGRAPHER_API_KEY", "plainkey\n")
    trace = tmp_path / "trace.jsonl"
    with ModelServer(refuses(401, "plainkey is wrong")) as server:
        with pytest.raises(ModelError) as error:
            agent_of(server, trace=trace).run(goal())
        shown = f"{error.value} {trace.read_text()} {server.model(api_key='plainkey')}"
    assert server.headers[0]["Authorization"] == "Bearer plainkey"
    assert json.loads(trace.read_text())["event"] == "failure"
    assert "plainkey" not in shown


def test_a_key_in_a_reply_stays_out_of_the_trace(tmp_path):
    trace = tmp_path / "trace.jsonl"
    with ModelServer(says({"answer": "plainkey works"})) as server:
        agent_of(server, trace=trace, api_key="plainkey").run(goal())
    assert "[key] works" in trace.read_text()


def test_nothing_follows_a_redirect():
    with ModelServer(GOOD) as elsewhere:
        moved = Raw(307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        with ModelServer(moved) as server, pytest.raises(ModelError, match="redirects to"):
            agent_of(server, api_key="secret").run(goal())
    assert not elsewhere.requests


def test_a_vendor_gets_only_its_own_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "openai")
    monkeypatch.setenv("OPENROUTER_API_KEY", "router")
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    assert Model("m", base_url="https://openrouter.ai/api/v1").key() == "router"
    assert Model("m", base_url="https://api.anthropic.com/v1").key() == ""
    monkeypatch.setenv("OPENAI_BASE_URL", "https://api.anthropic.com/v1")
    assert Model("m").key() == "openai"


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", "openai"),
        ("https://eu.api.openai.com/v1", "openai"),
        ("http://gateway.invalid:8080/other", "openai"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.example.invalid/v1", ""),
        ("http://gateway.invalid:9090/v1", ""),
        ("http://openrouter.ai/api/v1", ""),
    ],
)
def test_openais_key_is_only_for_openai_or_its_paired_url(monkeypatch, url, key):
    monkeypatch.setenv("OPENAI_API_KEY", "openai")
    monkeypatch.setenv("OPENROUTER_API_KEY", "router")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://gateway.invalid:8080/v1")
    assert Model("m", base_url=url).key() == key


def test_a_host_that_refuses_is_explained(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "plainkey")
    advice = "set CARTOGRAPHER_API_KEY; OPENAI_API_KEY goes only to OpenAI"
    with ModelServer(refuses(401, "no key")) as server, pytest.raises(ModelError, match=advice):
        agent_of(server).run(goal())
    assert "Authorization" not in server.headers[0]


def test_only_a_name_turns_a_model_on(monkeypatch):
    with ModelServer(GOOD) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
        assert chosen_model(None) is None
        monkeypatch.setenv("CARTOGRAPHER_MODEL", "named")
        assert chosen_model(False) is None
        Agent(chosen_model(None), None, 10_000).run(goal())
    assert server.requests[0]["model"] == "named"


@pytest.mark.parametrize(
    "settings",
    [{"base_url": "localhost:80"}, {"base_url": "http://x:y"}, {"max_tokens": 0}, {"api_key": "é"}],
)
def test_bad_settings_are_refused_at_once(settings):
    with pytest.raises(UsageError):
        Model("m", **settings)
