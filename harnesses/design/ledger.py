"""The history of commits that a refinement's ledger mode shows, and which of them is the best."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

from engine.findings import errors
from engine.robot.finding_list import FindingList, Refusal
from engine.robot.reader import read_document
from harnesses.design.design_call import Candidate
from harnesses.design.feedback import terms
from harnesses.prompt_text import clipped

_MAX_REASON_CHARACTERS = 140
_RECENT = 5
_MAX_RECENT_CHARACTERS = 4000
_MAX_OLDER_CHARACTERS = 300
MAX_ENTRIES = 100


def best_of(commits: Iterable[Candidate]) -> Candidate | None:
    """The earliest of the valid commits that rank highest."""
    return max((each for each in commits if each.evaluation.qualification.valid), key=_rank, default=None)


def ledger(commits: Sequence[Candidate], max_entries: int = MAX_ENTRIES, *, in_brief: bool = False) -> str:
    """The latest commits' entries, and which is best. `in_brief` cuts even the recent ones' plans short."""
    best = best_of(commits)
    entries = []
    best_before: Candidate | None = None
    first_with_body: dict[str, int] = {}
    for index, commit in enumerate(commits):
        recent = index >= len(commits) - _RECENT and not in_brief
        limit = _MAX_RECENT_CHARACTERS if recent else _MAX_OLDER_CHARACTERS
        lines = [f"Commit {commit.number}, {commit.design.name}: {_status(commit, best, best_before)}"]
        best_before = best_of([best_before, commit] if best_before else [commit])
        lines.append(_score(commit))
        for title, section in (("Plan", "improvement_plan"), ("Changes", "change_summary")):
            if section in commit.design.prose:
                lines.append(f"{title}: {clipped(commit.design.prose[section], limit)}")
        if bot := commit.design.bot:
            first = first_with_body.setdefault(_fingerprint(bot.xml), commit.number)
            if first != commit.number:
                lines.append(f"Its XML is the same as that of commit {first}.")
        entries.append("\n  ".join(lines))
    ending = f"The best is commit {best.number}, {best.design.name}." if best else "No commit is valid yet."
    return "\n".join([*entries[-max_entries:], ending])


def _rank(commit: Candidate) -> tuple[bool, float]:
    return commit.evaluation.qualification.qualified, commit.evaluation.qualification.score


def _status(commit: Candidate, best: Candidate | None, best_before: Candidate | None) -> str:
    played = commit.evaluation.qualification
    if not played.valid:
        unstable = any(result.reason == "qacc" for result in played.rounds)
        physics = "The physics became unstable." if unstable else "It is too slow to simulate."
        first_by_file: dict[str, str] = {}
        for error in errors(commit.evaluation.findings):
            first_by_file.setdefault(error.file, error.message)
        reasons = list(first_by_file.values()) or [commit.design.problem or physics]
        return f"failed: {' '.join(clipped(reason, _MAX_REASON_CHARACTERS) for reason in reasons)}"
    status = "qualified" if played.qualified else "not qualified"
    if commit is best:
        return f"{status} (best)"
    return f"{status} (regression)" if best_before and _rank(commit) < _rank(best_before) else status


def _score(commit: Candidate) -> str:
    played = commit.evaluation.qualification
    if not played.valid:
        return f"Score {played.score:.2f}"
    wins = sum(result.winner == "red" for result in played.rounds)
    means = terms([result.combat["red"] for result in played.rounds])
    return f"Score {played.score:.2f}; won {wins} of {len(played.rounds)}; {means}"


@lru_cache(maxsize=MAX_ENTRIES)
def _fingerprint(xml: str) -> str:
    """A hash that is equal for bodies that differ only in layout, comments, descriptions and the model's name."""
    try:
        root = read_document(xml, FindingList()).root
    except Refusal:
        return xml
    root.attrib.pop("model", None)
    blank = {"description": ""}
    elements = [(node.tag, len(node.children), sorted((node.attrib | blank).items())) for node in root.walk()]
    return hashlib.sha256(repr(elements).encode()).hexdigest()
