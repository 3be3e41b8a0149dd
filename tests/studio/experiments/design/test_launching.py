import pytest

from engine.errors import InputError
from harnesses.llm.errors import BadKey
from harnesses.llm.files import load_models, presets
from studio.experiments.design.creation import create_study, plan_resumption, prepare_study
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.queries import read_jobs, read_runs, runs_of
from studio.experiments.model_library import save_model
from studio.experiments.resumption import revise


def plan(*models):
    return StudyPlan("trial", models, ("sh",), 1)


@pytest.mark.usefixtures("model_server")
def test_a_missing_key_is_reported_before_anything_is_stored(store):
    with pytest.raises(BadKey, match="needs a key"):
        prepare_study(store, plan(presets()[0]), [], [])
    assert read_jobs(store) == []


def test_a_new_study_never_revises_an_old_one_of_the_same_name(store, model_server):
    create_study(store, plan(model_server.model()))
    with pytest.raises(InputError, match="already a study named 'trial'"):
        create_study(store, plan(model_server.model("anthropic")))


def test_an_unknown_price_is_unknown_before_the_first_call(store, model_server):
    key = create_study(store, plan(model_server.model(), model_server.model(name="odd", model="openai/odd")))
    assert [run.spent.usd for run in read_runs(store, key)] == [0, None]
    assert read_jobs(store)[0].spent.usd is None


def test_resuming_takes_a_models_new_timeout_but_not_its_new_settings(store, model_server):
    key = create_study(store, plan(first := model_server.model()))
    save_model(patient := model_server.model(timeout=9), replace=True)
    assert plan_resumption(store, key).plan.models == (patient,)
    save_model(model_server.model(temperature=0.1), replace=True)
    assert plan_resumption(store, key).plan.models == (first,)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_resuming_takes_a_lower_output_cap_and_keeps_the_runs(store, model_server, tmp_path, elsewhere):
    def saved(cap):
        if elsewhere:
            return load_models(model_server.model_file(tmp_path, max_tokens=cap))[0]
        return save_model(model_server.model(max_tokens=cap), replace=True)

    key = create_study(store, plan(saved(9000)))
    (before,) = read_runs(store, key)
    lower = saved(2000)
    revise(store, key, plan_resumption(store, key).plan)
    (after,) = runs_of(store, key)
    assert (after.id, after.plan.model) == (before.id, lower)
