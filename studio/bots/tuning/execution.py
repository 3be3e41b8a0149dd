"""Running a tuning, from reading the marks to the verdict."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from engine.bot import Bot
from engine.errors import InputError, InvalidBot
from engine.findings import errors
from engine.match.explain import explain
from engine.match.game import BLOCK
from engine.match.qualification import Qualification, qualifying_games
from studio.bots.testing.games import GameRunner, Schedule, in_order
from studio.bots.tuning.confirmation import Pair, confirm, looks
from studio.bots.tuning.effects import by_importance, effects_of
from studio.bots.tuning.folder import Journal
from studio.bots.tuning.mark_edits import with_suggested_marks
from studio.bots.tuning.opponent_notes import opponent_notes
from studio.bots.tuning.plan import Confirmation, Phase, Progress, TuneResult, Tuning, Verdict
from studio.bots.tuning.previews import Previews
from studio.bots.tuning.search import POPULATION, NoLegalCandidate, Search
from studio.bots.tuning.seeds import confirmation_game
from studio.bots.tuning.space import BadMarks, Illegal, Space, Values, read_space
from studio.store.games import stored_result
from studio.util.formatting import counted

_MAX_POPULATION = 256


def space_to_tune(bot: Bot) -> Space:
    """The space of the bot's marks or, if it has none, of suggested ones. Raises InputError if a mark is bad."""
    space, findings = read_space(bot)
    if not (space.parameters or findings):
        space, findings = read_space(with_suggested_marks(bot))
    if findings:
        raise BadMarks(bot.name, findings)
    return space


class Tuner:
    """One tuning. It raises Cancelled when its runner's control is stopped, and resumes from the journal and store."""

    def __init__(
        self, plan: Tuning, space: Space, journal: Journal, runner: GameRunner, report: Callable[[Progress], object]
    ) -> None:
        self._plan, self._space, self._journal, self._runner, self._report = plan, space, journal, runner, report
        self._effects = space.unknown_effects()
        self._refusals: list[str] = []  # why each finalist so far does not qualify
        self._previews = Previews(plan, space, journal, runner.pool, runner.control, self._report_search)

    def run(self) -> TuneResult:
        search = self._search()
        tried = []
        for values, candidate in self._finalists(search):
            tried.append((values, candidate))
            self._effects = effects_of(self._space, search, values)
            if refusal := self._why_unqualified(candidate):
                self._refusals.append(refusal)
                continue
            counts = looks(len(search.samples), len(self._plan.opponents))
            found = confirm(partial(self._pairs, candidate), counts)
            return self._result(search, "gain" if found.low > 0 else "no clear gain", candidate, found)
        if not tried:
            return self._result(search, "nothing found", self._plan.bot)
        self._effects = effects_of(self._space, search, tried[0][0])
        return self._result(search, "does not qualify", tried[0][1])

    def _search(self) -> Search:
        plan, space = self._plan, self._space
        if not (population := self._journal.get("population", _is_population)):
            # A generation is played at once, so a cluster needs a larger one. A small budget still needs several.
            room = min(self._runner.pool.count, plan.games // 12 if plan.games else _MAX_POPULATION, _MAX_POPULATION)
            self._journal.add("population", population := max(POPULATION, room))
        seed = int(plan.key[:7], 16)
        search = Search(space.point_of(space.start), self._previews, len(plan.opponents), seed, population)
        self._report_search()
        try:
            for _ in search.generations():
                self._effects = effects_of(space, search, self._values(search, search.best()))
                self._report_search()
                self._runner.control.check()
        except NoLegalCandidate as error:
            raise InputError(f"{error} Narrow them. For example: {self._previews.faults[-1]}") from None
        return search

    def _values(self, search: Search, point: Sequence[float]) -> Values:
        """The values at a point. A number that has not moved keeps its value to the last digit."""
        columns = zip(self._space.values_at(point), self._space.start, point, search.start, strict=True)
        return tuple(old if place == start else new for new, old, place, start in columns)

    def _finalists(self, search: Search) -> Iterator[tuple[Values, Bot]]:
        """The search's choice, then others in case it is illegal or does not qualify. Empty if it changes nothing."""
        best = search.best()
        halfway = tuple((place + start) / 2 for place, start in zip(best, search.start, strict=True))
        for values in dict.fromkeys(self._values(search, point) for point in (best, search.finalists()[1], halfway)):
            try:
                self._space.bot_with(values)
                values = self._without_idle_changes(search, values)
                candidate = self._space.bot_with(values)
            except Illegal:
                continue
            if candidate.digest == self._space.bot.digest:
                return
            yield values, candidate

    def _without_idle_changes(self, search: Search, values: Values) -> Values:
        """Takes back each change that alters no game by a bit, unless the model is sure that it helps in rare ones."""
        self._tell("confirming", "Leaving out changes that make no difference…", 0)
        start, effects = self._space.start, effects_of(self._space, search, values)
        doubtful = [
            index for index, effect in enumerate(effects) if effect.gain_low <= 0 and values[index] != start[index]
        ]
        undone = {index: (*values[:index], start[index], *values[index + 1 :]) for index in doubtful}
        alike = self._previews.playing_alike(values, list(undone.values()))
        return tuple(start[index] if undone.get(index) in alike else value for index, value in enumerate(values))

    def _why_unqualified(self, candidate: Bot) -> str:
        """The candidate's first error or lost qualifying round, or an empty text if it qualifies."""
        self._tell("confirming", "Checking that the best candidate qualifies…", 0)
        if faults := errors(self._runner.verify([candidate], self._plan.settings)[0]):
            return faults[0].message
        *_, games = self._runner.play([(game, "red") for game in qualifying_games(candidate, self._plan.settings)])
        results = (stored_result(self._runner.store, game.game) for game in in_order(games))
        failed = next((result for result in results if not Qualification([result]).qualified), None)
        return explain(failed, candidate.name, BLOCK.name) if failed else ""

    def _pairs(self, candidate: Bot, count: int) -> list[Pair]:
        plan = self._plan
        schedule: Schedule = [
            confirmation_game(plan, candidate, bot, layout) for layout in range(count) for bot in (plan.bot, candidate)
        ]
        for games in self._runner.play(schedule):
            summary = f"Confirming with exact games on unseen seeds: {len(games)} of {len(schedule)}."
            self._tell("confirming", summary, len(games) / len(schedule))
        scores = [game.score for game in in_order(games)]
        return list(zip(scores[::2], scores[1::2], strict=True))

    def _report_search(self) -> None:
        summary = f"Searching: {counted(len(self._previews.scores), 'preview')} played."
        self._tell("searching", summary, self._previews.share_spent)

    def _tell(self, phase: Phase, summary: str, share: float) -> None:
        self._report(Progress(phase, summary, share, self._effects))

    def _result(
        self, search: Search, verdict: Verdict, candidate: Bot, found: Confirmation | None = None
    ) -> TuneResult:
        effects = self._effects
        if verdict == "nothing found":
            effects = tuple(each._replace(new=each.old, gain=0, gain_low=0, gain_high=0) for each in effects)
        games, illegal = len(self._previews.scores), len(self._previews.faults)
        # Both lists are in the order of the rounds. The budget may have cut the last round's samples short.
        previews = zip((sample.layout for sample in search.samples), self._previews.scores, strict=False)
        notes = opponent_notes([bot.name for bot in self._plan.opponents], previews, improved=verdict == "gain")
        if self._refusals:
            fallback = "This is a fallback, as the search's first choice does not qualify. " if found else ""
            notes.insert(0, fallback + self._refusals[0])
        return TuneResult(
            verdict=verdict,
            summary=" ".join([_summary(verdict, found, games), *notes]),
            original=self._plan.bot,
            candidate=candidate,
            effects=by_importance(effects),
            confirmation=found,
            search_games=games,
            illegal_candidates=illegal,
            suggested=self._space.bot != self._plan.bot,
        )


def check_bots(plan: Tuning, space: Space, runner: GameRunner) -> None:
    """Raises InvalidBot unless the bot and its opponents may play, and InputError if there is nothing to tune."""
    bots = [plan.bot, *plan.opponents]
    for bot, findings in zip(bots, runner.verify(bots, plan.settings), strict=True):
        if errors(findings):
            raise InvalidBot(bot.name, findings)
    if not space.parameters:
        raise InputError(
            f"{plan.bot.name} has no marks, and no number to suggest. Mark one: SPEED = 4.0  # tune: 2 to 7"
        )


def _is_population(value: object) -> bool:
    return isinstance(value, int) and POPULATION <= value <= _MAX_POPULATION


def _summary(verdict: Verdict, found: Confirmation | None, previews: int) -> str:
    if verdict == "nothing found":
        return f"No gain: in {previews:,} previews, no other values did better. Try wider ranges or other numbers."
    if found is None:
        return "No gain: the best candidates do not qualify. Qualify the bot as it is, and narrow the ranges."
    gain, low, high = (round(100 * value) for value in (found.gain, found.low, found.high))
    scores = f"{found.new_score:.0%} to the original's {found.old_score:.0%} in {found.games} exact games each"
    if verdict == "gain":
        sure = f"95% sure: {low:+} to {high:+}"
        return f"Better by {gain} percentage points ({sure}). It qualifies, and scores {scores}."
    return f"No clear gain: {gain:+} percentage points (95% sure: {low:+} to {high:+}). It scores {scores}."
