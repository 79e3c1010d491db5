"""The agent loop: ask the model, run the tools that the model calls, and check its answer."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Generic

import msgspec

from cartographer.agent.budget import TEMPLATE_TOKENS, Budget, Measured, Usage, estimate
from cartographer.agent.client import ContextError, NoToolsError
from cartographer.agent.conversation import Conversation, Exchange, ToolMode, Turn, trim
from cartographer.agent.endpoint import SHORTEST_REPLY, BudgetError, Endpoint
from cartographer.agent.goal import Goal, Limit, Outcome, Reply, ToolError
from cartographer.agent.model import Model
from cartographer.agent.trace import Trace
from cartographer.agent.wire import Completion, Request, ToolCall, encodable, objects_in, tool_call
from cartographer.errors import UsageError
from cartographer.redaction import Redactor
from cartographer.storage.replies import ReplyStore

# A result is sent again on every later turn. This is about 120 lines of code.
_RESULT_TOKENS = 2000
_TURN_TOKENS = 2 * _RESULT_TOKENS
_CALLS_PER_TURN = 6
# After this many turns in a row that only repeat earlier calls, the model is stuck in a loop.
_MOST_REPEATED_TURNS = 2
# A request that exceeds the budget is rebuilt at this share of its size.
_SHRINK_FACTOR = 0.85

_PROBLEMS: dict[Limit, str] = {
    "budget": "the token budget ran out; raise --max-tokens",
    "context": "the model's context is too small",
    "reasoning": (
        "the model used all the room for its reply on reasoning; "
        "lower --reasoning-effort, or raise --max-tokens or --context"
    ),
    "dry run": "nothing was sent",
}


class Agent:
    """Runs any number of goals under one budget. Only a `ModelError` interrupts it.

    Every reply is stored by its request. So the same goals with the same tool results replay for
    free, running their tools again, and an interrupted run resumes just by being repeated.
    """

    def __init__(
        self, model: Model, storage: Path | None, default_cap: int, redactor: Redactor | None = None
    ) -> None:
        self.model = model
        self._redactor = redactor or Redactor()
        self._budget = Budget(model.max_tokens or default_cap, model.on_warning)
        self._store = ReplyStore(storage)
        self._trace = Trace(model.trace, model.key())
        shared = (self._budget, self._store, self._trace)
        self._main = Endpoint(model, model.name, model.price, *shared)
        self._cheap = self._main
        if model.cheap:
            self._cheap = Endpoint(model, model.cheap, model.cheap_price, *shared)

    @contextmanager
    def billing(self) -> Iterator[None]:
        """Add the tokens used so far to any exception, as a note."""
        try:
            yield
        except BaseException as error:
            if self.usage.calls:
                error.add_note(str(self.usage))
            raise

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    @property
    def left(self) -> int:
        return self._budget.left

    @property
    def room(self) -> int:
        """The estimated tokens that one prompt may take, as far as the run has learned."""
        return min(self._main.room, self._cheap.room)

    def run(self, goal: Goal[Reply], *, cheap: bool = False) -> Outcome[Reply]:
        """Run a goal in a fresh conversation. A tool may call this to answer a side question."""
        goal_run = self._goal_run(goal, self._cheap if cheap else self._main)
        return goal_run.dry_run() if self.model.dry_run else goal_run.run()

    def has_stored_reply(self, goal: Goal[Reply]) -> bool:
        """Whether the main model's first reply to a goal is already stored."""
        return self._goal_run(goal, self._main).has_stored_reply()

    def remember(self, key: object, compute: Callable[[], str]) -> str:
        """The text first computed for a key, which is plain JSON data.

        A tool whose result varies, as a test run's timings do, needs this to be replayed.
        """
        if (stored := self._store.get(["result", key])) is not None:
            return stored.decode(errors="replace")
        text = self._redactor.mixed(compute())
        self._main.store(["result", key], text.encode(errors="replace"))
        return text

    def record(self, event: str, **fields: object) -> None:
        """Add an event of the caller's own to the trace."""
        self._trace.record(event, time.monotonic(), **fields)

    def warn(self, warning: str) -> None:
        """Add a line to what the user is told at the end of the run."""
        self._budget.warn(warning)

    def _goal_run(self, goal: Goal[Reply], endpoint: Endpoint) -> "_GoalRun[Reply]":
        """Redact all that a goal adds to a prompt. Its tools' results follow as they come."""
        redact = self._redactor.mixed
        redacted = replace(
            goal,
            # Full redaction would take the user's unfamiliar words for secrets.
            task=self._redactor.recognised(goal.task),
            material=lambda room: redact(goal.material(room)),
            pinned=lambda: redact(goal.pinned()),
            check=lambda reply, seen: redact(goal.check(reply, seen) or ""),
        )
        return _GoalRun(redacted, endpoint, self._budget, self._trace, redact)


class _LimitError(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class _GoalRun(Generic[Reply]):
    def __init__(
        self,
        goal: Goal[Reply],
        endpoint: Endpoint,
        budget: Budget,
        trace: Trace,
        redact: Callable[[str], str],
    ) -> None:
        self._goal = goal
        self._redact = redact
        self._endpoint = endpoint
        self._budget = budget
        self._trace = trace
        self._conversation = Conversation(goal, endpoint.name)
        self._left_at_start = budget.left
        self._measured: Measured | None = None
        self._seen: dict[str, None] = {}
        self._exchanges: set[tuple[str, str, str]] = set()
        self._steps = 0
        self._repeated_turns = 0
        self._limit: Limit | None = None
        self._rejected: list[Reply] = []
        self._was_malformed = False

    def run(self) -> Outcome[Reply]:
        repairs = self._goal.repairs
        while True:
            try:
                completion, tool_mode = self._ask()
            except _LimitError as stop:
                return self._stopped(stop.limit)
            if completion.is_cut_by_reasoning:
                return self._stopped("reasoning")  # Asking again would end in the same way.
            if tool_mode != "closed" and (calls := _calls_in(completion)):
                self._use_tools(completion, calls)
                continue
            reply, problem = self._validate(completion)
            if not problem or not repairs or completion.is_withheld:
                return Outcome(reply, tuple(self._rejected), problem, self._limit)
            repairs -= 1
            feedback = f"{problem}\nCorrect this, and answer again in full."
            self._conversation.turns.append(Turn(completion, feedback=feedback))

    def dry_run(self) -> Outcome[Reply]:
        try:
            request, _, _ = self._prepare()
        except _LimitError as stop:
            return self._stopped(stop.limit)
        self._budget.note_unsent(request, self._endpoint.describe(request))
        return self._stopped("dry run")

    def has_stored_reply(self) -> bool:
        try:
            request, _, _ = self._prepare()
        except _LimitError:
            return False
        return self._endpoint.has_stored(request)

    def _stopped(self, limit: Limit) -> Outcome[Reply]:
        return Outcome(None, tuple(self._rejected), _PROBLEMS[limit], limit, stopped=True)

    def _ask(self) -> tuple[Completion, ToolMode]:
        while True:
            request, evidence, tool_mode = self._prepare()
            try:
                completion, self._measured = self._endpoint.complete(
                    request, self._measured, self._goal.label
                )
            except NoToolsError:
                self._endpoint.takes_tools = False
            except (ContextError, BudgetError):
                pass  # The next request is fitted to what is now known.
            else:
                self._seen |= dict.fromkeys(evidence)
                return completion, tool_mode

    def _prepare(self) -> tuple[Request, list[str], ToolMode]:
        """The largest request that fits both the context and the budget."""
        tool_mode, room = self._tool_mode(), self._endpoint.room
        limit: Limit = "context"
        while True:
            fitted = self._conversation.request(tool_mode, room)
            if tool_mode != "closed" and not (fitted and self._can_afford_another_turn(fitted[0])):
                tool_mode, self._limit = "closed", "budget" if fitted else "context"
                continue
            if not fitted:
                raise _LimitError(limit)
            request, evidence = fitted
            bound = self._budget.upper_bound(request, self._measured)
            if bound + SHORTEST_REPLY <= self._budget.left:
                return request, evidence, tool_mode
            limit = self._limit = "budget"
            room = int(estimate(request) * _SHRINK_FACTOR)

    def _tool_mode(self) -> ToolMode:
        goal = self._goal
        if not goal.tools or self._was_malformed:
            return "closed"
        if self._repeated_turns >= _MOST_REPEATED_TURNS:
            self._limit = "loop"
        elif self._steps >= goal.steps:
            self._limit = "steps"
        elif goal.tool_budget and self._left_at_start - self._budget.left >= goal.tool_budget:
            self._limit = "budget"
        if self._limit:
            return "closed"
        # Some servers drop tools silently. A bad answer without a single call is the only sign.
        may_drop_tools = self._rejected and not self._endpoint.has_called_tools
        return "native" if self._endpoint.takes_tools and not may_drop_tools else "described"

    def _can_afford_another_turn(self, request: Request) -> bool:
        """Whether a call now would still leave enough for the answer."""
        now = self._budget.upper_bound(request, self._measured) + SHORTEST_REPLY
        both = 2 * (estimate(request) + SHORTEST_REPLY + TEMPLATE_TOKENS) + _TURN_TOKENS
        return max(now, both) <= self._budget.left

    def _use_tools(self, completion: Completion, calls: list[ToolCall]) -> None:
        self._endpoint.has_called_tools |= bool(completion.calls)
        known = len(self._exchanges)
        share = min(_RESULT_TOKENS, _TURN_TOKENS // min(len(calls), _CALLS_PER_TURN))
        exchanges = [self._call(call, share) for call in calls[:_CALLS_PER_TURN]]
        refusal = f"Error: at most {_CALLS_PER_TURN} calls are run in one turn."
        exchanges += [Exchange(call, refusal, failed=True) for call in calls[_CALLS_PER_TURN:]]
        self._conversation.turns.append(Turn(completion, tuple(exchanges)))
        self._repeated_turns = 0 if len(self._exchanges) > known else self._repeated_turns + 1
        self._steps += 1

    def _call(self, call: ToolCall, tokens: int) -> Exchange:
        started = time.monotonic()
        tools = {tool.name: tool for tool in self._goal.tools}
        tool = tools.get(call.name)
        try:
            if not tool:
                raise ToolError(f"there is no such tool; choose from {', '.join(tools)}")
            result, failed = tool.run(_arguments(call, tool.arguments)), False
        except (ToolError, UsageError) as error:
            result, failed = f"Error: {error}", True
        keep_end = bool(tool and tool.keep_end)
        result = trim(self._redact(encodable(result)), tokens, keep_end=keep_end) or "(nothing)"
        self._trace.record(
            "tool",
            started,
            goal=self._goal.label,
            tool=call.name,
            arguments=call.arguments,
            failed=failed,
            result=result,
        )
        exchange = (call.name, "".join(call.arguments.split()), result)
        if exchange in self._exchanges:
            result += "\nYou made this call before, with the same result. Do something else."
        self._exchanges.add(exchange)
        return Exchange(call, result, failed, keep_end)

    def _validate(self, completion: Completion) -> tuple[Reply | None, str]:
        """The reply if it is good, and otherwise what is wrong with it."""
        started = time.monotonic()
        reply, problem = _typed(completion, self._goal.reply)
        self._was_malformed = reply is None
        if reply is not None:
            problem = self._goal.check(reply, "\n\n".join(self._seen)) or ""
            if problem:
                self._rejected.append(reply)
        self._trace.record("check", started, goal=self._goal.label, problem=problem)
        return None if problem else reply, problem


def _calls_in(completion: Completion) -> list[ToolCall]:
    if completion.is_cut:
        return []  # The arguments may be incomplete even if they parse.
    return completion.calls or [
        tool_call(found["tool"], found.get("arguments"))
        for found in objects_in(completion.text)
        if "tool" in found
    ]


def _arguments(call: ToolCall, record: type[msgspec.Struct]) -> msgspec.Struct:
    try:
        return msgspec.json.decode(call.arguments, type=record, strict=False)
    except (ValueError, RecursionError) as error:
        raise ToolError(f"bad arguments: {error}") from None


def _typed(completion: Completion, record: type[Reply]) -> tuple[Reply | None, str]:
    if completion.is_withheld:
        return None, "The server withheld the reply."
    if completion.is_cut:
        return None, "The reply was cut off at the token limit. It must be shorter."
    problem = "The reply holds no JSON object."
    candidates = objects_in(completion.text)
    # The answer comes last, and may be wrapped, as in {"reply": {...}}.
    wrapped = [next(iter(found.values())) for found in candidates if len(found) == 1]
    for candidate in [*reversed(candidates), *wrapped]:
        try:
            return msgspec.convert(candidate, record, strict=False), ""
        except msgspec.ValidationError as error:
            if candidate is candidates[-1]:
                problem = f"The reply does not fit the schema: {error}."
    return None, problem
