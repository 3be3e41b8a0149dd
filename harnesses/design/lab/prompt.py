"""The lab's prompt, built afresh from its state for each turn."""

from collections.abc import Iterator, Sequence

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.rules import GAME
from harnesses.agent.turns import MAX_TOOL_CALLS, cut_to_fit
from harnesses.design.brief import brief
from harnesses.design.lab.state import Lab
from harnesses.design.lab.tools.library import library_listing
from harnesses.llm.prices import CHARACTERS_A_TOKEN
from harnesses.prompt_text import fenced, render

MAX_JOURNAL_LINES = 30
_SHOWN_FILES = {ROBOT_FILE: ("xml", 60_000), CONTROLLER_FILE: ("python", 60_000), "notes.md": ("markdown", 24_000)}
_MAX_RESULT_CHARACTERS, _MAX_TIGHT_RESULT_CHARACTERS = 160_000, 24_000
_MAX_TOKENS = 100_000


def build_prompt(lab: Lab, results: Sequence[str]) -> str:
    """Builds a turn's prompt. `results` are the previous turn's tool results."""
    prompt = _rendered(lab, cut_to_fit(results, _MAX_RESULT_CHARACTERS))
    if len(prompt) > _MAX_TOKENS * CHARACTERS_A_TOKEN:
        return _rendered(lab, cut_to_fit(results, _MAX_TIGHT_RESULT_CHARACTERS))
    return prompt


def shorter_prompts(lab: Lab, results: Sequence[str]) -> Iterator[str]:
    """Yields ever shorter forms of a turn's prompt. The results give way first, and then the draft's files."""
    for divisor in (1, 2, 4):
        yield _rendered(lab, cut_to_fit(results, _MAX_TIGHT_RESULT_CHARACTERS // divisor))
    for divisor in (3, 6, 12, 24):
        yield _rendered(lab, cut_to_fit(results, _MAX_TIGHT_RESULT_CHARACTERS // 4), divisor)


def _rendered(lab: Lab, results: Sequence[str], file_divisor: int = 1) -> str:
    files = {}
    for name, (language, characters) in _SHOWN_FILES.items():
        text = lab.text(name)
        files[name] = None if text is None else fenced(text, language, characters // file_divisor)
    return render(
        "lab.md",
        brief=brief(options=lab.run.options),
        tools=lab.manual(),
        calls_a_turn=MAX_TOOL_CALLS,
        caps=lab.files.caps,
        game_seconds=lab.run.options.max_t * GAME.control_dt,
        sparring=list(lab.sparring),
        turn=lab.turn,
        turns=lab.run.options.calls,
        files=files,
        check=_draft_check(lab),
        shelf=library_listing(lab),
        journal=lab.journal[-MAX_JOURNAL_LINES:],
        results=results,
    )


def _draft_check(lab: Lab) -> str:
    draft = lab.draft()
    if draft and draft.digest in lab.checks:
        return lab.checks[draft.digest]
    return "stale: the draft has been edited since it was checked" if lab.checks else "not checked"
