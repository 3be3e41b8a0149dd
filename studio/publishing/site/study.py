"""A study's site: its figures, its rounds, the zoo of its designs, and each run's revisions."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple
from functools import cache
from typing import NamedTuple

from engine.design_notes import DesignNotes
from harnesses.design.contract import Revision
from studio.background.pool import Control, Pool
from studio.bots.census import TRAITS
from studio.experiments.common.privacy import Scrubber
from studio.experiments.design.fates import FATES
from studio.experiments.design.results import Row, read_stored_study
from studio.experiments.design.studies import ROUND_TITLES, named_study
from studio.experiments.design.study_data import StudyData, measure_study, study_data_of
from studio.publishing.aliased_study import aliased_study
from studio.publishing.census_analyses.registry import KEY as KEY_ANALYSIS
from studio.publishing.pages import Links
from studio.publishing.privacy import LOGS, SOURCE, TRANSCRIPTS, Privacy
from studio.publishing.public_experiments import public_study
from studio.publishing.public_tournament import Censor
from studio.publishing.site.contents import Site
from studio.publishing.site.games import Player, SiteGame, stage_games
from studio.publishing.site.replays import Masthead
from studio.publishing.site.tournament import GAMES, games_by_page, pictures_of, sources_of
from studio.publishing.site.zoo import KEY, MODEL_BYTES, PICTURE_BYTES, ZOO, Card, add_zoo, traits_in
from studio.publishing.study_analyses.common import run_title
from studio.publishing.study_analyses.registry import MODELS, REVISION_STRIP, for_export
from studio.publishing.study_analyses.revision_strip import changes_between
from studio.store.database import Store
from studio.tournaments.game_table import ENDINGS
from studio.tournaments.schedule import is_finished
from studio.tournaments.summary import Summary

FIGURES = "figures.html"
_RUNS, _ROUNDS = "runs.html", "rounds.html"
_REVISIONS = "revisions"  # the stage of the games that revisions played in their runs
_HEADLINES = ("champions", "runs", "cells")
_FIGURES_BYTES = 2_000_000


class RevisionView(NamedTuple):
    """A revision on its run's page."""

    design: Row
    revision: Revision
    fate: str
    changes: str
    notes: DesignNotes
    rationale: str
    games: list[SiteGame]
    texts: dict[str, str]  # by title, its source and its feedback, if they are included


class StudySubject:
    """A study as the `Subject` of a site."""

    def __init__(self, store: Store, name: str, privacy: Privacy) -> None:
        self._store, self._privacy = store, privacy
        stored = read_stored_study(store, named_study(store, name).id)
        self._scrubber = Scrubber(stored.study.plan.models)
        self._stored = stored = aliased_study(stored, privacy.aliases) if privacy.aliases else stored
        censor = Censor(privacy, self._scrubber, {})
        self._rounds = {which: censor.stage(stage) for which, stage in stored.rounds.items()}
        pages = {run.title: _page_of(run.id) for run in stored.runs}
        entrants = [entrant for stage in self._rounds.values() for entrant in stage.entrants]
        self._pages = {entrant.id: pages.get(entrant.name, _ROUNDS) for entrant in entrants}
        self._revision_games = dict(self._read_revision_games())
        self._round_games = [
            game
            for which, stage in self._rounds.items()
            for game in stage_games(stage, self._pages, which.replace("_", "-"), ROUND_TITLES[which])
        ]
        self.games = [game for games in self._revision_games.values() for game in games] + self._round_games
        designs = sum(map(len, stored.revisions.values()))
        self.other_bytes = _FIGURES_BYTES + designs * PICTURE_BYTES + len(stored.runs) * MODEL_BYTES

    def site(self, pool: Pool, control: Control) -> Site:
        study = self._stored.study
        measure_study(self._store, study.id, pool, control)
        data = public_study(study_data_of(self._store, self._stored))
        rounds = [("Rounds", _ROUNDS), ("Games", GAMES)] if self._rounds else []
        pages = [("Results", "index.html"), ("Figures", FIGURES), ("Runs", _RUNS), ("Zoo", ZOO), ("Key", KEY), *rounds]
        site = Site(Masthead(study.name, tuple(pages)), self._privacy)
        omitted = {KEY_ANALYSIS.name, REVISION_STRIP}  # They have pages of their own.
        if self._privacy.aliases:
            omitted.add(MODELS)
        shown = [site.add_analysis(each, data) for each in for_export(data) if each.name not in omitted]
        headlines = [each for each in shown if each.name in _HEADLINES and each.result.rows]
        site.add_page("index.html", "study", data=data, headlines=headlines, games=self._round_games)
        site.add_page(FIGURES, "figures", analyses=shown)
        self._add_runs(site, data)
        self._add_zoo(site, data)
        if self._rounds:
            self._add_rounds(site)
        return site

    def _read_revision_games(self) -> Iterator[tuple[tuple[int, int], list[SiteGame]]]:
        """By run and revision, its qualification and sparring games."""
        ids = [each.game for games in self._stored.games.values() for each in games]
        sql = "SELECT id, seed, winner, reason, ticks FROM games WHERE id IN (SELECT value FROM json_each(?))"
        results = {game: rest for game, *rest in self._store.rows(sql, json.dumps(ids))}
        for (run, revision), games in self._stored.games.items():
            listed = []
            for number, each in enumerate((each for each in games if each.game in results), 1):
                seed, winner, reason, ticks = results[each.game]
                red = Player(each.red, f"{_page_of(run)}#revision-{revision}")
                page, where = f"games/run-{run}-{revision}-{number}.html", f"Run {run}, revision {revision}"
                outcome = {"winner": winner, "ending": ENDINGS[reason], "ticks": ticks, "stored": each.game}
                listed.append(
                    SiteGame(page, f"Game {number}", _REVISIONS, where, seed, red, Player(each.blue), **outcome)
                )
            yield (run, revision), listed

    def _add_runs(self, site: Site, data: StudyData) -> None:
        designs, games, cards = defaultdict(list), games_by_page(self._round_games), []
        for design in data.census.designs:
            designs[design["run"]].append(design)
        for run in data.results.tables["runs"]:
            number, title = run["run"], run_title(data, run)
            revisions = list(self._revision_views(number, designs[number]))
            artifact = next((each for each in revisions if each.design["is_artifact"]), None)
            digest, traits = (artifact.design["digest"], traits_in(artifact.design)) if artifact else (None, [])
            site.add_models([digest])
            transcript = ""
            if site.privacy.includes(TRANSCRIPTS):
                transcript = site.add_transcript(self._store, number, self._stored.stored_ids[number])
            site.add_page(
                _page_of(number),
                "run",
                title=title,
                run=run,
                artifact=artifact,
                traits=[TRAITS[trait].title for trait in traits],
                revisions=revisions,
                games=games[_page_of(number)],
                transcript=transcript,
            )
            rating = "" if run["elo"] is None else f"Elo\xa0{run['elo']:.0f}"
            detail = " · ".join(filter(None, [run["artifact"] or "No artifact", rating]))
            cards.append(Card(title, _page_of(number), digest, detail, ()))
        site.add_page(_RUNS, "zoo", title="Runs", cards=cards, filters=(), traits=TRAITS, note="")

    def _revision_views(self, run: int, designs: list[Row]) -> Iterator[RevisionView]:
        last = None
        for design, revision in zip(designs, self._stored.revisions[run], strict=False):
            bot = revision.bot
            changes = changes_between(*last, design, bot) if last and bot else ""
            last = (design, bot) if bot else last
            texts = sources_of(bot) if self._privacy.includes(SOURCE) else {}
            if revision.feedback and self._privacy.includes(LOGS):
                texts["The feedback that the model got"] = revision.feedback
            yield RevisionView(
                design,
                revision,
                fate=FATES[design["fate"]],
                changes=changes,
                notes=DesignNotes(*self._scrubber.value(astuple(revision.notes))),
                rationale=self._scrubber.text(revision.rationale),
                games=self._revision_games[run, revision.number],
                texts=self._scrubber.value(texts),
            )

    def _add_zoo(self, site: Site, data: StudyData) -> None:
        places = {row["run"]: place for place, row in enumerate(data.results.tables["runs"])}
        built = [design for design in data.census.designs if design["digest"]]
        built.sort(key=lambda design: (not design["is_artifact"], places[design["run"]]))
        cards = [
            Card(
                design["name"],
                f"{_page_of(design['run'])}#revision-{design['revision']}",
                design["digest"],
                f"{run_title(data, design)}, revision\xa0{design['revision']}",
                traits_in(design),
                [design["fate"], *(["artifact"] if design["is_artifact"] else [])],
            )
            for design in built
        ]
        add_zoo(site, "The zoo", cards, data.census, {"artifact": "Artifact", "qualified": FATES["qualified"]})

    def _add_rounds(self, site: Site) -> None:
        summaries = {
            ROUND_TITLES[which]: Summary(stage, is_finished(self._store, stage))
            for which, stage in self._rounds.items()
        }

        @cache
        def links() -> dict[str, Links]:
            digests = (entrant.bot for stage in self._rounds.values() for entrant in stage.entrants)
            return {"links": Links(self._pages, pictures_of(site, digests), _ROUNDS)}

        site.add_page(_ROUNDS, "rounds", links, summaries=summaries)
        site.add_page(GAMES, "games", games=self._round_games)


def _page_of(run: int) -> str:
    return f"runs/{run}.html"
