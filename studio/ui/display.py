"""Starting Qt, which aborts the process if it cannot reach a display."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QtMsgType, qInstallMessageHandler

NO_DISPLAY = "There is no display to open the window on. `arena --help` lists what works without one."

_UNREACHABLE = (
    "Qt cannot use the display. Check DISPLAY or WAYLAND_DISPLAY, and install any library that is named above. "
    "`arena --help` lists what works without a display."
)


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


@contextmanager
def reaching_display() -> Iterator[None]:
    """Wraps the creation of the Qt application. Qt cannot recover from a failure there, so that exits with status 2."""

    def say(kind: QtMsgType, _context: object, text: str) -> None:
        fatal = kind == QtMsgType.QtFatalMsg
        print(_UNREACHABLE if fatal else text, file=sys.stderr, flush=True)
        if fatal:
            os._exit(2)

    before = qInstallMessageHandler(say)
    try:
        yield
    finally:
        qInstallMessageHandler(before)
