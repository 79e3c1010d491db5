"""Gets a model's reply from the store, or else from the server, within the token budget."""

import time
from contextlib import suppress

import msgspec

from cartographer.agent.budget import Budget, Measured, estimate
from cartographer.agent.client import Client, ContextError, ParameterError, TransientError
from cartographer.agent.model import Model, Price
from cartographer.agent.trace import Trace
from cartographer.agent.wire import Completion, Request, Tokens, compact
from cartographer.errors import ModelError
from cartographer.storage.replies import ReplyStore

SHORTEST_REPLY = 400
"""In tokens. A request is not sent if it leaves less than this for the reply."""

# Room for reasoning as well as an answer. Only what is used is charged.
_LONGEST_REPLY = 4096
# In tokens. Few models have a smaller context, and a longer prompt rarely helps.
_ASSUMED_CONTEXT = 32_768
_REPLY_SHARE = 0.25
# After an overflow that names no new size, the context is taken as this share of the prompt.
_SHARE_AFTER_OVERFLOW = 0.9
_RETRY_SECONDS = (0.5, 2.0, 6.0)
_LONGEST_WAIT_SECONDS = 120
# Real text has about four. A server that reports more than this has truncated the prompt.
_MOST_CHARACTERS_PER_TOKEN = 8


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
        self._timeout = model.timeout
        self._client = Client(model)
        self._price = price
        self._budget = budget
        self._store = store
        self._trace = trace

    @property
    def room(self) -> int:
        """The estimated tokens that a prompt may take."""
        return self._context - self._longest_reply

    @property
    def _longest_reply(self) -> int:
        return min(_LONGEST_REPLY, int(self._context * _REPLY_SHARE))

    def complete(
        self, request: Request, earlier: Measured | None, label: str
    ) -> tuple[Completion, Measured | None]:
        started = time.monotonic()
        bound = self._budget.upper_bound(request, earlier)
        stored = self._stored_reply(request, self._limit(bound))
        completion = stored or self._send_with_retries(request, bound, label)
        sent, received = self._budget.tokens_used(completion, bound)
        if received > completion.limit:
            self._budget.warn(
                "the server billed a longer reply than allowed, so the cap may not hold"
            )
        if stored:
            self._budget.reuse(sent + received)
        else:
            self._budget.charge(Tokens(sent, received), self._price)
            self.store(self._key(request), msgspec.json.encode(completion))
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
        return completion, self._measured(request, completion)

    def describe(self, request: Request) -> str:
        """A request written out for a person: its messages as text, and the rest as JSON."""
        bound = self._budget.upper_bound(request, None)
        body = self._client.body(request, self._limit(bound))
        parts = [f"[{message['role']}]\n{message['content']}" for message in body.pop("messages")]
        size = f"about {estimate(request):,} tokens, and at most {bound:,}"
        if self.has_stored(request):
            size += " (its reply is stored, so it would not be sent)"
        return "\n\n".join([f"=== POST {self._client.address}: {size}\n{compact(body)}", *parts])

    def has_stored(self, request: Request) -> bool:
        """Whether a goal's first request has a stored reply."""
        return bool(
            self._stored_reply(request, self._limit(self._budget.upper_bound(request, None)))
        )

    def store(self, key: object, value: bytes) -> None:
        try:
            self._store.put(key, value)
        except OSError as error:
            self._budget.warn(f"replies cannot be stored, so the next run pays again: {error}")

    def _limit(self, bound: int) -> int:
        """The tokens that a reply may take after a prompt of at most this size."""
        left = self._budget.left - bound
        if left < SHORTEST_REPLY:
            raise BudgetError
        return min(left, self._longest_reply)

    def _key(self, request: Request) -> object:
        return [self._client.address, msgspec.to_builtins(request)]

    def _stored_reply(self, request: Request, limit: int) -> Completion | None:
        stored = self._store.get(self._key(request)) or b""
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
                return self._attempt(request, self._limit(bound), deadline, label)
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

    def _measured(self, request: Request, completion: Completion) -> Measured | None:
        reported = completion.usage.prompt_tokens
        if not reported:
            self._budget.warn("the server reports no usage, so the counts are upper bounds")
            return None
        characters = sum(len(message.get("content") or "") for message in request.messages)
        if characters > reported * _MOST_CHARACTERS_PER_TOKEN:
            self._budget.warn(
                "the server counted far fewer tokens than were sent, and may have cut the prompt; "
                "give its context size with --context"
            )
            return None
        return Measured(request, reported)
