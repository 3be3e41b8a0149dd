import pytest

from engine.sandbox.bubblewrap import NoBubblewrap
from harnesses.workspace.commands import require_bubblewrap


def _obstacle():
    try:
        require_bubblewrap()
    except NoBubblewrap as error:
        return error.args[0]
    return None


_OBSTACLE = _obstacle()
needs_bubblewrap = pytest.mark.skipif(_OBSTACLE is not None, reason=f"bubblewrap does not work here: {_OBSTACLE}")
