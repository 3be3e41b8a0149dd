import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.robot.body import verify_body
from engine.robot.files import load_bot
from engine.rules import MATERIALS
from studio.bots.assist import mjcf, xml_completion
from studio.bots.assist.suggestions import Suggestion, matching
from tests.engine.robot import mjcf as sample

NAMES = """<default><default class="tyre"><tendon width="1"/></default></default><asset><mesh name="plough"/></asset>
<worldbody><body name="b"><joint type="free" name="root"/><joint name="axle" description="Left"/><site name="tip"/>
<!-- <joint name="gone"/> --></body></worldbody><tendon><fixed name="link"><joint joint="axle"/></fixed></tendon>"""


def offered(marked):
    completions = xml_completion.complete(marked.replace("|", ""), marked.index("|"))
    return [each.label for each in completions.suggestions] if completions else None


def helped(marked):
    return xml_completion.describe(marked.replace("|", ""), marked.index("|"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<|", {"mujoco"}),
        ("<mujoco><|", {"worldbody", "actuator", "asset", "default", "tendon", "compiler"}),
        ("<mujoco><worldbody><|", {"body"}),
        ("<mujoco><actuator><m|</actuator>", {"motor"}),
        ("<asset><|", {"mesh"}),
        ('<body><geom size="1 <body/><site\n<|', {"geom", "body", "joint", "site", "freejoint", "camera", "light"}),
        ("<tendon><spatial><|", {"site", "geom"}),
        ("<worldbody><body><body></body></body></|", {"worldbody"}),
        ('<body><geom type="|"/>', {"box", "sphere", "cylinder", "capsule", "ellipsoid", "sdf"}),
        ("<body><geom material='ru|\n<geom/>", set(MATERIALS)),
        (f'<actuator><motor joint="|\n</actuator>{NAMES}', {"axle"}),
        (f'{NAMES}<actuator><motor tendon="|"', {"link"}),
        (f'{NAMES}<actuator><motor refsite="|"', {"tip"}),
        (f'{NAMES}<body><geom mesh="|"', {"plough"}),
        (f'{NAMES}<body childclass="|"', {"tyre"}),
    ],
)
def test_only_what_is_legal_in_its_place_is_offered_even_in_broken_xml(text, expected):
    assert set(offered(text)) == expected


@pytest.mark.parametrize("text", ["<!-- <|", "<body>|", "<body><geom/> |", '<body name="a"|'])
def test_nothing_is_offered_outside_tags(text):
    assert offered(text) is None


def test_attributes_leave_out_those_present_forbidden_or_overridden():
    names = offered('<body><geom name="a" | size="1"/>')
    assert names[:3] == ["type", "pos", "material"] and "description" in names
    assert not {"name", "size", "mass", "density", "friction", "contype", "margin", "axis"} & set(names)
    assert "damping" in offered("<body><joint |") and "damping" not in offered("<actuator><motor |")


def test_every_attribute_of_a_part_has_help():
    places = [("", "mujoco")]
    for parent, tag in places:
        places += [place for child in mjcf.elements(tag) if (place := (tag, child)) not in places]
        if tag not in ("camera", "light"):
            assert [name for name in mjcf.attributes(parent, tag) if not mjcf.attribute_help(tag, name)] == []
    assert ("fixed", "joint") in places


@pytest.mark.parametrize(("tag", "parent"), [("joint", "body"), ("site", "body"), ("motor", "actuator")])
def test_mujoco_knows_every_word_that_is_offered(tag, parent):
    words = [(name, word) for name in mjcf.attributes(parent, tag) for word in mjcf.values(tag, name)]
    assert words
    for name, word in words:
        xml = sample.robot().replace(f"<{tag} ", f'<{tag} {name}="{word}" ', 1)
        assert not [each for each in verify_body(xml).findings if "keyword" in each.message or "unrec" in each.message]


def test_help_explains_materials_names_and_what_is_forbidden():
    assert "rubber: 1,200 kg/m³, friction 1.6" in helped('<body><geom material="ru|bber"/>')
    assert "axle: Left" in helped(f'{NAMES}<actuator><motor joint="|axle"/>')
    assert "Half-sizes, m. Box" in helped('<body><geom si|ze="1"')
    assert "Rule authored-mass" in helped('<body><geom m|ass="1"/>')
    assert "Rule element" in helped("<mujoco><equ|ality>")
    assert helped("<!-- <ge|om/> -->") == ""


def test_narrowing_puts_the_closest_first():
    labels = ["opponent_pos", "my_com_position", "my_pos", "pos", "position", "t"]
    assert [each.label for each in matching(map(Suggestion, labels), "pos")][:2] == ["pos", "position"]
    assert [each.label for each in matching(map(Suggestion, labels), "mypos")] == ["my_com_position", "my_pos"]


XML = load_bot("lift-fork").xml


@given(st.integers(0, len(XML)), st.integers(0, 40), st.text("<>/\"'= \n-!a", max_size=4))
def test_any_half_typed_text_gets_an_answer_about_its_own_place(position, cut, typed):
    text, position = XML[:position] + typed + XML[position + cut :], position + len(typed)
    completions = xml_completion.complete(text, position)
    assert completions is None or 0 <= completions.start <= position
    assert isinstance(xml_completion.describe(text, position), str)
