"""A stage's standings, places and seed agreement, as exports, the window and the command line show them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from engine.tournament.agreement import Agreement, seed_agreement
from engine.tournament.outcomes import Outcomes
from studio.tournaments.stage import RATED_STATES, ScheduledGame, Stage
from studio.tournaments.standings import Standing, Standings, standings


@dataclass(frozen=True)
class Summary:
    """The results of a stage, each worked out when it is first read."""

    stage: Stage
    resamples: int = 1000  # for the intervals

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.stage.outcomes()

    @cached_property
    def standings(self) -> Standings:
        return standings(self.stage, self.resamples)

    @cached_property
    def agreement(self) -> Agreement | None:
        return seed_agreement(self.outcomes)

    @cached_property
    def placed(self) -> list[tuple[int | None, Standing]]:
        """Each standing with its place in the group that it met. Equal ratings share one; the unrated come last."""
        rows = sorted(self.standings.rows, key=lambda row: (row.rating.group is None, row.rating.group))
        seen: Counter[int | None] = Counter()
        places: dict[tuple[int | None, float | None], int] = {}
        for row in rows:
            if row.rating.elo is not None:
                seen[row.rating.group] += 1
                places.setdefault((row.rating.group, row.rating.elo), seen[row.rating.group])
        return [(places.get((row.rating.group, row.rating.elo)), row) for row in rows]

    def games(self, *, rated: bool) -> list[ScheduledGame]:
        return [game for game in self.stage.games if (game.state in RATED_STATES) == rated]
