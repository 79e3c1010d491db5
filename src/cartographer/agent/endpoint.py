"""Gets a model's reply from the store, or else from the server, within the token budget."""

import time
from contextlib import suppress

import msgspec

from cartographer.agent.budget import TEMPLATE_TOKENS, Budget, Measured, estimate
from cartographer.agent.client import (
    USUAL_REPLY,
    Client,
    ContextError,
    ParameterError,
    TransientError,
)
from cartographer.agent.model import Model, Price
from cartographer.agent.trace import Trace
from cartographer.agent.truncation import was_truncated
from cartographer.agent.wire import Completion, Request, Tokens, compact
from cartographer.errors import ModelError
from cartographer.storage.replies import ReplyStore

SHORTEST_REPLY = 400
"""In tokens. A request is not sent if it leaves less than this for the reply."""

# In tokens. Few models have a smaller context, and a longer prompt rarely helps.
_ASSUMED_CONTEXT = 32_768
# The share of the context that is kept for a reply, without reasoning and with it.
_REPLY_SHARE = 0.25
_REASONING_SHARE = 0.5
# After an overflow that names no new size, the context is taken as this share of the prompt.
_SHARE_AFTER_OVERFLOW = 0.9
_RETRY_SECONDS = (0.5, 2.0, 6.0)
_LONGEST_WAIT_SECONDS = 120


class BudgetError(Exception):
    """The request does not fit in the remaining budget."""


class Endpoint:
    """One model, and the limits of its server that this run has discovered."""

    def __init__(
        self,
        model: Model,
        name: str,
        price: Price | None,
        budget: Budget,
        store: ReplyStore,
        trace: Trace,
    ) -> None:
        self.name = name
        self.takes_tools = model.tools
        self.has_called_tools = False
        self._context = model.context or _ASSUMED_CONTEXT
        self._effort = model.reasoning_effort
        self._reasons = self._effort not in ("", "none")
        self._timeout = model.timeout
        self._client = Client(model)
        self._price = price
        self._budget = budget
        self._store = store
        self._trace = trace

    @property
    def room(self) -> int:
        """The estimated tokens that a prompt may take."""
        if self._reasons:
            return int(self._context * (1 - _REASONING_SHARE))
        return self._context - self._usual_reply

    @property
    def _usual_reply(self) -> int:
        return min(USUAL_REPLY, int(self._context * _REPLY_SHARE))

    def complete(
        self, request: Request, earlier: Measured | None, label: str
    ) -> tuple[Completion, Measured | None]:
        """A reply, and the size of its prompt if the server's count can be trusted."""
        bound = self._budget.upper_bound(request, earlier)
        key = self._key(request)
        completion = self._obtain(key, request, bound, label)
        if (
            completion.is_cut_by_reasoning
            and self._room_for_reply(request, bound) > completion.limit
        ):
            # Both attempts are stored, so that a repeated run spends its budget in the same way.
            completion = self._obtain([*key, "with room to reason"], request, bound, label)
        return completion, self._measured(request, completion, earlier)

    def _obtain(self, key: object, request: Request, bound: int, label: str) -> Completion:
        started = time.monotonic()
        stored = self._stored_reply(key, self._limit(request, bound))
        completion = stored or self._send_with_retries(request, bound, label)
        self._reasons |= completion.has_reasoned
        sent, received = self._budget.tokens_used(completion, bound)
        if received > completion.limit:
            self._budget.warn(
                "the server billed a longer reply than allowed, so the cap may not hold"
            )
        if stored:
            self._budget.reuse(sent + received)
        else:
            self._budget.charge(Tokens(sent, received), self._price)
            self.store(key, msgspec.json.encode(completion))
        self._trace.record(
            "model",
            started,
            goal=label,
            model=self.name,
            stored=bool(stored),
            sent=sent,
            received=received,
            finish_reason=completion.finish_reason,
            request=self._client.body(request, completion.limit),
            reply=completion.message,
        )
        return completion

    def describe(self, request: Request) -> str:
        """A request written out for a person: its messages as text, and the rest as JSON."""
        bound = self._budget.upper_bound(request, None)
        whole = self._client.body(request, self._limit(request, bound))
        body = {name: value for name, value in whole.items() if name not in ("messages", "input")}
        parts = [f"[{message['role']}]\n{message['content']}" for message in request.messages]
        size = f"about {estimate(request):,} tokens, and at most {bound:,}"
        if self.has_stored(request):
            size += " (its reply is stored, so it would not be sent)"
        return "\n\n".join([f"=== POST {self._client.address}: {size}\n{compact(body)}", *parts])

    def has_stored(self, request: Request) -> bool:
        """Whether a goal's first request has a stored reply."""
        limit = self._limit(request, self._budget.upper_bound(request, None))
        return bool(self._stored_reply(self._key(request), limit))

    def store(self, key: object, value: bytes) -> None:
        try:
            self._store.put(key, value)
        except OSError as error:
            self._budget.warn(f"replies cannot be stored, so the next run pays again: {error}")

    def _limit(self, request: Request, bound: int) -> int:
        if self._budget.left - bound < SHORTEST_REPLY:
            raise BudgetError
        return self._room_for_reply(request, bound)

    def _room_for_reply(self, request: Request, bound: int) -> int:
        """Only a model that reasons gets more than the usual length."""
        longest = self._usual_reply
        if self._reasons:
            longest = max(longest, self._context - estimate(request) - TEMPLATE_TOKENS)
        return min(self._budget.left - bound, longest)

    def _key(self, request: Request) -> list[object]:
        effort = [self._effort] if self._effort else []
        return [self._client.identity, msgspec.to_builtins(request), *effort]

    def _stored_reply(self, key: object, limit: int) -> Completion | None:
        stored = self._store.get(key) or b""
        with suppress(msgspec.DecodeError):
            completion = msgspec.json.decode(stored, type=Completion)
            if not completion.is_cut or limit <= completion.limit:
                return completion
        return None

    def _send_with_retries(self, request: Request, bound: int, label: str) -> Completion:
        deadline = time.monotonic() + self._timeout
        pauses = iter(_RETRY_SECONDS)
        while True:
            try:
                return self._attempt(request, self._limit(request, bound), deadline, label)
            except ParameterError:
                continue
            except ContextError as error:
                if error.size and error.size < self._context:
                    self._context = error.size
                else:
                    self._context = int(estimate(request) * _SHARE_AFTER_OVERFLOW)
                raise
            except TransientError as error:
                if error.usage:
                    self._budget.charge(error.usage, self._price)
                pause = next(pauses, None)
                if pause is None:
                    raise
                pause = pause if error.wait is None else max(0.0, error.wait)
                if pause > min(_LONGEST_WAIT_SECONDS, deadline - time.monotonic()):
                    raise ModelError(f"{error} (try again in {pause:.0f} s)") from None
                time.sleep(pause)

    def _attempt(self, request: Request, limit: int, deadline: float, label: str) -> Completion:
        started = time.monotonic()
        try:
            return self._client.send(request, limit, deadline)
        except ModelError as error:
            self._trace.record("failure", started, goal=label, model=self.name, cause=str(error))
            raise

    def _measured(
        self, request: Request, completion: Completion, earlier: Measured | None
    ) -> Measured | None:
        if not completion.usage.prompt_tokens:
            self._budget.warn("the server reports no usage, so the counts are upper bounds")
            return None
        measured = Measured(request, completion.usage.prompt_tokens)
        if was_truncated(measured, earlier):
            self._budget.warn(
                "the server counted fewer tokens than were sent, and may have cut the prompt; "
                "give its context size with --context, or for Ollama raise OLLAMA_CONTEXT_LENGTH"
            )
            return None
        return measured
