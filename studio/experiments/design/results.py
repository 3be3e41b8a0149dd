"""A study's results, as tables. They can be read at any time, and fill in as the study goes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from statistics import fmean
from typing import Any, NamedTuple

from engine.bot import Bot
from engine.tournament.ratings import Rating
from harnesses.design.contract import Revision
from studio.experiments.common.calls import Spending, endings
from studio.experiments.common.left_out import LeftOut, left_out_notes
from studio.experiments.common.plans import stated_output_cap
from studio.experiments.design import scripted
from studio.experiments.design.advancement import ADVANCING
from studio.experiments.design.outcome import artifact_among, failure_of, lost_turns, options_document
from studio.experiments.design.plans import stored_harness
from studio.experiments.design.revisions import RevisionGame, revisions_with_games
from studio.experiments.design.runs import RunRecord, list_runs
from studio.experiments.design.studies import CHAMPIONS, ROUND_TITLES, TOP_THREE, Study, get_study
from studio.experiments.design.traits import Traits, traits_of
from studio.store.database import Store
from studio.tournaments.records import get_tournament
from studio.tournaments.stage import RATED_STATES, Stage, read_stage
from studio.tournaments.standings import standings
from studio.util.formatting import counted

Row = dict[str, Any]

_WHO = ("model", "harness")
_RATING = ("elo", "low", "high", "games")
_COST = ("cost_usd", "tokens", "estimated")
_RATES = ("valid_rate", "qualified_rate")
_QUALIFIED = ("runs", "qualified_runs", "designs", "qualification_rate")
_NEARLY_ALL = 0.8
_INVALID_SCORE = -1.0
# Each table's title and columns. In a study with arms, `arm` follows `harness`.
TABLES = {
    "champions": ("Champion Round", ("place", *_WHO, "run", "artifact", *_RATING)),
    "cells": ("By model and harness", (*_WHO, "mean_elo", "best_elo", *_QUALIFIED, *_COST)),
    "runs": ("Runs", ("run", *_WHO, "repeat", "state", "artifact", "qualified", *_RATING, *_COST, "reason")),
    "failures": ("Reasons for failing", (*_WHO, "reason", "designs")),
    "progress": ("Progress over revisions", (*_WHO, "revision", "designs", *_RATES, "mean_score")),
    "traits": ("Design traits", ("run", *_WHO, "artifact", "elo", *(field.name for field in fields(Traits)))),
}


@dataclass(frozen=True)
class Results:
    """Rows for each of TABLES. None is a value that is not known. Elo is the top-three round's, but in `champions`.

    A cell's cost and tokens are the mean of its finished runs; `runs` sets each run's cost against its Elo. `estimated`
    says that some of that cost or those tokens is our estimate.
    """

    study: Study
    tables: dict[str, list[Row]]
    notes: list[str]
    left_out: Sequence[LeftOut] = ()  # the runs that the study was finished without, which no table has

    def to_json(self) -> dict[str, Any]:
        study, plan = self.study, self.study.plan
        head = {"study": study.name, "state": study.state, "reason": study.reason, **study.spent.to_json()}
        tournaments = {"top_three": study.top_three, "champions": study.champions}
        head["seeds"] = {"top_three": plan.top_three_seed, "champions": plan.champion_seed}
        head |= {"imported": bool(study.imported), "left_out": [each._asdict() for each in self.left_out]}
        if plan.arms:
            head["arms"] = [
                {"name": arm.name, "harnesses": list(arm.harnesses), "options": options_document(arm.options)}
                for arm in plan.variants
            ]
        if plan.source_hashes:
            head["harness_sha256"] = dict(plan.source_hashes)
        return head | {"cap_usd": plan.caps.usd, "tournaments": tournaments, "notes": self.notes} | self.tables


class StoredStudy(NamedTuple):
    """What a study's results are worked out from."""

    study: Study
    runs: list[RunRecord]
    revisions: dict[int, list[Revision]]  # by run
    games: dict[tuple[int, int], tuple[RevisionGame, ...]]  # by run and revision
    rounds: dict[str, Stage]  # by TOP_THREE or CHAMPIONS, once begun; only the games between the study's own bots
    left_out: list[RunRecord]  # the runs that it was finished without, which are not among `runs`
    stored_ids: dict[int, int]  # by run, its id in the store, which differs under aliases


@dataclass(frozen=True)
class _Entry:
    """A run with its revisions, and its rating in the top-three round."""

    run: RunRecord
    revisions: list[Revision]
    rating: Rating | None

    @property
    def artifact(self) -> Revision | None:
        return artifact_among(self.run, self.revisions)

    @property
    def qualified(self) -> bool:
        return self.artifact is not None and self.artifact.status == "qualified"

    def row(self) -> Row:
        run, artifact = self.run, self.artifact
        return {
            "run": run.id,
            "model": run.plan.model.name,
            "harness": run.plan.harness,
            "arm": run.plan.arm,
            "agent": run.plan.agent_label,
            "repeat": run.repeat,
            "state": run.state,
            "reason": run.reason,
            **run.spent.to_json(),
            "artifact": artifact.bot.name if artifact and artifact.bot else None,
            "qualified": self.qualified,
            **(asdict(self.rating) if self.rating else {}),
        }


def study_results(store: Store, number: int) -> Results:
    """Works out a study's tables. This compiles each artifact and resamples the ratings, so it is slow."""
    return results_of(store, read_stored_study(store, number), traits_of)


def read_stored_study(store: Store, number: int) -> StoredStudy:
    study, runs = get_study(store, number), list_runs(store, number)
    made = {run.id: revisions_with_games(store, run.id) for run in runs}
    titles, names = {run.title for run in runs}, {TOP_THREE: study.top_three, CHAMPIONS: study.champions}
    tournaments = {which: get_tournament(store, name) for which, name in names.items() if name}
    return StoredStudy(
        study,
        runs,
        revisions={run: [revision for revision, _ in pairs] for run, pairs in made.items()},
        games={(run, revision.number): games for run, pairs in made.items() for revision, games in pairs},
        rounds={which: read_stage(store, tournament).among(titles) for which, tournament in tournaments.items()},
        left_out=[run for run in list_runs(store, number, left_out_too=True) if run.left_out] if study.left_out else [],
        stored_ids={run.id: run.id for run in runs},
    )


def results_of(store: Store, stored: StoredStudy, measure: Callable[[Bot], Traits | None]) -> Results:
    study, titles = stored.study, {run.title for run in stored.runs}
    ratings, notes = _ratings(stored.rounds.get(TOP_THREE), titles)
    finals, final_notes = _ratings(stored.rounds.get(CHAMPIONS), titles)
    entries = [_Entry(run, stored.revisions[run.id], ratings.get(run.title)) for run in stored.runs]
    entries.sort(key=lambda entry: _best_first(entry.rating.elo if entry.rating else None))
    cells = defaultdict(list)
    for entry in entries:
        cells[entry.run.plan.model.name, entry.run.plan.job].append(entry)
    by_title = {entry.run.title: entry for entry in entries}
    rated = [rating for rating in finals.values() if rating.games]
    elos = [rating.elo for rating in rated]  # Equal ratings share a place.
    tables = {
        "champions": [by_title[each.name].row() | asdict(each) | {"place": elos.index(each.elo) + 1} for each in rated],
        "cells": sorted(map(_cell, cells.values()), key=lambda row: _best_first(row["mean_elo"])),
        "runs": [entry.row() for entry in entries],
        "failures": [row for cell in cells.values() for row in _failures(store, cell, stored.stored_ids)],
        "progress": [row for cell in cells.values() for row in _progress(cell)],
        "traits": [row for entry in entries if (row := _traits(entry, measure))],
    }
    columns = {name: table_columns(study, name) for name in TABLES}
    shown = {name: [{key: row.get(key) for key in columns[name]} for row in rows] for name, rows in tables.items()}
    by_round = {TOP_THREE: [*_field_notes(cells.values()), *notes] if ratings else notes, CHAMPIONS: final_notes}
    remarks = [f"{ROUND_TITLES[which]}: {note}" for which, said in by_round.items() for note in said]
    left_out = [LeftOut(run.id, run.plan.model.name, run.plan.job, run.repeat, run.reason) for run in stored.left_out]
    origin = [study.imported] if study.imported else []
    origin += [scripted.NOTE] if any(map(scripted.is_scripted, study.plan.models)) else []
    on_runs = [*_cap_notes(stored.runs), *left_out_notes(left_out)]
    return Results(study, shown, [*origin, *_notes(study), *on_runs, *remarks], left_out)


def table_columns(study: Study, table: str) -> tuple[str, ...]:
    """The columns that one of TABLES has in this study."""
    columns = TABLES[table][1]
    after = columns.index("harness") + 1
    added = (name for name in ("agent", "arm") if name not in unused_columns(study))
    return (*columns[:after], *added, *columns[after:])


def unused_columns(study: Study) -> list[str]:
    """Those of `agent` and `arm` that would be empty in every row of this study."""
    used = {"agent": any(arm.options.agent for arm in study.plan.variants), "arm": study.plan.arms}
    return [name for name, needed in used.items() if not needed]


def _ratings(played: Stage | None, titles: Collection[str]) -> tuple[dict[str, Rating], list[str]]:
    if played is None:
        return {}, []
    table, guests = standings(played), sum(entrant.name not in titles for entrant in played.entrants)
    left_out = [f"This leaves out the games of {counted(guests, 'bot')} added since."] if guests else []
    return {row.rating.name: row.rating for row in table.rows}, [*_crash_notes(played), *table.notes, *left_out]


def _crash_notes(played: Stage) -> list[str]:
    endings = [game.reason for game in played.games if game.state in RATED_STATES]
    crashes = endings.count("forfeit_crash")
    if not crashes or crashes < _NEARLY_ALL * len(endings):
        return []
    return [
        f"{crashes:,} of {len(endings):,} games ended in a controller error, so the ratings show whose controller "
        "fails last, not whose bot fights best."
    ]


def _field_notes(cells: Collection[list[_Entry]]) -> list[str]:
    """Notes on the cells that have more qualified artifacts than may go forward."""
    notes = []
    if behind := sum(entry.qualified and not entry.rating for cell in cells for entry in cell):
        notes.append(f"Better repeats went forward, which leaves {counted(behind, 'qualified artifact')} with no Elo.")
    if any(sum(entry.rating is not None for entry in cell) > ADVANCING for cell in cells):
        notes.append("Over three repeats of a model and harness played. Run the study again to keep the best three.")
    return notes


def _notes(study: Study) -> list[str]:
    """Notes on the study as a whole. They lead `Results.notes`, which every view and export of it shows."""
    if study.state != "finished":
        return ["Provisional: the study has not finished."]
    if not study.top_three:
        return ["Fewer than two runs have a qualified artifact, so there are no ratings."]
    return [] if study.champions else ["Only one model has a qualified artifact, so there is no Champion Round."]


def _cap_notes(runs: Iterable[RunRecord]) -> list[str]:
    caps = defaultdict(set)
    for run in runs:
        caps[run.plan.model.name].add(stated_output_cap(run.plan.model.settings))
    changed = {name: ", ".join(sorted(own)) for name, own in caps.items() if len(own) > 1}
    return [f"The runs of {name} had different output caps: {own}." for name, own in changed.items()]


def _cell(entries: list[_Entry]) -> Row:
    elos = [entry.rating.elo for entry in entries if entry.rating and entry.rating.elo is not None]
    designs = [design for entry in entries for design in entry.revisions]
    spent: list[Spending] = [entry.run.spent for entry in entries if entry.run.state == "finished"]
    costs = [each.usd for each in spent if each.usd is not None]
    return entries[0].row() | {
        "mean_elo": _mean(elos),
        "best_elo": max(elos, default=None),
        "runs": len(entries),
        "qualified_runs": sum(entry.qualified for entry in entries),
        "designs": len(designs),
        "qualification_rate": _mean(design.status == "qualified" for design in designs),
        "cost_usd": _mean(costs) if len(costs) == len(spent) else None,
        "tokens": round(fmean(each.tokens for each in spent)) if spent else None,
        "estimated": any(each.estimated for each in spent),
    }


def _failures(store: Store, entries: list[_Entry], stored_ids: dict[int, int]) -> list[Row]:
    counts = Counter(reason for entry in entries for design in entry.revisions if (reason := failure_of(design)))
    if stored_harness(entries[0].run.plan.harness).counts_turns:
        counts.update(reason for entry in entries for reason in lost_turns(endings(store, stored_ids[entry.run.id])))
    return [entries[0].row() | {"reason": reason, "designs": count} for reason, count in counts.most_common()]


def _progress(entries: list[_Entry]) -> list[Row]:
    by_place = defaultdict(list)
    for entry in entries:
        for place, design in enumerate(entry.revisions, 1):
            by_place[place].append(design)
    return [
        {
            **entries[0].row(),
            "revision": place,
            "designs": len(designs),
            "valid_rate": _mean(design.status in ("qualified", "unqualified") for design in designs),
            "qualified_rate": _mean(design.status == "qualified" for design in designs),
            "mean_score": _mean(score for score in map(_score, designs) if score is not None),
        }
        for place, designs in by_place.items()
    ]


def _score(design: Revision) -> float | None:
    """A reply with no bot scores as an invalid bot does, or else a model would gain by sending none."""
    return design.score if design.bot else _INVALID_SCORE


def _traits(entry: _Entry, measure: Callable[[Bot], Traits | None]) -> Row | None:
    artifact = entry.artifact
    traits = measure(artifact.bot) if artifact and artifact.bot else None
    return entry.row() | asdict(traits) if traits else None


def _mean(values: Iterable[float]) -> float | None:
    known = list(values)
    return fmean(known) if known else None


def _best_first(elo: float | None) -> tuple[bool, float]:
    return elo is None, -(elo or 0)
