import pytest

from engine.robot.files import load_bot
from studio.experiments.design.traits import traits_of


@pytest.mark.parametrize(("sample", "counts"), [("drum-runner", (4, 0, 1)), ("lift-fork", (6, 0, 1))])
def test_a_spinner_or_a_lifter_is_a_mechanism_and_not_a_wheel(sample, counts):
    traits = traits_of(load_bot(sample))
    assert (traits.wheels, traits.meshes, traits.powered_mechanisms) == counts
