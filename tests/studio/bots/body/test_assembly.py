import re
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from engine.errors import ArenaError
from studio.bots.body.assembly import Assembly
from studio.bots.body.deletion import delete
from studio.bots.body.duplication import mirror
from studio.bots.body.handles import Gizmo, handled_part
from studio.bots.body.properties import properties
from studio.bots.body.source import Source
from tests.studio.bots.body.robots import random_robot


@pytest.mark.parametrize("seed", range(25))
def test_half_typed_values_leave_every_part_open_to_inspection_and_commands(seed):
    random = Random(seed)

    def spoiled(value):
        choices = ["", "-", "nan 1 1", "0 0 0 0", value[1][: len(value[1]) // 2]]
        return f'="{random.choice(choices)}"' if random.random() < 0.01 * seed else value[0]

    assembly = Assembly(re.sub(r'="([^"]*)"', spoiled, random_robot(seed)))
    for node in assembly.parts:
        assert properties(assembly, node)[0].key == "name"
        for mode in ("move", "turn", "resize"):
            if part := handled_part(assembly, node, mode):
                assert all(
                    np.isfinite(handle.points).all() for handle in Gizmo(assembly, part, mode, np.eye(4)).handles(1)
                )
    for command in (mirror, delete):
        with suppress(ArenaError):
            text = command(assembly, random.choice(assembly.parts)).text
            assert len(Source(text).elements) != len(assembly.source.elements)
