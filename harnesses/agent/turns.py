"""Running the tool calls in one reply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

from engine.util.text import storable
from harnesses.agent.tool_context import Outcome, ToolContext
from harnesses.llm.conversation import ALL_REASONING, Reply
from harnesses.parsing.tool_arguments import spellings
from harnesses.parsing.tool_calls import MalformedCall, ToolCall, read_calls
from harnesses.prompt_text import clipped

MAX_TOOL_CALLS = 100
STEP_KEY = re.compile(r"""\d{3,} ['"]""")  # how the keys begin under which `take_step` stores
_MAX_NOTE, _MAX_TARGET = 200, 60  # characters
_TARGETS = spellings("path", "name", "ref", "red", "blue", "match_id")
_CUT = "\n[cut to fit the prompt]"
_NO_CALL = 'Your reply held no tool call. A call is a JSON object: {"tool": "list_dir", "args": {}}'
_UNUSABLE = {
    "truncated": "Your reply was cut off at the output limit. Do less in one turn.",
    "refused": "Your reply was a refusal.",
}


def take_turn(context: ToolContext, reply: Reply) -> list[str]:
    """Runs a reply's tool calls in order, and returns their results as the model will read them."""
    calls = [] if reply.ending in _UNUSABLE else read_calls(reply.text)
    # Stored, so that a turn that did nothing does nothing on resuming, even in a version that reads more forms of call.
    if message := context.run.once(context.turn, "unusable reply", lambda: None if calls else _why_no_call(reply)):
        context.journal.append(f"turn {context.turn} | {clipped(message, _MAX_NOTE)}")
        return [message]
    results = [
        _run_tool(context, number, call) if isinstance(call, ToolCall) else _quote_back(context, number, call)
        for number, call in enumerate(calls[:MAX_TOOL_CALLS], 1)
        if context.seconds_left()
    ]
    if len(calls) > MAX_TOOL_CALLS:
        results.append(f"A turn runs {MAX_TOOL_CALLS} calls, so the last {len(calls) - MAX_TOOL_CALLS} were not run.")
    return results


def take_step(context: ToolContext, number: int, name: str, produce: Callable[[], Outcome]) -> Outcome:
    """Applies the outcome that is stored under this number of the turn, producing and storing it if there is none."""
    stored = context.run.once(context.turn, f"{number:03} {name!a}", lambda: asdict(context.outcome(**vars(produce()))))
    outcome = context.outcome(**stored)
    context.apply(outcome)
    return outcome


def cut_to_fit(texts: Sequence[str], budget: int) -> list[str]:
    """Shortens the longest texts equally to fit the budget, so that one long result cannot push out the others."""
    for left, length in zip(range(len(texts), 0, -1), sorted(map(len, texts)), strict=True):
        limit = budget // left
        if length > limit:
            return [text if len(text) <= limit else text[: max(0, limit - len(_CUT))] + _CUT for text in texts]
        budget -= length
    return list(texts)


def _why_no_call(reply: Reply) -> str:
    why = f"Your {ALL_REASONING}. Think more briefly." if reply.all_reasoning else _UNUSABLE.get(reply.ending, _NO_CALL)
    return f"Nothing was run, and the turn was spent. {why}"


def _quote_back(context: ToolContext, number: int, call: MalformedCall) -> str:
    text = f"Call {number} is malformed, and was not run: {call.problem}. You wrote:\n{call.quote}"
    context.run.once(context.turn, f"{number:03} malformed", lambda: text)  # For whoever reads the run.
    context.journal.append(f"turn {context.turn} | call {number} was malformed: {call.problem}")
    return f"### {number}. malformed call\n{text}"


def _run_tool(context: ToolContext, number: int, call: ToolCall) -> str:
    tool = clipped(call.tool, _MAX_TARGET)
    context.run.tell(f"Turn {context.turn}: {tool}")
    outcome = take_step(context, number, tool, partial(_perform, context, call))
    named = " ".join(value for key, value in call.args.items() if key in _TARGETS and isinstance(value, str))
    target = clipped(storable(named), _MAX_TARGET)
    entry = (tool, target, clipped(outcome.gist, _MAX_NOTE), clipped(call.note, _MAX_NOTE))
    context.journal.append(" | ".join([f"turn {context.turn}", *entry]))
    return f"### {number}. {tool} {target}\n{outcome.text}"


def _perform(context: ToolContext, call: ToolCall) -> Outcome:
    context.files.prune()  # Safe only here: while a resume replays stored results, the state is not the latest.
    return context.perform(call)
