import pytest

from engine.errors import InputError
from studio.experiments.design.study_file import read_study


def write_study(folder, text):
    (folder / "pilot.yaml").write_text(text)
    return folder / "pilot.yaml"


def test_a_study_file_gives_each_harness_the_options_that_it_takes(tmp_path):
    text = "models: [gpt-5.5, kimi-k3]\nharnesses: [SH, vgh, dlh]\nledger: yes\nfrom: pusher\nspar: [block]\nseconds: 2"
    plan = read_study(write_study(tmp_path, text))
    assert (plan.name, plan.size, plan.caps.usd) == ("pilot", 18, 450)
    options = {run.job: plan.run_plan(run).options for run in plan.runs()}
    taken = {kind: (each.ledger, bool(each.start), len(each.sparring), each.max_t) for kind, each in options.items()}
    assert taken == {"sh": (False, False, 0, 200), "vgh": (True, True, 1, 200), "dlh": (False, False, 1, 200)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeats: 2", "models is missing"),
        ("models: gpt-5.5\nrepeat: 2", "no key 'repeat'.*'repeats'"),
        ("models: gpt-5.5\ncap_usd: $50", "cap_usd must be a number"),
        ("models: gpt-5.5\ncap_usd:", "cap_usd has no value"),
        ("models: gpt-5.5\ncalls: 2.5", "calls must be a whole number"),
        ("models: gpt-5.5\nharnesses: [sh, lab]", "harnesses: There is no harness 'lab'"),
        ("models: [gpt-5.5, gpt-5.5]", "gpt-5.5 twice"),
        ("models: [gone.yaml]", "models: Cannot read"),
        ("models: [~nobody-at-all/model.yaml]", "models: Cannot read"),
        ("models:\n- model: openai/gpt-5.5", "models: give a name or a path"),
        ("models: gpt-5.5\n  calls: 2", "line 2"),
    ],
)
def test_a_mistake_in_a_study_file_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=f"pilot.yaml.*{message}"):
        read_study(write_study(tmp_path, text))
