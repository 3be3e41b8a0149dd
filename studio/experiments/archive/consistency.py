"""Checking that the records which an archive has just brought agree with one another, and can all be read.

Playing games again proves a ranking only if they are the games that it rests on. These checks make sure of that.
"""

from studio.experiments.archive.layout import Kind
from studio.experiments.common.calls import list_calls
from studio.experiments.common.imports import imported_experiment
from studio.experiments.common.records import ExperimentKey, run_ids
from studio.experiments.design.outcome import artifact_of
from studio.experiments.design.revisions import read_history
from studio.experiments.design.runs import list_runs
from studio.experiments.design.studies import get_study
from studio.experiments.policy.launches import frozen_tasks, get_launch
from studio.experiments.policy.run_details import read_run
from studio.experiments.policy.run_times import read_run_times
from studio.experiments.queries import read_runs
from studio.experiments.repeat_record import experiment_record
from studio.store.database import Store
from studio.tournaments.entrant_records import list_entrants
from studio.tournaments.records import Tournament, get_tournament
from studio.tournaments.stage import read_stage

_MAX_SECONDS = 1e12
_TABLES = {"study": "studies", "launch": "launches", "run": "runs"}
_MISMATCHED_GAMES = """
WITH played (fixture, game) AS (
    SELECT id, game FROM fixtures WHERE tournament = ?1
    UNION ALL SELECT fixture, game FROM rulings WHERE tournament = ?1
)
SELECT 1 FROM played JOIN fixtures ON fixtures.id = fixture JOIN games ON games.id = played.game
JOIN game_details ON game_details.game = games.id
JOIN entrants AS one ON one.id = fixtures.red JOIN entrants AS other ON other.id = fixtures.blue
WHERE (games.red, games.blue, games.seed, max_t) != (one.bot, other.bot, fixtures.seed, ?2) LIMIT 1
"""


def require_consistent(store: Store, number: int, kind: Kind) -> None:
    """Raises ValueError, or whatever our readers raise, unless import `number` is one whole experiment."""
    if store.value(f"SELECT count(*) FROM {_TABLES[kind]} WHERE import = ?", number) != 1:
        raise ValueError(f"there should be one {kind}")
    key = imported_experiment(store, number)
    runs = run_ids(store, key)
    if len(runs) != store.value("SELECT count(*) FROM runs WHERE import = ?", number):
        raise ValueError(f"a run is no part of the {kind}")
    for run in runs:
        if store.value("SELECT 1 FROM calls WHERE run = ? AND ending IS NOT NULL AND reply IS NULL", run):
            raise ValueError("an answered call has no reply")
        list_calls(store, run)
        if kind == "launch":
            _require_policy_run(store, run)
        else:
            read_history(store, run)
    if kind == "launch":
        _require_planned(store, key)
        _require_times(store, runs)
    elif kind == "study":
        _require_study(store, key)
    read_runs(store, key)
    experiment_record(store, key)


def _require_policy_run(store: Store, run: int) -> None:
    record, attempts = read_run(store, run)
    if [each.files.number for each in attempts] != list(range(1, len(attempts) + 1)):
        raise ValueError("an attempt is missing")
    scores = [each.measured.score if each.measured else None for each in attempts]
    if record.result and list(record.result.attempts) != scores:
        raise ValueError("a run's scores are not those of its attempts")


def _require_times(store: Store, runs: list[int]) -> None:
    if not all(0 <= seconds < _MAX_SECONDS for times in read_run_times(store, runs).values() for seconds in times):
        raise ValueError("a run's time is out of range")


def _require_planned(store: Store, key: ExperimentKey) -> None:
    plan, frozen = get_launch(store, key.id).plan, frozen_tasks(store, key.id)
    sql = "SELECT repeat, task, author, shielded FROM policy_runs JOIN runs ON id = run WHERE launch = ?"
    planned = [(run.repeat, run.job, run.model.name, plan.terms.shielded) for run in plan.runs()]
    if sorted(store.rows(sql, key.id)) != sorted(planned) or frozen.keys() != set(plan.tasks):
        raise ValueError("the runs are not those that the launch planned")


def _require_study(store: Store, key: ExperimentKey) -> None:
    study, runs = get_study(store, key.id), list_runs(store, key.id, left_out_too=True)
    planned = [(run.repeat, run.job, run.model.name) for run in study.plan.runs()]
    if sorted((run.repeat, run.plan.job, run.plan.model.name) for run in runs) != sorted(planned):
        raise ValueError("the runs are not those that the study planned")
    artifacts = {run.title: artifact_of(store, run) for run in runs if not run.left_out}
    digests = {title: each.bot.digest for title, each in artifacts.items() if each and each.bot}
    for name in filter(None, (study.top_three, study.champions)):
        _require_round(store, get_tournament(store, name), digests)


def _require_round(store: Store, tournament: Tournament, artifacts: dict[str, str]) -> None:
    if any(entrant.bot != artifacts.get(entrant.name) for entrant in list_entrants(store, tournament)):
        raise ValueError("an entrant is not its run's artifact")
    if store.value(_MISMATCHED_GAMES, tournament.id, tournament.terms.max_t):
        raise ValueError("a round counts a game that others played")
    stage = read_stage(store, tournament)
    seeds = range(tournament.terms.first_seed, tournament.terms.first_seed + tournament.terms.seeds)
    if any(game.red == game.blue or game.seed not in seeds for game in stage.games):
        raise ValueError("a round has a game that its terms do not call for")
