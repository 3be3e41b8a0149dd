"""Small widgets that several of the Design page's tools use."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton

from studio.bots.testing.plans import Tone
from studio.ui import theme

_TONES = {"good": ("check-circle", "good"), "bad": ("close-circle", "error"), "neutral": ("minus-circle", "muted")}


def tone_icon(tone: Tone) -> QIcon:
    return theme.icon(*_TONES[tone])


def compact(button: QPushButton, tip: str) -> QPushButton:
    button.setStyleSheet("QPushButton { padding: 3px 10px; }")
    button.setToolTip(tip)
    return button
