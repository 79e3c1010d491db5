"""The two formats of OpenAI-compatible servers: chat completions and responses.

Requests and stored replies are always in the chat format. The other is a translation at the wire.
"""

from collections.abc import Iterator
from typing import Protocol

import msgspec

from cartographer.agent.wire import OUTPUT, Completion, Json, Request, Tokens, without_output


class Format(Protocol):
    path: str
    description: str
    limit_name: str
    schema_name: str

    def body(self, request: Request, effort: str) -> Json:
        """A request without its limit on the reply."""

    def completion(self, document: Json, limit: int) -> Completion:
        """A malformed document raises `LookupError`, `TypeError` or `AttributeError`."""

    def usage(self, document: Json) -> Tokens | None: ...


class ChatCompletions:
    path = "/chat/completions"
    description = "a chat completion"
    # Try this name first: servers reject it, but silently ignore max_completion_tokens.
    limit_name = "max_tokens"
    schema_name = "response_format"

    def body(self, request: Request, effort: str) -> Json:
        messages = list(map(without_output, request.messages))
        body: Json = {"model": request.model, "messages": messages}
        if effort:
            body["reasoning_effort"] = effort
        if request.tools:
            body["tools"] = request.tools
        if request.schema:
            schema = {"name": "reply", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def completion(self, document: Json, limit: int) -> Completion:
        choice = document["choices"][0]
        return Completion(
            choice["message"],
            str(choice.get("finish_reason") or ""),
            self.usage(document) or Tokens(),
            limit,
            _reasoning_tokens(document, "completion_tokens_details"),
        )

    def usage(self, document: Json) -> Tokens | None:
        return _tokens(document.get("usage"))


class Responses:
    path = "/responses"
    description = "a response"
    limit_name = "max_output_tokens"
    schema_name = "text"

    def body(self, request: Request, effort: str) -> Json:
        items = [item for message in request.messages for item in _input_items(message)]
        # By default the server would keep the request, with its source code.
        body: Json = {"model": request.model, "input": items, "store": False}
        if effort:
            body["reasoning"] = {"effort": effort}
        # Strict mode allows no optional fields, so it is off.
        if request.tools:
            body["include"] = ["reasoning.encrypted_content"]
            body["tools"] = [
                {"type": "function", **tool["function"], "strict": False} for tool in request.tools
            ]
        if request.schema:
            schema = {"name": "reply", "schema": request.schema, "strict": False}
            body["text"] = {"format": {"type": "json_schema", **schema}}
        return body

    def completion(self, document: Json, limit: int) -> Completion:
        items = document["output"]
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        text = "\n".join(part["text"] for part in parts if part["type"] == "output_text")
        message: Json = {"role": "assistant", "content": text}
        if refusals := [part["refusal"] for part in parts if part["type"] == "refusal"]:
            message["refusal"] = " ".join(refusals)
        reasoning = _reasoning_tokens(document, "output_tokens_details")
        if calls := [_tool_call(item) for item in items if item["type"] == "function_call"]:
            message["tool_calls"] = calls
            # The model needs its reasoning back to go on after a call, but not after an answer.
            message[OUTPUT] = {"items": items, "reasoning_tokens": reasoning}
        usage = self.usage(document) or Tokens()
        return Completion(message, _finish_reason(document), usage, limit, reasoning)

    def usage(self, document: Json) -> Tokens | None:
        counts = document.get("usage")
        if not isinstance(counts, dict):
            return None
        sent, received = counts.get("input_tokens"), counts.get("output_tokens")
        return _tokens({**counts, "prompt_tokens": sent, "completion_tokens": received})


def _input_items(message: Json) -> Iterator[Json]:
    if OUTPUT in message:
        yield from message[OUTPUT]["items"]
    elif message["role"] == "tool":
        result = {"call_id": message["tool_call_id"], "output": message["content"]}
        yield {"type": "function_call_output", **result}
    else:
        if message.get("content"):
            yield {"role": message["role"], "content": message["content"]}
        for call in message.get("tool_calls") or ():
            yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def _tool_call(item: Json) -> Json:
    function = {"name": item["name"], "arguments": item["arguments"]}
    return {"id": item["call_id"], "type": "function", "function": function}


def _finish_reason(document: Json) -> str:
    if document.get("status") != "incomplete":
        return "stop"
    reason = (document.get("incomplete_details") or {}).get("reason")
    return "content_filter" if reason == "content_filter" else "length"


def _tokens(counts: object) -> Tokens | None:
    try:
        return msgspec.convert(counts, Tokens, strict=False)
    except msgspec.ValidationError:
        return None


def _reasoning_tokens(document: Json, details: str) -> int:
    try:
        return int(document["usage"][details]["reasoning_tokens"])
    except (LookupError, TypeError, ValueError):
        return 0
