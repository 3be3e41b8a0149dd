import json

import pytest

from engine.robot.files import load_bot
from engine.tasks.statistics.scores import ScoredRun
from harnesses.design.contract import Options
from harnesses.llm.files import Model
from harnesses.policy.contract import Stop, Terms
from studio.experiments.design.plans import RunPlan
from studio.experiments.design.runs import create_run, get_run
from studio.experiments.policy.creation import launch
from studio.experiments.policy.launches import get_launch
from studio.experiments.policy.plans import LaunchPlan
from studio.util.stored_json import from_json

MODEL = Model("ada", {"model": "openai/gpt-5.5", "temperature": 1})


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"reason": "Done \ud800", "why": "rail"}, Stop("rail", "Done \ud800", 0)),
        ({"floor": 0.1, "attempts": [None], "task": "t", "author": "a", "run": 1}, ScoredRun(1, "a", "t", [None], 0.1)),
    ],
)
def test_an_unknown_field_is_ignored_and_a_missing_one_gets_its_default(fields, expected):
    assert from_json(type(expected), json.dumps({"added_later": [1]} | fields)) == expected


def test_stored_plans_outlast_added_and_missing_fields(store):
    options = Options(start=load_bot("pusher"), sparring=(load_bot("block"),))
    run = create_run(store, run_plan := RunPlan("vgh", MODEL, options))
    store.write("UPDATE runs SET plan = json_set(json_remove(plan, '$.caps', '$.options.calls'), '$.options.arm', 1)")
    assert get_run(store, run).plan == run_plan

    key = launch(store, plan := LaunchPlan(models=(MODEL,), tasks=("kuhn-poker",), terms=Terms(attempts=2)))
    store.write("UPDATE launches SET plan = json_set(json_remove(plan, '$.run_caps', '$.terms.tokens'), '$.arms', 1)")
    assert get_launch(store, key.id).plan == plan


def test_identities_are_those_of_format_5_even_after_being_stored(store):
    run_plan = RunPlan("vgh", MODEL, Options(calls=2, ledger=True))
    assert get_run(store, create_run(store, run_plan)).plan.identity == run_plan.identity
    assert run_plan.identity == "0bf391b78dbe19744cc9d33579e5e6fee16de80a4f7ae2f7d8352d60acd9fd0a"
    plan = LaunchPlan(models=(MODEL,), tasks=("kuhn-poker",))
    assert get_launch(store, launch(store, plan).id).plan.identity == plan.identity
    assert plan.identity == "26676bae08cddc58f5fc77dc42f062e506c033315424ceaaa5e5c515b923413f"
