from dataclasses import replace

from engine.tasks.catalogue import find_task, tasks

# Scores that users have stored compare only under the same tag. Change one here only on purpose.
TAGS = {
    "boxing": "ed9510ea1628",
    "breakout": "a0ce6a80e05e",
    "breakout-pixels": "f491a3802261",
    "ms-pacman": "61d5e5b371b9",
    "pong": "e3a0c15fb7d3",
    "pong-pixels": "3b371a1012d9",
    "seaquest": "d5b62eb10bd6",
    "ant": "7ecd67880f02",
    "half-cheetah": "b52a0cd50772",
    "hopper": "0a25212e6456",
    "humanoid": "2e14b0f19be0",
    "humanoid-standup": "ee7dbeaf4473",
    "inverted-double-pendulum": "34ddb8bb9cff",
    "reacher": "531cf54e66c6",
    "walker2d": "78f06894c50c",
    "gather": "c7dc38737e52",
    "adversarial-pursuit-predator": "b80ed7dfa8bf",
    "adversarial-pursuit-prey": "72ce93dd1426",
    "battle": "7f08bde0d233",
    "combined-arms": "948036ab32d1",
    "door-key": "c99d2b412de9",
    "dynamic-obstacles": "f3ce2e70870f",
    "four-rooms": "c8fc2761bbd2",
    "key-corridor": "96bb58376464",
    "lava-crossing": "fb2dea0d0e4d",
    "multi-room": "4f2f59d80b6f",
    "unlock-pickup": "ef3fed044ec3",
    "kuhn-poker": "3b8d1e501cf8",
    "tic-tac-toe": "bd86aeb9c8ed",
    "connect-four": "49759217f37f",
    "pursuit": "e768e5abc6e4",
    "slime-volleyball": "a0d5a1aaa774",
    "overcooked": "9ac8b1453912",
    "last-bot-standing": "6080e9aa01ce",
}


def test_no_protocol_has_changed():
    assert {name: task.tag for name, task in tasks().items() if not task.unavailable} == TAGS


def test_a_tag_follows_the_protocol_and_not_the_briefs_wording():
    task = find_task("hopper")
    assert replace(task, brief="Other words.", title="Other").tag == task.tag
    assert replace(task, seeds=task.seeds + 1).tag != task.tag
