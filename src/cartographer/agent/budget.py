"""Enforces the cap on a run's tokens, and counts those used.

An estimate cannot enforce a cap, since base64 takes three times as many tokens as prose. But a byte
never becomes more than one token. So a request is sent only if the budget has a token for each of
its bytes, and is then charged what the server reports.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from cartographer.agent.model import Price
from cartographer.agent.wire import OUTPUT, Completion, Request, Tokens, compact, without_output
from cartographer.wording.tokens import estimate_tokens

# What a chat template may add: a default system prompt, and the rules for calling tools.
TEMPLATE_TOKENS = 300


class Usage(Struct, frozen=True):
    """A run's use of tokens. `cap` covers sent, received and reused tokens together."""

    cap: int = 0
    calls: int = 0
    sent: int = 0
    received: int = 0
    reused_calls: int = 0  # Answered from the store, at no cost.
    reused: int = 0
    cost: float | None = None  # Known only if every model that was called has a price.
    warnings: tuple[str, ...] = ()
    unsent: tuple[str, ...] = ()  # The requests of a dry run, written out.
    planned: int = 0  # Their estimated tokens.

    def __str__(self) -> str:
        if self.unsent:
            return (
                f"Sent nothing. A run would start with {_calls(len(self.unsent))}, of about "
                f"{self.planned:,} tokens, and would stop at {self.cap:,}."
            )
        text = (
            f"Used {self.sent + self.received:,} of {self.cap:,} tokens "
            f"({self.sent:,} sent, {self.received:,} received) in {_calls(self.calls)}"
        )
        if self.cost is not None:
            text += f", costing {self.cost:.4f}"
        if self.reused_calls:
            text += f"; reused {_calls(self.reused_calls)} of {self.reused:,} tokens for free"
        return text + "."


@dataclass(frozen=True)
class Measured:
    """A request, with the token count that the server reported for it."""

    request: Request
    tokens: int


class Budget:
    """Counts a run's tokens against its cap."""

    def __init__(self, cap: int, on_warning: Callable[[str], None] | None = None) -> None:
        self.usage = Usage(cap)
        self._on_warning = on_warning
        self._server_overhead = 0  # Tokens that this server was seen to add to a request.

    @property
    def left(self) -> int:
        # Stored replies count too. Otherwise a second run would get further than the first, and
        # so would cost something and give a different result.
        return self.usage.cap - self.usage.sent - self.usage.received - self.usage.reused

    def upper_bound(self, request: Request, earlier: Measured | None) -> int:
        """The most tokens that a prompt can take. Lines of `earlier` count as measured."""
        lines = _lines(request)
        bound = _bytes(lines) + self._server_overhead
        if earlier:
            bound = min(bound, earlier.tokens + _bytes(lines - _lines(earlier.request)))
        return bound + _replayed_reasoning(request) + TEMPLATE_TOKENS

    def tokens_used(self, completion: Completion, bound: int) -> tuple[int, int]:
        """The tokens sent and received. Upper bounds stand in for unreported counts."""
        usage = completion.usage
        sent = usage.prompt_tokens or bound
        self._server_overhead += max(0, sent - bound)
        written = min(completion.limit, len(compact(completion.message).encode()))
        written = completion.limit if completion.is_cut else written
        # Some servers count reasoning only in the total.
        received = max(usage.completion_tokens or written, (usage.total_tokens or 0) - sent)
        return sent, received

    def charge(self, tokens: Tokens, price: Price | None) -> None:
        used = self.usage
        sent, received = tokens.prompt_tokens or 0, tokens.completion_tokens or 0
        cost = None
        if price and (used.cost is not None or not used.calls):
            cost = (used.cost or 0) + (sent * price[0] + received * price[1]) / 1_000_000
        self.usage = replace(
            used,
            calls=used.calls + 1,
            sent=used.sent + sent,
            received=used.received + received,
            cost=cost,
        )

    def reuse(self, tokens: int) -> None:
        used = self.usage
        self.usage = replace(used, reused_calls=used.reused_calls + 1, reused=used.reused + tokens)

    def warn(self, warning: str) -> None:
        if warning not in self.usage.warnings:
            self.usage = replace(self.usage, warnings=(*self.usage.warnings, warning))
            if self._on_warning:
                self._on_warning(warning)

    def note_unsent(self, request: Request, text: str) -> None:
        unsent, planned = (*self.usage.unsent, text), self.usage.planned + estimate(request)
        self.usage = replace(self.usage, unsent=unsent, planned=planned)


def estimate(request: Request) -> int:
    """A prompt's likely size: good enough to fit a context, but not to enforce the cap."""
    return estimate_tokens("\n".join(_lines(request).elements())) + _replayed_reasoning(request)


def _replayed_reasoning(request: Request) -> int:
    """Encrypted reasoning is billed by the tokens that it stands for, and not by its length."""
    return sum(each[OUTPUT]["reasoning_tokens"] for each in request.messages if OUTPUT in each)


def _lines(request: Request) -> Counter[str]:
    lines = Counter([compact([request.tools, request.schema])])
    for message in request.messages:
        lines[compact({**without_output(message), "content": None})] += 1
        lines.update(str(message.get("content") or "").split("\n"))
    return lines


def _bytes(lines: Counter[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines.elements())


def _calls(count: int) -> str:
    return "1 call" if count == 1 else f"{count} calls"
