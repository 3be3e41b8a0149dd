"""The Design Lab's loop: a prompt, a reply, its tool calls."""

from dataclasses import asdict
from functools import partial

from engine.text import storable
from harnesses.contract import PROMPT_KEY, Reply, Revision, Run
from harnesses.lab.prompt import CALLS_A_TURN, build_prompt
from harnesses.lab.simulator import fresh_workspace
from harnesses.lab.state import Lab, Outcome, Record
from harnesses.lab.tools import TOOLS
from harnesses.selection import select_saved
from harnesses.text import clipped
from harnesses.tool_arguments import fit
from harnesses.tool_calls import Call, find_calls
from harnesses.workspace.caps import Caps
from harnesses.workspace.commands import require_bubblewrap
from harnesses.workspace.files import Refused

_CAPS = Caps()
_NOTE_CHARACTERS, _TARGET_CHARACTERS = 200, 60
_TARGETS = ("path", "file", "name", "ref", "red", "blue", "opponent", "match_id")
_UNUSABLE = {
    "truncated": "Your reply was cut off at the output limit. Do less in one turn.",
    "refused": "Your reply was a refusal.",
}


def design_lab(run: Run, caps: Caps = _CAPS) -> Revision | None:
    """Raises NoBubblewrap before any call is made."""
    require_bubblewrap()
    lab = Lab(run, fresh_workspace(run.folder / "lab", caps))
    results: list[str] = []
    while lab.turn < run.options.calls and not lab.finished:
        lab.turn += 1
        run.tell(f"Turn {lab.turn} of {run.options.calls}: waiting for the model")
        # Stored, because the files that an earlier prompt showed have since been pruned.
        prompt = run.once(lab.turn, PROMPT_KEY, partial(build_prompt, lab, results))
        results = _take_turn(lab, run.ask(lab.turn, prompt))
    return select_saved(run, list(lab.library.values()))


def _take_turn(lab: Lab, reply: Reply) -> list[str]:
    try:
        calls = _calls_in(reply)
    except Refused as error:
        # Stored so that whoever reads the run sees why the turn did nothing.
        said = lab.run.once(
            lab.turn, "unusable reply", partial(str, f"Nothing was run, and the turn was spent. {error}")
        )
        lab.journal.append(f"turn {lab.turn} | {clipped(said, _NOTE_CHARACTERS)}")
        return [said]
    results = [_use(lab, number, call) for number, call in enumerate(calls[:CALLS_A_TURN], 1)]
    if len(calls) > CALLS_A_TURN:
        results.append(f"A turn runs {CALLS_A_TURN} calls, so the last {len(calls) - CALLS_A_TURN} were not run.")
    return results


def _calls_in(reply: Reply) -> list[Call]:
    if reply.ending in _UNUSABLE:
        raise Refused(_UNUSABLE[reply.ending])
    if calls := find_calls(reply.text):
        return calls
    raise Refused('Your reply held no tool call. A call is a JSON object: {"tool": "list_dir", "args": {}}')


def _use(lab: Lab, number: int, call: Call) -> str:
    tool = clipped(call.tool, _TARGET_CHARACTERS)
    lab.run.tell(f"Turn {lab.turn}: {tool}")
    outcome = Outcome(**lab.run.once(lab.turn, f"{number:03} {tool!a}", partial(_produce, lab, call)))
    lab.apply(outcome)
    named = " ".join(value for key, value in call.args.items() if key in _TARGETS and isinstance(value, str))
    target = clipped(storable(named), _TARGET_CHARACTERS)
    entry = (tool, target, clipped(outcome.gist, _NOTE_CHARACTERS), clipped(call.note, _NOTE_CHARACTERS))
    lab.journal.append(" | ".join([f"turn {lab.turn}", *entry]))
    return f"### {number}. {tool} {target}\n{outcome.text}"


def _produce(lab: Lab, call: Call) -> Record:
    lab.files.prune()  # Only here is the state known to be the latest, and not one that a resume is passing through.
    try:
        if call.tool not in TOOLS:
            raise Refused(f"There is no such tool. The tools are: {', '.join(TOOLS)}.")
        return asdict(TOOLS[call.tool](lab, **fit(TOOLS[call.tool], call.args)))
    except Refused as error:
        return asdict(Outcome(storable(f"Error: {error}"), storable(f"error: {error}")))
