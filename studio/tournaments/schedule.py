"""Asking a tournament's format which games a stage holds, and whether any are left to play."""

from functools import cache

from engine.tournament.outcomes import Outcomes
from engine.tournament.schedules import Pairing
from studio.store.database import Store
from studio.tournaments.formats import Lineup
from studio.tournaments.schedule_records import save_schedule
from studio.tournaments.stage import Stage, read_stage


class Schedule:
    """A tournament's stages as they stand, each read once, and the `lineup` that its format plans from."""

    def __init__(self, store: Store, known: Stage) -> None:
        """`known` is any of the tournament's stages, already read."""
        self._store, self._known = store, known
        self._stages = {known.name: known}
        self._format, terms = known.tournament.format, known.tournament.terms

        @cache
        def outcomes(name: str, *, ruled: bool = True) -> Outcomes:
            return self.stage(name).outcomes(ruled=ruled)

        self.lineup = Lineup(
            seeds=terms.seeds,
            first_seed=terms.first_seed,
            submitters=[entrant.submitted_as for entrant in known.entrants],
            bots=[entrant.bot or "" for entrant in known.entrants],
            groups=[entrant.group for entrant in known.entrants],
            challengers=[position for position, entrant in enumerate(known.entrants) if entrant.challenger],
            eligible=[position for position in known.qualified if position not in known.excluded],
            outcomes=outcomes,
            scores=lambda name: self.stage(name).scores(),
        )

    def stage(self, name: str) -> Stage:
        if name not in self._stages:
            self._stages[name] = read_stage(self._store, self._known.tournament, name)
        return self._stages[name]

    def first_unfinished(self) -> str | None:
        """The first stage in which running the tournament would play or schedule a game, or None if it is over."""
        for name, rules in self._format.stages.items():
            stage = self.stage(name)
            if stage.unplayed or stage.unchecked:
                return name
            # The plan of a round holds only games that are yet to be scheduled.
            scheduled = set() if rules.round_by_round else {(game.red, game.blue, game.seed) for game in stage.games}
            if set(self._format.plan(name, self.lineup)) != scheduled:
                return name
        return None


def schedule_stage(store: Store, stage: Stage) -> None:
    """Plans the stage, or its next round, and stores the plan."""
    ids = [entrant.id for entrant in stage.entrants]
    plan = stage.tournament.format.plan(stage.name, Schedule(store, stage).lineup)
    planned = [Pairing(ids[red], ids[blue], seed) for red, blue, seed in plan]
    save_schedule(store, stage.tournament, stage.name, planned, replace=not stage.rules.round_by_round)


def is_finished(store: Store, known: Stage) -> bool:
    """Whether running the tournament would play nothing. `known` is any of its stages, already read."""
    return not (known.unplayed or known.unchecked or Schedule(store, known).first_unfinished())
