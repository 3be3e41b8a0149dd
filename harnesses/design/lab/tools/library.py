"""The tools that save, list and load bots, and end the run. Only a saved bot can be the run's artifact."""

import re
from dataclasses import asdict, replace

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.design_notes import DesignNotes
from harnesses.design.evaluation import evaluate
from harnesses.design.lab.state import DRAFT, MAX_NAME_LENGTH, REF_WORDS, Lab, Outcome
from harnesses.prompt_text import clipped
from harnesses.workspace.files import Refused

MAX_BOTS = 50  # The final round robin grows with the square of this.
_MAX_SUMMARY_CHARACTERS = 300
_NAME = re.compile(rf"\w[\w .'()+-]{{0,{MAX_NAME_LENGTH - 1}}}")


def save_bot(
    lab: Lab,
    name: str,
    source: str = DRAFT,
    overwrite: bool = False,
    summary: str = "",
    design_strategy: str = "",
    hardware_plan: str = "",
    combat_plan: str = "",
) -> Outcome:
    """Plays the qualification of `source` and saves it under `name`, even if it fails. The rest describes it."""
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise Refused(f"A name is not a path: use up to {MAX_NAME_LENGTH} letters, digits, spaces, dots and hyphens.")
    if name.lower() in REF_WORDS or name in lab.sparring:
        raise Refused(f"{name} already means something as a ref. Choose another name.")
    if name in lab.library and not overwrite:
        raise Refused(f"{name} is already saved. Choose another name, or pass overwrite=true.")
    if name not in lab.library and len(lab.library) >= MAX_BOTS:
        raise Refused(f"The library holds {MAX_BOTS} bots. Overwrite one.")
    bot = replace(lab.bot(source), name=name)
    if bot.controller is None:
        raise Refused("The block cannot be saved.")
    found = evaluate(lab.run, bot)
    notes = DesignNotes(name, design_strategy=design_strategy, hardware_plan=hardware_plan, combat_plan=combat_plan)
    saved = {
        "bot": asdict(bot),
        "status": found.status,
        "notes": asdict(notes),
        "summary": summary,
        "feedback": found.feedback,
        "findings": [asdict(finding) for finding in found.findings],
        "played": bool(found.games),
        "score": found.qualification.score,
    }
    text = f"Saved {name}: {found.status}.\n{found.feedback}"
    return Outcome(text, f"saved, {found.status}", checked=(bot.digest, found.status), saved=saved)


def list_bots(lab: Lab) -> Outcome:
    """Lists the saved bots."""
    return Outcome(library_listing(lab), f"{len(lab.library)} bots")


def get_bot(lab: Lab, name: str) -> Outcome:
    """OVERWRITES the draft with a saved bot, and gives that bot's history, matches and analyses."""
    if name not in lab.library:
        raise Refused(f"No bot is saved under that name. Saved:\n{library_listing(lab)}")
    revision, bot = lab.library[name], lab.bot(name)
    notes = {"summary": revision.rationale} | asdict(revision.notes)
    lines = [f"The draft is now {name}.", *(f"{key}: {text}" for key, text in notes.items() if text), revision.feedback]
    lines += [f"Saved in turn {each.call}: {each.status}" for each in lab.revisions if each.notes.name == name]
    for match in lab.matches.values():
        if bot.digest in (match.red.digest, match.blue.digest):
            lines += [f"{match.gist} (turn {match.turn})", *(f"Analysis: {text}" for text in match.analyses)]
    changes = lab.files.plan_write({ROBOT_FILE: bot.xml.encode(), CONTROLLER_FILE: (bot.controller or "").encode()})
    return Outcome("\n".join(lines), "loaded into the draft", changes)


def finish(lab: Lab, summary: str = "") -> Outcome:
    """Ends the run after this turn. It is refused until a bot is saved."""
    if not lab.library:
        raise Refused("No bot is saved, so the run would fail. Use save_bot first.")
    return Outcome(f"Finished. {summary}".strip(), "finished", finished=True)


def library_listing(lab: Lab) -> str:
    lines = [
        f"- {name}: {each.status}. {clipped(each.rationale, _MAX_SUMMARY_CHARACTERS)}"
        for name, each in lab.library.items()
    ]
    return "\n".join(lines) or "None yet."
