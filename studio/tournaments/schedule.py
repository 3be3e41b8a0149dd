"""Which games a stage holds. A pure function of the entrants and earlier results, so resuming plans the same."""

from collections import defaultdict
from collections.abc import Iterable

from engine.tournament import schedules
from engine.tournament.adaptive import next_round
from engine.tournament.ratings import rate
from engine.tournament.schedules import Pairing
from studio.store.database import Store
from studio.tournaments.formats import CHAMPIONS, GROUPS, TOP_THREE, Format, stages
from studio.tournaments.records import Tournament
from studio.tournaments.stage import Stage, read_stage

_THROUGH = 3


def plan_stage(store: Store, sheet: Stage) -> list[Pairing]:
    """All the stage's games, or an adaptive tournament's next round. Entrants are named by position."""
    terms, everyone = sheet.tournament.terms, range(len(sheet.entrants))
    if terms.format is Format.ADAPTIVE:
        field = _eligible(sheet)
        played = sheet.outcomes(ruled=False)
        return next_round(played, field, adaptive_budget(len(field), terms.seeds))
    if terms.format is Format.GAUNTLET:
        challengers = [index for index in everyone if sheet.entrants[index].challenger]
        return schedules.gauntlet(challengers, [index for index in everyone if index not in challengers], terms.seeds)
    if sheet.stage == GROUPS:
        crowded = [group for group in _groups(sheet, _eligible(sheet)) if len(group) > _THROUGH]
        return [fixture for group in crowded for fixture in schedules.round_robin(group, terms.seeds)]
    if sheet.stage == TOP_THREE:
        return schedules.round_robin(_top_three(store, sheet.tournament), terms.seeds)
    if sheet.stage == CHAMPIONS:
        through = _top_three(store, sheet.tournament)
        champions = _best(read_stage(store, sheet.tournament, TOP_THREE), through, 1)
        # One group has one champion, who would have nobody to play.
        finalists = champions if len(champions) > 1 else through
        return schedules.round_robin(finalists, schedules.CHAMPION_SEEDS, schedules.CHAMPION_FIRST_SEED)
    return schedules.round_robin(everyone, terms.seeds)


def is_finished(store: Store, known: Stage) -> bool:
    """Whether running the tournament would play nothing. `known` is any of its stages, already read."""
    if known.unplayed or known.awaited:
        return False
    kind = known.tournament.terms.format
    for stage in stages(kind):
        sheet = known if stage == known.stage else read_stage(store, known.tournament, stage)
        # An adaptive plan holds only games that are yet to be scheduled.
        scheduled = set() if kind is Format.ADAPTIVE else {(line.red, line.blue, line.seed) for line in sheet.lines}
        if sheet.unplayed or set(plan_stage(store, sheet)) != scheduled:
            return False
    return True


def adaptive_budget(entrants: int, seeds: int) -> int:
    """Half the round robin's games, and at least enough for everyone to be compared."""
    return max(entrants * (entrants - 1) * seeds // 2, 2 * (entrants - 1))


def _eligible(sheet: Stage) -> list[int]:
    entrants = enumerate(sheet.entrants)
    return [index for index, entrant in entrants if entrant.status == "qualified" and index not in sheet.excluded]


def _top_three(store: Store, tournament: Tournament) -> list[int]:
    sheet = read_stage(store, tournament, GROUPS)
    return _best(sheet, _eligible(sheet), _THROUGH)


def _best(sheet: Stage, candidates: list[int], count: int) -> list[int]:
    groups = {sheet.entrants[index].name: sheet.entrants[index].group for index in candidates}
    return sorted(map(sheet.position_of, schedules.best_of_groups(rate(sheet.outcomes(), resamples=0), groups, count)))


def _groups(sheet: Stage, positions: Iterable[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for index in positions:
        groups[sheet.entrants[index].group].append(index)
    return list(groups.values())
