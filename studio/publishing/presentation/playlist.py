"""Choosing a tournament's games to present, and putting their slides in order."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from engine.errors import InputError
from engine.tournament.knockout import Bracket, Series, round_title
from engine.tournament.outcomes import half_points
from engine.tournament.schedules import Pairing
from studio.publishing.presentation.slides import (
    BracketSlide,
    CardSlide,
    Contender,
    GameSlide,
    ResultSlide,
    Scoreboard,
    SeriesBox,
    Slide,
    SlowMotionSlide,
    TitleSlide,
    WinnerSlide,
)
from studio.publishing.privacy import PRIVATE, REASONS, Privacy
from studio.publishing.public_tournament import PublicTournament
from studio.store.database import Store
from studio.tournaments.entrant_records import Entrant
from studio.tournaments.formats import KNOCKOUT
from studio.tournaments.records import get_tournament
from studio.tournaments.schedule_records import scheduled_stages
from studio.tournaments.stage import UNPLAYED_STATES, ScheduledGame, Stage
from studio.tournaments.summary import Summary
from studio.util.formatting import counted

_ENDINGS_TO_REPLAY = ("ring_out", "inactivity", "size_violation")  # The others have no moment that can be seen.
_RULINGS = {
    "overruled": "Decided by a ruling.",
    "void": "By a ruling, this game does not count.",
    "rematched": "By a ruling, this game was played again with higher limits.",
    "forfeit": "Decided by forfeit.",
}


class Playlist(NamedTuple):
    slides: list[Slide]
    notes: list[str]  # for the organizer alone: what was left out

    @property
    def game_ids(self) -> list[int]:
        return [slide.game_id for slide in self.slides if isinstance(slide, GameSlide)]


@dataclass(frozen=True)
class PlaylistRequest:
    """What to present: the `games` with these numbers, or else a stage, by default the latest."""

    tournament: str
    stage: str | None = None
    first_round: str | None = None  # of a bracket, by its title
    games: Sequence[int] = ()
    privacy: Privacy = PRIVATE


def read_playlist(store: Store, request: PlaylistRequest) -> Playlist:
    if extras := sorted(request.privacy.included - {REASONS}):
        raise InputError(f"A presentation cannot include '{extras[0]}'. It can include only '{REASONS}'.")
    if request.games and (request.stage or request.first_round):
        raise InputError("Choose games by their numbers, or a stage or a round, but not both.")
    tournament = get_tournament(store, request.tournament)
    if not (stages := scheduled_stages(store, tournament)):
        raise InputError(f"'{tournament.name}' has no games yet.")
    if request.games:
        playlist = _of_games(PublicTournament(store, tournament, request.privacy), request.games)
    else:
        (summary,) = PublicTournament(store, tournament, request.privacy, request.stage or stages[-1]).summaries
        if summary.stage.name == KNOCKOUT:
            playlist = _of_bracket(summary, request.first_round)
        elif request.first_round:
            raise InputError(f"The stage '{summary.stage.name}' has no bracket, so it has no rounds to start from.")
        else:
            playlist = _of_stage(summary)
    if not any(isinstance(slide, ResultSlide) for slide in playlist.slides):
        raise InputError(f"None of those games of '{tournament.name}' has been played yet.")
    return playlist


def _of_games(public: PublicTournament, numbers: Sequence[int]) -> Playlist:
    name, meetings = public.tournament.name, _Meetings()
    known = {game.number: (stage, game) for stage in public.stages for game in stage.games}
    slides: list[Slide] = [TitleSlide(name, "Selected games")]
    for number in dict.fromkeys(numbers):
        if public.game_number(number) not in known:
            raise InputError(f"'{name}' has no game {number}.")
        stage, game = known[public.game_number(number)]
        if game.state in UNPLAYED_STATES:
            raise InputError(f"Game {number} has not been played yet.")
        # Not the stage's title, since "Knockout" on an early card would tell who gets that far.
        slides += meetings.slides(stage, game, name)
    return Playlist([*slides, TitleSlide(name, "The end")], [])


def _of_stage(summary: Summary) -> Playlist:
    stage, meetings = summary.stage, _Meetings()
    name = stage.tournament.name
    title = stage.rules.title if len(stage.tournament.format.stages) > 1 else stage.tournament.format.title
    by_pair = defaultdict(list)
    for game in stage.games:
        if game.state not in (*UNPLAYED_STATES, "forfeit"):
            by_pair[frozenset((game.red, game.blue))].append(game)
    slides: list[Slide] = [TitleSlide(name, title)]
    slides += [slide for games in by_pair.values() for game in games for slide in meetings.slides(stage, game, title)]
    if winners := summary.winners:
        heading = "Champion" if len(winners) == 1 else "Joint champion"
        slides += [WinnerSlide(heading, _contender(stage.entrants[stage.position_of(each)]), name) for each in winners]
    else:
        slides.append(TitleSlide(name, "The end" if summary.finished else "To be continued"))
    left_out = {"forfeited": stage.counts["forfeit"], "not yet played": stage.unplayed}
    return Playlist(slides, [f"Left out: {counted(count, 'game')} {why}." for why, count in left_out.items() if count])


def _of_bracket(summary: Summary, first_round: str | None) -> Playlist:
    stage, bracket, meetings = summary.stage, summary.bracket, _Meetings()
    name = stage.tournament.name
    if not bracket:
        raise InputError(f"The bracket of '{name}' is not drawn, as an earlier stage is unfinished. Resume it first.")
    first = _round_number(bracket, first_round) if first_round else 0
    settled = {
        Pairing(each.red, each.blue, each.seed): each for each in stage.games if each.state not in UNPLAYED_STATES
    }
    seen = {(number, index) for number in range(first) for index in range(len(bracket[number]))}
    slides: list[Slide] = [TitleSlide(name, round_title(len(bracket[first])))]
    for number, same_round in enumerate(bracket[first:], first):
        for index, series in enumerate(same_round):
            if not (games := list(takewhile(settled.__contains__, series.games))):
                continue
            title = round_title(len(same_round)).removesuffix("s") + (f" {index + 1}" if len(same_round) > 1 else "")
            slides.append(BracketSlide(name, _boxes(stage, bracket, seen), (number, index)))
            slides += [slide for game in games for slide in meetings.slides(stage, settled[game], title)]
            if series.winner is not None:
                seen.add((number, index))
                heading = "Champion" if len(same_round) == 1 else f"Winner of {title}"
                slides.append(WinnerSlide(heading, _contender(stage.entrants[series.winner]), _margin(stage, series)))
    slides.append(BracketSlide(name, _boxes(stage, bracket, seen), None))
    if bracket[-1][0].winner is None:
        note = "The bracket is unfinished, so the playlist stops short of a champion."
        return Playlist([*slides, TitleSlide(name, "To be continued")], [note])
    return Playlist(slides, [])


def _round_number(bracket: Bracket, title: str) -> int:
    titles = [round_title(len(same_round)).lower() for same_round in bracket]
    if title.lower() not in titles:
        raise InputError(f"The bracket has no round '{title}'. Its rounds are: {', '.join(titles)}.")
    return titles.index(title.lower())


def _boxes(stage: Stage, bracket: Bracket, seen: Collection[tuple[int, int]]) -> tuple[tuple[SeriesBox, ...], ...]:
    """The bracket as the audience knows it, once it has `seen` these series, each a round and a place in it."""

    def name(position: int | None, known: bool = True) -> str:
        return stage.entrants[position].name if known and position is not None else ""

    def box(number: int, index: int, series: Series) -> SeriesBox:
        feeders = (number - 1, 2 * index), (number - 1, 2 * index + 1)
        names = tuple(
            name(side, number == 0 or feeder in seen) for side, feeder in zip(series.sides, feeders, strict=True)
        )
        if (number, index) in seen and series.winner is not None:
            return SeriesBox(names, tuple(map(half_points, series.points)), name(series.winner))
        return SeriesBox(names)

    return tuple(
        tuple(box(number, index, series) for index, series in enumerate(same_round))
        for number, same_round in enumerate(bracket)
    )


def _margin(stage: Stage, series: Series) -> str:
    loser = next(stage.entrants[side].name for side in series.sides if side is not None and side != series.winner)
    score = " – ".join(map(half_points, sorted(series.points, reverse=True)))
    return f"Level with {loser} at {score}, and seeded higher" if series.won_by_seeding else f"{score} against {loser}"


def _contender(entrant: Entrant) -> Contender:
    notes = entrant.notes
    byline = " · ".join(dict.fromkeys(filter(None, [notes.author or notes.model, entrant.group])))
    return Contender(entrant.name, entrant.bot, byline, notes.design_strategy or notes.combat_plan)


class _Meetings:
    """Keeps the score between each two entrants while their games are turned into slides."""

    def __init__(self) -> None:
        self._points = defaultdict[tuple[int, int], float](float)  # that the first took from the second
        self._games = defaultdict[frozenset[int], int](int)

    def slides(self, stage: Stage, game: ScheduledGame, title: str) -> Iterator[Slide]:
        red, blue = game.red, game.blue
        self._games[pair := frozenset((red, blue))] += 1
        contenders = _contender(stage.entrants[red]), _contender(stage.entrants[blue])
        points = self._points[red, blue], self._points[blue, red]
        board = Scoreboard(f"{title} · Game {self._games[pair]}", contenders, points)
        yield CardSlide(board, first_meeting=self._games[pair] == 1)
        if game.game_id:
            yield GameSlide(board, game.game_id)
        if game.score is not None:
            self._points[red, blue] += game.score
            self._points[blue, red] += 1 - game.score
        board = board._replace(points=(self._points[red, blue], self._points[blue, red]))
        verdicts = {"red": f"{board.names[0]} wins", "blue": f"{board.names[1]} wins", "tie": "Draw", None: "Void"}
        yield ResultSlide(board, game.game_id, game.winner, verdicts[game.winner], _ruling(stage, game))
        if game.game_id and game.state in ("played", "rematched") and game.reason in _ENDINGS_TO_REPLAY:
            yield SlowMotionSlide(board, game.game_id)


def _ruling(stage: Stage, game: ScheduledGame) -> str:
    if game.state not in _RULINGS:
        return ""
    sides = stage.entrants[game.red].id, stage.entrants[game.blue].id
    reasons = [each.reason for each in stage.rulings if each.game_number == game.number or each.entrant in sides]
    return " ".join(filter(None, [_RULINGS[game.state], *reasons]))
