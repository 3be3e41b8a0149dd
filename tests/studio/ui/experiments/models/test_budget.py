from studio.experiments.design.creation import create_study, plan_resumption
from studio.experiments.design.plans import Caps, StudyPlan
from studio.experiments.design.queries import read_jobs
from studio.ui.experiments.budget import ResumeDialog


def test_a_studys_cap_follows_its_runs_caps_until_it_has_its_own(qtbot, store, model_server):
    key = create_study(store, StudyPlan("trial", (model_server.model(),), ("sh",), 3, run_caps=Caps(1)))
    qtbot.addWidget(dialog := ResumeDialog(None, read_jobs(store)[0], plan_resumption(store, key)))
    dialog.budget.run.setValue(2)
    assert (dialog.budget.study.value(), dialog.resumption.plan.caps.usd) == (6, 6)
    dialog.budget.study.setValue(4)
    dialog.budget.run.setValue(3)
    assert (dialog.budget.study.value(), dialog.resumption.plan.caps.usd) == (4, 4)
    assert "Cap: $4.00 for the study, and $3.00 a run." in dialog.estimate.text()
