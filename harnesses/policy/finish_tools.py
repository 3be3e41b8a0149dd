"""The tools that finish an attempt and stop a run early."""

import json
import math
from collections.abc import Iterator
from typing import Any

from engine.util.text import storable
from harnesses.policy.budgets import NEARLY_SPENT
from harnesses.policy.state import FILES, POLICY, SELF_REPORT, TRIALS, AuthorState, Outcome, folder_of
from harnesses.workspace.files import Refused

MAX_FILE_CHARACTERS = 2_000_000
PLATEAU, SHORT_PLATEAU = 5, 3  # attempts without gain; the second with a strong case
FEW_ATTEMPTS = 6
REASON_CHARACTERS, CASE_CHARACTERS = 40, 300


def finish_attempt(state: AuthorState) -> Outcome:
    """Checks the attempt's four files and hands them in. The next attempt then begins."""
    texts = _texts(state)
    if problems := list(_problems(state, texts)):
        raise Refused("\n- ".join([f"Attempt {state.number} is not finished:", *problems]))
    note = "" if state.trial_of_policy() else f" Its {POLICY} was never evaluated as it stands."
    return Outcome(f"Attempt {state.number} is kept.{note}", "kept", kept=list(texts.values()))


def stop_early(state: AuthorState, why: str, reason: str, strong_case: str = "") -> Outcome:
    """Ends the run. `why` is PLATEAU or RAIL, and `reason` is your evidence. See "Stopping early"."""
    why, reason, case = why.strip().lower(), reason.strip(), strong_case.strip()
    strong = len(case) >= CASE_CHARACTERS
    if why not in ("plateau", "rail"):
        raise Refused("why must be PLATEAU or RAIL. Reaching the ceiling is no reason to stop.")
    if len(reason) < REASON_CHARACTERS:
        raise Refused(f"Give your evidence in reason, in at least {REASON_CHARACTERS} characters.")
    if why == "rail" and not state.budgets.nearly_spent:
        raise Refused(f"RAIL needs {NEARLY_SPENT:.0%} of the time or of the tokens to be used.")
    if len(state.scores) < FEW_ATTEMPTS and not strong:
        raise Refused(f"Under {FEW_ATTEMPTS} attempts, give a strong_case of at least {CASE_CHARACTERS} characters.")
    if why == "plateau":
        _check_plateau(state, strong)
    return Outcome("The run is over.", why, stop={"why": why, "reason": f"{reason}\n\n{case}".strip()})


def unfinished(state: AuthorState) -> list[str] | None:
    """The current attempt's files, or None if it has no policy to measure."""
    texts = _texts(state)
    usable = texts[POLICY].strip() and len(texts[POLICY]) <= MAX_FILE_CHARACTERS
    return [text[:MAX_FILE_CHARACTERS] for text in texts.values()] if usable else None


def _texts(state: AuthorState) -> dict[str, str]:
    return {name: storable(state.text(state.path(name)) or "") for name in FILES}


def _check_plateau(state: AuthorState, strong: bool) -> None:
    scores = [-math.inf if score is None else score for score in state.scores]
    best, ceiling = max(scores, default=-math.inf), state.run.task.ceiling
    flat = len(scores) - 1 - scores.index(best) if scores else 0
    at_ceiling = ceiling is not None and best >= ceiling
    needed = SHORT_PLATEAU if strong and not at_ceiling else PLATEAU
    if flat < needed:
        aside = " Reaching the ceiling is no reason to stop." if at_ceiling else ""
        raise Refused(f"PLATEAU needs {needed} finished attempts in a row without gain, and you have {flat}.{aside}")


def _problems(state: AuthorState, texts: dict[str, str]) -> Iterator[str]:
    for name, text in texts.items():
        path = state.path(name)
        if not text.strip():
            yield f"{path} is missing or empty.{' evaluate writes it.' if name == TRIALS else ''}"
        elif len(text) > MAX_FILE_CHARACTERS:
            yield f"{path} is longer than {MAX_FILE_CHARACTERS:,} characters."
        elif name == TRIALS:
            lines = enumerate(text.split("\n"), 1)
            if bad := next((number for number, line in lines if line.strip() and _object(line) is None), None):
                yield f"Line {bad} of {path} is not a JSON object."
        elif name == SELF_REPORT:
            yield from (f"{path}: {problem}" for problem in _report_problems(_object(text), state.number))
    if not state.trials and texts[TRIALS].strip():
        yield f"Nothing was evaluated in {folder_of(state.number)}/. Call evaluate."


def _report_problems(report: dict[str, Any] | None, number: int) -> Iterator[str]:
    if report is None:
        yield "it is not a JSON object."
        return
    rationale, base, score = map(report.get, ("rationale", "built_on", "self_score"))
    fields = {
        "kept": (type(report.get("kept")) is bool, "true or false"),
        "rationale": (isinstance(rationale, str) and bool(rationale.strip()), "text"),
        "built_on": (base is None or (type(base) is int and 0 < base < number), "an earlier attempt's number, or null"),
        "self_score": (score is None or (type(score) in (int, float) and abs(score) < 1e300), "a number, or null"),
    }
    for name, (right, wanted) in fields.items():
        if name not in report:
            yield f"{name} is missing. It is {wanted}."
        elif not right:
            yield f"{name} must be {wanted}."


def _object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
