"""The census's traits, and the rule for each in words. The code and the words use the same numbers."""

import math
from typing import Literal, NamedTuple

# Metres, seconds, newtons and radians.
LEVEL = math.radians(30)  # how far from level, upright or crosswise an axis may be and still count as such
BALANCE = 1 / 3  # how far a wheel's or spinner's centre of mass may be from its axis, as a share of its radius
WHEEL_CLEARANCE, WHEEL_UNEVENNESS, WHEEL_TRACK, TYRE_CLEARANCE = 0.05, 0.025, 0.05, 0.15
LIP_HEIGHT, MIN_LIFT, NEAR_OUTLINE = 0.10, 0.05, 0.10
FLIP_ANGLE, FLIP_SECONDS = math.radians(50), 0.2
SPINNER_REACH = 0.7
JAW_TRAVEL = math.radians(100)
WEIGHT_SHARE = 0.05
STRIKE_TRAVEL, STRIKE_FORCE = 0.2, 100.0
OFF_CENTRE = 0.15
WEDGE_LIP, WEDGE_RUN, WEDGE_WIDTH, WEDGE_SLOPES = 0.07, 0.12, 0.10, (math.radians(5), math.radians(42))
SKIRT_HEIGHT, SKIRT_COVER = 0.08, 0.75
DOME_DROP = 0.10

HARDWARE_KEYS = ("opponent_robot", "opponent_actuator_velocity")
TIMER_KEYS = ("my_inactivity_timer", "opponent_inactivity_timer")
ATTITUDE_KEYS = ("my_roll", "is_tipping")

LABELS = "rule-based"
NOTE = (
    "The labels are rule-based. They follow from geometry, joints and motors, never from the names of parts. On "
    "24 model-labelled bots that the rules were not tuned on, they found 37 of 39 shapes and added none."
)


class Trait(NamedTuple):
    """Something that a design has or lacks. `kind` tells a counted part from a classified shape and from code."""

    kind: Literal["count", "shape", "controller"]
    title: str
    question: str
    rule: str


def _cm(metres: float) -> str:
    return f"{metres * 100:g} cm"


def _degrees(angle: float) -> str:
    return f"{math.degrees(angle):.0f}°"


def _either(keys: tuple[str, ...]) -> str:
    return " or ".join(f"`{key}`" for key in keys)


TERMS = (
    "A body is measured level, with its joints as written. Its ends lie along the way that its wheels roll. A part is "
    "powered if a motor moves its joint, directly or by a tendon or linkage. It is balanced if its centre of mass is "
    f"within {BALANCE:.0%} of its radius from its axis. An axis is level, upright or crosswise to within "
    f"{_degrees(LEVEL)}. The outline is the rectangle around the wheels and all that is unpowered, seen from above. A "
    "powered part gets the first label that fits, in the order listed, and steering and legs get none."
)

TRAITS = {
    "wheels": Trait(
        "count",
        "Wheels",
        "Does it have wheels?",
        "Balanced parts that turn without limit on a level hinge or a ball joint. The lowest comes within "
        f"{_cm(WHEEL_CLEARANCE)} of the body's lowest point, and the others within {_cm(WHEEL_UNEVENNESS)} of that "
        f"one. One with a rubber geom need only come within {_cm(TYRE_CLEARANCE)} of the lowest point. A powered "
        "pair on one crosswise axis that reaches the body's lower half also counts: if it is the lowest, and the body "
        "has no driven wheel or only one wheel; or if it is made of a wheel's materials, and is within "
        f"{_cm(WHEEL_TRACK)} of that wheel's track and {_cm(TYRE_CLEARANCE)} of its height.",
    ),
    "meshes": Trait("count", "Meshes", "Does it use a mesh?", "Mesh assets that a geom uses."),
    "tendons": Trait("count", "Tendons", "Does it have a tendon?", "Fixed and spatial tendons."),
    "springs": Trait("count", "Springs", "Does it have a spring?", "Joints and tendons with a stiffness above 0."),
    "ball_joints": Trait("count", "Ball joints", "Does it have a ball joint?", "Joints of type ball."),
    "slide_joints": Trait("count", "Slide joints", "Does it have a slide joint?", "Joints of type slide."),
    "spinner": Trait(
        "shape",
        "Spinner or drum",
        "Does it have a spinner or drum?",
        "A powered, balanced part that turns without limit, is no wheel, and reaches at least "
        f"{SPINNER_REACH:.0%} of the way from the middle to the outline.",
    ),
    "flipper": Trait(
        "shape",
        "Flipper",
        "Does it have a flipper?",
        f"A powered part on a level hinge that rests within {_cm(LIP_HEIGHT)} of the floor and {_cm(NEAR_OUTLINE)} of "
        f"the outline or beyond it, and that its motors can raise by {_degrees(FLIP_ANGLE)} in {FLIP_SECONDS} s.",
    ),
    "scoop": Trait(
        "shape",
        "Powered scoop or plow",
        "Does it have a powered scoop or plow?",
        "A powered part on a level hinge or an upright slide that rests where a flipper does, and can rise by "
        f"{_cm(MIN_LIFT)}. Lifting forks count.",
    ),
    "clamp": Trait(
        "shape",
        "Clamp",
        "Does it have a clamp?",
        "Two powered jaws at the left and right of one end, on upright hinges or crosswise slides. Or one powered jaw "
        f"that swings by less than {_degrees(JAW_TRAVEL)} above a wedge, scoop or flipper.",
    ),
    "movable_weight": Trait(
        "shape",
        "Movable weight",
        "Does it have a movable weight?",
        f"A powered part with at least {WEIGHT_SHARE:.0%} of the mass, which never passes the outline by more than "
        f"{_cm(NEAR_OUTLINE)}, and stays that far short of the lip of a wedge, scoop or flipper. A flywheel counts.",
    ),
    "striker": Trait(
        "shape",
        "Hammer or ram",
        "Does it have a hammer or ram?",
        f"Any other powered part that comes within {_cm(NEAR_OUTLINE)} of the outline, and whose tip travels "
        f"{_cm(STRIKE_TRAVEL)} with a force of {STRIKE_FORCE:g} N.",
    ),
    "wedge": Trait(
        "shape",
        "Unpowered wedge",
        "Does it have an unpowered wedge?",
        f"An unpowered surface at an end, {_cm(WEDGE_WIDTH)} wide in all, that starts within {_cm(WEDGE_LIP)} of the "
        f"floor and rises at {_degrees(WEDGE_SLOPES[0])} to {_degrees(WEDGE_SLOPES[1])} for {_cm(WEDGE_RUN)}.",
    ),
    "both_ends": Trait(
        "shape",
        "Weapons at both ends",
        "Does it have weapons at both ends?",
        "Each end has a wedge, spinner, flipper, scoop, clamp, hammer or ram of its own. A spinner in the middle is "
        "at neither end.",
    ),
    "skirt": Trait(
        "shape",
        "Skirt",
        "Does it have a skirt?",
        f"On each side, other parts hide {SKIRT_COVER:.0%} of the wheels at {_cm(SKIRT_HEIGHT)} above the floor.",
    ),
    "dome": Trait(
        "shape",
        "Dome",
        "Does it have a dome?",
        "In at least seven of eight directions, the top falls ever more steeply from near the middle to three quarters "
        f"of the body's half-width, and on average by {DOME_DROP:.0%} of that half-width.",
    ),
    "modes": Trait(
        "controller",
        "Named modes",
        "Does its controller have named modes?",
        "Two or more strings or upper-case constants that are assigned to one variable, attribute or dict entry, if "
        "the code then tests for one of them.",
    ),
    "inspects_opponent": Trait(
        "controller",
        "Inspects the opponent's hardware",
        "Does it inspect the opponent's hardware?",
        f"It reads {_either(HARDWARE_KEYS)}.",
    ),
    "uses_timers": Trait(
        "controller",
        "Uses the inactivity timers",
        "Does it use the inactivity timers?",
        f"It reads {_either(TIMER_KEYS)}.",
    ),
    "handles_upside_down": Trait(
        "controller",
        "Handles being upside down",
        "Does it handle being upside down?",
        f"It reads {_either(ATTITUDE_KEYS)}. That shows that it can notice, not that it recovers.",
    ),
}

BODY_TRAITS = tuple(key for key, trait in TRAITS.items() if trait.kind != "controller")
