"""Small widgets that several of the Design page's tools use."""

from collections.abc import Callable

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton

from studio.bots.testing.plans import Tone
from studio.ui import theme
from studio.ui.widgets.basic import push_button

_TONES = {"good": ("check-circle", "good"), "bad": ("close-circle", "error"), "neutral": ("minus-circle", "muted")}


def tone_icon(tone: Tone) -> QIcon:
    return theme.icon(*_TONES[tone])


def compact_button(text: str, run: Callable[[], object], tip: str) -> QPushButton:
    button = push_button(text, run, tip=tip)
    button.setStyleSheet("QPushButton { padding: 3px 10px; }")
    return button
