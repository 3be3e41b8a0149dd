"""A sheet's ratings, with what an organizer must say beside them."""

from dataclasses import asdict, dataclass
from typing import Any

from engine.tournament.ratings import Rating, rate
from studio.tournaments.formats import CHAMPIONS, TOP_THREE
from studio.tournaments.records import Entrant
from studio.tournaments.stage import Stage


@dataclass(frozen=True)
class Standing:
    rating: Rating
    entrant: Entrant
    forfeits: int
    remark: str  # why it forfeits, or is still waiting

    def to_json(self) -> dict[str, Any]:
        notes = self.entrant.notes
        credit = {"author": notes.author, "model": notes.model, "harness": notes.harness, "group": self.entrant.group}
        return asdict(self.rating) | credit | {"forfeits": self.forfeits, "remark": self.remark}


@dataclass(frozen=True)
class Standings:
    rows: list[Standing]  # best first
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"ratings": [row.to_json() for row in self.rows], "notes": self.notes}


def standings(sheet: Stage, resamples: int = 1000) -> Standings:
    ratings = rate(sheet.outcomes(), resamples)
    position = {entrant.name: index for index, entrant in enumerate(sheet.entrants)}
    scheduled = [0] * len(position)
    for line in sheet.lines:
        scheduled[line.red] += 1
        scheduled[line.blue] += 1
    rows = []
    for rating in ratings.rows:
        index = position[rating.name]
        entrant, forfeiting = sheet.entrants[index], index in sheet.excluded
        if scheduled[index] or sheet.stage not in (TOP_THREE, CHAMPIONS):
            remark = sheet.excluded.get(index, entrant.reason)
            rows.append(Standing(rating, entrant, scheduled[index] if forfeiting else 0, remark))
    return Standings(rows, [*_notes(sheet), *ratings.notes])


def _notes(sheet: Stage) -> list[str]:
    counts = {
        "Provisional: games still to play": sheet.unplayed,
        "Provisional: entrants still to be checked": len(sheet.awaited),
        "Games that failed on our side, to be tried again on resuming": sheet.counts["failed"],
        "Games lost to a controller limit, which the competition does not have": sum(
            line.flagged for line in sheet.lines
        ),
        "Rulings in force": sum(ruling.in_force for ruling in sheet.rulings),
    }
    return [f"{label}: {count:,}." for label, count in counts.items() if count]
