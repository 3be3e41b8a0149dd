"""What every export says of one stage."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from engine.tournament.agreement import Agreement, seed_agreement
from engine.tournament.outcomes import Outcomes
from studio.tournaments.formats import STAGE_TITLES
from studio.tournaments.stage import ScheduledGame, Stage
from studio.tournaments.standings import Standing, Standings, standings

_UNRATED = ("pending", "failed", "void", "forfeit")


@dataclass(frozen=True)
class Summary:
    sheet: Stage

    @property
    def title(self) -> str:
        return STAGE_TITLES[self.sheet.stage]

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.sheet.outcomes()

    @cached_property
    def standings(self) -> Standings:
        return standings(self.sheet)

    @cached_property
    def agreement(self) -> Agreement | None:
        return seed_agreement(self.outcomes)

    @cached_property
    def placed(self) -> list[tuple[int | None, Standing]]:
        """Best first within each group that met, then the unrated, who have no place. Equal ratings share a place."""
        rows = sorted(self.standings.rows, key=lambda row: (row.rating.group is None, row.rating.group))
        seen: Counter[int | None] = Counter()
        places: dict[tuple[int | None, float | None], int] = {}
        for row in rows:
            if row.rating.elo is not None:
                seen[row.rating.group] += 1
                places.setdefault((row.rating.group, row.rating.elo), seen[row.rating.group])
        return [(places.get((row.rating.group, row.rating.elo)), row) for row in rows]

    def lines(self, *, rated: bool) -> list[ScheduledGame]:
        return [line for line in self.sheet.lines if (line.state not in _UNRATED) == rated]
