from engine.sandbox.bubblewrap import View
from harnesses.agent.tool_context import Outcome, ToolContext
from harnesses.agent.turns import STEP_KEY, cut_to_fit, take_step
from harnesses.workspace.caps import Caps
from harnesses.workspace.files import Files
from tests.harnesses.design.memory_run import MemoryRun


def test_one_long_result_does_not_push_out_the_others():
    shown = cut_to_fit(["a" * 5000, "short", "b" * 900], 1005)
    assert [len(text) for text in shown] == [500, 5, 500]
    assert shown[0].endswith("[cut to fit the prompt]")


def test_a_stored_step_is_known_as_one_whatever_its_name(tmp_path):
    context = ToolContext(run := MemoryRun(), Files(tmp_path, Caps(), {}), View(), {})
    for number, name in enumerate(["evaluate", "it's", "'\"é"]):
        take_step(context, number, name, lambda: Outcome("Done"))
    assert [bool(STEP_KEY.match(key)) for _, key in run.stored] == [True] * 3
