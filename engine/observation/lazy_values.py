"""The observation's values that are computed only when read. Runs in the sandbox."""

import pickle
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.observation import grids, records, wire
from engine.observation.records import Blueprint, GeomNames, Record
from engine.rules import GAME
from engine.util.arrays import Floats


class GameConstants:
    """The values that stay the same all game, fetched from the engine on first use."""

    def __init__(self, setup: wire.Setup, ask: Callable[[bytes], bytes]) -> None:
        self.setup, self.ask = setup, ask
        self.first_rate = wire.STATE + setup.nq + setup.nv
        self.first_contact = self.first_rate + sum(map(len, setup.motors))
        self._blueprints: dict[int, Blueprint] = {}

    @cached_property
    def geoms(self) -> GeomNames:
        return GeomNames(*self._fetch(wire.ASK_NAMES, self.setup.side))

    @cached_property
    def edge_distance_grid(self) -> NDArray[np.float32]:
        return grids.edge_distance_grid()

    def blueprint(self, side: int) -> Blueprint:
        if side not in self._blueprints:
            self._blueprints[side] = self._fetch(wire.ASK_BLUEPRINT, side)
        return self._blueprints[side]

    def _fetch(self, subject: int, side: int) -> Any:
        return pickle.loads(self.ask(wire.REQUEST.pack(subject, side, 0)))


class LazyValues:
    """Computes one tick's lazy values, for as long as the controller keeps that tick's observation.

    The tick's state lives here, in the controller's own memory, and goes back to the engine with each request.
    """

    __slots__ = ("_fixed", "_frame", "_proximity_cache")

    def __init__(self, fixed: GameConstants, frame: bytes) -> None:
        self._fixed, self._frame = fixed, frame
        self._proximity_cache: Floats | None = None

    def compute(self, key: str) -> Any:
        setup, numbers = self._fixed.setup, np.frombuffer(self._frame)
        side = 1 - setup.side if key.startswith("opponent_") else setup.side
        block = numbers[wire.robot_block(side) :]
        match key:
            case "my_robot" | "opponent_robot":
                return self._robot(numbers, side)
            case "opponent_proximity":
                rows = self._proximity()[2:].reshape(-1, wire.PROXIMITY_WIDTH)
                return records.proximity_records(rows, self._fixed.geoms, setup.side)
            case "opponent_surface_distance":
                return self._proximity().item(0)
            case "proximity_truncated":
                return bool(self._proximity()[1])
            case "contacts":
                return records.contact_records(self._touch_rows(numbers)[0].copy(), self._fixed.geoms)
            case "contact_impulses":
                return records.impulse_records(self._touch_rows(numbers)[1].copy(), self._fixed.geoms)
            case "contact_interval":
                return GAME.control_dt if numbers[wire.TICK] else 0.0
            case "time_remaining":
                return (setup.max_t - int(numbers[wire.TICK])) * GAME.control_dt
            case "my_com_velocity" | "opponent_com_velocity":
                return block[wire.COM_VELOCITY : wire.COM_VELOCITY + 3].copy()
            case "opponent_angular_velocity":
                return block[wire.ANGULAR_VELOCITY : wire.ANGULAR_VELOCITY + 3].astype(np.float32)
            case "opponent_actuator_velocity":
                first = self._fixed.first_rate + side * len(setup.motors[0])
                return dict(zip(setup.motors[side], map(float, numbers[first:]), strict=False))
            case "my_heading":
                return block.item(wire.YAW)
            case "my_closest_distance_to_ring":
                return block.item(wire.EDGE_DISTANCE)
            case "arena_grid":
                return self._grid(numbers, 1, 2, np.int8)
            case "arena_mass_grid":
                return self._grid(numbers, setup.masses[1 - side], setup.masses[side], np.float32)
            case "edge_distance_grid":
                return self._fixed.edge_distance_grid
            case "platform":
                return _platform()
        raise KeyError(key)

    def _ask(self, subject: int, side: int) -> Floats:
        tick = int(np.frombuffer(self._frame, count=1)[wire.TICK])
        state = self._frame[8 * wire.STATE : 8 * self._fixed.first_rate]
        return np.frombuffer(self._fixed.ask(wire.REQUEST.pack(subject, side, tick) + state)).copy()

    def _proximity(self) -> Floats:
        """The least gap, whether the list is truncated, then the rows."""
        if self._proximity_cache is None:
            self._proximity_cache = self._ask(wire.ASK_PROXIMITY, self._fixed.setup.side)
        return self._proximity_cache

    def _touch_rows(self, numbers: Floats) -> tuple[Floats, Floats]:
        first = self._fixed.first_contact
        middle = first + int(numbers[wire.CONTACT_COUNT]) * wire.CONTACT_WIDTH
        return numbers[first:middle].reshape(-1, wire.CONTACT_WIDTH), numbers[middle:].reshape(-1, wire.IMPULSE_WIDTH)

    def _robot(self, numbers: Floats, side: int) -> Record:
        setup, blueprint = self._fixed.setup, self._fixed.blueprint(side)
        block, state = numbers[wire.robot_block(side) :], numbers[wire.STATE :]
        return {
            "mass": setup.masses[side],
            "com_position": block[wire.POSITION : wire.POSITION + 3].copy(),
            "com_velocity": block[wire.COM_VELOCITY : wire.COM_VELOCITY + 3].copy(),
            "root_body": blueprint.bodies.names[0],
            **records.robot_parts(blueprint, self._ask(wire.ASK_MOTION, side), state, state[setup.nq :]),
        }

    def _grid(self, numbers: Floats, theirs: float, mine: float, dtype: type[np.generic]) -> NDArray[Any]:
        setup = self._fixed.setup
        grid = grids.empty_grid(dtype)
        for side, value in ((1 - setup.side, theirs), (setup.side, mine)):
            at = wire.robot_block(side) + wire.POSITION
            grids.draw_disc(grid, numbers[at], numbers[at + 1], setup.bounding_radii[side], value)
        return grid


def _platform() -> Record:
    return {
        "shape": "cylinder",
        "center": np.array([0.0, 0.0, GAME.platform_top]),
        "radius": GAME.ring_radius,
        "half_extents": np.full(2, GAME.ring_radius, np.float32),
        "top_z": GAME.platform_top,
        "floor_z": 0.0,
    }
