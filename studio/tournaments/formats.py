"""The tournament formats. To add one, write a subclass of `Format` and list it in `FORMATS`.

The command line reads this module as it starts, so NumPy is imported only while planning, and the store never.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from engine.errors import InputError
from engine.tournament import schedules
from engine.tournament.knockout import Bracket, bracket_size, draw_bracket
from engine.tournament.play_off import Cut, Scores, into_tiers, lot, make_cut
from engine.tournament.schedules import CHAMPION_FIRST_SEED, CHAMPION_SEEDS, FIRST_SEED, Pairing

if TYPE_CHECKING:
    from engine.tournament.outcomes import Outcomes

MAIN, GROUPS, TOP_THREE, CHAMPIONS = "main", "groups", "top-three", "champions"
LEAGUE, KNOCKOUT = "league", "knockout"

_ADVANCING = 3  # from each group of a staged tournament
_MAX_BRACKET = 8


class StageRules(NamedTuple):
    """How one stage of a format is played and shown."""

    title: str
    round_by_round: bool = False  # It is planned again after each round, until the plan is empty.
    grows: bool = False  # Its plan follows from its own results, so it is planned again until nothing changes.
    by_group: bool = False  # Entrants meet only those of their own group.
    lists_everyone: bool = True  # Otherwise its standings list only those who have games in it.


class Lineup(NamedTuple):
    """What a format plans from. Entrants are named by their position in the order of entry."""

    seeds: int
    first_seed: int
    submitters: list[str]  # each entrant's, to draw lots by, since a rename must not draw them again
    bots: list[str]  # each entrant's digest, or nothing
    groups: list[str]  # each entrant's
    challengers: list[int]
    eligible: list[int]  # those who have qualified and are not disqualified
    outcomes: Callable[..., "Outcomes"]  # a named stage's results; ruled=False ignores the organizer's rulings
    scores: Callable[[str], Scores]  # of a named stage's games that need no more play

    @property
    def final_seed(self) -> int:
        """The first seed of a last stage, which plays other seeds than those that led to it."""
        return self.first_seed + CHAMPION_FIRST_SEED - FIRST_SEED


class Format(ABC):
    """A kind of tournament: its stages, and which games each of them holds."""

    name: str  # as it is stored, exported and given to --format
    title: str
    description: str
    stages: ClassVar[dict[str, StageRules]] = {MAIN: StageRules("All games")}  # by stored name, in order of play
    has_challengers = False
    seeds_note = ""  # words that the report puts after the number of seeds, if that needs explaining

    @abstractmethod
    def plan(self, stage: str, lineup: Lineup) -> list[Pairing]:
        """All the stage's games, or its next round's. The same lineup must give the same plan, so that runs resume."""

    @abstractmethod
    def count_games(self, seeds: int, groups: Sequence[str], challengers: int) -> dict[str, int]:
        """How many games to expect in each stage if everyone qualifies. `groups` has each entrant's group."""

    def cuts(self, stage: str, lineup: Lineup) -> list[Cut]:
        """Who goes through from the stage, group by group, if it leads to another."""
        return []

    def bracket(self, stage: str, lineup: Lineup) -> Bracket:
        """The stage's bracket, if it is a knockout."""
        return []


def play_off_after(stage: str) -> str:
    """The name of the stage in which entrants who are level at the cut of `stage` play off."""
    return f"{stage}-play-off"


def _play_off_rules(after: str) -> StageRules:
    return StageRules(f"Play-off after the {after}", grows=True, lists_everyone=False)


class RoundRobin(Format):
    name = "round-robin"
    title = "Round robin"
    description = "Every pair plays each seed in both colours."

    def plan(self, stage: str, lineup: Lineup) -> list[Pairing]:
        return schedules.round_robin(range(len(lineup.groups)), lineup.seeds, lineup.first_seed)

    def count_games(self, seeds: int, groups: Sequence[str], challengers: int) -> dict[str, int]:
        return {MAIN: _round_robin_games(len(groups), seeds)}


class Gauntlet(Format):
    name = "gauntlet"
    title = "Gauntlet"
    description = "Each challenger plays everyone who is not one."
    has_challengers = True

    def plan(self, stage: str, lineup: Lineup) -> list[Pairing]:
        others = [position for position in range(len(lineup.groups)) if position not in lineup.challengers]
        return schedules.gauntlet(lineup.challengers, others, lineup.seeds, lineup.first_seed)

    def count_games(self, seeds: int, groups: Sequence[str], challengers: int) -> dict[str, int]:
        return {MAIN: 2 * challengers * (len(groups) - challengers) * seeds}


class Staged(Format):
    name = "staged"
    title = "Staged"
    description = "The top three of each group meet; then each group's best plays a Champion Round of 11 seeds."
    stages: ClassVar = {
        GROUPS: StageRules("Group round", by_group=True),
        play_off_after(GROUPS): _play_off_rules("groups"),
        TOP_THREE: StageRules("Top-three round", lists_everyone=False),
        play_off_after(TOP_THREE): _play_off_rules("top three"),
        CHAMPIONS: StageRules("Champion Round", lists_everyone=False),
    }
    seeds_note = " before the Champion Round"

    def plan(self, stage: str, lineup: Lineup) -> list[Pairing]:
        if stage == GROUPS:
            crowded = [group for group in _in_groups(lineup, lineup.eligible) if len(group) > _ADVANCING]
            return [game for group in crowded for game in schedules.round_robin(group, lineup.seeds, lineup.first_seed)]
        if stage == TOP_THREE:
            return schedules.round_robin(_through(self.cuts(GROUPS, lineup)), lineup.seeds, lineup.first_seed)
        if stage == CHAMPIONS:
            # One group has one champion, who would have nobody to play.
            finalists = _through(self.cuts(TOP_THREE, lineup) or self.cuts(GROUPS, lineup))
            return schedules.round_robin(finalists, CHAMPION_SEEDS, lineup.final_seed)
        after = GROUPS if stage == play_off_after(GROUPS) else TOP_THREE
        return [game for cut in self.cuts(after, lineup) for game in cut.games]

    def cuts(self, stage: str, lineup: Lineup) -> list[Cut]:
        if stage == GROUPS:
            return _cuts(lineup, GROUPS, _in_groups(lineup, lineup.eligible), _ADVANCING)
        groups = _in_groups(lineup, _through(self.cuts(GROUPS, lineup))) if stage == TOP_THREE else []
        return _cuts(lineup, TOP_THREE, groups, 1) if len(groups) > 1 else []

    def count_games(self, seeds: int, groups: Sequence[str], challengers: int) -> dict[str, int]:
        sizes = Counter(groups).values()
        advancing = sum(min(_ADVANCING, size) for size in sizes)
        return {
            GROUPS: sum(_round_robin_games(size, seeds) for size in sizes if size > _ADVANCING),
            TOP_THREE: _round_robin_games(advancing, seeds),
            CHAMPIONS: _round_robin_games(len(sizes) if len(sizes) > 1 else advancing, CHAMPION_SEEDS),
        }


class Knockout(Format):
    name = "knockout"
    title = "League and knockout"
    description = "A round robin, whose best entrants, up to eight, then play a bracket."
    stages: ClassVar = {
        LEAGUE: StageRules("League"),
        play_off_after(LEAGUE): _play_off_rules("league"),
        KNOCKOUT: StageRules("Knockout", grows=True, lists_everyone=False),
    }

    def plan(self, stage: str, lineup: Lineup) -> list[Pairing]:
        if stage == LEAGUE:
            return schedules.round_robin(range(len(lineup.groups)), lineup.seeds, lineup.first_seed)
        if stage == KNOCKOUT:
            return [game for each in self.bracket(stage, lineup) for series in each for game in series.games]
        return self.cuts(LEAGUE, lineup)[0].games

    def cuts(self, stage: str, lineup: Lineup) -> list[Cut]:
        places = bracket_size(len(lineup.eligible), _MAX_BRACKET)
        return _cuts(lineup, LEAGUE, [lineup.eligible], places) if stage == LEAGUE else []

    def bracket(self, stage: str, lineup: Lineup) -> Bracket:
        seeding = self.cuts(LEAGUE, lineup)[0].through if stage == KNOCKOUT else []
        if len(seeding) != bracket_size(len(lineup.eligible), _MAX_BRACKET):  # A play-off is yet to decide.
            return []
        seeds = range(lineup.final_seed, lineup.final_seed + lineup.seeds)
        return draw_bracket(seeding, seeds, lineup.scores(KNOCKOUT)) if seeding else []

    def count_games(self, seeds: int, groups: Sequence[str], challengers: int) -> dict[str, int]:
        series = max(0, bracket_size(len(groups), _MAX_BRACKET) - 1)
        return {LEAGUE: _round_robin_games(len(groups), seeds), KNOCKOUT: 2 * seeds * series}


class Adaptive(Format):
    name = "adaptive"
    title = "Adaptive"
    description = "Half the games of a round robin, spent where the ranking is least sure."
    stages: ClassVar = {MAIN: StageRules("All games", round_by_round=True)}
    seeds_note = " in the round robin that sets the budget"

    def plan(self, stage: str, lineup: Lineup) -> list[Pairing]:
        from engine.tournament.adaptive import next_round

        budget = self._budget(len(lineup.eligible), lineup.seeds)
        # In an order of names, who met whom would give aliases away.
        field = sorted(lineup.eligible, key=lineup.bots.__getitem__)
        return next_round(lineup.outcomes(stage, ruled=False), field, budget, lineup.first_seed)

    def count_games(self, seeds: int, groups: Sequence[str], challengers: int) -> dict[str, int]:
        return {MAIN: self._budget(len(groups), seeds)}

    def _budget(self, entrants: int, seeds: int) -> int:
        """Half the round robin's games, and at least enough for everyone to be compared."""
        return max(_round_robin_games(entrants, seeds) // 2, 2 * (entrants - 1))


FORMATS: dict[str, Format] = {each.name: each for each in (RoundRobin(), Gauntlet(), Staged(), Knockout(), Adaptive())}
DEFAULT_FORMAT = RoundRobin.name


def get_format(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"There is no tournament format '{name}'. The formats are: {', '.join(FORMATS)}.")
    return FORMATS[name]


def _round_robin_games(entrants: int, seeds: int) -> int:
    return entrants * (entrants - 1) * seeds


def _in_groups(lineup: Lineup, entrants: Iterable[int]) -> list[list[int]]:
    groups = defaultdict(list)
    for position in entrants:
        groups[lineup.groups[position]].append(position)
    return list(groups.values())


def _through(cuts: Iterable[Cut]) -> list[int]:
    return sorted(position for cut in cuts for position in cut.through)


def _cuts(lineup: Lineup, stage: str, groups: list[list[int]], places: int) -> list[Cut]:
    """Takes `places` entrants from each group by their ratings in `stage`. Those without a rating come last."""
    import numpy as np

    from engine.tournament.ratings import fit

    elo = np.nan_to_num(fit(lineup.outcomes(stage)), nan=-np.inf).tolist()
    scores, first_seed = lineup.scores(play_off_after(stage)), lineup.first_seed + lineup.seeds
    shuffled = (sorted(group, key=lambda each: lot(lineup.submitters[each], lineup.first_seed)) for group in groups)
    return [make_cut(into_tiers(group, elo.__getitem__), places, first_seed, scores) for group in shuffled]
