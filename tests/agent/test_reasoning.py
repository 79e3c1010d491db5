"""Models that think before they answer."""

from tests.agent.goals import GOOD, agent_of, goal
from tests.model_server import ModelServer, reasons, refuses, says


def limits(server):
    return [request["max_tokens"] for request in server.requests]


def test_a_model_that_is_seen_to_reason_gets_room_for_it(tmp_path):
    def run():
        agent = agent_of(server, tmp_path)
        assert agent.run(goal()).reply and agent.run(goal(task="Again.")).reply
        return agent

    with ModelServer(otherwise=reasons(9000, GOOD)) as server:
        first, second = run(), run()
    assert limits(server)[0] == 4096 and len(server.requests) == 3
    assert second.usage.calls == 0 and second.left == first.left


def test_an_effort_is_sent_and_gives_room_from_the_start(tmp_path):
    with ModelServer(otherwise=reasons(9000, GOOD)) as server:
        for effort in ("low", "high"):
            assert agent_of(server, tmp_path, reasoning_effort=effort).run(goal()).reply
    assert [request["reasoning_effort"] for request in server.requests] == ["low", "high"]


def test_reasoning_stays_within_the_cap():
    with ModelServer(otherwise=reasons(10**6, GOOD)) as server:
        outcome = agent_of(server, max_tokens=12_000).run(goal())
    assert outcome.limit == "reasoning" and "--reasoning-effort" in outcome.problem
    assert len(server.requests) == 2 and server.billed <= 12_000


def test_a_model_that_only_rambles_gets_no_more_room():
    with ModelServer(otherwise=says("on and " * 9000)) as server:
        assert "cut off" in agent_of(server).run(goal()).problem
    assert limits(server) == [4096, 4096]


def test_a_limit_that_the_server_refuses_is_lowered():
    def answer(request):
        too_large = refuses(400, "the valid range of max_tokens is [1, 8192]")
        return too_large if request["max_tokens"] > 8192 else reasons(6000, GOOD)

    with ModelServer(otherwise=answer) as server:
        assert agent_of(server, reasoning_effort="high").run(goal()).reply
