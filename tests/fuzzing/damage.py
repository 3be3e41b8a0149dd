"""Ways to spoil a good text, file or JSON value."""

import copy

from hypothesis import strategies as st

ODD_NUMBERS = [0, -1, 1, 0.5, 2**31, 2**63, -(10**30), 10**400, 1e308, float("inf"), float("nan")]
VALUES = st.recursive(
    st.sampled_from([None, True, False, "", "\ud800", "\0", "red", *ODD_NUMBERS]) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@st.composite
def spliced(draw, good, pieces):
    """`good` is text or bytes, with up to three stretches replaced."""
    noise = st.text(max_size=3) if isinstance(good, str) else st.binary(max_size=4)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(good)))
        good = good[:start] + draw(st.sampled_from(pieces) | noise) + good[start + draw(st.integers(0, 8)) :]
    return good


@st.composite
def altered(draw, good):
    """A copy of nested lists and dicts, with one value replaced or removed."""
    whole = parent = copy.deepcopy(good)
    while True:
        key = draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if not (isinstance(parent[key], dict | list) and parent[key] and draw(st.booleans())):
            break
        parent = parent[key]
    if draw(st.integers(0, 5)):
        parent[key] = draw(VALUES)
    else:
        del parent[key]
    return whole
