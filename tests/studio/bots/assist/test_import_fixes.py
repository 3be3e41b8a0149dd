import shutil

import numpy as np
import pytest

from engine.findings import errors
from engine.robot.body import verify_body
from studio.bots.assist.fixes import find_fixes
from tests.engine.robot.mjcf import compiled
from tests.support.paths import ROOT

CASES = ROOT / "tests/data/imports"


def fixed(name, rule, words, path=None):
    xml = (CASES / name).read_text()
    findings = verify_body(xml).findings
    finding = next(finding for finding in findings if finding.rule == rule)
    assert words in finding.message and errors(findings) in ([], [finding])
    text = find_fixes(xml, findings, path=path)[finding][0].text()
    assert sum(each.rule == rule for each in verify_body(text).findings) < sum(each.rule == rule for each in findings)
    return text


def test_with_no_unit_named_every_angle_is_converted():
    model = compiled(fixed("implicit-degrees.xml", "degrees", "MuJoCo means degrees"))
    assert model.joint("pivot").range == pytest.approx(np.radians([-5, 5]), abs=1e-6)
    assert model.body("arm").quat == pytest.approx([0.5**0.5, 0, 0.5**0.5, 0])


def test_torque_in_ctrlrange_moves_to_the_gear():
    motor = compiled(fixed("torque-in-ctrlrange.xml", "command-range", "gives 1 N·m")).actuator("left")
    assert motor.gear[0] == 200 and motor.ctrlrange.tolist() == [-1, 1]


def test_a_mesh_of_vertices_gets_its_hulls_faces():
    masses = verify_body(fixed("vertex-only-mesh.xml", "volume", "no faces")).masses
    assert masses.geoms[1].volume_m3 == pytest.approx(0.3 * 0.3 * 0.15)


def test_a_mesh_file_is_brought_in(tmp_path):
    shutil.copyfile(CASES / "trailing-bytes.stl", tmp_path / "wedge.stl")
    report = verify_body(fixed("mesh-file.xml", "external-file", "refers to a file", tmp_path / "robot.xml"))
    assert report.robot and report.masses.geoms[1].volume_m3 == pytest.approx(0.001)


def test_the_note_on_a_mesh_file_is_a_legal_comment(tmp_path):
    shutil.copyfile(CASES / "trailing-bytes.stl", tmp_path / "wedge.stl")
    xml = (CASES / "mesh-file.xml").read_text().replace("wedge.stl", "parts--v2/wedge.stl")
    (fixes,) = find_fixes(xml, errors(verify_body(xml).findings), path=tmp_path / "robot.xml").values()
    assert verify_body(text := fixes[0].text()).robot and "parts- -v2/wedge.stl" in text


@pytest.mark.parametrize(
    ("name", "words"), [("curly-quotes.xml", "curly quote"), ("no-break-space.xml", "no-break space")]
)
def test_a_typographic_character_is_named_and_replaced(name, words):
    assert compiled(fixed(name, "xml", words)).actuator_gear[0, 0] == 20
