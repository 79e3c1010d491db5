"""The parts of the chat completions format that cartographer uses."""

import json
import re
from typing import Any

import msgspec
from msgspec import Struct

from cartographer.wording.tokens import estimate_tokens

Json = dict[str, Any]

OUTPUT = "response_output"
"""The key under which a message keeps what the Responses API must be sent back."""

_REASONING_FIELDS = ("reasoning", "reasoning_content", "reasoning_details")
# Some servers leave a model's reasoning in its reply, and some omit the opening tag.
_REASONING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*\Z", re.DOTALL)
_OBJECT_START = re.compile(r'\{\s*["}]')


class Request(Struct, frozen=True):
    """A request without any server-specific parameters. It is the key of a stored reply."""

    model: str
    messages: list[Json]
    tools: list[Json] = []
    schema: Json | None = None


class Tokens(Struct, frozen=True):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None


class ToolCall(Struct, frozen=True):
    name: str
    arguments: str  # JSON, unless the model made a mistake.
    id: str = ""


class Completion(Struct, frozen=True):
    """One reply. This is also the stored format, so a field may be added but never changed."""

    message: Json  # As received. Servers refuse a history that lacks their own extra fields.
    finish_reason: str
    usage: Tokens
    limit: int  # The most tokens that it was allowed.
    reasoning_tokens: int = 0  # If the server reports them.

    @property
    def is_cut(self) -> bool:
        return self.finish_reason == "length"

    @property
    def has_reasoned(self) -> bool:
        return bool(
            self.reasoning_tokens
            or any(map(self.message.get, _REASONING_FIELDS))
            or _REASONING.search(str(self.message.get("content") or ""))
            # Some servers neither return reasoning nor count it.
            or (self.is_cut and not self.text and not self.calls)
        )

    @property
    def is_cut_by_reasoning(self) -> bool:
        """Whether reasoning, and not a long answer, took most of the limit."""
        if not (self.is_cut and self.has_reasoned):
            return False
        answer = self.text + "".join(call.arguments for call in self.calls)
        return estimate_tokens(answer) < self.limit / 2

    @property
    def is_withheld(self) -> bool:
        filtered = self.finish_reason in ("content_filter", "sensitive")
        return filtered or bool(self.message.get("refusal"))

    @property
    def text(self) -> str:
        content = self.message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        return _REASONING.sub("", content).strip()

    @property
    def calls(self) -> list[ToolCall]:
        return [
            tool_call(call["function"]["name"], call["function"].get("arguments"), call.get("id"))
            for call in self.message.get("tool_calls") or ()
        ]


def tool_call(name: object, arguments: object, id: str | None = None) -> ToolCall:
    text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
    return ToolCall(str(name), text or "{}", id or "")


def without_output(message: Json) -> Json:
    return {key: value for key, value in message.items() if key != OUTPUT}


def objects_in(text: str) -> list[Json]:
    """The JSON objects in a reply, whether they are bare, fenced or set in prose."""
    # Models write line breaks inside strings.
    decoder = json.JSONDecoder(strict=False)
    found, position = [], 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
            msgspec.json.encode(value)  # Half of a surrogate pair can never be written out.
            found.append(value)
        except (ValueError, RecursionError):
            position = start.start() + 1
    return found


def schema_of(record: type[Struct]) -> Json:
    """A record's JSON Schema without references, which not every server follows."""
    whole = msgspec.json.schema(record)

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            definition = whole["$defs"][node["$ref"].rpartition("/")[2]]
            node = {key: value for key, value in definition.items() if key != "title"}
        return {key: inlined(value) for key, value in node.items()}

    schema: Json = inlined(whole)
    return schema


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def encodable(text: str) -> str:
    """The text without the stray bytes that a file's name or a command's argument may hold."""
    return text.encode(errors="replace").decode()
