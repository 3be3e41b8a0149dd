"""Dense Cholesky factors, eight rows at a time, with every sum in the order of MuJoCo's x86 build.

A matrix is stored by columns, `STRIDE` doubles apart. Its diagonal is kept apart, so that whole SIMD values can be
written without regard to what lies on or above the diagonal.
"""

import math

import numpy as np

from engine.physics import intrinsics, simd
from engine.physics.simd import WIDTH, Simd
from engine.physics.step.memory import doubles
from engine.physics.vectors import TINY
from engine.util.jit import inlined, kernel

MAX_SIZE = 64
STRIDE = MAX_SIZE + WIDTH  # A power of two would put every column in the same few sets of the cache.
COLUMN_BYTES = 8 * STRIDE
MAX_UPDATES = 32  # vectors at a time. The memory of eight more must be readable before them.

_TURNS_BYTES = 4 * COLUMN_BYTES
# Offsets of eight update vectors' leading elements. Each is one vector earlier and one column later than the last.
_LEADS = np.arange(WIDTH - 1, -1, -1, dtype=np.int32) * (STRIDE - 1)


@inlined
def row_products(matrix: int, stride: int, vector: int, spacing: int, count: int) -> Simd:
    """The dot products of eight rows with a vector whose elements lie `spacing` apart.

    MuJoCo keeps four running sums, and adds the last one to three terms to each other first.
    """
    values = doubles(vector)
    first = second = third = fourth = rest = simd.spread(0.0)
    whole = count & -4
    for at in range(0, whole, 4):
        first = first + simd.load(matrix, at * stride) * values[at * spacing]
        second = second + simd.load(matrix, (at + 1) * stride) * values[(at + 1) * spacing]
        third = third + simd.load(matrix, (at + 2) * stride) * values[(at + 2) * spacing]
        fourth = fourth + simd.load(matrix, (at + 3) * stride) * values[(at + 3) * spacing]
    for at in range(whole, count):
        rest = rest + simd.load(matrix, at * stride) * values[at * spacing]
    return ((first + third) + (second + fourth)) + rest


@inlined
def product(left: int, spacing: int, right: int, count: int) -> float:
    """One dot product, in the same order. The left vector's elements lie `spacing` apart."""
    a, b = doubles(left), doubles(right)
    first = second = third = fourth = rest = 0.0
    whole = count & -4
    for at in range(0, whole, 4):
        first += a[at * spacing] * b[at]
        second += a[(at + 1) * spacing] * b[at + 1]
        third += a[(at + 2) * spacing] * b[at + 2]
        fourth += a[(at + 3) * spacing] * b[at + 3]
    for at in range(whole, count):
        rest += a[at * spacing] * b[at]
    return ((first + third) + (second + fourth)) + rest


@kernel
def factorize(matrix: int, diagonal: int, size: int) -> bool:
    """Replace a lower triangle, its diagonal included, with its factor. False if it lacks full rank."""
    for column in range(size):
        at, row, top = matrix + column * COLUMN_BYTES, matrix + 8 * column, column & -WIDTH
        scale = 0.0
        for first in range(top, size, WIDTH):
            left = simd.load(at, first) - row_products(matrix + 8 * first, STRIDE, row, STRIDE, column)
            if first == top:
                square = simd.pick(left, column - top)
                if not square >= TINY:
                    return False
                root = math.sqrt(square)
                doubles(diagonal)[column], scale = root, 1.0 / root
            simd.store(at, first, left * scale)
    return True


@kernel
def update(matrix: int, diagonal: int, size: int, vectors: int, signs: int, count: int) -> bool:
    """Add or take away each vector's outer product, which spoils the vectors. False if the factor loses rank.

    `signs` is the address of the first vector's sign; the others' come before it. Each vector follows one column behind
    the last, so the arithmetic is that of taking one at a time, but their square roots and divisions are done together.
    """
    turns = intrinsics.stack(_TURNS_BYTES)
    cosines, sines, signed_sines, secants = (
        turns,
        turns + COLUMN_BYTES,
        turns + 2 * COLUMN_BYTES,
        turns + 3 * COLUMN_BYTES,
    )
    for front in range(size + count - 1):  # the column that the first vector has reached
        back, end, turning = max(0, front - count + 1), min(front + 1, size), 0
        for first in range(back, end, WIDTH):
            last_lead = vectors + (front - first - WIDTH + 1) * COLUMN_BYTES + 8 * (first + WIDTH - 1)
            lead, sign = simd.gather(last_lead, _LEADS.ctypes.data), simd.load(signs, first - front)
            pivot = simd.load(diagonal, first)
            is_turning = (abs(lead) > 0.0) & simd.mask(~(-1 << (end - first)))
            if not simd.bits(is_turning):
                continue
            square = pivot * pivot + sign * lead * lead
            if simd.bits(is_turning & (square < TINY)):
                return False
            root = simd.sqrt(square)
            cosine, sine = root / pivot, lead / pivot
            simd.store(diagonal, first, simd.where(is_turning, root, pivot))
            simd.store(cosines, first, cosine)
            simd.store(sines, first, sine)
            simd.store(signed_sines, first, sign * sine)
            simd.store(secants, first, 1.0 / cosine)
            turning |= simd.bits(is_turning) << first
        while turning:
            column, turning = simd.lowest_bit(turning), turning & (turning - 1)
            at, vector = matrix + column * COLUMN_BYTES, vectors + (front - column) * COLUMN_BYTES
            turn = doubles(cosines)[column], doubles(sines)[column]
            signed_sine, secant = doubles(signed_sines)[column], doubles(secants)[column]
            for first in range((column + 1) & -WIDTH, size, WIDTH):
                old = simd.load(vector, first)
                turned = (simd.load(at, first) + old * signed_sine) * secant
                simd.store(at, first, turned)
                simd.store(vector, first, old * turn[0] - turned * turn[1])
    return True


@kernel
def solve(matrix: int, diagonal: int, size: int, vector: int) -> None:
    """Multiply a vector, in place, by the inverse of the matrix that was factorized."""
    values, pivots = doubles(vector), doubles(diagonal)
    for row in range(size):
        values[row] = (values[row] - product(matrix + 8 * row, STRIDE, vector, row)) / pivots[row]
    for row in range(size - 1, -1, -1):
        below, value = doubles(matrix + row * COLUMN_BYTES), values[row]
        for later in range(row + 1, size):
            value -= below[later] * values[later]
        values[row] = value / pivots[row]
