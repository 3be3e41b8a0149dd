import ast
from dataclasses import replace

import pytest

from engine.errors import InputError
from engine.robot.files import sample_names
from engine.robot.template import template_bot
from studio.bots.tuning.mark_edits import mark_at, with_suggested_marks
from studio.bots.tuning.space import read_space
from tests.support.bots import named, rover


def test_numbers_on_one_line_are_marked_one_after_another():
    bot = rover(top="A, B = 4.0, 6  # m/s")
    first = mark_at(bot, "controller.py", bot.controller.index("6"))
    assert first.bot.controller[first.start : first.end] == "3 to 12"
    both = mark_at(first.bot, "controller.py", bot.controller.index(".0")).bot
    assert both.controller.startswith("A, B = 4.0, 6  # m/s  # tune: B 3 to 12, A 2 to 8\n")
    with pytest.raises(InputError, match="already marked"):
        mark_at(both, "controller.py", bot.controller.index("6"))
    with pytest.raises(InputError, match="Put the cursor"):
        mark_at(bot, "controller.py", 0)


def test_a_component_of_an_attribute_is_marked_but_not_its_mirror_image_too():
    bot = named("pusher")
    bot = mark_at(bot, "robot.xml", bot.xml.index("0.69 -0.02")).bot
    (parameter,) = read_space(bot)[0].parameters
    assert parameter.name == "wing_left pos[1]" and parameter.low < 0.69 < parameter.high
    with pytest.raises(InputError, match="already moves"):
        mark_at(bot, "robot.xml", bot.xml.index("-0.69"))


@pytest.mark.parametrize("name", [*sample_names(), "template"])
def test_suggestions_only_add_comments_and_leave_facts_alone(name):
    bot = template_bot(name) if name == "template" else named(name)
    marked = with_suggested_marks(bot)
    space, findings = read_space(marked)
    assert not findings and 2 <= len(space.parameters) <= 10
    assert ast.dump(ast.parse(marked.controller)) == ast.dump(ast.parse(bot.controller))
    assert all(each.low < each.number.value < each.high for each in space.parameters)
    assert not {"GEAR", "WHEEL_RADIUS", "HALF_TRACK", "FREE_SPEED"} & {each.name for each in space.parameters}


def test_the_template_has_its_gains_and_throttle_suggested_beside_its_thresholds():
    parameters = read_space(with_suggested_marks(template_bot("mine")))[0].parameters
    assert [each.name.partition(",")[0] for each in parameters] == [
        "my_edge_distance",
        "turn [0]",
        "turn [1]",
        "forward [0]",
        "error",
    ]


def test_a_controller_without_constants_gets_its_gears_suggested():
    (parameter,) = read_space(with_suggested_marks(rover()))[0].parameters
    assert parameter.name == "left gear" and len(parameter.followers) == 1


def test_suggestions_pass_over_a_number_that_cannot_be_marked():
    bot = rover(top='A, S = 4.0, """x\ny"""\nB = 5.0  # v = r * w\nC = A + B')
    assert [each.name for each in read_space(with_suggested_marks(bot))[0].parameters] == ["B"]


def test_gears_on_one_line_are_each_suggested():
    bot = rover()
    bot = replace(bot, xml=bot.xml.replace('gear="40"', 'gear="35"', 1).replace("\n", " "))
    assert [each.number.value for each in read_space(with_suggested_marks(bot))[0].parameters] == [35, 40]
