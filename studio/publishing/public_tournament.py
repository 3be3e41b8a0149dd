"""A tournament as outsiders may see it. Every export and site is made from this, and never from the stored one."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import count

from engine.design_notes import DesignNotes
from engine.errors import UNDECIDED
from engine.match.result import Result
from studio.experiments.common.privacy import HIDDEN_FOLDER, Scrubber
from studio.publishing.alias_order import game_numbers, ordered_bracket, ordered_season, ordered_stage
from studio.publishing.aliases import aliases_for
from studio.publishing.privacy import LOGS, REASONS, Privacy
from studio.store.database import Store
from studio.store.games import find_missing_causes
from studio.tournaments.entrant_records import Entrant, list_entrants
from studio.tournaments.game_table import is_undecided
from studio.tournaments.intake.learning_platforms import moodle_label, platform_label
from studio.tournaments.platforms import games_by_platform, platform_notes
from studio.tournaments.records import Tournament, list_tournaments, rounds_of
from studio.tournaments.reused_games import without_game_number
from studio.tournaments.ruling_records import Ruling
from studio.tournaments.schedule_records import scheduled_stages
from studio.tournaments.season import Season, read_season
from studio.tournaments.stage import ScheduledGame, Stage, read_stage
from studio.tournaments.summary import Summary, summarize

_EMAIL = re.compile(r" ?[(<]?(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})*\.[A-Za-z]{2,}[)>]?")
_RULED_ELSEWHERE = re.compile(r"game (\d+) \(as game \d+\)")  # in `earlier_ruling_notes`


class PublicTournament:
    """A tournament's stages and season, without local paths, learning platforms' ids or rulings that no longer hold."""

    def __init__(self, store: Store, tournament: Tournament, privacy: Privacy, stage: str | None = None) -> None:
        """With a `stage`, it has only that one."""
        self.tournament, self._store, self._privacy = tournament, store, privacy
        find_missing_causes(store, tournament.id)
        names = [stage] if stage else scheduled_stages(store, tournament) or list(tournament.format.stages)[:1]
        self._stored = [read_stage(store, tournament, name) for name in names]
        self._rounds = rounds_of(tournament, list_tournaments(store))

    @cached_property
    def stages(self) -> list[Stage]:
        """In order of play."""
        if not self._privacy.aliases:
            return self._censored
        return [ordered_stage(stage, self._game_numbers) for stage in self._censored]

    @cached_property
    def summaries(self) -> list[Summary]:
        # A summary reads the other stages from the store, so it is made while entrants have their stored positions.
        summaries = [summarize(self._store, stage) for stage in self._censored]
        return list(map(self._ordered_summary, summaries, self.stages)) if self._privacy.aliases else summaries

    @cached_property
    def season(self) -> Season | None:
        if not (season := self._stored_season):
            return None
        season = replace(season, entrants={self.names[name]: each for name, each in season.entrants.items()})
        return ordered_season(season) if self._privacy.aliases else season

    @cached_property
    def games_by_platform(self) -> dict[str, list[int]]:
        return {
            platform: sorted(map(self.game_number, numbers)) for platform, numbers in self._stored_platforms.items()
        }

    def game_number(self, stored: int) -> int:
        """The number under which a game is published. Only aliases change it."""
        return self._game_numbers.get(stored, stored)

    @cached_property
    def names(self) -> dict[str, str]:
        """By its stored name, the public name of each entrant of the tournament and of its season."""
        entrants = self._stored[-1].entrants
        names = dict.fromkeys(entrant.name for entrant in entrants)
        names |= dict.fromkeys(self._stored_season.entrants if self._stored_season else ())
        if self._privacy.aliases:
            return aliases_for(names, self._privacy.aliases)
        everyone = (entrant for each in self._rounds for entrant in list_entrants(self._store, each))
        return _without_platform_ids(names, {entrant.name for entrant in everyone if _is_named_after_file(entrant)})

    @cached_property
    def _stored_season(self) -> Season | None:
        return read_season(self._store, self.tournament.name) if len(self._rounds) > 1 else None

    @cached_property
    def _stored_platforms(self) -> dict[str, list[int]]:
        return games_by_platform(self._store, self.tournament)

    @cached_property
    def _censor(self) -> "Censor":
        return Censor(self._privacy, Scrubber([]), self.names)

    @cached_property
    def _censored(self) -> list[Stage]:
        return list(map(self._censor.stage, self._stored))

    @cached_property
    def _game_numbers(self) -> dict[int, int]:
        """Those of every stage, since the rulings name games of them all."""
        if not self._privacy.aliases:
            return {}
        others = set(scheduled_stages(self._store, self.tournament)) - {stage.name for stage in self._stored}
        stages = self._censored + [
            self._censor.stage(read_stage(self._store, self.tournament, each)) for each in others
        ]
        return {stored: number for stage in stages for stored, number in game_numbers(stage).items()}

    def _ordered_summary(self, summary: Summary, ordered: Stage) -> Summary:
        """The summary of a stage that is in the order of its aliases. Its remarks give games' published numbers."""
        stored_notes = platform_notes(self._stored_platforms)
        remarks = sorted(
            _RULED_ELSEWHERE.sub(lambda game: f"game {self.game_number(int(game[1]))}", remark)
            for remark in summary.remarks
            if remark not in stored_notes
        )
        remarks += platform_notes(self.games_by_platform)
        return replace(summary, stage=ordered, bracket=ordered_bracket(summary.stage, summary.bracket), remarks=remarks)


@dataclass(frozen=True)
class Censor:
    """Takes out of a stage all that `privacy` does not include. `names` has the names that change."""

    privacy: Privacy
    scrubber: Scrubber
    names: Mapping[str, str]

    def stage(self, stage: Stage) -> Stage:
        groups = self._groups(stage.entrants)
        entrants = [self._entrant(entrant, groups[entrant.group]) for entrant in stage.entrants]
        rulings = [self._ruling(ruling) for ruling in stage.rulings if ruling.in_force]
        disqualified = {
            ruling.entrant: f"Disqualified: {ruling.reason}" if ruling.reason else "Disqualified." for ruling in rulings
        }
        excluded = {
            position: disqualified.get(entrants[position].id, entrants[position].reason) for position in stage.excluded
        }
        games = [game if game.game_id or not game.reason else self._unplayed(game) for game in stage.games]
        return replace(stage, entrants=entrants, games=games, rulings=rulings, excluded=excluded)

    def whole_reason(self, entrant: Entrant) -> str:
        """Why an entrant failed or is waiting, without the place of its files."""
        reason = entrant.reason.replace(entrant.source, HIDDEN_FOLDER) if "/" in entrant.source else entrant.reason
        return self.scrubber.text(reason)

    def _groups(self, entrants: Sequence[Entrant]) -> dict[str, str]:
        """Each group's public name. A group may be named after its author, so aliases number them."""
        by_name = sorted(entrants, key=lambda entrant: self.names.get(entrant.name, entrant.name))
        groups = dict.fromkeys(entrant.group for entrant in by_name if entrant.group)
        numbered = {group: f"Group {number}" for number, group in enumerate(groups, 1)}
        # An older release could name a group after the folder that held the bot.
        folders = {entrant.group for entrant in entrants if not entrant.version or moodle_label(entrant.group)}
        public = _without_platform_ids(groups, folders)
        named = {group: without_emails(public[group]) or numbered[group] for group in groups}
        return {"": ""} | (numbered if self.privacy.aliases else named)

    def _entrant(self, entrant: Entrant, group: str) -> Entrant:
        name = self.names.get(entrant.name, entrant.name)
        notes = DesignNotes(*(without_emails(self.scrubber.text(note)) for note in astuple(entrant.notes)))
        if self.privacy.includes(LOGS):
            reason = self.whole_reason(entrant).replace(f"{entrant.name} ", f"{name} ")
            for part in entrant.source.split("/"):  # An older release's reasons name these files and folders.
                if label := platform_label(part, True):
                    reason = reason.replace(part, label.submitter)
        else:
            reason = short_reason(entrant.reason, readable=bool(entrant.bot))
        return entrant._replace(
            name=name,
            notes=DesignNotes() if self.privacy.aliases else notes,  # Any note could name its author.
            group=group,
            reason=reason,
            source="",
            submitter=entrant.submitted_as,  # Lots are drawn by it. No export holds it.
        )

    def _ruling(self, ruling: Ruling) -> Ruling:
        name = ruling.entrant_name and self.names.get(ruling.entrant_name, ruling.entrant_name)
        reason = self.scrubber.text(ruling.reason) if self.privacy.includes(REASONS) else ""
        return ruling._replace(
            entrant_name=name, reason=without_game_number(reason) if self.privacy.aliases else reason
        )

    def _unplayed(self, game: ScheduledGame) -> ScheduledGame:
        """A game that failed on our side. Its reason is an error message."""
        if self.privacy.includes(LOGS):
            return game._replace(reason=self.scrubber.text(game.reason))
        return game._replace(reason=UNDECIDED if is_undecided(game) else "")


def short_reason(reason: str, *, readable: bool) -> str:
    """Why an entrant failed or is waiting, in words that quote none of its files."""
    if reason.startswith(("Withdrawn", "Did not qualify")) or not reason:
        return "".join(reason.partition(".")[:2])
    if reason.startswith("Checking it failed on our side"):
        return "Not checked yet."
    return "It did not pass verification." if readable else "Its files could not be read."


def without_emails(text: str) -> str:
    """The text without e-mail addresses, which authors often put after their names."""
    return _EMAIL.sub("", text).strip() if "@" in text else text


def without_errors(result: Result) -> Result:
    """A game's result without its controllers' error messages, which can quote their code."""
    failed = {fault.color for fault in result.controller_errors}
    offences = [
        replace(offence, evidence="its controller failed") if offence.side in failed else offence
        for offence in result.offences
    ]
    return replace(result, offences=tuple(offences), controller_errors=())


def _is_named_after_file(entrant: Entrant) -> bool:
    """Whether an older release may have named it after its file. That release stored no submitter and no version.

    The name stays when the entrant is copied to another tournament, and when it sends a new version.
    """
    if not (entrant.submitter and entrant.version):
        return True
    label = platform_label(entrant.name, True)
    return label is not None and label.submitter == entrant.submitter


def _without_platform_ids(names: Collection[str], file_names: Iterable[str]) -> dict[str, str]:
    """By name, the same name, or just the submitter's if it is that of a file from Moodle or Canvas."""
    public = {name: name for name in names}
    taken = set(names)
    for name in sorted(taken.intersection(file_names)):
        if label := platform_label(name.rpartition("/")[2], True) or platform_label(name.partition("/")[0], True):
            choices = (label.submitter if number == 1 else f"{label.submitter} ({number})" for number in count(1))
            public[name] = next(choice for choice in choices if choice not in taken)
            taken.add(public[name])
    return public
