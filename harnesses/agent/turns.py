"""Carrying out a reply's tool calls."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from engine.util.text import storable
from harnesses.agent.tool_context import Record, Workshop
from harnesses.llm.conversation import Reply
from harnesses.parsing.tool_calls import Call, find_calls
from harnesses.text import clipped
from harnesses.workspace.files import Refused

CALLS_A_TURN = 100
CHARACTERS_A_TOKEN = 3  # Code and numbers are denser than prose.
_NOTE_CHARACTERS, _TARGET_CHARACTERS = 200, 60
_TARGETS = ("path", "file", "name", "ref", "red", "blue", "opponent", "match_id")
_CUT = "\n[cut to fit the prompt]"
_UNUSABLE = {
    "truncated": "Your reply was cut off at the output limit. Do less in one turn.",
    "refused": "Your reply was a refusal.",
}


def take_turn(shop: Workshop, reply: Reply) -> list[str]:
    """The results, as the model is to read them."""
    try:
        calls = _calls_in(reply)
    except Refused as error:
        # Stored so that whoever reads the run sees why the turn did nothing.
        said = shop.run.once(
            shop.turn, "unusable reply", partial(str, f"Nothing was run, and the turn was spent. {error}")
        )
        shop.journal.append(f"turn {shop.turn} | {clipped(said, _NOTE_CHARACTERS)}")
        return [said]
    results = [_use(shop, number, call) for number, call in enumerate(calls[:CALLS_A_TURN], 1) if shop.seconds_left()]
    if len(calls) > CALLS_A_TURN:
        results.append(f"A turn runs {CALLS_A_TURN} calls, so the last {len(calls) - CALLS_A_TURN} were not run.")
    return results


def share(texts: Sequence[str], budget: int) -> list[str]:
    """Cuts only the longest, and equally, so that one long result cannot push out the others."""
    for left, length in zip(range(len(texts), 0, -1), sorted(map(len, texts)), strict=True):
        if length > (most := budget // left):
            return [text if len(text) <= most else text[: max(0, most - len(_CUT))] + _CUT for text in texts]
        budget -= length
    return list(texts)


def _calls_in(reply: Reply) -> list[Call]:
    if reply.ending in _UNUSABLE:
        raise Refused(_UNUSABLE[reply.ending])
    if calls := find_calls(reply.text):
        return calls
    raise Refused('Your reply held no tool call. A call is a JSON object: {"tool": "list_dir", "args": {}}')


def _use(shop: Workshop, number: int, call: Call) -> str:
    tool = clipped(call.tool, _TARGET_CHARACTERS)
    shop.run.tell(f"Turn {shop.turn}: {tool}")
    outcome = shop.outcome(**shop.run.once(shop.turn, f"{number:03} {tool!a}", partial(_produce, shop, call)))
    shop.apply(outcome)
    named = " ".join(value for key, value in call.args.items() if key in _TARGETS and isinstance(value, str))
    target = clipped(storable(named), _TARGET_CHARACTERS)
    entry = (tool, target, clipped(outcome.gist, _NOTE_CHARACTERS), clipped(call.note, _NOTE_CHARACTERS))
    shop.journal.append(" | ".join([f"turn {shop.turn}", *entry]))
    return f"### {number}. {tool} {target}\n{outcome.text}"


def _produce(shop: Workshop, call: Call) -> Record:
    shop.files.prune()  # Only here is the state known to be the latest, and not one that a resume is passing through.
    return asdict(shop.outcome(**vars(shop.perform(call))))
