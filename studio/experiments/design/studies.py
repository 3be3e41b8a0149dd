"""The stored studies, and which runs belong to them."""

from dataclasses import dataclass

from engine.errors import InputError
from studio.experiments.common.imports import require_own
from studio.experiments.common.records import Experiment, ExperimentKey, read_experiment
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.stored_plans import plan_to_json, study_plan_from_json
from studio.store.database import Store
from studio.store.locks import claimed, set_state

TOP_THREE, CHAMPIONS = "top_three", "champions"  # the columns that name a study's two tournaments
ROUND_TITLES = {TOP_THREE: "Top-three round", CHAMPIONS: "Champion Round"}


@dataclass(frozen=True)
class Study(Experiment[StudyPlan]):
    """An experiment in which models design bots, which then play two tournaments."""

    top_three: str | None  # its tournaments' names, once they exist
    champions: str | None


def save_study(store: Store, plan: StudyPlan) -> int:
    """Creates the study and its runs, or revises the one of that name.

    Runs that the plan no longer calls for are withdrawn and kept, and come back if a later plan does call for them.
    A finished run keeps its model as it was called, since the output cap may have changed since.
    """
    text = plan_to_json(store, plan)
    store.write("INSERT OR IGNORE INTO studies (name, plan) VALUES (?, ?)", plan.name, text)
    study: int = store.value("SELECT id FROM studies WHERE name = ?", plan.name)
    require_own(store, ExperimentKey("studies", study), plan.name)
    runs = [(run.repeat, plan.run_plan(run)) for run in plan.runs()]
    members = (
        "SELECT id, coalesce(json_extract(plan, '$.arm'), '') FROM runs WHERE study = ? AND NOT withdrawn ORDER BY id"
    )
    with claimed(store, "studies", study, f"The study '{plan.name}'"), store.transaction():
        before, old = store.rows(members, study), get_study(store, study).plan
        store.write("UPDATE studies SET plan = ? WHERE id = ?", text, study)
        store.write("UPDATE runs SET withdrawn = 1 WHERE study = ?", study)
        store.write_many(
            "INSERT INTO runs (study, identity, repeat, plan) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (study, identity, repeat) DO UPDATE SET withdrawn = 0, plan = iif(state = 'finished', "
            "json_set(excluded.plan, '$.model', json_extract(plan, '$.model')), excluded.plan)",
            [(study, run.identity, repeat, plan_to_json(store, run)) for repeat, run in runs],
        )
        if store.rows(members, study) != before or old.top_three_seed != plan.top_three_seed:
            store.write("UPDATE studies SET top_three = NULL, champions = NULL WHERE id = ?", study)
            set_state(store, "studies", study, "waiting")
        elif old.champion_seed != plan.champion_seed:
            store.write("UPDATE studies SET champions = NULL WHERE id = ?", study)
            set_state(store, "studies", study, "waiting")
    return study


def list_studies(store: Store) -> list[Study]:
    """All studies, oldest first."""
    return _studies(store, "1")


def get_study(store: Store, study: int) -> Study:
    return _studies(store, "id = ?", study)[0]


def find_study(store: Store, name: str) -> Study | None:
    return next(iter(_studies(store, "name = ?", name)), None)


def named_study(store: Store, name: str) -> Study:
    if study := find_study(store, name):
        return study
    names = ", ".join(each.name for each in list_studies(store)) or "none yet"
    raise InputError(f"There is no study named '{name}'. The studies are: {names}.")


def _studies(store: Store, condition: str, *parameters: object) -> list[Study]:
    sql = f"SELECT id, name, plan, top_three, champions FROM studies WHERE {condition} ORDER BY id"
    studies = []
    for study, name, text, top_three, champions in store.rows(sql, *parameters):
        record = read_experiment(store, ExperimentKey("studies", study), name, study_plan_from_json(store, name, text))
        studies.append(Study(**vars(record), top_three=top_three, champions=champions))
    return studies


def study_tournaments(store: Store) -> set[str]:
    """The names of the tournaments that are a study's rounds."""
    return {name for row in store.rows("SELECT top_three, champions FROM studies") for name in row if name}
