"""Creating a tournament and entering bots in it."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from engine.bot import Bot
from engine.errors import InputError
from engine.rules import GAME
from studio.store.bots import save_bot, stored_bot
from studio.store.database import Store
from studio.tournaments import entrant_records, records
from studio.tournaments.entrant_records import Entrant, Refusal, list_entrants
from studio.tournaments.intake import Submission
from studio.tournaments.records import Terms, Tournament, find_tournament
from studio.tournaments.roster.review import bots_of
from studio.tournaments.roster.roster import Roster
from studio.tournaments.roster.row import Row
from studio.tournaments.ruling_records import add_ruling, list_rulings
from studio.tournaments.schedule_records import has_games
from studio.util.formatting import listed

MAX_ENTRANTS = 2000
MAX_GAMES = 2_000_000

_TOO_MANY_GAMES = f"A tournament takes from 1 to {MAX_GAMES:,} games. Change the number of seeds."


def enter(
    store: Store, name: str, terms: Terms, submissions: Sequence[Submission], challengers: Collection[str] = ()
) -> Tournament:
    """Creates the tournament, or adds bots or seeds to it. All or nothing, and repeating a call changes nothing.

    In a format with challengers, they are named among the entrants; by default the first is the only one. An entrant
    that has qualified can only be changed through a roster.
    """
    with _entering(store, name, terms, challengers) as (tournament, entered):
        for submission in submissions:
            entrant = entered.get(submission.name)
            if entrant and entrant.bot == (submission.bot.digest if submission.bot else None):
                continue
            if entrant and entrant.status == "qualified":
                raise InputError(f"{entrant.name} has changed since it entered '{name}'.")
            _save(store, tournament, submission, entrant)
    return tournament


def enter_roster(
    store: Store,
    name: str,
    terms: Terms,
    roster: Roster,
    challengers: Collection[str] = (),
    after: Tournament | None = None,
) -> Tournament:
    """As `enter`, with all the roster's decisions. A change that is not decided on leaves its entrant as it is.

    If the tournament is new, the entrants that the roster was compared with are carried into it, unless excluded.
    It is then the round `after` that tournament, if one is given.
    """
    rows = roster.rows
    if (playing := sum(row.plays for row in rows)) > MAX_ENTRANTS:
        raise InputError(f"{_size_problem(playing)} Pick some by model or harness, or exclude some.")
    names = {row.key: row.name for row in rows} | {row.name: row.name for row in rows}
    with _entering(store, name, terms, [names.get(each, each) for each in challengers]) as (tournament, entered):
        known = {each.id: each for each in entered.values()}
        if known and known.keys() != {each.id for each in roster.entrants}:
            raise InputError(f"The entrants of '{name}' have changed since the roster was made. Add the bots again.")
        if after and not known:
            tournament = records.follow(store, tournament, after)
        own = {row: known[row.entrant.id] for row in rows if row.entrant and known}
        _rename(store, {entrant: row.name for row, entrant in own.items() if row.name != entrant.name})
        for row in sorted(rows, key=_order_of_entry):
            _enter_row(store, tournament, row, own.get(row))
        if tournament.format.has_challengers:
            carried = [row.name for row in rows if row.entrant and row.entrant.challenger and (known or row.plays)]
            first = [] if challengers else [row.name for row in rows if row.plays][:1]
            entrant_records.set_challengers(store, tournament, carried or first)
        sent = [(row.decision, row.change, row.submission) for row in rows if row.submission]
        refused = [each for decision, change, each in sent if decision in ("keep", "exclude") and change != "unchanged"]
        admitted = [each for decision, _, each in sent if decision == "enter"]
        left_behind = [row.entrant for row in rows if row.entrant and not (known or row.plays)]
        entrant_records.save_refusals(store, tournament, [*roster.refusals, *_refusals_of(left_behind)], ())
        entrant_records.save_refusals(store, tournament, map(_refusal, refused), map(_refusal, admitted))
    return tournament


def roster_of(store: Store, tournament: Tournament | None) -> Roster:
    """A roster that compares what is added to it with a tournament's entrants."""
    if not tournament:
        return Roster()
    return Roster(list_entrants(store, tournament), entrant_records.list_refusals(store, tournament))


def possible_players(store: Store, roster: Roster) -> Iterator[Bot]:
    """Every bot that could play once the roster is entered: those that were sent, and those already there."""
    yield from bots_of(roster)[0]
    yield from (stored_bot(store, entrant.bot) for entrant in roster.entrants if entrant.bot)


@contextmanager
def _entering(
    store: Store, name: str, terms: Terms, challengers: Collection[str]
) -> Iterator[tuple[Tournament, dict[str, Entrant]]]:
    """A transaction that gives the tournament and its entrants by name, and at its end checks the field."""
    records.require_valid_name(name)
    if not 0 < terms.seeds <= MAX_GAMES:
        raise InputError(_TOO_MANY_GAMES)
    # A run under way would not notice the change, and the caller could not start another.
    known = find_tournament(store, name)
    with records.locked(store, known) if known else nullcontext(), store.transaction():
        if (existing := find_tournament(store, name)) and has_begun(store, existing):
            _check_same_terms(existing, terms)
        tournament = records.save_tournament(store, name, terms)
        yield tournament, {entrant.name: entrant for entrant in list_entrants(store, tournament)}
        entrants = list_entrants(store, tournament)
        if not 2 <= len(entrants) <= MAX_ENTRANTS:
            raise InputError(_size_problem(len(entrants)))
        _mark_challengers(store, tournament, entrants, challengers)
        _check_size(tournament, list_entrants(store, tournament))


def _order_of_entry(row: Row) -> tuple[bool, bytes]:
    """Bots that were given one by one keep their order, and those of a download take one that no name decides.

    Games are played in this order, so an unfinished tournament shows it, and it must not give aliases away.
    """
    sent = row.submission
    if sent and not (sent.folder or sent.account or row.entrant):
        return False, b""
    source = sent.source if sent else row.entrant.source if row.entrant else ""
    return True, hashlib.sha256((row.digest or source).encode(errors="replace")).digest()


def _rename(store: Store, names: dict[Entrant, str]) -> None:
    for entrant in names:  # First to names that nobody can have, so that two entrants can swap theirs.
        entrant_records.update_entrant(store, entrant, name=f"\n{entrant.id}")
    for entrant, name in names.items():
        entrant_records.update_entrant(store, entrant, name=name, submitter=entrant.submitted_as)


def _enter_row(store: Store, tournament: Tournament, row: Row, entered: Entrant | None) -> None:
    if row.is_taken and row.submission:
        _save(store, tournament, replace(row.submission, name=row.name, group=row.group), entered)
    elif entered:
        if entered.withdrawn == row.plays:
            entrant_records.set_withdrawn(store, entered, not row.plays)
        if entered.group != row.group:
            entrant_records.update_entrant(store, entered, group_name=row.group)
        if row.plays and row.still_has_no_bot:
            entrant_records.update_entrant(store, entered, reason=row.problem)
    elif (earlier := row.entrant) and row.plays:
        bot = stored_bot(store, earlier.bot) if earlier.bot else None
        reason = row.problem if row.still_has_no_bot else earlier.reason
        carried = Submission(row.name, bot, earlier.notes, "" if bot else reason, row.group, earlier.source)
        entrant_records.add_entrant(store, tournament, carried, submitter=earlier.submitted_as, version=earlier.version)


def _refusal(submission: Submission) -> Refusal:
    return Refusal(submission.submitter or submission.name, submission.version)


def _refusals_of(entrants: Sequence[Entrant]) -> list[Refusal]:
    """What keeps entrants that were not carried into a new tournament out of it, under either of their names."""
    return [Refusal(name, each.known_version) for each in entrants for name in (each.submitted_as, each.name)]


def has_begun(store: Store, tournament: Tournament) -> bool:
    """Whether any bot has been checked or any game scheduled. Until then, all its terms may change."""
    checked = any(entrant.bot and entrant.status != "pending" for entrant in list_entrants(store, tournament))
    return checked or has_games(store, tournament)


def _check_same_terms(existing: Tournament, terms: Terms) -> None:
    before = existing.terms
    if terms.format != before.format:
        difference = f"is a {before.format} tournament"
    elif terms.max_t != before.max_t:
        difference = f"plays games of {before.max_t * GAME.control_dt:g} s"
    elif terms.first_seed != before.first_seed:
        difference = f"counts its seeds from {before.first_seed}"
    elif terms.seeds < before.seeds:
        difference = f"already has {before.seeds} seeds"
    elif terms.settings.sandboxed != before.settings.sandboxed:
        difference = "plays in the sandbox" if before.settings.sandboxed else "plays unconfined, with --no-sandbox"
    elif terms.settings.limits != before.settings.limits:
        difference = "has other controller limits"
    else:
        return
    raise InputError(f"'{existing.name}' {difference}. Keep to that, or start another tournament.")


def _save(store: Store, tournament: Tournament, submission: Submission, entered: Entrant | None) -> None:
    if submission.undecided:
        raise InputError(f"{submission.name} cannot enter yet. {submission.problem}")
    if submission.bot:
        save_bot(store, replace(submission.bot, name=submission.name), submission.notes)
    if not entered:
        entrant_records.add_entrant(store, tournament, submission)
        return
    dropped = set(entrant_records.replace_entrant(store, tournament, entered, submission))
    for ruling in list_rulings(store, tournament):
        if ruling.game_number in dropped and ruling.reversed_by is None:
            reason = f"{submission.name} was replaced by a new version, so game {ruling.game_number} no longer counts."
            add_ruling(store, tournament, "reverse", reason, reverses=ruling.id)


def _size_problem(entrants: int) -> str:
    return f"A tournament takes from 2 to {MAX_ENTRANTS:,} entrants, and this one has {entrants:,}."


def _check_size(tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    groups, challengers = [each.group for each in entrants], sum(each.challenger for each in entrants)
    if sum(tournament.format.count_games(tournament.terms.seeds, groups, challengers).values()) > MAX_GAMES:
        raise InputError(_TOO_MANY_GAMES)


def _mark_challengers(store: Store, tournament: Tournament, entrants: list[Entrant], names: Collection[str]) -> None:
    if not tournament.format.has_challengers:
        if names:
            raise InputError(f"The {tournament.terms.format} format has no challengers.")
        return
    known = [entrant.name for entrant in entrants]
    for name in names:
        if name not in known:
            raise InputError(
                f"The challenger '{name}' is not an entrant. The entrants are: {listed(sorted(known), 50)}."
            )
    chosen = {*names, *(entrant.name for entrant in entrants if entrant.challenger)} or {known[0]}
    if len(chosen) == len(known):
        raise InputError("At least one entrant must not be a challenger.")
    entrant_records.set_challengers(store, tournament, chosen)
