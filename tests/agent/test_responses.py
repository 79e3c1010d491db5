"""The Responses API, with the shapes that OpenAI's SDK declares."""

import pytest

from cartographer import Model, ModelError
from cartographer.agent import Agent
from tests.agent.goals import LOOK, agent_of, goal
from tests.model_server import ModelServer, Raw, refuses

REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "x9" * 60_000}
CALL = {"type": "function_call", "call_id": "c1", "name": "look", "arguments": '{"name": "a"}'}
NEEDS_RESPONSES = refuses(
    400, "Function tools are not supported in /v1/chat/completions. Use /v1/responses instead."
)


def message(**part):
    return {"type": "message", "role": "assistant", "content": [part]}


ANSWER = message(type="output_text", text='{"answer": "yes"}')


def response(*output, status="completed", **fields):
    usage = {"input_tokens": 200, "output_tokens": 70, "total_tokens": 270}
    usage["output_tokens_details"] = {"reasoning_tokens": 50}
    return Raw(200, {"status": status, "error": None, "output": output, "usage": usage, **fields})


def responding_agent(server, **settings):
    return Agent(Model("scripted", base_url=f"{server.url}/responses", **settings), None, 100_000)


def test_a_server_that_needs_it_for_tools_gets_it_and_its_reasoning_back(tmp_path):
    with ModelServer(NEEDS_RESPONSES, response(REASONING, CALL), response(ANSWER)) as server:
        agents = [agent_of(server, tmp_path) for _ in range(2)]
        assert all(agent.run(goal(tools=[LOOK])).reply for agent in agents)
    assert server.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    last = server.requests[-1]
    result = {"type": "function_call_output", "call_id": "c1", "output": "a line 0"}
    assert last["input"][2:] == [REASONING, CALL, result]
    assert (last["tools"][0]["name"], last["store"]) == ("look", False)
    assert (agents[0].usage.sent, agents[0].usage.received, agents[1].usage.calls) == (400, 140, 0)


def test_the_base_url_may_ask_for_it():
    with ModelServer(response(ANSWER)) as server:
        assert responding_agent(server, reasoning_effort="low").run(goal()).reply
    (request,) = server.requests
    assert set(request) == {"model", "input", "store", "reasoning", "text", "max_output_tokens"}
    assert request["reasoning"] == {"effort": "low"}
    assert request["text"]["format"]["schema"]["required"] == ["answer"]


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (response(message(type="refusal", refusal="No.")), "withheld"),
        (
            response(status="incomplete", incomplete_details={"reason": "content_filter"}),
            "withheld",
        ),
        (response(REASONING, status="incomplete"), "--reasoning-effort"),
    ],
)
def test_a_reply_without_an_answer_says_why(reply, problem):
    with ModelServer(otherwise=reply) as server:
        assert problem in responding_agent(server).run(goal()).problem


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (response(status="failed", error={"code": "invalid_prompt", "message": "bad"}), "400: bad"),
        (Raw(200, {"output": [1]}), "did not answer with a response"),
        (NEEDS_RESPONSES, "400: Function tools"),
    ],
)
def test_a_lasting_fault_is_named(reply, cause):
    with ModelServer(reply) as server, pytest.raises(ModelError, match=cause):
        responding_agent(server).run(goal())
