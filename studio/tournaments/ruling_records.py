"""The organizer's rulings, and the SQL of their log, which is only ever added to."""

from typing import Literal, NamedTuple

from engine.errors import InputError
from engine.match.result import Winner
from studio.store.database import Store
from studio.tournaments.records import Tournament

Kind = Literal["overrule", "void", "rematch", "disqualify", "reverse"]

RULING_COLUMNS = ("ruling", "made", "decision", "reason", "reversed_by")
STATE_COLUMNS = ("superseded_by", "in_force")


class Ruling(NamedTuple):
    """One line of the log: a decision on a game or an entrant, or the reversal of one."""

    id: int
    kind: Kind
    reason: str
    game_number: int | None
    entrant: int | None  # its id
    entrant_name: str | None
    winner: Winner | None  # of an overruled game
    game_id: int | None  # the stored game that a rematch put in the original's place
    reverses: int | None
    made: str  # UTC
    reversed_by: int | None
    superseded_by: int | None = None  # the later ruling on the same game that counts instead

    @property
    def reversible(self) -> bool:
        return self.kind != "reverse" and self.reversed_by is None

    @property
    def in_force(self) -> bool:
        return self.reversible and self.superseded_by is None

    @property
    def decision(self) -> str:
        match self.kind:
            case "overrule":
                result = "a draw" if self.winner == "tie" else f"a win for {self.winner}"
                return f"Game {self.game_number} counts as {result}"
            case "void":
                return f"Game {self.game_number} is void"
            case "rematch":
                return f"Game {self.game_number} was played again with higher limits"
            case "disqualify":
                return f"{self.entrant_name} is disqualified"
        return f"Ruling {self.reverses} is reversed"

    @property
    def cells(self) -> tuple[int, str, str, str, int | None]:
        """A value for each of RULING_COLUMNS. The decision says if it is superseded, so that no copy hides that."""
        superseded = f" (superseded by ruling {self.superseded_by})" if self.superseded_by else ""
        return self.id, f"{self.made} UTC", self.decision + superseded, self.reason, self.reversed_by

    @property
    def state_cells(self) -> tuple[int | None, bool]:
        """A value for each of STATE_COLUMNS."""
        return self.superseded_by, self.in_force


def list_rulings(store: Store, tournament: Tournament) -> list[Ruling]:
    """The tournament's rulings, oldest first."""
    sql = (
        "SELECT id, kind, reason, fixture, entrant, (SELECT name FROM entrants WHERE entrants.id = entrant), "
        "winner, game, reverses, made, (SELECT later.id FROM rulings AS later WHERE later.reverses = rulings.id) "
        "FROM rulings WHERE tournament = ? ORDER BY id"
    )
    rulings = [Ruling(*row) for row in store.rows(sql, tournament.id)]
    on_games = {ruling.id: ruling.game_number for ruling in rulings if ruling.reversible and ruling.game_number}
    latest = {number: ruling for ruling, number in on_games.items()}
    superseded = {ruling: latest[number] for ruling, number in on_games.items() if latest[number] != ruling}
    return [ruling._replace(superseded_by=superseded.get(ruling.id)) for ruling in rulings]


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise InputError("A ruling needs a written reason.")


def add_ruling(store: Store, tournament: Tournament, kind: Kind, reason: str, **subject: int | str | None) -> int:
    """Logs a ruling and returns its id. In `subject`, `fixture` is the game ruled on and `game` its rematch."""
    require_reason(reason)
    return store.insert("rulings", tournament=tournament.id, kind=kind, reason=reason.strip(), **subject)
