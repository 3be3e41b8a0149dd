"""The mesh dialog's two tabs, which give it a shape: a drawn profile, or a file."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from studio.bots.meshes.profile import MAX_COORDINATE, PRESETS, SWEEPS, Profile
from studio.bots.meshes.recipe import UNITS, UP_AXES, MeshFile
from studio.ui import dialogs
from studio.ui.design.meshes.canvas import Canvas
from studio.ui.widgets.basic import STRETCH, Choice, column, form, label, push_button, row
from studio.ui.widgets.number_boxes import whole_box

_MM = 1000
_MAX_MM = round(MAX_COORDINATE * _MM)
_BLANK = "Custom"
_SNAPS = {"1 mm": 0.001, "5 mm": 0.005, "1 cm": 0.01, "5 cm": 0.05}
_HEADINGS = {"Not at all": 0, "90° left": 90, "90° right": -90, "Half round": 180}
_HINT = "Click to add a point, drag to move it, right-click to delete it. Scroll to zoom."


def choice(purpose: str, width: int, options: Iterable[str], changed: Callable[[], object], first: str = "") -> Choice:
    made = Choice(purpose, width, options)
    made.setCurrentText(first)
    made.activated.connect(lambda: changed())
    return made


def _number(purpose: str, limits: tuple[int, int], changed: Callable[[], object], unit: str = " mm") -> QSpinBox:
    made = whole_box(0, *limits, unit)
    made.setSingleStep(10 if unit else 4)
    made.setKeyboardTracking(False)
    made.setAccessibleName(purpose)
    made.setToolTip(purpose)
    made.setFixedWidth(92)
    made.valueChanged.connect(lambda: changed())
    return made


class ProfilePage(QWidget):
    changed = Signal()

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self.preset = choice("Start from", 96, [*PRESETS, _BLANK], self._load_preset)
        self.sweep = choice("How the profile becomes a solid", 168, SWEEPS, self._show_sweep)
        self.length = _number("Length of the extrusion", (1, _MAX_MM), self.changed.emit)
        self.sides = _number("Flat sides around the axis", (3, 128), self.changed.emit, unit="")
        self.snap = choice("Points snap to this grid", 80, _SNAPS, self._set_snap, "1 cm")
        self.options = [self.preset, self.snap]  # those that are no part of `shape`
        self.canvas = Canvas()
        self.across, self.up = (_number(f"The point's {way}", (-_MAX_MM, _MAX_MM), self._type) for way in "xy")
        self._extent, self._point = label(role="muted"), label(role="muted")
        top = row(self.preset, self.sweep, STRETCH, self._extent, self.length, self.sides)
        bottom = row(self._point, self.across, self.up, STRETCH, label("Snap", "muted"), self.snap)
        hint = label(_HINT, "muted", wrap=True)
        self.setLayout(column(top, self.canvas, bottom, hint, margins=(10, 10, 10, 6), spacing=8))
        self.snap.currentTextChanged.connect(self._set_snap)  # for when the dialog restores the last choice
        self.canvas.edited.connect(self.changed)
        self.canvas.selection_changed.connect(self._show_selection)
        self._load(profile)

    @property
    def shape(self) -> Profile:
        width = self.length.value() / _MM
        return Profile(tuple(self.canvas.points), self.sweep.currentText(), width, self.sides.value())

    def _load_preset(self) -> None:
        self._load(PRESETS.get(self.preset.currentText(), Profile(())))

    def _load(self, profile: Profile) -> None:
        self.sweep.setCurrentText(profile.sweep)
        self.length.setValue(round(profile.width * _MM))
        self.sides.setValue(profile.sides)
        self.canvas.load(list(profile.points))
        self._show_sweep()

    def _show_sweep(self) -> None:
        self.canvas.sweep = sweep = SWEEPS[self.sweep.currentText()]
        self.length.setVisible(not sweep.revolves)
        self.sides.setVisible(sweep.revolves)
        self._extent.setText("Sides" if sweep.revolves else "by")
        self.canvas.update()
        self.changed.emit()

    def _set_snap(self) -> None:
        self.canvas.snap = _SNAPS[self.snap.currentText()]

    def _show_selection(self) -> None:
        index = self.canvas.selected
        self._point.setText("Point" if index is None else f"Point {index + 1}")
        point = (0, 0) if index is None else self.canvas.points[index]
        for field, value in zip((self.across, self.up), point, strict=True):
            with QSignalBlocker(field):
                field.setValue(round(value * _MM))
            field.setEnabled(index is not None)

    def _type(self) -> None:
        self.canvas.move_selected((self.across.value() / _MM, self.up.value() / _MM))


class FilePage(QWidget):
    changed = Signal()

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._path = path
        self._file = label(path.name if path else "No file yet", "muted", wrap=True)
        self.browse = push_button("Choose a file…", self._browse)
        self.browse.setAutoDefault(False)
        self.units = choice("The file's units", 150, UNITS, self.changed.emit)
        self.up = choice("The file's axis that points up", 150, UP_AXES, self.changed.emit)
        self.heading = choice("Turn it about the vertical", 150, _HEADINGS, self.changed.emit)
        self.options = [self.units, self.up, self.heading]
        fields = form(("Units", self.units), ("Up axis", self.up), ("Turn", self.heading))
        about = label(
            "An STL or OBJ file of a closed solid. Neither format records units or which way is up, so check the size "
            "and the picture. The shape is copied into robot.xml, and the file is not needed afterwards.",
            "muted",
            wrap=True,
        )
        chooser = row(self.browse, self._file, spacing=12, grow=self._file)
        self.setLayout(column(about, chooser, fields, STRETCH, margins=(16, 14, 16, 10), spacing=16))

    @property
    def shape(self) -> MeshFile | None:
        heading = _HEADINGS[self.heading.currentText()]
        return MeshFile(self._path, self.units.currentText(), self.up.currentText(), heading) if self._path else None

    def _browse(self) -> None:
        if path := dialogs.ask_path(self, "Import a mesh", "Meshes (*.stl *.obj *.STL *.OBJ)"):
            self._path = path
            self._file.setText(path.name)
            self.changed.emit()
