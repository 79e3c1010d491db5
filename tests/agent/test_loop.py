"""Tools, repairs, compaction, the store and the budget."""

import base64
import json
import random

import pytest

from cartographer.agent import Tool
from tests.agent.goals import GOOD, LOOK, Look, agent_of, goal
from tests.model_server import ModelServer, Raw, calls, refuses, says, text_of

WRONG = says({"answer": "no"})


def must_be_yes(reply, seen):
    return None if reply.answer == "yes" else "It must be yes."


def last_message(server):
    return server.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("call", "result"),
    [
        (calls("look", name="a"), "a line 0"),
        (calls("look", name="missing"), "Error: nothing has that name"),
        (calls("look", lines=2), "Error: bad arguments"),
        (calls("shell", command="ls"), "Error: there is no such tool; choose from look"),
        (calls("look", name="a", lines=9000), "more lines left out]"),
        (calls("look", name="AKIA" + "ABCD1234" * 2), "[redacted] line 0"),
    ],
)
def test_what_a_tool_gives_goes_back_to_the_model(call, result):
    with ModelServer(call, GOOD) as server:
        assert agent_of(server).run(goal(tools=[LOOK])).reply
    assert result in last_message(server)


def test_a_log_keeps_its_end():
    log = Tool("look", "", Look, LOOK.run, keep_end=True)
    with ModelServer(calls("look", name="a", lines=9000), GOOD) as server:
        agent_of(server).run(goal(tools=[log]))
    assert last_message(server).endswith("a line 8999")


def test_the_check_sees_what_was_sent_and_no_more():
    seen = []
    script = [calls("look", name="a", lines=9000), calls("look", name="missing"), GOOD]
    with ModelServer(*script) as server:
        agent_of(server).run(
            goal(tools=[LOOK], material=lambda _: "seed", check=lambda _, text: seen.append(text))
        )
    assert "seed" in seen[0] and "a line 3" in seen[0]
    assert "a line 8999" not in seen[0] and "Error" not in seen[0]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (WRONG, "It must be yes."),
        (says("I would say yes."), "no JSON"),
        (says(None), "no JSON"),
        (says({"answer": 1}), "Expected `str`"),
        (says('{"answer": "\\ud800"}'), "no JSON"),
        (calls("look", name="a") | {"finish_reason": "length"}, "cut off"),
    ],
)
def test_a_bad_reply_gets_one_repair(bad, complaint):
    checked = goal(tools=[LOOK], check=must_be_yes)
    with ModelServer(bad, GOOD, otherwise=bad) as server:
        assert agent_of(server).run(checked).reply
        assert complaint in last_message(server)
        outcome = agent_of(server).run(checked)
    assert outcome.reply is None and complaint in outcome.problem
    assert len(server.requests) == 4


def test_a_model_that_repeats_itself_is_made_to_answer():
    def answer(request):
        return calls("look", name="a") if "tools" in request else GOOD

    with ModelServer(otherwise=answer) as server:
        outcome = agent_of(server).run(goal(tools=[LOOK]))
    assert outcome.reply and outcome.limit == "loop"
    assert len(server.requests) == 4
    assert "You made this call before" in last_message(server)


def test_a_model_that_never_answers_meets_the_step_limit():
    with ModelServer(otherwise=lambda _: calls("look", name=str(len(server.requests)))) as server:
        outcome = agent_of(server).run(goal(tools=[LOOK], steps=3))
    assert outcome.reply is None and outcome.limit == "steps"
    assert len(server.requests) == 5


def test_old_turns_become_notes_while_the_task_and_the_plan_stay():
    script = [calls("look", name=f"thing {number}", lines=150) for number in range(7)]
    with ModelServer(*script, GOOD) as server:
        pinned = goal(tools=[LOOK], pinned=lambda: f"Progress: {len(server.requests)}")
        assert agent_of(server, context=4096).run(pinned).reply
    final = text_of(server.requests[-1])
    assert "Decide the matter." in final and final.count("Progress") == 1 and "Progress: 7" in final
    assert "thing 6 line 149" in final and "thing 3 line 149" not in final
    assert 'You called look {"name": "thing 3"' in final
    assert all(server.tokens_in(each) + each["max_tokens"] <= 4096 for each in server.requests)


@pytest.mark.parametrize("sign", [refuses(400, "this model does not support tools"), WRONG])
def test_tools_are_described_in_words_to_a_server_that_lacks_them(sign):
    in_words = says({"tool": "look", "arguments": {"name": "a"}})
    with ModelServer(sign, in_words, GOOD) as server:
        assert agent_of(server).run(goal(tools=[LOOK], check=must_be_yes)).reply
    assert "tools" not in server.requests[-1]
    assert "Look at something." in text_of(server.requests[1])
    assert last_message(server) == "Result of look:\na line 0"


def test_a_side_question_has_a_fresh_context_and_the_same_budget():
    with ModelServer(calls("aside", name="why"), says({"answer": "because"}), GOOD) as server:
        agent = agent_of(server)
        aside = Tool("aside", "", Look, lambda call: agent.run(goal(task=call.name)).reply.answer)
        agent.run(goal(tools=[aside]))
    assert "Decide the matter." not in text_of(server.requests[1])
    assert last_message(server) == "because"
    assert agent.usage.sent + agent.usage.received == server.billed


def test_a_repeated_run_is_free_even_if_a_result_varies(tmp_path):
    def run():
        agent = agent_of(server, tmp_path)
        timed = Tool("look", "", Look, lambda call: agent.remember([call.name], next_timing))
        return agent.run(goal(tools=[timed])), agent.usage

    next_timing = iter(["took 1 s", "took 2 s"]).__next__
    with ModelServer(calls("look", name="a"), GOOD) as server:
        (first, _), (second, usage) = run(), run()
    assert first == second and second.reply
    assert (usage.calls, usage.reused_calls, usage.reused) == (0, 2, server.billed)


def test_a_stored_reply_stays_readable(tmp_path):
    """This pins the store's format, which may grow but must never be abandoned."""
    with ModelServer(GOOD) as server:
        agent_of(server, tmp_path).run(goal())
        (file,) = tmp_path.glob("replies-1/*.json")
        file.write_text(
            r'{"message": {"content": "{\"answer\": \"old\"}"}, "finish_reason": "stop",'
            ' "usage": {"prompt_tokens": 50, "completion_tokens": 5}, "limit": 4096}'
        )
        assert agent_of(server, tmp_path).run(goal()).reply.answer == "old"
        file.write_text("{damaged")
        server.script = [GOOD]
        assert agent_of(server, tmp_path).run(goal()).reply.answer == "yes"


def test_a_reply_cut_by_a_small_budget_is_bought_again_under_a_larger(tmp_path):
    with ModelServer(otherwise=says({"answer": "yes " * 2000})) as server:
        assert not agent_of(server, tmp_path, max_tokens=2000).run(goal()).reply
        assert agent_of(server, tmp_path).run(goal()).reply


def test_a_store_that_cannot_be_written_costs_no_reply(tmp_path):
    (tmp_path / "file").touch()
    with ModelServer(GOOD) as server:
        agent = agent_of(server, tmp_path / "file")
        assert agent.run(goal()).reply
    assert "cannot be stored" in agent.usage.warnings[0]


def test_the_trace_and_the_bill_cover_every_call(tmp_path):
    trace = tmp_path / "trace.jsonl"
    with ModelServer(calls("look", name="a"), GOOD) as server:
        agent = agent_of(server, trace=trace, price=(1_000_000, 2_000_000))
        agent.run(goal(tools=[LOOK]))
    events = [json.loads(line) for line in trace.read_text().splitlines()]
    assert [event["event"] for event in events] == ["model", "tool", "model", "check"]
    assert sum(event.get("sent", 0) + event.get("received", 0) for event in events) == server.billed
    assert agent.usage.cost == agent.usage.sent + 2 * agent.usage.received


def test_a_failure_that_was_billed_is_charged():
    usage = {"prompt_tokens": 1500, "completion_tokens": 100}
    broken = Raw(200, {"error": {"message": "broke"}, "usage": usage}, {"Retry-After": 0})
    with ModelServer(otherwise=broken) as server:
        assert agent_of(server, max_tokens=2000).run(goal()).limit == "budget"
    assert len(server.requests) == 1


@pytest.mark.parametrize("seed", range(40))
def test_the_cap_is_never_passed(seed):
    """The worst tokenizer makes a token of every byte, and the worst model uses all it may."""
    chance = random.Random(seed)

    def filler(size):
        noise = base64.b64encode(chance.randbytes(9)).decode()
        line = chance.choice(["these are plain words", noise, "潮汐表", " " * 30])
        return "\n".join(f"{line} {chance.random():.3}" for _ in range(size // 20))

    def answer(request):
        call = calls("look", name=str(chance.random()), lines=chance.randrange(400))
        return chance.choice([GOOD, WRONG, call, call, call, says("on and " * 9000)])

    cap = chance.choice([1, 900, 2500, 6000, 15_000, 40_000]) + chance.randrange(500)
    with ModelServer(otherwise=answer, bytes_per_token=chance.choice([1, 1, 2.5, 4])) as server:
        agent = agent_of(server, max_tokens=cap, tools=chance.random() < 0.7)
        for _ in range(4):
            text = filler(chance.randrange(12_000))
            material = lambda room, text=text: text[:room]  # noqa: E731
            agent.run(goal(tools=[LOOK], material=material, check=must_be_yes))
    assert server.billed == agent.usage.sent + agent.usage.received <= cap
    assert server.requests or cap < 2500
