"""Wrappers, line numbers, defaults, and the form of the processed MJCF."""

import subprocess
import sys
from xml.etree import ElementTree

import mujoco
import pytest

from engine.errors import ArenaError
from engine.robot.body import verify_body
from engine.robot.fence import unfence
from tests.engine.robot.mjcf import LINE, cable, compiled, differences, failures, mesh, places, robot
from tests.support.paths import ROOT

# How people wrap a file, and how many lines that puts above it.
WRAPPINGS = [
    (lambda xml: f"\ufeff{xml}", 0),
    (lambda xml: xml.replace("\n", "\r\n"), 0),
    (lambda xml: xml.replace("\n", "\r"), 0),
    (lambda xml: f"<!-- é <mujoco> -->\n{xml}<!-- end -->", 1),
    (lambda xml: f'<?xml version="1.0"\n encoding="UTF-16"?>\n{xml}', 2),
    (lambda xml: f'\n---\n```xml\n<?xml version="1.0"?>\n{xml}```\n***\n', 4),
    (lambda xml: f"<mjcf>\n{xml}</mjcf>", 1),
    (lambda xml: xml.replace("<mujoco>", '<mujoco xmlns="urn:mjcf">'), 0),
    (lambda xml: xml.replace("<mujoco>", "").replace("</mujoco>", ""), 0),
    (lambda xml: "\n" * 70_000 + xml, 70_000),
]


@pytest.mark.parametrize(("wrap", "shift"), WRAPPINGS)
def test_a_wrapped_file_gives_the_same_robot_and_its_own_lines(wrap, shift):
    assert verify_body(wrap(robot())).robot.xml == verify_body(robot()).robot.xml
    assert places(wrap(robot(arm='size=".1"\n\ncolour="red"\n'))) == {("compile", LINE["arm"] + shift)}
    assert places(wrap(robot(joint='\ndamping="700"\n'))) == {("damping", LINE["joint"] + shift)}


@pytest.mark.parametrize(
    ("text", "rule", "line"),
    [
        ("", "xml", 1),
        ("\n\nHere is my robot:\n" + robot(), "xml", 3),
        (robot() + robot(), "xml", 20),
        ("<mujoco>\n<worldbody>\n<body>\n\n", "xml", 3),
        ("<mujoco>\n<body>\n</mujoco>", "xml", 3),
        ("<mujoco>\n\ud800\0</mujoco>", "xml", 2),
        ('\n<!DOCTYPE mujoco [<!ENTITY size "1">]>\n' + robot(), "dtd", 2),
        ("\n```xml\n" + robot(), "fence", 2),
        ("```\n<mujoco/>\n```\n\nGood luck!", "fence", 5),
        ("é" * 10_000_001, "source-size", 1),
    ],
    ids=range(10),
)
def test_unreadable_text_is_one_finding(text, rule, line):
    assert [(finding.rule, finding.line) for finding in verify_body(text).findings] == [(rule, line)]


def test_the_deepest_tree_that_mujoco_compiles_passes():
    assert failures(robot(parts="<body>" * 495 + "<site/>" + "</body>" * 495)) == set()
    assert failures(robot(parts="<body>" * 496 + "<site/>" + "</body>" * 496)) == {"nesting"}


def test_unfence_keeps_line_numbers_and_inner_fences():
    assert unfence("\n````python\nx = '''\n```\n'''\n````\n") == "\n\nx = '''\n```\n'''\n\n"
    assert unfence("x = '''\n```\n'''") == "x = '''\n```\n'''"
    with pytest.raises(ArenaError, match="never closed"):
        unfence("~~~\nx = 1\n```")


def test_processed_mjcf_has_only_the_agreed_sections_and_the_authors_digits():
    xml = robot(
        head=f'<option/><default class="main"/><default/>{mesh()}<!-- note -->',
        arm='size="0.10000000000000001e0" description="Ball"',
        tail=f'{cable()}<tendon/><worldbody><light/></worldbody><sensor><jointpos joint="hinge"/></sensor><visual/>',
    )
    processed = verify_body(xml).robot.xml
    root = ElementTree.fromstring(processed)
    assert sorted(child.tag for child in root) == ["actuator", "asset", "compiler", "default", "tendon", "worldbody"]
    assert root.find("default").attrib == {}
    assert [material.get("name") for material in root.iter("material")] == ["foam", "aluminum"]
    assert 'size="0.10000000000000001e0"' in processed
    assert "description" not in processed and "note" not in processed


DEFAULTS = [
    {"head": '<default class="main"><joint damping="3"/><tendon stiffness="2"/></default>'},
    {
        "head": '<default><joint damping="3"/><default class="robot"><joint damping="4"/><site size=".3"/></default>'
        "</default>",
        "root": 'childclass="robot"',
        "joint": 'class="main"',
    },
    {"joint": 'class="main"'},
    {
        "head": '<default><site size=".1 .2 .3" type="box"/>'
        '<default class="early"><joint axis="1 0 0"/></default></default>'
        '<default class="main"><joint damping="3"/><site size=".4"/><motor gear="7"/><tendon damping="2"/>'
        '<default class="late"/></default>',
        "arm_parts": '<joint class="early"/><joint class="late" axis="0 1 0"/>'
        '<site class="early"/><site class="main"/>',
        "motor": 'joint="hinge"',
    },
]


@pytest.mark.parametrize("change", DEFAULTS)
def test_folded_defaults_mean_what_mujoco_reads_alone(change):
    xml = robot(hull='size=".4"', arm='size=".1"', tail=cable().replace('name="cable"', ""), **change)
    arrays = (
        "dof_damping",
        "jnt_axis",
        "site_size",
        "site_type",
        "tendon_damping",
        "tendon_stiffness",
        "actuator_gear",
    )
    assert differences(compiled(xml), mujoco.MjModel.from_xml_string(xml), arrays) == []
    assert '"main"' not in verify_body(xml).xml and '"robot"' not in verify_body(xml).xml


def test_a_class_wholly_replaces_the_childclass():
    head = """<default><geom material="plastic"/><default class="heavy"><geom material="steel"/><default class="kin"/>
    </default><default class="plain"/></default>"""
    parts = '<geom name="a" size=".01" class="plain"/><geom name="b" size=".01" class="kin"/>'
    masses = verify_body(robot(head=head, root='childclass="heavy"', parts=parts, arm='size=".1"')).masses
    assert [geom.material for geom in masses.geoms] == ["aluminum", "plastic", "steel", "steel"]


def test_verifying_imports_neither_scipy_nor_numba():
    code = (
        "import sys; from engine.robot import body, files; body.verify_body(files.load_bot('scoop-hauler').xml);"
        "assert not {'scipy', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
