"""A roster as a CSV file, for the organizer to edit in a spreadsheet."""

from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from studio.tournaments.roster.name_tables import read_names
from studio.tournaments.roster.review import Review
from studio.tournaments.roster.roster import Roster, checked_name, find_candidates
from studio.tournaments.roster.row import Decision, Row
from studio.util.export_files import csv_text
from studio.util.formatting import listed
from studio.util.table_file import clean, find_table, loosely

Line = tuple[int, dict[str, str]]  # a row's number, and its cells by column

_EDITED = ("name", "decision", "group", "robot", "controller")
_COLUMNS = ("submitter", *_EDITED, "state", "problem", "remarks", "version")
_DECISIONS: dict[str, Decision] = {
    **dict.fromkeys(("enter", "accept", "admit", "yes", "separate"), "enter"),
    **dict.fromkeys(("keep", "refuse"), "keep"),
    **dict.fromkeys(("exclude", "withdraw", "no"), "exclude"),
}


def roster_csv(review: Review) -> str:
    picked = set(review.rows)
    lines = []
    for row in review.roster.all_rows:
        fields = review.to_json(row)
        fields["remarks"] = " ".join(fields["remarks"])
        if row not in picked:
            fields |= {"decision": "exclude", "state": "Not picked"}
        lines.append([fields[column] for column in _COLUMNS])
    return csv_text(_COLUMNS, lines)


def read_roster(path: Path) -> list[Line]:
    try:
        header, rows = find_table(read_names(path), ["name"], ("submitter", *_EDITED, "version"))
        lines = []
        for number, cells in rows:
            cells = [clean(cell) for cell in cells]
            if any(cells[len(header) :]):
                raise InputError(f"row {number} has more cells than the header. Put a name with a comma in quotes.")
            if any(cells) and [cell.casefold() for cell in cells] != header:
                lines.append((number, dict(zip(header, cells + [""] * len(header), strict=False))))
        return lines
    except InputError as error:
        raise InputError(f"Cannot read the roster {path}: {error}") from None


def apply_roster(roster: Roster, lines: list[Line]) -> list[str]:
    """Makes the file's decisions, all or none, and returns what the organizer should be told."""
    before = [(row, replace(row)) for row in roster.all_rows]
    try:
        return _apply(roster, lines)
    except InputError:
        roster.all_rows = [row for row, _ in before]
        for row, saved in before:
            vars(row).update(vars(saved))
        raise


def _apply(roster: Roster, lines: list[Line]) -> list[str]:
    by_key = {clean(row.key): row for row in roster.all_rows}
    seen: dict[Row, int] = {}
    names: dict[Row, str] = {}
    outdated, unknown = [], []
    titles = lines[0][1] if lines else {}
    for number, cells in sorted(lines, key=lambda line: not line[1].get("version")):
        key = cells.get("submitter") or cells["name"]
        is_absent = key not in by_key and (cells.get("version") or roster.is_left_out(key))
        if is_absent and cells.get("decision") == "exclude":
            unknown.append(key)
            continue
        try:
            row = by_key.get(key) or _find(roster, key)
            if row in seen and cells.get("state") and not cells.get("version"):
                continue  # The line of an entrant whose place this roster has already given to another line.
            if row in seen:
                raise InputError(f"{row.key} is also in row {seen[row]}.")
            seen[row] = number
            version = loosely(cells.get("version", ""))
            is_current = not (row.submission and "version" in cells and version != row.submission.version)
            is_current |= not version and not cells.get("state")  # The organizer added the row.
            if not is_current:
                outdated.append(row.name)
            _apply_cells(roster, row, cells, is_current)
            if cells["name"] and cells["name"] not in (clean(row.name), clean(row.key)):
                names[row] = checked_name(cells["name"])
        except InputError as error:
            raise InputError(f"Row {number} of the roster: {error}") from None
    # Names are cleared first, so that two rows can swap theirs.
    for row in names:
        row.name = ""
    for row, name in names.items():
        decision, group = row.decision, row.group
        try:
            roster.rename(row, name)
        except InputError as error:
            raise InputError(f"Row {seen[row]} of the roster: {error}") from None
        row.decision, row.group = decision, group or row.group
    notes = {
        "Columns that mean nothing in a roster": [title for title in titles if title and title not in _COLUMNS],
        "Changed since the roster was written, so its choices were not used for": outdated,
        "Excluded by the roster, and not in the download": unknown,
        "Not in the roster, so taken as found": [row.name for row in roster.rows if row.submission and row not in seen],
    }
    return [f"{what}: {listed(who)}." for what, who in notes.items() if who]


def _find(roster: Roster, key: str) -> Row:
    if not roster.all_rows:
        raise InputError("A roster holds no bots. Give the download that it was made from as well.")
    renamed = (row for row in roster.all_rows if row.entrant and row.entrant.submitter == key and not row.submission)
    return next(renamed, None) or roster.find(key)


def _apply_cells(roster: Roster, row: Row, cells: dict[str, str], is_current: bool) -> None:
    word = loosely(cells.get("decision", ""))
    if word and word not in _DECISIONS:
        raise InputError(f"'{cells['decision']}' is not a decision. Write enter, keep, exclude or separate.")
    if is_current and word == "separate":
        roster.separate(row)
    if is_current and (sent := row.submission):
        for column, candidates in (("robot", sent.robots), ("controller", sent.controllers)):
            if path := cells.get(column):
                found = find_candidates(candidates, path)
                if len(found) != 1:
                    paths = listed([each.path for each in candidates], 12) or "none"
                    raise InputError(f"'{path}' does not name one {column} of {row.key}. It sent: {paths}.")
                if found[0].text != getattr(getattr(row.submission, column), "text", None):
                    roster.choose(row, **{column: found[0]})
    if word and (is_current or _DECISIONS[word] == "exclude"):
        # For an entrant that sent nothing, "keep" says that it is in.
        roster.decide(row, "enter" if word == "keep" and not row.submission else _DECISIONS[word])
    if "group" in cells and (cells["group"] or not roster.grouping):
        roster.set_group(row, cells["group"])
