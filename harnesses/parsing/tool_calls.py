"""Finding tool calls in a reply's text, in one pass."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine.util.text import storable
from harnesses.parsing.thinking_tags import CLOSING, TAG, openings
from harnesses.workspace.files import Refused

_OBJECT = re.compile(r"""\{\s*+(?:["']|tool\s*+:)""")
_CALL = re.compile(r"""\{\s*+["']?(?:tool|args|note)["']?\s*+:""")
_TOOL_KEY = re.compile(r"""[{,]\s*+["']?tool["']?\s*+:""")
# A string that is never closed runs to the end, so no text is read twice.
_IN_STRING = r'(?>(?:[^"\\]++|\\.)*)'
_BRACE_OR_STRING = re.compile(rf'[{{}}]|"{_IN_STRING}"?', re.DOTALL)
# A tag inside a JSON value is only text.
_VALUE_OR_TAG = re.compile(rf'[:,\[]\s*+"{_IN_STRING}"(?=\s*+[,}}\]])|(?P<tag>{TAG.pattern})', re.S | TAG.flags)
_ARGUMENTS = ("args", "arguments", "parameters")
_EXCERPT = 60


@dataclass(frozen=True)
class ToolCall:
    tool: str
    args: dict[str, Any]
    note: str = ""


def find_calls(text: str) -> list[ToolCall]:
    """Returns a reply's tool calls, skipping thinking and other braces. Raises Refused if any is malformed."""
    calls: list[ToolCall] = []
    text = without_thinking(text)
    position = prose_until = 0
    while opening := _CALL.search(text, position, prose_until) or _OBJECT.search(text, max(position, prose_until)):
        start, position = opening.start(), _end_of_object(text, opening.start())
        key = _TOOL_KEY.search(text, start, position)
        if not key and not _CALL.match(text, start):
            continue
        try:
            # Not strict: a line end typed inside a string can mean only one thing.
            calls += map(_as_call, _objects_with_a_tool(json.loads(text[start:position], strict=False)))
        except (ValueError, RecursionError) as error:
            inner = _CALL.search(text, start, position)
            if not inner or inner.start() == start or (key and key.start() < inner.start()):
                raise _malformed(len(calls) + 1, text[start:position], error) from error
            # A stray brace or quote in the prose swallowed real calls.
            position, prose_until = inner.start(), position
    return calls


def without_thinking(text: str) -> str:
    thinking_opens, kept = openings(text), []
    start, thinking, has_thought = 0, False, False
    for found in _VALUE_OR_TAG.finditer(text):
        if not thinking and found.start("tag") in thinking_opens:
            kept.append(text[start : found.start()])
            thinking = has_thought = True
        elif CLOSING.match(found[0]) and (thinking or not has_thought):  # The opening tag may be in the prompt.
            start, thinking = found.end(), False
    return "".join(kept if thinking else [*kept, text[start:]])


def _end_of_object(text: str, start: int) -> int:
    depth = 0
    for token in _BRACE_OR_STRING.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(text[token.start()], 0)
        if not depth:
            return token.end()
    return len(text)


def _objects_with_a_tool(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and ("tool" in value or "args" in value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _objects_with_a_tool(inner)


def _as_call(fields: dict[str, Any]) -> ToolCall:
    tool, note = fields.pop("tool", None), fields.pop("note", None)
    args = next((fields[key] for key in _ARGUMENTS if key in fields), fields) or {}
    if isinstance(args, str):
        args = json.loads(args, strict=False)
    if not isinstance(tool, str) or not isinstance(args, dict):
        raise ValueError('"tool" must be a name, and "args" an object')
    return ToolCall(storable(tool.strip()), args, storable(note) if isinstance(note, str) else "")


def _malformed(number: int, source: str, error: Exception) -> Refused:
    cause = str(error)
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg} near {error.doc[max(0, error.pos - _EXCERPT) : error.pos + _EXCERPT]!r}"
    return Refused(f"Call {number}, which starts {source[:_EXCERPT]!r}, is malformed: {cause}.")
