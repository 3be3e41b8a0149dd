import pytest

from studio.bots.body.controller_commands import with_motors
from studio.bots.body.motor_watch import MotorWatch

BODIES = [
    'return {"left": 1, "right": 2}',
    'return {\n        "left": 1,  # é\n        "right": 2,  # last\n    }',
    'return {"left": 1,\n            "right": 2  # last\n    }',
    'return {("left"): (1), "right": (1 +\n 1)}',
    'return {"left": next(counter), "right": next(counter)}',
    "return dict(left=next(counter), right=2)",
    'commands = {"left": 1}\n    return {**commands, "right": 2}',
    'def two():\n        return 2\n    m = {"left": 1, "right": two()}\n    if obs:\n        return m\n    return m',
]


def controller(body):
    return f"counter = iter(range(1, 9))\ndef policy_step(obs):\n    {body}\n"


def commands(text):
    exec(text, namespace := {})
    return namespace["policy_step"]({})


@pytest.mark.parametrize("body", BODIES)
def test_new_motors_are_commanded_like_their_models_and_nothing_runs_twice(body):
    mended = with_motors(controller(body), {"rear": "right", 'a"b': None}, [])
    assert commands(mended) == {"left": 1, "right": 2, "rear": 2, 'a"b': 0}
    assert mended.count("#") == body.count("#")


@pytest.mark.parametrize("body", BODIES)
def test_a_renamed_motor_keeps_its_command_or_no_edit_is_offered(body):
    mended = with_motors(controller(body), {"port": "left"}, ["left"])
    assert mended or body != BODIES[0]
    assert mended is None or commands(mended) == {"port": 1, "right": 2}


@pytest.mark.parametrize("text", ["def policy_step(", "policy_step = print", controller("return [1, 2]")])
def test_no_edit_is_offered_for_a_controller_that_cannot_be_followed(text):
    assert with_motors(text, {"lift": None}, []) is None


def test_the_offer_follows_copies_of_copies_and_ends_once_the_controller_names_the_motors():
    watch, motors = MotorWatch(["left", "right"]), ["left", "right", "b", "c"]
    watch.learn({"b": "right"})
    watch.learn({"c": "b"})
    mended = watch.needed_update(motors, controller(BODIES[0])).controller
    assert commands(mended) == {"left": 1, "right": 2, "b": 2, "c": 2}
    assert watch.needed_update(motors, mended) is None
