"""The dialog that makes or edits a mesh, and shows it on the robot before it is written."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.errors import InputError
from engine.rules import BUILD, MATERIALS
from studio.background.task import Task
from studio.bots.meshes.mesh_preview import MeshPreview, preview_mesh
from studio.bots.meshes.opened_mesh import OpenedMesh
from studio.bots.meshes.profile import PRESETS, Profile, outline
from studio.bots.meshes.recipe import PLACES, MeshFile, Recipe, StoredShape, Target, name_from, size_if_in_inches
from studio.games.camera import Camera
from studio.ui.design.meshes.history import FormHistory
from studio.ui.design.meshes.sources import BLANK, FilePage, ProfilePage, ResizePage, choice
from studio.ui.dialogs import Dialog
from studio.ui.services import Services
from studio.ui.viewer.viewport import Viewport
from studio.ui.widgets.basic import (
    STRETCH,
    Card,
    column,
    label,
    panel,
    push_button,
    row,
    set_coloured_text,
    timer,
    tool_button,
)

_PAUSE_MILLISECONDS = 60
_EDGES = {"Blunt by 1 mm to avoid a ghost": True, "Keep as they are": False}
_WORKING = "Building the mesh…"


class MeshForm(NamedTuple):
    """All that is entered in the dialog, for Undo, and so that the next one can open as the last was left."""

    profile: Profile = PRESETS["Wedge"]
    file: MeshFile | None = None
    tab: int = 0
    name: str = ""
    options: tuple[str, ...] = ()  # the texts of the drop-down lists
    stored: StoredShape | None = None


class MeshDialog(Dialog):
    """Builds a mesh for the robot in `robot_text`. `preview` is set only while it matches what is entered.

    It starts from `form` or, to replace a mesh, from the one that was `opened`.
    """

    chosen = Signal(object, object)  # a MeshPart, and its Target or None

    def __init__(
        self, parent: QWidget, services: Services, robot_text: str, form: MeshForm, opened: OpenedMesh | None = None
    ) -> None:
        super().__init__(parent, f"Edit the mesh of {opened.geom}" if opened else "Add a mesh")
        self._opened = opened
        self.preview: MeshPreview | None = None
        self.viewport, self._robot_text = Viewport(services, _WORKING), robot_text
        self._framed = False
        self._framed_file: MeshFile | None = None  # Other units or another file need the camera set again.
        self._pause = timer(self, _PAUSE_MILLISECONDS, self._build)
        self._task = self.own(Task(services.games, services.post, self._show_error, latest_wins=True))
        self.profile, self.file = ProfilePage(form.profile), FilePage(None)
        self.sources = Card({"Draw a profile": self.profile, "Import a file": self.file})
        self.resizing: ResizePage | None = None
        self.name = QLineEdit(maxLength=60)
        self.name.setAccessibleName("Name")
        self.material = choice("Material", 124, MATERIALS, self._changed, Recipe.material)
        self.place = choice("Where it goes on the robot", 124, PLACES, self._changed)
        self.blunt = choice("Sharp edges can make MuJoCo collide with empty space", 254, _EDGES, self._changed)
        self._options = [*self.profile.options, *self.file.options, self.material, self.place, self.blunt]
        self.scope = choice("Which geoms take the new shape", 254, [], self._changed)
        self._options.append(self.scope)
        self._fill(form)
        if opened:
            self._open(opened)
        self.facts, self.verdict = label(role="strong", wrap=True), label(wrap=True)
        self.insert = push_button("Replace" if opened else "Insert", self._insert, "primary")
        self._lay_out()
        self.history = FormHistory(self, lambda: self.form, self._fill)
        for command in (self.history.undo, self.history.redo):
            self.sources.corner.addWidget(tool_button(command))
        for signal in (self.profile.changed, self.file.changed, self.name.textEdited):
            signal.connect(self._changed)
        self.sources.tabs.currentChanged.connect(self._changed)
        self.profile.canvas.released.connect(self.history.record)
        self.viewport.reset_asked.connect(self._frame)
        self.finished.connect(self._pause.stop)
        self.profile.canvas.setFocus()
        self._changed()

    @property
    def form(self) -> MeshForm:
        options = tuple(option.currentText() for option in self._options)
        tab, stored = self.sources.tabs.currentIndex(), self.resizing.shape if self.resizing else None
        return MeshForm(self.profile.shape, self.file.shape, tab, self.name.text(), options, stored)

    @property
    def target(self) -> Target | None:
        return Target(self._opened.geom, with_copies=self.scope.currentIndex() <= 0) if self._opened else None

    @property
    def _chosen_file(self) -> MeshFile | None:
        return self.file.shape if self.sources.stack.currentWidget() is self.file else None

    def _fill(self, form: MeshForm) -> None:
        self.profile.load(form.profile)
        self.file.set_path(form.file.path if form.file else None)
        if self.resizing and form.stored:
            self.resizing.load(form.stored)
        self.sources.tabs.setCurrentIndex(form.tab)
        self.name.setText(form.name)
        for option, text in zip(self._options, form.options, strict=False):
            option.setCurrentText(text)

    def _open(self, opened: OpenedMesh) -> None:
        if isinstance(opened.shape, Profile):
            self.profile.preset.setCurrentText(BLANK)
            self.profile.load(opened.shape)
            self.profile.canvas.fit()
        else:
            self.resizing = ResizePage(opened.shape, opened.note)
            self.resizing.changed.connect(self._changed)
            self.sources.add_page("Resize", self.resizing)
            self.sources.show_page(self.resizing)
        self.name.setText(opened.geom)
        self.name.setEnabled(False)
        self.name.setToolTip("Rename it in the Parts tab, which also updates the controller")
        self.material.setCurrentText(opened.material)
        if copies := opened.copies:
            others = copies[0] if len(copies) == 1 else f"its {len(copies)} copies"
            self.scope.addItems([f"This and {others}", "Only this one"])

    def _lay_out(self) -> None:
        cancel = push_button("Cancel", self.reject)
        for button in (cancel, self.insert):
            button.setAutoDefault(False)  # Enter confirms a typed coordinate.
        self.facts.setMinimumSize(400, 2 * self.fontMetrics().lineSpacing())
        self.verdict.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        fields, buttons = row(self.name, self.material, self.place), row(STRETCH, cancel, self.insert)
        edges = row(label("Sharp edges", "muted"), STRETCH, self.blunt)
        scope = panel(row(label("Change", "muted"), STRETCH, self.scope))
        result = column(self.viewport, fields, edges, scope, self.facts, self.verdict, buttons, spacing=8)
        self.setLayout(row(self.sources, result, grow=(11, 10), margins=(12, 12, 12, 12), spacing=14))
        self.place.setVisible(not self._opened)
        scope.setVisible(bool(self.scope.count()))
        self.resize(1060, 600)

    def _changed(self) -> None:
        self.preview = None
        self.insert.setEnabled(False)
        self._task.cancel()
        self._pause.start()
        if not self.profile.canvas.is_held:  # A whole drag is one undo step.
            self.history.record()

    def _build(self) -> None:
        form = self.form
        shape = (form.profile, form.file, form.stored)[form.tab]
        if shape is None:
            self.viewport.clear("Choose a file to see it on the robot.")
            self._show_verdict("", "", "muted")
            return
        if isinstance(shape, Profile) and not self._check(shape):
            return
        stem = shape.path.stem if isinstance(shape, MeshFile) else self.profile.preset.currentText()
        self.name.setPlaceholderText(name_from(stem))
        name, blunt = self.name.text() or name_from(stem), _EDGES[self.blunt.currentText()]
        recipe = Recipe(shape, name, self.material.currentText(), self.place.currentText(), blunt, self.target)
        self._task.run(partial(preview_mesh, self._robot_text, recipe), self._show_preview)
        self._show_verdict(self.facts.text(), _WORKING, "muted")

    def _check(self, profile: Profile) -> bool:
        canvas = self.profile.canvas
        canvas.faulty = False
        try:
            outline(profile)
        except InputError as fault:
            canvas.faulty = True
            self._show_error(str(fault))
        canvas.update()
        return not canvas.faulty

    def _show_error(self, reason: str) -> None:
        self.viewport.clear("Nothing to show yet.")
        self._show_verdict("", reason, "error")

    def _show_preview(self, preview: MeshPreview) -> None:
        self.preview = preview
        self.insert.setEnabled(True)
        if not self._framed or self._framed_file != self._chosen_file:
            self._frame()
        self.viewport.show_pose(preview.scene, preview.pose.qpos)
        size = " × ".join(f"{span:.3f}" for span in preview.size_m)
        facts = f"{size} m  ·  {1000 * preview.volume_m3:.3g} litres  ·  {preview.faces:,} faces"
        facts += f"\n{preview.mass_kg:.2f} kg"
        if preview.robot_mass_kg is not None:
            facts += f", which brings the robot to {preview.robot_mass_kg:.1f} of {BUILD.max_mass:g} kg"
        warnings = [*self._units_warning(preview), *self._ghost_warning(preview)]
        warnings += [finding.message for finding in preview.broken[:1]]
        clean = "Sharp edges were blunted, so there is no ghost surface." if preview.blunted else "No ghost surface."
        self._show_verdict(facts, " ".join([*preview.notes, *(warnings or [clean])]), "warning" if warnings else "good")

    def _units_warning(self, preview: MeshPreview) -> list[str]:
        file = self._chosen_file
        in_inches = size_if_in_inches(max(preview.size_m)) if file and file.units == MeshFile.units else None
        return (
            [f"It is small, so check the units. In inches it would be {in_inches:.2f} m across."] if in_inches else []
        )

    def _ghost_warning(self, preview: MeshPreview) -> list[str]:
        if not preview.ghost_m:
            return []
        warning = f"Ghost surface: it is solid up to {100 * preview.ghost_m:.0f} cm outside the mesh, shown in pink."
        if _EDGES[self.blunt.currentText()]:
            warning += " Blunting could not remove it, so chamfer the sharp edges near it."
        return [warning]

    def _show_verdict(self, facts: str, verdict: str, colour: str) -> None:
        self.facts.setText(facts)
        set_coloured_text(self.verdict, verdict, colour)

    def _frame(self) -> None:
        if self.preview:
            self._framed, self._framed_file = True, self._chosen_file
            pose = self.preview.pose
            self.viewport.look(Camera().framing(pose.centre, 0.85 * pose.radius, self.viewport.aspect))

    def _insert(self) -> None:
        if self.preview:
            self.accept()
            self.chosen.emit(self.preview.part, self.target)
