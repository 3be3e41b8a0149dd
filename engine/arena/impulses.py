"""Contact impulses, summed over the physics steps of a control step without leaving `mj_step`.

A model with a user sensor makes MuJoCo call back after each solve. The callback only reads, so motion is unchanged.
It finds its table through the addresses in `userdata`.
"""

import ctypes
from functools import cache
from typing import Any

import mujoco
import numpy as np

from engine.arena.contacts import CONTACT, DATA, first_force, length, wrench
from engine.util.arrays import Floats
from engine.util.jit import array_at, c_address, kernel
from engine.util.native import struct

MODEL = struct("mjModel")
TABLE, CAPACITY, COUNT, OVERFLOWED = range(4)
SLOTS = 4
_ROW_WIDTH = 12  # two geoms, magnitude, magnitude × position, force, torque

_SENSOR = f'<size nuserdata="{SLOTS}"/><sensor><user dim="1" needstage="acc"/></sensor></mujoco>'
# A contact takes several kilobytes of MuJoCo's arena, so the arena nearly always fills before the table does.
_ARENA_BYTES_A_ROW = 2048


def with_sensor(match_xml: str) -> str:
    return match_xml.removesuffix("</mujoco>") + _SENSOR


class Impulses:
    """A sorted table with a row per ordered geom pair: the pair, and sums of |force|, |force| × position and wrench."""

    def __init__(self, data: mujoco.MjData) -> None:
        self.table = np.empty((data.narena // _ARENA_BYTES_A_ROW, _ROW_WIDTH))
        self.slots = data.userdata
        self._empty = np.array([self.table.ctypes.data, len(self.table), 0, 0], np.float64)

    def restart(self) -> None:
        """Empty the table and sum the steps that follow."""
        _install_callback()
        self.slots[:] = self._empty


@cache
def _install_callback() -> None:
    prototype = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)
    mujoco.set_mjcb_sensor(prototype(c_address(_after_solve, "void(intp, intp, int32)")))


@kernel
def _after_solve(model_address: int, data_address: int, _stage: int) -> None:
    data = array_at(data_address, 1, DATA)[0]
    if array_at(model_address, 1, MODEL)[0]["nuserdata"] != SLOTS:
        return
    slots = array_at(data["userdata"], SLOTS, np.float64)
    if slots[TABLE] == 0:
        return
    table = array_at(int(slots[TABLE]), (int(slots[CAPACITY]), _ROW_WIDTH), np.float64)
    arena = array_at(data["arena"], data["narena"] // 8, np.float64)
    contacts, forces = array_at(data["contact"], data["ncon"], CONTACT), first_force(data)
    row = -1
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact["efc_address"] < 0:
            continue
        first, second = contact["geom"][0], contact["geom"][1]
        if row < 0 or table[row, 0] != first or table[row, 1] != second:
            row = _row_of(table, slots, first, second)
            if row < 0:
                slots[OVERFLOWED] = 1
                return
        _add(table, row, contact, wrench(contact, arena, forces))


@kernel
def _row_of(table: Floats, slots: Floats, first: int, second: int) -> int:
    """The pair's row, inserted if it is new; −1 if there is no room."""
    count = int(slots[COUNT])
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if table[middle, 0] < first or (table[middle, 0] == first and table[middle, 1] < second):
            low = middle + 1
        else:
            high = middle
    if low < count and table[low, 0] == first and table[low, 1] == second:
        return low
    if count == len(table):
        return -1
    for column in range(_ROW_WIDTH):
        for later in range(count, low, -1):
            table[later, column] = table[later - 1, column]
        table[low, column] = 0.0
    table[low, 0], table[low, 1] = first, second
    slots[COUNT] = count + 1
    return low


@kernel
def _add(table: Floats, row: int, contact: Any, load: tuple[float, ...]) -> None:
    magnitude = length(load[0], load[1], load[2])
    table[row, 2] += magnitude
    for axis in range(3):
        table[row, 3 + axis] += magnitude * contact["pos"][axis]
        table[row, 6 + axis] += load[axis]
        table[row, 9 + axis] += load[3 + axis]
