from dataclasses import replace

import pytest

from harnesses.llm.files import Model
from studio.experiments.design.estimate import estimate_study
from studio.experiments.design.model_rows import reasoning_of
from studio.experiments.design.plans import StudyPlan
from studio.experiments.design.runs import finish_run
from studio.experiments.design.studies import save_study
from studio.experiments.design.study_data import read_study_data


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"temperature": 1}, "provider's default"),
        ({"reasoning_effort": "high"}, "high"),
        ({"extra_body": {"reasoning": {"effort": "low"}}}, "reasoning.effort: low"),
        (
            {"thinking": {"type": "enabled", "budget_tokens": 2000}},
            "thinking.type: enabled, thinking.budget_tokens: 2000",
        ),
        (
            {"extra_body": {"chat_template_kwargs": {"enable_thinking": False}}},
            "chat_template_kwargs.enable_thinking: false",
        ),
    ],
)
def test_the_reasoning_setting_is_found_however_it_is_spelled(settings, expected):
    assert reasoning_of(Model("m", {"model": "openai/odd"} | settings)) == expected


def test_a_finished_run_keeps_the_output_cap_that_it_had(store):
    low, high = (Model("ada", {"model": "openai/made-up", "max_tokens": cap}) for cap in (900, 9000))
    study = save_study(store, plan := StudyPlan(name="pilot", models=(low,), harnesses=("sh",), repeats=2))
    finish_run(store, 1, None, "")
    plan = replace(plan, models=(high,))
    assert "Finished runs of ada keep the output cap" in str(estimate_study(store, plan))
    data = read_study_data(store, save_study(store, plan))
    assert data.results.study.id == study and [row["output_cap"] for row in data.models] == [900, 9000]
    assert "The runs of ada had different output caps: max_tokens 900, max_tokens 9000." in data.results.notes
