import pytest

from engine.tasks.task import Task
from harnesses.llm.conversation import Reply
from harnesses.policy.contract import MeasuredAttempt, PolicyAttempt
from harnesses.policy.lessons import collect_lessons
from tests.harnesses.design.memory_run import MemoryRun
from tests.support.policy_replies import call, lesson

TASK = Task("walk", "Walk", "solo", "ours", seeds=30)
MEASURED = [
    MeasuredAttempt(PolicyAttempt(number, number, "Why.", f"GAIN = {gain}\n", "", ""), score)
    for number, gain, score in [(1, 1, 2.5), (2, 2, 7.0), (3, 3, None), (4, 1, 2.5)]
]


def collected(reply, measured=MEASURED):
    return collect_lessons(MemoryRun([reply]), TASK, measured, 1)


def test_a_lesson_cites_our_diff_and_our_scores():
    (found,) = collected(lesson("Push harder.", scope="GLOBAL") * 2)
    assert (found.advice, found.task, found.scoped) == ("Push harder.", "walk", False)
    assert "-GAIN = 1\n+GAIN = 2" in found.diff
    assert "from 2.5 to 7" in found.text


@pytest.mark.parametrize(
    "reply",
    [
        lesson(after=3),
        lesson(after=4),
        lesson(after=9),
        lesson(before=2, after=1),
        lesson(" "),
        call("propose_lesson", advice="Trust me.", before=1, after=2, score_after=1000),
        '{"tool": oops}',
        Reply("No.", "refused"),
    ],
)
def test_what_cites_no_measured_change_is_dropped(reply):
    assert collected(reply) == []


def test_no_call_is_made_without_two_different_measured_policies():
    assert collected(AssertionError(), [MEASURED[0], *MEASURED[2:]]) == []


def test_measurement_seeds_are_kept_out_of_a_lesson():
    first, second = TASK.measurement.first(2)
    (found,) = collected(lesson(f"Use gain 12 on seeds {first},{second} and {second:,}."))
    assert found.advice == "Use gain 12 on seeds …,… and …."
