import pytest

from engine.robot.body import verify_body
from engine.robot.files import load_bot
from engine.util.mjcf_compiler import compile_mjcf
from tests.engine.robot.mjcf import cable, compiled, failures, mesh, robot
from tests.support.paths import BENCH_BOTS, SAMPLES, SHARED_DATA, needs_shared

SDF = 'type="sdf" mesh="shape" material="aluminum"'


def verdict(rule, passes):
    return set() if passes else {rule}


@pytest.mark.parametrize(("total", "passes"), [(25, True), (800, True), (24.99, False), (800.01, False)])
def test_mass_bounds_are_inclusive(total, passes):
    xml = robot(hull='type="box" size=".25 .25 .1" material="foam"', motor=f'joint="hinge" gear="{(total - 12) * 100}"')
    assert verify_body(xml).mass_kg == total
    assert failures(xml) == verdict("mass", passes)


@pytest.mark.parametrize(("axis", "limit"), [(0, 2.44), (1, 2.44), (2, 3.05)])
@pytest.mark.parametrize("excess", [0, 0.0001])
def test_a_box_may_span_the_limit_and_no_more(axis, limit, excess):
    size = " ".join(str((limit + excess) / 2 if index == axis else 0.1) for index in range(3))
    xml = robot(hull=f'type="box" size="{size}" material="plastic"')
    assert verify_body(xml).extents_m[axis] == pytest.approx(limit + excess)
    assert failures(xml) == verdict("size", not excess)


@pytest.mark.parametrize(
    ("slot", "text", "present"),
    [
        ("parts", "<body/>", 2),
        ("parts", '<geom name="g{}" size=".001"/>', 2),
        ("motors", '<motor name="m{}" joint="hinge"/>', 1),
    ],
)
@pytest.mark.parametrize("count", [2000, 2001])
def test_there_may_be_2000_each_of_bodies_geoms_and_motors(slot, text, present, count):
    xml = robot(**{slot: "".join(text.format(index) for index in range(count - present))})
    assert failures(xml) == verdict("count", count == 2000)


@pytest.mark.parametrize(
    ("name", "value"), [("damping", 600), ("damping", 600.01), ("frictionloss", 600), ("frictionloss", 601)]
)
def test_damping_and_frictionloss_stop_at_600(name, value):
    assert failures(robot(joint=f'{name}="{value}"')) == verdict(name, value == 600)
    assert failures(robot(tail=cable(f'{name}="{value}"'))) == verdict(name, value == 600)


def test_a_tetrahedron_weighs_its_volume_and_its_motor():
    xml = robot(head=mesh(), arm=SDF, motor='joint="hinge" gear="100"')
    arm = verify_body(xml).masses.geoms[1]
    assert (arm.volume_m3, arm.mass_kg) == (pytest.approx(0.012), 32.4)
    assert compiled(xml).body("limb").mass == pytest.approx(33.4)


@pytest.mark.parametrize("scale", ["2 3 4", "-2 3 4"])
def test_scale_multiplies_a_mesh_volume_whatever_its_sign(scale):
    report = verify_body(robot(head=mesh(extra=f'scale="{scale}"'), arm='type="sdf" mesh="shape"'))
    assert report.robot
    assert report.masses.geoms[1].volume_m3 == pytest.approx(0.288)


def test_an_inside_out_mesh_fails():
    assert failures(robot(head=mesh(faces="0 1 2 0 3 1 0 2 3 1 3 2"), arm=SDF)) == {"volume"}


@pytest.mark.parametrize("size", ["0.025", "0.025 99"])
@pytest.mark.parametrize(("kind", "mass"), [("cylinder", 2.6507), ("capsule", 2.8274)])
def test_fromto_sets_the_length(size, kind, mass):
    xml = robot(arm=f'type="{kind}" size="{size}" fromto="1 2 3 1.3 2.4 3" material="aluminum"')
    assert verify_body(xml).masses.geoms[1].mass_kg == mass


def test_a_type_may_come_from_a_class():
    head = '<default><default class="cube"><geom type="box"/></default></default>'
    assert (
        verify_body(robot(head=head, hull='class="cube" size=".5 .5 .5" material="steel"')).masses.geoms[0].mass_kg
        == 7800
    )


@pytest.mark.parametrize(("gear", "mass"), [("250", 2.5), ("0 300 400 0 0 0", 5)])
def test_a_motor_weighs_a_hundredth_of_its_gear(gear, mass):
    (motor,) = verify_body(robot(motor=f'joint="hinge" gear="{gear}"')).masses.motors
    assert (motor.mass_kg, motor.carrier) == (mass, "arm")


def test_motors_add_up_on_one_geom():
    xml = robot(motor='joint="hinge" gear="100"', motors='<motor name="back" joint="hinge" gear="-200"/>')
    assert compiled(xml).body("limb").mass == 5


@pytest.mark.parametrize(("gear", "coefs", "mass"), [(7, [-3], 0.21), (100, [1, -1], 2), (1, [100000], 1000)])
def test_a_fixed_tendon_multiplies_its_motors_mass(gear, coefs, mass):
    steps = "".join(
        f'<joint joint="{name}" coef="{coef}"/>' for name, coef in zip(["hinge", "ram"], coefs, strict=False)
    )
    xml = robot(
        arm_parts='<joint name="ram" type="slide"/>',
        tail=f'<tendon><fixed name="link">{steps}</fixed></tendon>',
        motor=f'tendon="link" gear="{gear}"',
    )
    (motor,) = verify_body(xml).masses.motors
    assert (motor.mass_kg, motor.carrier) == (pytest.approx(mass), "hull")


def test_a_spatial_tendon_does_not():
    assert compiled(robot(tail=cable(), motor='tendon="cable" gear="5"')).body("base").mass == 67.55


@pytest.mark.parametrize(("springref", "passes"), [(0.2, True), (0, False)])
def test_a_joint_spring_starts_relaxed(springref, passes):
    xml = robot(joint=f'stiffness="100" ref="0.2" springref="{springref}"')
    assert failures(xml) == verdict("spring-loaded", passes)


@pytest.mark.parametrize(("length", "passes"), [("0.5 1.5", True), ("0.5", False), ("0.2 0.5", False)])
def test_a_tendon_spring_starts_relaxed(length, passes):
    assert failures(robot(tail=cable(f'stiffness="100" springlength="{length}"'))) == verdict("spring-loaded", passes)


@pytest.mark.parametrize("free", ["<freejoint/>", '<joint type="free"/>'])
def test_default_damping_spares_the_root(free):
    model = compiled(robot(head='<default><joint damping="120"/></default>', free=free))
    assert model.dof_damping.tolist() == [0] * 6 + [120]


def test_the_block_is_342_kg_of_plastic_without_motors():
    block = verify_body(load_bot("block").xml, needs_motor=False).robot
    model = compile_mjcf(block.xml)
    assert (model.body_mass.sum(), model.geom_friction[0, 0], block.motors) == (342, 0.25, ())


@needs_shared
@pytest.mark.parametrize(
    ("name", "rules", "mass"),
    [
        ("gyrefang", set(), 706.92),
        ("welded-bodies", set(), 109.5),
        ("undertow", {"mass"}, 2199.59),
        ("baseline-pusher", {"authored-mass"}, 799.74),
        ("flying-astra-root-actuation", {"transmission", "root", "authored-mass"}, None),
    ],
)
def test_the_competitions_own_robots_get_their_verdicts(name, rules, mass):
    report = verify_body((SHARED_DATA / "robots" / f"{name}.xml").read_text())
    assert {finding.rule for finding in report.findings if finding.severity == "error"} == rules
    assert (report.robot is None) == bool(rules)
    if mass:
        assert report.mass_kg == pytest.approx(mass, abs=0.005)


@pytest.mark.parametrize(
    "path", sorted([*SAMPLES.glob("*/robot.xml"), *BENCH_BOTS.glob("*/robot.xml")]), ids=lambda path: path.parent.name
)
def test_our_own_bots_pass_and_weigh_what_mujoco_says(path):
    report = verify_body(path.read_text())
    model = compile_mjcf(report.robot.xml)
    assert model.body_mass.sum() == pytest.approx(report.mass_kg, abs=1e-9)
    assert report.robot.motors == tuple(model.actuator(index).name for index in range(model.nu))
