"""Reviewing who is to enter a tournament."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from studio.api.arguments import BotLike, Row, as_list

if TYPE_CHECKING:
    from studio.store.database import Store
    from studio.tournaments.records import Terms, Tournament
    from studio.tournaments.roster.review import Review

_MOST_TOLD = 50


@dataclass(frozen=True, kw_only=True)
class Decisions:
    """The organizer's decisions on a download. Each is the command-line option of the same name."""

    roster: str | Path | None = None
    group_by: str | None = None
    models: Collection[str] = ()
    harnesses: Collection[str] = ()
    choose: Mapping[str, str | Collection[str]] = field(default_factory=dict)  # by submitter: a path, or several
    accept: Collection[str] = ()
    refuse: Collection[str] = ()
    exclude: Collection[str] = ()
    accept_changes: bool = False


@dataclass(frozen=True)
class RosterReport:
    """A roster, as `arena tournament intake` prints it."""

    entrants: list[Row]
    groups: dict[str, int]  # their sizes
    notes: list[str]
    missing: list[str]  # on the class list, with no submission
    unlisted: list[str]  # submitters who are not on the class list


def read_roster(
    sources: BotLike | Iterable[BotLike] = (),
    *,
    tournament: str | None = None,
    decisions: Decisions | None = None,
    class_list: str | Path | None = None,
    csv: str | Path | None = None,
    overwrite: bool = False,
) -> RosterReport:
    """Who is in `sources`, and how they differ from the entrants of `tournament`. Nothing is entered or played.

    With `csv`, the roster is also written to that file, to edit and give back as `Decisions(roster=...)`.
    """
    from studio.store.database import Store
    from studio.tournaments.records import get_tournament
    from studio.tournaments.roster.class_list import Attendance, check_attendance, read_class_list
    from studio.tournaments.roster.roster_file import roster_csv
    from studio.util.export_files import write_texts

    people = read_class_list(Path(class_list)) if class_list else None
    with Store() as store:
        known = get_tournament(store, tournament) if tournament else None
        review, notes = review_sources(store, known, sources, decisions or Decisions())
    if not review.roster.all_rows:
        raise InputError("Give a folder or archive of submissions, or a tournament.")
    attendance = check_attendance(people, review.roster.present) if people else Attendance([], [])
    if csv:
        write_texts({Path(csv): roster_csv(review)}, overwrite)
    entrants = [review.to_json(row) for row in review.rows]
    return RosterReport(entrants, dict(review.roster.group_sizes()), notes, *attendance)


def review_sources(
    store: Store, known: Tournament | None, sources: BotLike | Iterable[BotLike], decisions: Decisions
) -> tuple[Review, list[str]]:
    """The roster of `sources` with the decisions made, and notes on what was left out."""
    from studio.tournaments.entry import roster_of
    from studio.tournaments.intake.sources import read_sources
    from studio.tournaments.roster import roster_file
    from studio.tournaments.roster.review import Review, bots_of, compare_bots

    lines = roster_file.read_roster(Path(decisions.roster)) if decisions.roster else None
    roster = roster_of(store, known)
    roster.add(read_sources(as_list(sources)))
    roster.pick("model", as_list(decisions.models))
    roster.pick("harness", as_list(decisions.harnesses))
    roster.group_by(decisions.group_by or "")
    notes = [] if lines is None else roster_file.apply_roster(roster, lines)
    for name, paths in decisions.choose.items():
        for path in as_list(paths):
            roster.choose_path(roster.find(name), path)
    for name in as_list(decisions.accept):
        row = roster.find(name)
        if not row.submission and row.plays:
            notes.append(f"{row.name} stays as it is: no new version of it was given. To withdraw it, use --exclude.")
        roster.decide(row, "enter")
    for name in as_list(decisions.refuse):
        roster.decide(roster.find(name), "keep")
    for name in as_list(decisions.exclude):
        if not roster.is_left_out(name):  # Repeating a command must resume it.
            roster.decide(roster.find(name), "exclude")
    if decisions.accept_changes:
        roster.accept_changes()
    sent, stored = bots_of(roster)
    review = Review(roster, compare_bots(store, sent, stored) if sent else {})
    return review, notes + review.notes()


def require_decided(review: Review, terms: Terms, decisions: Decisions) -> None:
    """Stops a run that could only go on by guessing a submitter's file, or the groups."""
    from studio.tournaments.formats import get_format
    from studio.tournaments.roster.review import doubt_about_groups, groups_in_words, has_groups
    from studio.util.formatting import listed

    if undecided := [f"  {row.name}: {row.problem}" for row in review.rows if row.needs_file]:
        advice = 'Add --choose "NAME=FILE" or --exclude NAME for each, or edit a roster and give it with --roster.'
        raise InputError(
            "\n".join(["Nothing was entered, since it is not clear which bot is meant.", *undecided, advice])
        )
    is_confirmed = decisions.roster or decisions.group_by
    if has_groups(get_format(terms.format)) and not is_confirmed and (doubt := doubt_about_groups(review.roster)):
        raise InputError(
            f"{doubt} By the folders they would be: {listed(groups_in_words(review.roster), 12)}. "
            "Confirm the groups with --group-by folder, model, author or harness, or with --roster."
        )


def tell_of_roster(review: Review, terms: Terms, notify: Callable[[str], object]) -> None:
    """Tells the organizer of each submission that is not simply entered, and of the groups."""
    from studio.tournaments.formats import get_format
    from studio.tournaments.roster.review import groups_in_words, has_groups

    remarked = []
    for row in review.rows:
        state = review.state(row)
        if row.needs_owner:
            advice = "Rename it in a roster and give that with --roster or, if it is someone new, add --accept NAME."
            notify(f"{row.name} was not entered, since it could be from {' or '.join(row.could_be)}. {advice}")
        elif not row.decision:
            options = ", --refuse NAME or --accept-changes" if row.is_acceptable_change else " or --refuse NAME"
            advice = f"Its new version was not entered. Add --accept NAME{options}."
            notify(" ".join(filter(None, (f"{row.name}: {state}.", row.problem, advice))))
        elif state == "No longer there":
            notify(f"{row.name}: {state}. It stays entered, unless you add --exclude NAME.")
        elif row.submission and (row.change == "changed" or not row.plays):
            notify(f"{row.name}: {state}.")
        elif row.is_taken and row.problem:
            notify(f"{row.name}: {row.problem}")
        elif row.is_taken and (remarks := review.remarks(row)):
            remarked.append(f"{row.name}: {' '.join(remarks)}")
    for remark in remarked[:_MOST_TOLD]:
        notify(remark)
    if remarked[_MOST_TOLD:]:
        notify(f"`arena tournament intake` has remarks on {len(remarked) - _MOST_TOLD:,} more.")
    if has_groups(get_format(terms.format)):
        notify(f"Groups: {'; '.join(groups_in_words(review.roster))}.")
