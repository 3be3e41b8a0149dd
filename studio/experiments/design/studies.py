"""Studies, and which runs belong to them."""

from typing import NamedTuple

from engine.errors import InputError
from studio.experiments.calls import Spending, study_spending
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.stored_plans import run_plan_to_json, study_plan_from_json, study_plan_to_json
from studio.store.database import Store
from studio.store.locks import State, claimed, set_state, true_state


class StudyRecord(NamedTuple):
    id: int
    plan: StudyPlan
    state: State
    reason: str  # why it is suspended
    top_three: str | None  # its tournaments' names, once they exist
    champions: str | None
    created: str  # UTC
    spent: Spending  # by withdrawn runs too


def save_study(store: Store, plan: StudyPlan) -> int:
    """Creates the study and its runs, or revises the one of that name.

    Runs that the plan no longer calls for are withdrawn and kept, and come back if a later plan does call for them.
    """
    text = study_plan_to_json(store, plan)
    store.write("INSERT OR IGNORE INTO studies (name, plan) VALUES (?, ?)", plan.name, text)
    study: int = store.value("SELECT id FROM studies WHERE name = ?", plan.name)
    field = "SELECT id FROM runs WHERE study = ? AND NOT withdrawn ORDER BY id"
    with claimed(store, "studies", study, f"The study '{plan.name}'"), store.transaction():
        before = store.rows(field, study)
        store.write("UPDATE studies SET plan = ? WHERE id = ?", text, study)
        store.write("UPDATE runs SET withdrawn = 1 WHERE study = ?", study)
        store.write_many(
            "INSERT INTO runs (study, identity, repeat, plan) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (study, identity, repeat) DO UPDATE SET plan = excluded.plan, withdrawn = 0",
            [(study, run.identity, repeat, run_plan_to_json(store, run)) for run, repeat in plan.runs()],
        )
        if store.rows(field, study) != before:
            store.write("UPDATE studies SET top_three = NULL, champions = NULL WHERE id = ?", study)
            set_state(store, "studies", study, "waiting")
    return study


def list_studies(store: Store) -> list[StudyRecord]:
    """Oldest first."""
    return _studies(store, "1")


def get_study(store: Store, study: int) -> StudyRecord:
    return _studies(store, "id = ?", study)[0]


def find_study(store: Store, name: str) -> StudyRecord | None:
    return next(iter(_studies(store, "name = ?", name)), None)


def named_study(store: Store, name: str) -> StudyRecord:
    if study := find_study(store, name):
        return study
    names = ", ".join(each.plan.name for each in list_studies(store)) or "none yet"
    raise InputError(f"There is no study named '{name}'. The studies are: {names}.")


def finished_runs(store: Store, study: int) -> int:
    return int(store.value("SELECT count(*) FROM runs WHERE study = ? AND NOT withdrawn AND state = 'finished'", study))


def _studies(store: Store, condition: str, *parameters: object) -> list[StudyRecord]:
    sql = f"SELECT id, name, plan, state, reason, top_three, champions, created FROM studies WHERE {condition}"
    studies = []
    for study, name, text, stored, *rest in store.rows(f"{sql} ORDER BY id", *parameters):
        plan, state = study_plan_from_json(store, name, text), true_state(store, "studies", study, stored)
        studies.append(StudyRecord._make((study, plan, state, *rest, study_spending(store, study))))
    return studies
