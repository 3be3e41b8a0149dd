import pytest

from engine.errors import ArenaError
from studio.bots.body.source import Edit, Source, element

TEXT = """<?xml version="1.0"?>
<!-- é 🤖 <geom name="no"/> -->
<mujoco>
\t<worldbody>
\t\t<body name='a'>
\t\t\t<geom name="g"  size = '1'
\t\t\t      description='x > y' /> <!-- kept -->
\t\t\t<site name="s"/>
\t\t</body>
\t</worldbody>
\t<actuator/>
</mujoco>
"""
FORMS = [TEXT, TEXT.replace("\n", "\r\n"), f"```xml\n{TEXT}```", TEXT.replace("mujoco>", "mjcf>"), "\ufeff" + TEXT]


def named(source, name):
    return next(node for node in source.elements if node.get("name") == name)


@pytest.mark.parametrize("text", FORMS)
def test_a_place_in_the_text_finds_its_innermost_element(text):
    source = Source(text)
    assert source.at(text.index("x > y")) is named(source, "g")
    assert source.at(text.index("kept")) is named(source, "a")
    assert source.at(text.index("no")) is None


@pytest.mark.parametrize("text", FORMS)
def test_attributes_change_and_nothing_else_does(text):
    edit = Edit(source := Source(text))
    edit.set(named(source, "g"), "pos", "1 2 3")
    edit.set(named(source, "a"), "name", 'b"<')
    edit.set(named(source, "s"), "name", None)
    expected = text.replace("'1'", "'1' pos=\"1 2 3\"").replace("'a'", '"b&quot;&lt;"').replace(' name="s"', "")
    assert edit.text() == expected


def test_new_elements_follow_the_files_indentation_and_leave_comments_on_their_lines():
    edit = Edit(source := Source(TEXT))
    edit.insert_after(named(source, "g"), "<body>\n  <joint/>\n</body>")
    edit.remove(named(source, "s"))
    edit.add_to_section("actuator", element("motor", name="m"))
    edit.add_to_section("asset", "<mesh/>")
    sections = '<actuator>\n\t\t<motor name="m"/>\n\t</actuator>\n\t<asset>\n\t\t<mesh/>\n\t</asset>'
    body = "<body>\n\t\t\t\t<joint/>\n\t\t\t</body>"
    assert edit.text() == TEXT.replace('<site name="s"/>', body).replace("<actuator/>", sections)


def test_an_element_copied_and_removed_again_leaves_the_text_as_it_was():
    edit = Edit(source := Source(TEXT))
    edit.insert_after(named(source, "a"), Edit(source).text_of(named(source, "a")))
    edit = Edit(source := Source(edit.text()))
    edit.remove(named(source, "a"))
    assert edit.text() == TEXT
    assert source.unused_name("g") == "g_2"


def test_broken_text_is_refused():
    with pytest.raises(ArenaError, match="never closed"):
        Source("<mujoco>")
