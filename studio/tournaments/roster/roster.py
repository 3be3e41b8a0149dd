"""The roster, and the organizer's decisions on it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import get_close_matches

from engine.errors import InputError
from studio.tournaments.entrant_records import Entrant, Refusal
from studio.tournaments.intake import Submission
from studio.tournaments.intake.sources import Download, combine
from studio.tournaments.intake.submission import MAX_NAME_LENGTH, Candidate, distinct, suits_a_name
from studio.tournaments.roster.matching import as_chosen_before, match, namesakes
from studio.tournaments.roster.row import Decision, Row
from studio.util.formatting import listed
from studio.util.table_file import loosely

GROUPINGS = ("folder", "model", "author", "harness")


class Roster:
    """Submissions set against known `entrants`, which may be any tournament's, and what was refused there before."""

    def __init__(self, entrants: Sequence[Entrant] = (), refusals: Collection[Refusal] = ()) -> None:
        self.entrants, self.refusals = entrants, refusals
        self.strays: list[str] = []
        self.grouping = ""  # one of GROUPINGS, or "" for the default
        self.picked: dict[str, set[str]] = {"model": set(), "harness": set()}  # An empty set lets all through.
        self.all_rows: list[Row] = []
        self._found: list[Submission] = []
        self._rows_by_version: dict[tuple[str, str], Row] = {}
        self.add(Download([], []))

    @property
    def rows(self) -> list[Row]:
        """The rows, but for newcomers of a model or harness that is not picked."""
        picked = [(field, values) for field, values in self.picked.items() if values]
        return [
            row
            for row in self.all_rows
            if row.entrant or all(getattr(row.notes, field) in values for field, values in picked)
        ]

    @property
    def submissions(self) -> list[Submission]:
        """The new and changed bots that are to enter, under the names and in the groups that they were given."""
        taken = ((row, row.submission) for row in self.rows if row.is_taken)
        return [replace(each, name=row.name, group=row.group) for row, each in taken if each]

    @property
    def is_second_download(self) -> bool:
        """Whether an entrant's absence means something, as it does not beside one late entry."""
        return sum(bool(row.submission) for row in self.all_rows) > 1 and any(
            row.submission and row.entrant for row in self.all_rows
        )

    @property
    def present(self) -> list[Row]:
        """The rows that count as having sent something, when a class list is checked."""
        is_second_download = self.is_second_download
        return [row for row in self.all_rows if row.submission or not is_second_download]

    @property
    def download(self) -> Download:
        """All that was added, as it was found."""
        return Download(self._found, self.strays)

    def add(self, download: Download) -> None:
        """Adds submissions. Decisions on those that were already here stand."""
        self._found += download.submissions
        self.strays = list(dict.fromkeys(self.strays + download.strays))
        found = {(each.source, each.version): each for each in combine(self._found)}
        rows = {key: row for key, row in self._rows_by_version.items() if key in found}
        fresh = [each for key, each in found.items() if key not in rows]
        paired = {row.entrant for row in rows.values()}
        matched = match(fresh, [each for each in self.entrants if each not in paired])
        names = {each.name for each in self.entrants} | {row.name for row in rows.values()}
        for key, row in rows.items():
            if (
                not row.entrant
                and row.submission
                and row.name == row.key == row.submission.name
                and found[key].name not in names
            ):
                row.key = row.name = found[key].name  # It may have a namesake now.
        taken = {each.name for each in self.entrants} | {fresh[index].name for index in matched}
        taken |= {name for row in rows.values() for name in (row.key, row.name)}
        newcomers = iter(combine((each for index, each in enumerate(fresh) if index not in matched), taken))
        refused = {(loosely(each.submitter), each.version) for each in self.refusals}
        refused_names = {name for name, _ in refused}
        paired.update(matched.values())
        unpaired = sorted((each for each in self.entrants if each not in paired), key=lambda each: each.name)
        for index, (each, could_be) in enumerate(zip(fresh, namesakes(fresh, unpaired), strict=True)):
            submission = each if index in matched else next(newcomers)
            row = rows[each.source, each.version] = _sent_row(submission, matched.get(index), refused, refused_names)
            if could_be and not row.entrant and row.decision != "exclude":
                row.could_be, row.decision = could_be, ""
        earlier = {row.entrant: row for row in self.all_rows if not row.submission}
        absent = [earlier.get(each) or _entered_row(each) for each in unpaired]
        self._rows_by_version = rows
        self.all_rows = [*rows.values(), *absent]
        self._regroup()

    def find(self, name: str) -> Row:
        """The row with this name, as it is now or as it was found."""
        for spelled in (str, loosely):
            for field in ("key", "name"):
                rows = [row for row in self.all_rows if spelled(getattr(row, field)) == spelled(name)]
                if rows:
                    return rows[0]
        close = get_close_matches(name, [row.key for row in self.all_rows], 3)
        raise InputError(f"No submitter is called '{name}'." + (f" The nearest are: {listed(close)}." if close else ""))

    def is_left_out(self, name: str) -> bool:
        """Whether the name has no row, and is of a submitter who was excluded before."""
        present = {loosely(each) for row in self.all_rows for each in (row.key, row.name)}
        return loosely(name) in {loosely(each.submitter) for each in self.refusals} - present

    def decide(self, row: Row, decision: Decision) -> None:
        """Records a decision. "keep" excludes a row that is no entrant, and "enter" keeps one that sent nothing."""
        if decision == "keep" and (not row.entrant or row.entrant.withdrawn):
            decision = "exclude"
        row.decision = "keep" if decision == "enter" and not row.submission else decision

    def accept_changes(self) -> None:
        """Takes each entrant's change that is not yet decided on, unless the new version is unreadable or in doubt."""
        for row in self.rows:
            if row.is_acceptable_change:
                row.decision = "enter"

    def rename(self, row: Row, name: str) -> None:
        """Renames a row. A newcomer that takes the name of an entrant who sent nothing becomes its new version."""
        name = checked_name(name)
        other = next((each for each in self.all_rows if each.name == name and each is not row), None)
        if other and (other.submission or row.entrant):
            raise InputError(f"There is already an entrant called '{name}'.")
        if other:
            self.all_rows.remove(other)
            row.entrant, row.group = other.entrant, other.group
            row.decision = "" if row.change == "changed" else "enter"
        row.name = name

    def separate(self, row: Row) -> None:
        """Makes a submission a newcomer, since it is not from the entrant that it was matched with."""
        if not (row.entrant and row.submission):
            return
        self.all_rows.append(_entered_row(row.entrant))
        taken = {name for each in self.all_rows for name in (each.name, each.key)}
        row.key = row.name = combine([row.submission], taken)[0].name
        row.entrant, row.decision = None, "enter"
        self._regroup()

    def choose(self, row: Row, robot: Candidate | None = None, controller: Candidate | None = None) -> None:
        """Chooses which of a submitter's files is the robot, the controller or both."""
        if sent := row.submission:
            before = row.digest
            row.submission = sent.using(robot or sent.robot, controller or sent.controller)
            if row.digest != before and row.decision != "exclude" and not row.needs_owner:
                row.decision = "enter"
            self._regroup()

    def choose_path(self, row: Row, path: str) -> None:
        """Chooses a file by its path, or by any whole part of that, such as the folder that holds both files."""
        robots, controllers = (row.submission.robots, row.submission.controllers) if row.submission else ((), ())
        robot, controller = find_candidates(robots, path), find_candidates(controllers, path)
        if not (robot or controller) or len(robot) > 1 or len(controller) > 1:
            paths = listed([each.path for each in (*robots, *controllers)], 12) or "none"
            raise InputError(f"'{path}' does not name one of {row.name}'s files. Its files are: {paths}.")
        self.choose(row, next(iter(robot), None), next(iter(controller), None))

    def values_of(self, field: str) -> Counter[str]:
        """How many newcomers there are of each model, or of each harness."""
        return Counter(value for row in self.all_rows if not row.entrant and (value := getattr(row.notes, field)))

    def pick(self, field: str, values: Collection[str]) -> None:
        """Leaves out the newcomers whose model, or harness, is none of `values`. With no values, it leaves out none."""
        known = self.values_of(field) + Counter(getattr(row.notes, field) for row in self.all_rows if row.entrant)
        wanted = {loosely(value): value for value in values}
        if unknown := wanted.keys() - map(loosely, known):
            choices = listed(sorted(filter(None, known)), 40) or "none"
            raise InputError(f"No bot's {field} is '{wanted[min(unknown)]}'. Those here are: {choices}.")
        self.picked[field] = {value for value in known if loosely(value) in wanted}

    def group_by(self, grouping: str) -> None:
        if grouping and grouping not in GROUPINGS:
            raise InputError(f"Entrants cannot be grouped by '{grouping}', only by: {', '.join(GROUPINGS)}.")
        self.grouping = grouping
        for row in self.all_rows:
            row.has_own_group = False
        self._regroup()

    def set_group(self, row: Row, group: str) -> None:
        row.group, row.has_own_group = checked_name(group, "group") if group.strip() else "", True

    def group_sizes(self) -> Counter[str]:
        return Counter(row.group for row in self.rows if row.plays)

    def _regroup(self) -> None:
        known = {each.group for each in self.entrants}
        folders = {row.submission.folder for row in self.all_rows if row.submission} - {""}
        for row in self.all_rows:
            folder = row.submission.folder if row.submission else ""
            if row.has_own_group:
                continue
            if self.grouping == "folder" and row.submission:
                row.group = folder
            elif self.grouping not in ("", "folder"):
                row.group = " ".join(getattr(row.notes, self.grouping).split())[:MAX_NAME_LENGTH]
            elif row.entrant:
                row.group = row.entrant.group
            elif len(known) == 1:
                (row.group,) = known
            else:
                # The name of a download, or of a late entry's folder, must not make a group by accident.
                row.group = folder if folder in known or (len(folders) > 1 and known <= folders) else ""


def checked_name(name: str, kind: str = "name") -> str:
    name = name.strip()
    if not name or not all(map(suits_a_name, name)) or len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A {kind} must be one line of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def find_candidates(candidates: Sequence[Candidate], path: str) -> list[Candidate]:
    """The different candidates that a path, or a whole part of one, could mean."""
    wanted = loosely(path.replace("\\", "/").strip("/"))
    exact = [each for each in candidates if each.path == path]
    exact = exact or [each for each in candidates if loosely(each.path) == wanted]
    return distinct(exact or [each for each in candidates if f"/{wanted}/" in f"/{loosely(each.path)}/"])


def _entered_row(entrant: Entrant) -> Row:
    return Row(entrant.name, entrant.name, None, entrant, "exclude" if entrant.withdrawn else "keep", entrant.group)


def _sent_row(sent: Submission, entrant: Entrant | None, refused: set[tuple[str, str]], names: set[str]) -> Row:
    """A submission's row, with the decision that needs no asking, if there is one.

    `refused` has each submitter and version that was left out before, and `names` just those submitters.
    """
    who = loosely(sent.submitter)
    if not entrant:
        decision: Decision = "exclude" if (who, sent.version) in refused else "" if who in names else "enter"
        return Row(sent.name, sent.name, sent, None, decision)
    row = Row(sent.name, entrant.name, as_chosen_before(sent, entrant), entrant)
    if row.change == "unchanged" or (who, sent.version) in refused:
        row.decision = "exclude" if entrant.withdrawn else "enter" if row.change == "unchanged" else "keep"
    elif entrant.status == "failed" and not (entrant.withdrawn or sent.account) and sent.bot:
        # The organizer has put its files right, where they were.
        row.decision = "enter" if f"/{sent.source}/" in f"/{entrant.source}/" else ""
    return row
