"""A tournament's entrants, and the SQL that stores them."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from engine.design_notes import DesignNotes
from studio.store.database import Store
from studio.tournaments.intake import Submission
from studio.tournaments.records import Tournament

Status = Literal["pending", "qualified", "failed"]

_WITHDRAWN = "Withdrawn by the organizer."


class Entrant(NamedTuple):
    """A submitter's place in one tournament, and the bot that plays for it."""

    id: int
    name: str
    bot: str | None  # its digest, or None if its files could not be read
    notes: DesignNotes
    group: str
    challenger: bool
    status: Status
    reason: str  # why it failed, or is still pending
    source: str  # where it was in its download
    submitter: str = ""  # the name that it was submitted under
    version: str = ""  # of the submission that its bot was chosen from

    @property
    def withdrawn(self) -> bool:
        return self.status == "failed" and self.reason == _WITHDRAWN

    @property
    def submitted_as(self) -> str:
        """Its submitter's name, which a rename leaves alone. An older release stored only the entrant's."""
        return self.submitter or self.name

    @property
    def known_version(self) -> str:
        """Its `version`. An older release stored none, and its bot then gives it."""
        return self.version or f"v{(self.bot or '')[:16]}"


class Refusal(NamedTuple):
    """A submission that the organizer left out."""

    submitter: str
    version: str


def list_entrants(store: Store, tournament: Tournament) -> list[Entrant]:
    """The tournament's entrants, in order of entry."""
    columns = "id, name, bot, notes, group_name, challenger, status, reason, source, submitter, version"
    return [
        Entrant(number, name, bot, DesignNotes.from_json(notes), group, bool(challenger), *rest)
        for number, name, bot, notes, group, challenger, *rest in store.rows(
            f"SELECT {columns} FROM entrants WHERE tournament = ? AND replaced_by IS NULL ORDER BY id", tournament.id
        )
    ]


def add_entrant(store: Store, tournament: Tournament, submission: Submission, **columns: object) -> None:
    """Adds an entrant, whose bot must already be in the store. `columns` override what the submission says."""
    columns = _columns(submission) | {"challenger": False} | columns
    store.insert("entrants", tournament=tournament.id, name=submission.name, **columns)


def replace_entrant(store: Store, tournament: Tournament, entrant: Entrant, submission: Submission) -> list[int]:
    """Gives an entrant a new version, and returns the numbers of the games that no longer count.

    The entrant keeps its id, and so its place in the order and any disqualification. The old version and its games move
    to a row of their own, which is never listed.
    """
    kept = "tournament, bot, notes, group_name, challenger, status, reason, source, submitter, version"
    old = store.write(
        f"INSERT INTO entrants (name, replaced_by, {kept}) SELECT "
        f"name || ' (replaced, ' || (SELECT max(id) + 1 FROM entrants) || ')', id, {kept} FROM entrants WHERE id = ?",
        entrant.id,
    )
    store.write("UPDATE qualifying_games SET entrant = ? WHERE entrant = ?", old, entrant.id)
    stages = list(tournament.format.stages)
    in_stages = "tournament = ?1 AND stage IN (SELECT value FROM json_each(?2))"
    numbers = []
    # With every red entrant named, the index finds blue's games too. Otherwise each change would read all the games.
    any_red = "red IN (SELECT id FROM entrants WHERE tournament = ?1)"
    for side, own in (("red", "red = ?3"), ("blue", f"{any_red} AND blue = ?3")):
        sql = f"SELECT id FROM fixtures WHERE {in_stages} AND {own}"
        games = store.rows(sql, tournament.id, json.dumps(stages), entrant.id)
        store.write_many(
            f"UPDATE fixtures SET {side} = ?, scheduled = 0 WHERE id = ?", [(old, *each) for each in games]
        )
        numbers += [number for (number,) in games]
    # Who plays in a later stage is open again. A game that is planned once more keeps its result.
    store.write(f"UPDATE fixtures SET scheduled = 0 WHERE {in_stages}", tournament.id, json.dumps(stages[1:]))
    update_entrant(store, entrant, **_columns(submission))
    return numbers


def update_entrant(store: Store, entrant: Entrant, **columns: object) -> None:
    changes = ", ".join(f"{column} = ?" for column in columns)
    store.write(f"UPDATE entrants SET {changes} WHERE id = ?", *columns.values(), entrant.id)


def set_withdrawn(store: Store, entrant: Entrant, withdrawn: bool) -> None:
    """Makes an entrant forfeit its games, which stay stored, or has it checked and admitted again."""
    if withdrawn:
        update_entrant(store, entrant, status="failed", reason=_WITHDRAWN)
    elif entrant.bot:
        update_entrant(store, entrant, status="pending", reason="")
    else:
        update_entrant(store, entrant, reason="No bot could be read.")


def list_refusals(store: Store, tournament: Tournament) -> list[Refusal]:
    sql = "SELECT submitter, version FROM refusals WHERE tournament = ?"
    return [Refusal(*row) for row in store.rows(sql, tournament.id)]


def save_refusals(store: Store, tournament: Tournament, made: Iterable[Refusal], lifted: Iterable[Refusal]) -> None:
    sql = "DELETE FROM refusals WHERE tournament = ? AND submitter = ? AND version = ?"
    store.write_many(sql, [(tournament.id, *each) for each in lifted])
    store.write_many("INSERT OR IGNORE INTO refusals VALUES (?, ?, ?)", [(tournament.id, *each) for each in made])


def set_challengers(store: Store, tournament: Tournament, names: Iterable[str]) -> None:
    sql = "UPDATE entrants SET challenger = 1 WHERE tournament = ? AND name = ?"
    store.write_many(sql, [(tournament.id, name) for name in names])


def set_status(store: Store, entrant: Entrant, status: Status, reason: str = "", games: Iterable[int] = ()) -> None:
    with store.transaction():
        update_entrant(store, entrant, status=status, reason=reason)
        store.write("DELETE FROM qualifying_games WHERE entrant = ?", entrant.id)
        store.write_many("INSERT INTO qualifying_games VALUES (?, ?)", [(entrant.id, game) for game in games])


def qualifying_game_ids(store: Store, entrant: Entrant) -> list[int]:
    sql = "SELECT game FROM qualifying_games JOIN games ON id = game WHERE entrant = ? ORDER BY seed"
    return [game for (game,) in store.rows(sql, entrant.id)]


def _columns(submission: Submission) -> dict[str, object]:
    return {
        "bot": submission.bot.digest if submission.bot else None,
        "notes": submission.notes.to_json(),
        "group_name": submission.group,
        "status": "pending" if submission.bot else "failed",
        "reason": submission.problem,
        "source": submission.source,
        "submitter": submission.submitter or submission.name,
        "version": submission.version,
    }
