"""The faces of one element's polytope: which of them meet, and which may yet be the nearest to the origin.

Those are the *open* faces. Their list's order breaks ties between faces at equal distances, so it is MuJoCo's. Edge i
of a face runs from its corner i to the next.
"""

import numpy as np

from engine.physics.simd import WIDTH, Vector
from engine.physics.step.convex.batch import (
    CORNERS,
    CROSSINGS,
    FACE_SPACING,
    FEET,
    MAX_FACES,
    NEIGHBOURS,
    OPEN_COUNT,
    OPEN_FACES,
    PLACES,
    SQUARED_DISTANCES,
)
from engine.physics.step.memory import doubles, get_vector, ints
from engine.physics.vectors import TINY
from engine.util.jit import inlined
from engine.util.vectors import Triple, dot

MAX_HORIZON = 24  # edges
_CLOSED, _REMOVED = -1, -2  # Otherwise PLACES has a face's place in the list of open faces.
_NEXT = 0b001001  # the corners that follow corners 0, 1 and 2, in two bits each


@inlined
def set_face(batch: int, face: int, corners: Triple, neighbours: Triple) -> None:
    for edge in range(3):
        ints(batch + CORNERS)[edge * FACE_SPACING + face] = corners[edge]
        ints(batch + NEIGHBOURS)[edge * FACE_SPACING + face] = neighbours[edge]
    ints(batch + PLACES)[face] = _CLOSED


@inlined
def open_face(batch: int, element: int, face: int, is_open: bool) -> None:
    count = ints(batch + OPEN_COUNT)[element]
    ints(batch + OPEN_FACES)[element * MAX_FACES + count] = face
    ints(batch + PLACES)[face] = count if is_open else _CLOSED
    ints(batch + OPEN_COUNT)[element] = count + is_open


@inlined
def nearest_open_face(batch: int, element: int) -> tuple[int, float]:
    """The face, and its squared distance."""
    nearest, least = 0, 1e308
    for place in range(ints(batch + OPEN_COUNT)[element]):
        face = ints(batch + OPEN_FACES)[element * MAX_FACES + place]
        squared = doubles(batch + SQUARED_DISTANCES)[face]
        nearest, least = face if squared < least else nearest, min(squared, least)
    return nearest, least


@inlined
def raise_apex(batch: int, element: int, start: int, apex: int, point: Vector, first_face: int) -> int:
    """Replace `start` and the other faces that see a new vertex with a fan of faces from it to their horizon.

    The fan's faces are `first_face` and those under it in later rows. Returns their number, or 0 if it is irregular.
    """
    corners, neighbours, places = ints(batch + CORNERS), ints(batch + NEIGHBOURS), ints(batch + PLACES)
    crossings, waiting, new = ints(batch + CROSSINGS), 3, first_face
    _remove(batch, element, start)
    if places[neighbours[start]] == _REMOVED:
        return 0
    crossings[0], crossings[1], crossings[2] = 4 * start + 2, 4 * start + 1, 4 * start
    while waiting:
        waiting -= 1
        inner, edge = crossings[waiting] >> 2, crossings[waiting] & 3
        face = neighbours[edge * FACE_SPACING + inner]
        if places[face] == _REMOVED:
            continue
        shared = corners[_after(edge) * FACE_SPACING + inner]
        edge = (corners[face] != shared) * (1 + (corners[FACE_SPACING + face] != shared))
        height = dot(get_vector(batch + FEET + 8 * face, FACE_SPACING), point)
        if height - doubles(batch + SQUARED_DISTANCES)[face] > TINY:
            _remove(batch, element, face)
            crossings[waiting], crossings[waiting + 1] = 4 * face + _after(_after(edge)), 4 * face + _after(edge)
            waiting += 2
        elif new >= min(first_face + WIDTH * MAX_HORIZON, FACE_SPACING):
            return 0
        else:
            rim = corners[_after(edge) * FACE_SPACING + face], corners[edge * FACE_SPACING + face]
            set_face(batch, new, (apex, np.int64(rim[0]), np.int64(rim[1])), (new - WIDTH, np.int64(face), new + WIDTH))
            neighbours[edge * FACE_SPACING + face] = new
            new += WIDTH
    if new < first_face + 3 * WIDTH:
        return 0
    neighbours[first_face], neighbours[2 * FACE_SPACING + new - WIDTH] = new - WIDTH, first_face
    return (new - first_face) // WIDTH


@inlined
def _after(corner: int) -> int:
    return _NEXT >> 2 * corner & 3


@inlined
def _remove(batch: int, element: int, face: int) -> None:
    places, listed = ints(batch + PLACES), ints(batch + OPEN_FACES + 4 * element * MAX_FACES)
    if places[face] >= 0:
        count = ints(batch + OPEN_COUNT)[element] = ints(batch + OPEN_COUNT)[element] - 1
        listed[places[face]], places[listed[count]] = listed[count], places[face]
    places[face] = _REMOVED
