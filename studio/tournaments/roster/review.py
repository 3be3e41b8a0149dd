"""A roster in words: each row's state and remarks, and what the organizer must still decide."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from engine.bot import Bot
from studio.store.bots import stored_bot
from studio.store.database import Store
from studio.tournaments.formats import Format
from studio.tournaments.intake.submission import distinct
from studio.tournaments.roster.copies import Likeness, find_likenesses
from studio.tournaments.roster.roster import Roster
from studio.tournaments.roster.row import Row
from studio.util.formatting import counted, listed

_MOST_NAMED = 20


def bots_of(roster: Roster) -> tuple[list[Bot], list[str]]:
    """The bots that were sent, and the digests of those that are only in the store."""
    rows = roster.rows
    sent = [row.submission.bot for row in rows if row.submission and row.submission.bot]
    return sent, [row.digest for row in rows if row.digest and not row.submission]


def compare_bots(store: Store, sent: Iterable[Bot], stored: Iterable[str]) -> dict[str, Likeness]:
    return find_likenesses([*sent, *(stored_bot(store, digest) for digest in stored)])


class Review:
    """The status, problem and remarks of a roster's rows, as the window, the JSON and the CSV file show them.

    `likenesses` come from `find_likenesses`.
    """

    def __init__(self, roster: Roster, likenesses: Mapping[str, Likeness]) -> None:
        self.roster, self.rows, self._likenesses = roster, roster.rows, likenesses
        self._is_second_download = roster.is_second_download
        self._holders: dict[str | None, list[Row]] = defaultdict(list)
        for row in self.rows:
            if row.digest:
                self._holders[row.digest].append(row)

    def state(self, row: Row) -> str:
        if row.needs_file:
            return "Choose a file"
        if row.needs_owner:
            return "Submitter unclear"
        if row.decision == "exclude":
            return "Withdrawn" if row.entrant else "Excluded"
        match row.change:
            case "absent":
                return "No longer there" if self._is_second_download else "Already entered"
            case "unchanged":
                return "Unchanged"
            case "changed" if not (row.decision or row.plays):
                return "Changed since withdrawn"
            case "changed":
                return {"enter": "Change accepted", "keep": "Change refused"}.get(row.decision, "Changed")
        if not row.decision:
            return "Changed since excluded"
        return "No bot: forfeits" if not row.digest else "New" if self.roster.entrants else "Ready"

    def identical_to(self, row: Row) -> list[str]:
        return [other.name for other in self._holders[row.digest][: _MOST_NAMED + 1] if other is not row]

    def similar_to(self, row: Row) -> list[str]:
        near = self._likenesses.get(row.digest or "", Likeness()).near
        return [other.name for digest in near for other in self._holders[digest][:_MOST_NAMED]][:_MOST_NAMED]

    def remarks(self, row: Row) -> list[str]:
        remarks = ["Late."] if row.submission and row.submission.late else []
        if row.needs_owner:
            remarks.append(f"It could be from {' or '.join(row.could_be)}. If it is, give it that entrant's name.")
        if identical := self.identical_to(row):
            remarks.append(f"Identical to {listed(identical, total=len(self._holders[row.digest]) - 1)}.")
        if similar := self.similar_to(row):
            remarks.append(f"Nearly identical to {listed(similar)}.")
        starter = self._likenesses.get(row.digest or "", Likeness()).starter
        if starter and not (row.submission and row.submission.built_in):
            remarks.append(f"Hardly differs from {starter}.")
        if row.entrant and row.submission and row.entrant.status == "failed" and not row.entrant.withdrawn:
            is_shown = row.entrant.reason == row.problem
            remarks += [] if is_shown else [f"The entered version failed. {row.entrant.reason}"]
        return [*remarks, *(row.submission.remarks if row.submission else ())]

    def summary(self) -> str:
        """How many rows are in each state."""
        counts = Counter(map(self.state, self.rows))
        return " · ".join(f"{state}: {count:,}".replace(": forfeits", "") for state, count in counts.items())

    def notes(self) -> list[str]:
        notes = []
        if unpicked := len(self.roster.all_rows) - len(self.rows):
            notes.append(f"Not picked, for their model or harness: {counted(unpicked, 'bot')}.")
        if self.roster.strays:
            notes.append(f"Left out, since they belong to no submitter: {listed(self.roster.strays)}.")
        return notes

    def to_json(self, row: Row) -> dict[str, Any]:
        sent = row.submission
        return {
            "name": row.name,
            "ready": row.digest is not None,
            "problem": row.problem,
            "state": self.state(row),
            "change": row.change,
            "decision": row.decision,
            "group": row.group,
            "late": bool(sent and sent.late),
            "identical_to": self.identical_to(row),
            "similar_to": self.similar_to(row),
            "remarks": self.remarks(row),
            "robot": sent.robot.path if sent and sent.robot else "",
            "controller": sent.controller.path if sent and sent.controller else "",
            "robots": [each.path for each in distinct(sent.robots)] if sent else [],
            "controllers": [each.path for each in distinct(sent.controllers)] if sent else [],
            "author": row.notes.author,
            "model": row.notes.model,
            "harness": row.notes.harness,
            "submitter": row.key,
            "source": sent.source if sent else "",
            "version": sent.version if sent else "",
        }


def has_groups(kind: Format) -> bool:
    return any(stage.by_group for stage in kind.stages.values())


def groups_in_words(roster: Roster) -> list[str]:
    """Each group and its size."""
    sizes = roster.group_sizes()
    unnamed = "One group for all" if len(sizes) == 1 else "No group"
    return [f"{group or unnamed}: {counted(size, 'entrant')}" for group, size in sorted(sizes.items())]


def doubt_about_groups(roster: Roster) -> str:
    """Why the default groups may not be the ones that the organizer wants, or ""."""
    rows = [row for row in roster.rows if row.plays]
    ungrouped = [row.name for row in rows if not (row.group or row.entrant)]
    if ungrouped and any(row.group for row in rows):
        return f"There are groups, and no folder says which is meant for {listed(ungrouped)}."
    for field in () if roster.entrants else ("model", "author"):
        pairs = {(row.group, getattr(row.notes, field)) for row in rows}
        groups, suggested = ({pair[side] for pair in pairs} for side in (0, 1))
        if suggested != {""}:
            is_same = len(pairs) == len(groups) == len(suggested)
            return "" if is_same else f"The bots' own notes on their {field} suggest other groups than the folders do."
    return ""
