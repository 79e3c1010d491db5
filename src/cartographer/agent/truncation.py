"""Notices from a server's count that it has cut a prompt, which Ollama does without saying so."""

from cartographer.agent.budget import Measured, estimate

# White space is not counted. English prose has about four, and code has fewer.
_MOST_CHARACTERS_PER_TOKEN = 5.5
_USUAL_CONTEXTS = (2048, 4096, 8192, 16_384, 32_768)
# A server leaves up to this many tokens of a full context free.
_SLACK = 2


def was_truncated(now: Measured, earlier: Measured | None) -> bool:
    """`earlier` is the previous request of the same conversation."""
    texts = (str(message.get("content") or "") for message in now.request.messages)
    characters = sum(len(word) for text in texts for word in text.split())
    is_far_too_low = characters > now.tokens * _MOST_CHARACTERS_PER_TOKEN
    fills_a_context = estimate(now.request) > now.tokens and any(
        0 <= size - now.tokens <= _SLACK for size in _USUAL_CONTEXTS
    )
    return is_far_too_low or fills_a_context or bool(earlier and _lost_turns(now, earlier))


def _lost_turns(now: Measured, earlier: Measured) -> bool:
    """Whether the conversation has only grown, and yet its count has fallen."""
    old, new = earlier.request, now.request
    has_grown = old.tools == new.tools and old.messages == new.messages[: len(old.messages)]
    return has_grown and now.tokens < earlier.tokens
