"""Light and dark: colours, fonts and icons. Widgets that paint themselves read `colours()` each time."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

import qtawesome
from PySide6.QtGui import QAction, QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    panel: str
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    good: str
    warning: str
    error: str
    keyword: str
    name: str
    string: str
    number: str


DARK = Colours(
    *("#12141b", "#1a1d27", "#252936", "#2d3242", "#e2e5ee", "#8d95ab", "#8f84ff", "#12141b", "#363463"),
    *("#4fd1a1", "#f4c152", "#ff7580", "#b9a6ff", "#7cc0ff", "#9edcb0", "#ffb583"),
)
LIGHT = Colours(
    *("#eff1f6", "#ffffff", "#f1f2f8", "#dadee8", "#1e2230", "#646c82", "#5b4be0", "#ffffff", "#e0dcfc"),
    *("#0f8a5f", "#a86a00", "#d02f3f", "#6b3fd4", "#1667b8", "#1c7a45", "#b4530e"),
)

_ROLES = {
    "window": ("Window",),
    "panel": ("Base", "ToolTipBase"),
    "raised": ("Button", "AlternateBase"),
    "border": ("Mid", "Dark", "Light"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "muted": ("PlaceholderText",),
    "accent": ("Accent", "Link"),
    "selection": ("Highlight",),
}
_current = DARK


def colours() -> Colours:
    return _current


def is_dark() -> bool:
    return _current is DARK


def apply(*, dark: bool) -> None:
    """Every widget then gets a StyleChange event."""
    global _current
    _current = DARK if dark else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    palette = QPalette()
    for name, roles in _ROLES.items():
        for role in (QPalette.ColorRole[role] for role in roles):
            palette.setColor(role, QColor(getattr(_current, name)))
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_current.muted))
    if not application.styleSheet():
        application.setStyle("Fusion")
    # Replacing one sheet with another restyles each widget once for every ancestor that it has.
    application.setStyleSheet("")
    application.setPalette(palette)
    sheet = Template(files("studio.ui").joinpath("style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(_current)))
    for window in application.topLevelWidgets():
        targets: list[QAction | QAbstractButton] = [
            *window.findChildren(QAction),
            *window.findChildren(QAbstractButton),
        ]
        for target in targets:
            if glyph := target.property("glyph"):
                set_icon(target, *glyph.split())


def icon(name: str, colour: str = "muted", lit: str = "") -> QIcon:
    """`name` is one of Material Design's. `colour` is a field of Colours, as is `lit`, for when it is checked."""
    normal, on = getattr(_current, colour), getattr(_current, lit or colour)
    checked = {"color_on": on, "color_on_active": on, "color_on_disabled": _current.muted}
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=normal, color_disabled=_current.border, **checked)
    return made


def set_icon(target: QAction | QAbstractButton, name: str, colour: str = "muted") -> None:
    """An icon that follows the theme."""
    target.setProperty("glyph", f"{name} {colour}")
    target.setIcon(icon(name, colour, lit="accent"))


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setFamilies(
        ["JetBrains Mono", "Cascadia Mono", "Menlo", "Consolas", "Noto Sans Mono", "DejaVu Sans Mono", font.family()]
    )
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font
