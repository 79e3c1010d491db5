"""Builds a request from the turns so far, within a given number of tokens."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from cartographer.agent.budget import estimate
from cartographer.agent.goal import Goal, Tool
from cartographer.agent.wire import (
    Completion,
    Json,
    Request,
    ToolCall,
    compact,
    encodable,
    schema_of,
)
from cartographer.wording.tokens import estimate_tokens

# How tools are offered: through the endpoint's own feature, in the prompt's words, or not at all.
ToolMode = Literal["native", "described", "closed"]

# The material's share of a prompt. The rest is for later turns.
_MATERIAL_SHARE = 0.75
# With less than this, in tokens, a model has nothing to work from.
_LEAST_ROOM = 300
_NOTE_TOKENS = 60
_NOTES_SHARE = 0.3


@dataclass(frozen=True)
class Exchange:
    call: ToolCall
    result: str
    failed: bool = False
    keep_end: bool = False


@dataclass(frozen=True)
class Turn:
    """A model's reply and our response: the results of its calls, or else feedback on it."""

    completion: Completion
    exchanges: tuple[Exchange, ...] = ()
    feedback: str = ""


class Conversation:
    def __init__(self, goal: Goal[Any], model: str) -> None:
        self.turns: list[Turn] = []
        self._goal = goal
        self._model = model
        self._schema = schema_of(goal.reply)
        self._compacted = 0  # The number of turns that survive only as notes.

    def request(self, tool_mode: ToolMode, room: int) -> tuple[Request, list[str]] | None:
        """A request of at most `room` estimated tokens, and the evidence in it, if one fits."""
        empty_request = self._build_request(tool_mode, "", [])
        free = room - estimate(empty_request)
        if free < _LEAST_ROOM or free * _MATERIAL_SHARE < self._goal.least_material:
            return None
        material = self._goal.material(int(free * _MATERIAL_SHARE))
        free -= estimate_tokens(material)
        allowance = free
        while allowance >= _NOTE_TOKENS:
            notes = trim(self._notes(), int(free * _NOTES_SHARE), keep_end=True)
            turns = [_trimmed(turn, allowance) for turn in self.turns[self._compacted :]]
            request = self._build_request(tool_mode, _joined(material, notes), turns)
            if estimate(request) <= room:
                results = [e.result for turn in turns for e in turn.exchanges if not e.failed]
                return request, [material, *results]
            # The newest turn becomes a note only if trimming its results has not been enough.
            if len(turns) > 1 or (turns and allowance // 2 < _NOTE_TOKENS):
                self._compacted += 1
            else:
                allowance //= 2
        return None

    def _build_request(self, tool_mode: ToolMode, opening: str, turns: list[Turn]) -> Request:
        messages = [
            # A server that cuts a prompt silently still keeps the system message.
            {"role": "system", "content": self._instructions(tool_mode)},
            {"role": "user", "content": opening or "Begin."},
        ]
        for turn in turns:
            messages += _messages(turn, tool_mode)
        # What changes goes last, so that the server's prompt cache stays valid.
        has_lost_tools = tool_mode == "closed" and any(turn.exchanges for turn in self.turns)
        closing = "No more tools can be used. Give your answer now." if has_lost_tools else ""
        messages[-1]["content"] = _joined(messages[-1]["content"], self._goal.pinned(), closing)
        tools = [_declared(tool) for tool in self._goal.tools] if tool_mode == "native" else []
        # A server that enforces the schema would leave the model no way to call a tool.
        return Request(
            self._model, messages, tools, self._schema if tool_mode == "closed" else None
        )

    def _instructions(self, tool_mode: ToolMode) -> str:
        answer = f"Answer with one JSON object of this schema:\n{compact(_abridged(self._schema))}"
        if tool_mode != "described":
            return _joined(self._goal.task, answer)
        tools = "\n".join(compact(_declared(tool)["function"]) for tool in self._goal.tools)
        calling = 'To use a tool first, reply with only {"tool": NAME, "arguments": {...}}. Tools:'
        return _joined(self._goal.task, answer, f"{calling}\n{tools}")

    def _notes(self) -> str:
        notes = []
        for turn in self.turns[: self._compacted]:
            if turn.feedback:
                notes.append(f"Your answer was refused: {_brief(turn.feedback)}")
            elif turn.completion.calls and turn.completion.text:
                notes.append(f"You said: {_brief(turn.completion.text)}")
            notes += [
                f"You called {each.call.name} {_brief(each.call.arguments)}, and got: "
                + _brief(each.result, keep_end=each.keep_end)
                for each in turn.exchanges
            ]
        return "\n".join(["Notes on your earlier turns:", *notes]) if notes else ""


def trim(text: str, tokens: int, *, keep_end: bool = False) -> str:
    """As many whole lines as fit, with a remark on how many do not."""
    if estimate_tokens(text) <= tokens:
        return text
    lines = text.split("\n")[:: -1 if keep_end else 1]
    kept: list[str] = []
    for line in lines:
        size = estimate_tokens(line) + 1
        if size > tokens:
            # If even the first line is too long, show its start.
            kept = kept or [line[: len(line) * tokens // size] + "…"]
            break
        kept.append(line)
        tokens -= size
    if len(kept) < len(lines):
        kept.append(f"[{len(lines) - len(kept)} more lines left out]")
    return "\n".join(kept[:: -1 if keep_end else 1])


def _trimmed(turn: Turn, allowance: int) -> Turn:
    share = allowance // max(1, len(turn.exchanges))
    exchanges = tuple(
        replace(each, result=trim(each.result, share, keep_end=each.keep_end))
        for each in turn.exchanges
    )
    return Turn(turn.completion, exchanges, trim(turn.feedback, allowance))


def _messages(turn: Turn, tool_mode: ToolMode) -> list[Json]:
    completion = turn.completion
    if tool_mode == "native" and completion.calls and turn.exchanges:
        results = [
            {"role": "tool", "tool_call_id": each.call.id, "content": each.result}
            for each in turn.exchanges
        ]
        return [completion.message, *results]
    reply = completion.message
    if completion.calls or completion.is_cut or not completion.text:
        # Servers refuse calls without tools, calls that were cut short, and empty messages.
        calls = [
            f'{{"tool":{compact(each.call.name)},"arguments":{each.call.arguments}}}'
            for each in turn.exchanges
        ]
        reply = {"role": "assistant", "content": _joined(_brief(completion.text), *calls) or "…"}
    answers = [f"Result of {each.call.name}:\n{each.result}" for each in turn.exchanges]
    return [reply, {"role": "user", "content": _joined(*answers, turn.feedback)}]


def _abridged(schema: Json) -> Json:
    """The schema for a model to read, in which a record that repeats refers to its first use."""
    firsts: dict[str, str] = {}
    properties = {}
    for name, shape in schema["properties"].items():
        first = firsts.setdefault(compact(shape), name)
        is_repeat = first != name and "properties" in shape
        properties[name] = {"$ref": f"#/properties/{first}"} if is_repeat else shape
    return {**schema, "properties": properties}


def _declared(tool: Tool) -> Json:
    parameters = schema_of(tool.arguments)
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _brief(text: str, *, keep_end: bool = False) -> str:
    return " ".join(trim(text, _NOTE_TOKENS, keep_end=keep_end).split())


def _joined(*parts: str) -> str:
    return encodable("\n\n".join(filter(None, parts)))
