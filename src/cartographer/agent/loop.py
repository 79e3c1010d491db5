"""The one loop: ask, run the tools that the model calls, and check its answer."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Generic

import msgspec

from cartographer.agent.budget import TEMPLATE_TOKENS, Budget, Measured, Usage, estimate
from cartographer.agent.client import ContextError, NoToolsError
from cartographer.agent.conversation import Conversation, Exchange, Offer, Turn, trim
from cartographer.agent.endpoint import SHORTEST_REPLY, BudgetError, Endpoint
from cartographer.agent.goal import Goal, Limit, Outcome, Reply, ToolError
from cartographer.agent.model import Model
from cartographer.agent.trace import Trace
from cartographer.agent.wire import Completion, Request, ToolCall, encodable, objects_in, tool_call
from cartographer.errors import UsageError
from cartographer.redaction import Redactor
from cartographer.storage.replies import ReplyStore

# A result is paid for again on every later turn. This is about 120 lines of code.
_RESULT_TOKENS = 2000
_TURN_TOKENS = 2 * _RESULT_TOKENS
_CALLS_PER_TURN = 6
# One repeat may be a slip. This many turns in a row that bring nothing new are a loop.
_STALE_TURNS = 2
# A request that the budget cannot bear is tried again at this share of its size.
_SHRINKING = 0.85

_PROBLEMS: dict[Limit, str] = {
    "budget": "the token budget ran out; raise --max-tokens",
    "context": "the model's context is too small",
    "dry run": "nothing was sent",
}


class Agent:
    """Pursues any number of goals under one budget. Only a `ModelError` interrupts it.

    Every reply is stored by its request. So the same goals with the same tool results replay for
    free, running their tools again, and an interrupted run resumes just by being repeated.
    """

    def __init__(
        self, model: Model, storage: Path | None, default_cap: int, redactor: Redactor | None = None
    ) -> None:
        self.model = model
        self._redactor = redactor or Redactor()
        self._budget = Budget(model.max_tokens or default_cap)
        self._store = ReplyStore(storage)
        self._trace = Trace(model.trace, model.key())
        shared = (self._budget, self._store, self._trace)
        self._main = Endpoint(model, model.name, model.price, *shared)
        self._cheap = self._main
        if model.cheap:
            self._cheap = Endpoint(model, model.cheap, model.cheap_price, *shared)

    @contextmanager
    def billing(self) -> Iterator[None]:
        """Note on an error or an interruption what had been spent by then."""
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
        """Pursue a goal in a fresh context. A tool may call this, to settle a side question."""
        pursuit = self._pursuit(goal, self._cheap if cheap else self._main)
        return pursuit.rehearse() if self.model.dry_run else pursuit.run()

    def has_begun(self, goal: Goal[Reply]) -> bool:
        """Whether the main model's first reply to a goal is paid for already."""
        return self._pursuit(goal, self._main).has_begun()

    def remember(self, key: object, compute: Callable[[], str]) -> str:
        """The text first computed for a key, which is plain JSON data.

        A tool whose result varies, as a test run's timings do, needs this to be replayed.
        """
        if (stored := self._store.get(["result", key])) is not None:
            return stored.decode(errors="replace")
        text = self._redactor.mixed(compute())
        self._main.keep(["result", key], text.encode(errors="replace"))
        return text

    def record(self, event: str, **fields: object) -> None:
        """Add an event of the caller's own to the trace."""
        self._trace.record(event, time.monotonic(), **fields)

    def warn(self, warning: str) -> None:
        """Add a line to what the user is told at the end of the run."""
        self._budget.warn(warning)

    def _pursuit(self, goal: Goal[Reply], endpoint: Endpoint) -> "_Pursuit[Reply]":
        """Redact all that a goal adds to a prompt. Its tools' results follow as they come."""
        redact = self._redactor.mixed
        redacted = replace(
            goal,
            task=self._redactor.recognised(goal.task),  # The user's words may be unfamiliar.
            material=lambda room: redact(goal.material(room)),
            pinned=lambda: redact(goal.pinned()),
            check=lambda reply, seen: redact(goal.check(reply, seen) or ""),
        )
        return _Pursuit(redacted, endpoint, self._budget, self._trace, redact)


class _LimitError(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class _Pursuit(Generic[Reply]):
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
        self._stale_turns = 0
        self._limit: Limit | None = None
        self._rejected: list[Reply] = []
        self._was_malformed = False

    def run(self) -> Outcome[Reply]:
        repairs = self._goal.repairs
        while True:
            try:
                completion, offer = self._ask()
            except _LimitError as stop:
                return self._stopped(stop.limit)
            if offer != "closed" and (calls := _calls_in(completion)):
                self._use_tools(completion, calls)
                continue
            reply, problem = self._judge(completion)
            if not problem or not repairs or completion.is_withheld:
                return Outcome(reply, tuple(self._rejected), problem, self._limit)
            repairs -= 1
            complaint = f"{problem}\nCorrect this, and answer again in full."
            self._conversation.turns.append(Turn(completion, complaint=complaint))

    def rehearse(self) -> Outcome[Reply]:
        try:
            request, _, _ = self._prepare()
        except _LimitError as stop:
            return self._stopped(stop.limit)
        self._budget.note_unsent(request, self._endpoint.describe(request))
        return self._stopped("dry run")

    def has_begun(self) -> bool:
        try:
            request, _, _ = self._prepare()
        except _LimitError:
            return False
        return self._endpoint.has_stored(request)

    def _stopped(self, limit: Limit) -> Outcome[Reply]:
        return Outcome(None, tuple(self._rejected), _PROBLEMS[limit], limit, stopped=True)

    def _ask(self) -> tuple[Completion, Offer]:
        while True:
            request, evidence, offer = self._prepare()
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
                return completion, offer

    def _prepare(self) -> tuple[Request, list[str], Offer]:
        """The fullest request that both the context and the budget can bear."""
        offer, room = self._offer(), self._endpoint.room
        obstacle: Limit = "context"
        while True:
            fitted = self._conversation.request(offer, room)
            if offer != "closed" and not (fitted and self._can_afford_another_turn(fitted[0])):
                offer, self._limit = "closed", "budget" if fitted else "context"
                continue
            if not fitted:
                raise _LimitError(obstacle)
            request, evidence = fitted
            if self._budget.most_for(request, self._measured) + SHORTEST_REPLY <= self._budget.left:
                return request, evidence, offer
            obstacle = self._limit = "budget"
            room = int(estimate(request) * _SHRINKING)

    def _offer(self) -> Offer:
        goal = self._goal
        if not goal.tools or self._was_malformed:
            return "closed"
        if self._stale_turns >= _STALE_TURNS:
            self._limit = "loop"
        elif self._steps >= goal.steps:
            self._limit = "steps"
        elif goal.tool_budget and self._left_at_start - self._budget.left >= goal.tool_budget:
            self._limit = "budget"
        if self._limit:
            return "closed"
        # Some servers drop tools silently. A bad answer without a single call is the only sign.
        is_doubtful = self._rejected and not self._endpoint.has_called_tools
        return "native" if self._endpoint.takes_tools and not is_doubtful else "described"

    def _can_afford_another_turn(self, request: Request) -> bool:
        """Whether a call now would still leave enough for the answer."""
        now = self._budget.most_for(request, self._measured) + SHORTEST_REPLY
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
        self._stale_turns = 0 if len(self._exchanges) > known else self._stale_turns + 1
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

    def _judge(self, completion: Completion) -> tuple[Reply | None, str]:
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
