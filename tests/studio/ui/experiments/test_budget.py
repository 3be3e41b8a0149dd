from studio.experiments.common.plans import Caps
from studio.experiments.design.creation import create_study
from studio.experiments.design.plans import StudyPlan
from studio.experiments.resumption import plan_resumption
from studio.ui.experiments.resume_dialog import ResumeDialog


def test_a_studys_cap_follows_its_runs_caps_until_it_has_its_own(qtbot, store, model_server):
    key = create_study(
        store, StudyPlan(name="trial", models=(model_server.model(),), harnesses=("sh",), run_caps=Caps(1))
    )
    resumption = plan_resumption(store, key)
    qtbot.addWidget(dialog := ResumeDialog(None, resumption.experiment, resumption))
    dialog.budget.run.setValue(2)
    assert (dialog.budget.total.value(), dialog.resumption.plan.caps.usd) == (6, 6)
    dialog.budget.total.setValue(4)
    dialog.budget.run.setValue(3)
    assert (dialog.budget.total.value(), dialog.resumption.plan.caps.usd) == (4, 4)
    assert "Cap: $4.00 for the study, and $3.00 a run." in dialog.estimate.text()
