"""The tool that plays a policy on the authoring seeds."""

import hashlib
import json
from dataclasses import asdict
from statistics import fmean

from engine.tasks.descriptions import describe, scores_by_opponent
from engine.tasks.results import Measurement
from engine.util.text import storable
from harnesses.agent.tool_context import Record
from harnesses.policy.finish_tools import MAX_FILE_CHARACTERS
from harnesses.policy.state import ANALYSIS, POLICY, TRIALS, AuthorState, Outcome
from harnesses.prompt_text import fenced
from harnesses.workspace.files import Changes, Refused, relative_path

TRACES = "traces"
MAX_TRACES = 10
_MAX_PRINTED_CHARACTERS = 2000


def evaluate(state: AuthorState, path: str = "", episodes: int = 0, traces: int = 1) -> Outcome:
    """Plays the file at `path`, or else the attempt's policy.py, on the practice seeds, which are the same every
    time. `episodes` plays only the first so many; 0 plays as many as a measurement. Gives the score by opponent, or
    the fault. Replaces traces/ with episodes.jsonl, a line for each episode, and with every step of the first `traces`
    episodes (up to 10)."""
    if episodes < 0 or not 0 <= traces <= MAX_TRACES:
        raise Refused(f"episodes must be 0 or more, and traces from 0 to {MAX_TRACES}.")
    if not (state.text(state.path(ANALYSIS)) or "").strip():
        raise Refused(f"Write {state.path(ANALYSIS)} first.")
    path = relative_path(path or state.path(POLICY))
    source = state.files.read(path)
    if len(source) > MAX_FILE_CHARACTERS:
        raise Refused(f"{path} is longer than {MAX_FILE_CHARACTERS:,} characters.")
    count = min(episodes, state.run.task.episode_count) or None
    measured = state.run.evaluate(source.decode(errors="replace"), count, traces, state.seconds_left())
    if measured is None:
        raise Refused("The time ran out before the evaluation ended.")
    trial = {"path": path, "sha256": hashlib.sha256(source).hexdigest()[:12], **_metrics(measured)}
    earlier = (state.text(state.path(TRIALS)) or "").rstrip()
    logged = {state.path(TRIALS): f"{earlier}\n{json.dumps(trial)}\n".lstrip().encode()}
    changes, written = _with_traces(state, logged, measured)
    return Outcome(storable("\n".join([*_report(measured, trial), written])), trial["status"], changes, trial=trial)


def _metrics(measured: Measurement) -> Record:
    return {
        "status": "fault" if measured.fault else "ok",
        "episodes": len(measured.outcomes),
        "score": measured.score,
        "by_opponent": scores_by_opponent(measured),
        "fault": {"kind": measured.fault.kind, "line": measured.fault.line} if measured.fault else None,
    }


def _report(measured: Measurement, trial: Record) -> list[str]:
    outcomes = measured.outcomes
    lines = [f"Status: {trial['status']}.", describe(measured)]
    if not measured.fault:
        scores = [outcome.score for outcome in outcomes]
        lines.append(
            f"Episodes scored from {min(scores):.6g} to {max(scores):.6g}, and took "
            f"{fmean(outcome.steps for outcome in outcomes):.1f} steps on average. "
            f"The slowest used {max(outcome.cpu_seconds for outcome in outcomes):.2f} s of CPU."
        )
    printing = [(number, each.output) for number, each in enumerate(outcomes, 1) if each.output]
    for number, output in printing[-1:] if measured.fault else printing[:1]:
        lines.append(f"Episode {number} printed:\n{fenced(output, '', _MAX_PRINTED_CHARACTERS)}")
    return lines


def _with_traces(state: AuthorState, logged: dict[str, bytes], measured: Measurement) -> tuple[Changes, str]:
    """Returns the changes that log the trial and write the traces, and a sentence that reports them."""
    listed, steps = [], {}
    for number, outcome in enumerate(measured.outcomes, 1):
        row = {"episode": number, "opponent": outcome.episode.opponent, "side": outcome.episode.side}
        row |= {"score": outcome.score, "steps": outcome.steps}
        listed.append(json.dumps(row | {"fault": asdict(outcome.fault) if outcome.fault else None}) + "\n")
        if outcome.trace:
            steps[f"{TRACES}/episode_{number:03}.jsonl"] = outcome.trace.encode()
    written = {f"{TRACES}/episodes.jsonl": "".join(listed).encode(), **steps}
    cleared: Changes = {path: None for path in state.files.entries if path.startswith(f"{TRACES}/")}
    try:
        return cleared | state.files.with_changes(cleared).plan_write(logged | written), f"Wrote {', '.join(written)}."
    except Refused as error:
        return cleared | state.files.with_changes(cleared).plan_write(logged), f"No traces were written. {error}"
