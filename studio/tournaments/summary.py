"""A stage's results, as exports, the window and the command line all show them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.tournament.agreement import Agreement, seed_agreement
from engine.tournament.knockout import Bracket, final_places, round_title
from engine.tournament.outcomes import Outcomes
from engine.tournament.play_off import MAX_EXTRA_SEEDS, Cut
from studio.store.database import Store
from studio.tournaments.formats import play_off_after
from studio.tournaments.platforms import games_by_platform, platform_notes
from studio.tournaments.reused_games import earlier_ruling_notes
from studio.tournaments.schedule import Schedule
from studio.tournaments.stage import RATED_STATES, ScheduledGame, Stage
from studio.tournaments.standings import Standing, Standings, stage_notes, standings
from studio.util.formatting import listed

_MAX_NAMES = 8


@dataclass(frozen=True)
class Summary:
    """The results of a stage, each worked out when it is first read. `summarize` makes one."""

    stage: Stage
    finished: bool  # the whole tournament
    resamples: int = 1000  # for the intervals
    bracket: Bracket = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # on what lies outside the stage's own games

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.stage.outcomes()

    @cached_property
    def standings(self) -> Standings:
        rated = standings(self.stage, self.resamples)
        if self.bracket:  # Its ratings' notes would mislead: the bracket alone gives the places.
            return Standings(self._by_bracket(rated.rows), [*self.remarks, *stage_notes(self.stage)])
        return Standings(rated.rows, [*self.remarks, *rated.notes])

    @cached_property
    def agreement(self) -> Agreement | None:
        return None if self.bracket else seed_agreement(self.outcomes)

    @property
    def winners(self) -> list[str]:
        """Those in first place, if this is the last stage of a finished tournament and its entrants all met."""
        ratings = [row.rating for row in self.standings.rows if row.rating.place]
        is_last = self.stage.name == list(self.stage.tournament.format.stages)[-1]
        decided = self.finished and is_last and all(rating.group == 1 for rating in ratings)
        return [rating.name for rating in ratings if decided and rating.place == 1]

    def games(self, *, rated: bool) -> list[ScheduledGame]:
        return [game for game in self.stage.games if (game.state in RATED_STATES) == rated]

    def _by_bracket(self, rows: list[Standing]) -> list[Standing]:
        """The rows with the bracket's places. Those who are still in have none, and come first."""
        places = {self.stage.entrants[position].name: place for position, place in final_places(self.bracket).items()}
        placed = []
        for row in sorted(rows, key=lambda row: places.get(row.rating.name, 0)):
            place = places.get(row.rating.name)
            rating = replace(row.rating, place=place, rank_low=place, rank_high=place, group=1)
            placed.append(replace(row, rating=rating))
        return placed


def summarize(store: Store, stage: Stage, resamples: int = 1000) -> Summary:
    """Summarizes a stage, with what the rest of its tournament says about it."""
    schedule, stages = Schedule(store, stage), stage.tournament.format.stages
    unfinished = schedule.first_unfinished()
    order = list(stages)
    reached = order.index(unfinished) if unfinished else len(order)
    remarks = []
    if unfinished and order.index(stage.name) > reached:
        remarks.append(f"Provisional: an earlier stage ({stages[unfinished].title}) has changed. Resume to play it.")
    elif unfinished and not (stage.unplayed or stage.unchecked):
        remarks.append(f"Provisional: the tournament is not finished. Next: {stages[unfinished].title}.")
    for name in order[:reached]:
        if stage.name in (name, play_off_after(name)) and play_off_after(name) in order[:reached]:
            remarks += _cut_notes(stage, stage.tournament.format.cuts(name, schedule.lineup))
    bracket = stage.tournament.format.bracket(stage.name, schedule.lineup) if order.index(stage.name) <= reached else []
    remarks += _bracket_notes(stage, bracket)
    remarks += earlier_ruling_notes(store, stage)
    remarks += platform_notes(games_by_platform(store, stage.tournament))
    return Summary(stage, not unfinished, resamples, bracket, remarks)


def _cut_notes(stage: Stage, cuts: Iterable[Cut]) -> Iterator[str]:
    for cut in cuts:
        if cut.level:
            won = [position for position in cut.level if position in cut.through and position not in cut.by_lot]
            note = f"Level at the cut: {_names(stage, cut.level)}."
            if won:
                note += f" Through by the play-off: {_names(stage, won)}."
            if cut.by_lot:
                note += f" Still level after the play-off, and through by lot: {_names(stage, cut.by_lot)}."
            yield note


def _bracket_notes(stage: Stage, bracket: Bracket) -> Iterator[str]:
    for same_round in bracket:
        if winners := [each.winner for each in same_round if each.won_by_seeding and each.winner is not None]:
            level = f"Level after {MAX_EXTRA_SEEDS} extra seeds, and won as the higher seeded"
            yield f"{round_title(len(same_round))}. {level}: {_names(stage, winners)}."


def _names(stage: Stage, positions: list[int]) -> str:
    return listed(sorted(stage.entrants[position].name for position in positions), _MAX_NAMES)
