"""The dialog that makes a mesh and shows it on the robot before it is inserted."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from engine.errors import InputError
from engine.rules import BUILD, MATERIALS
from studio.background.latest import Latest
from studio.bots.meshes.draft import MAX_FACES_BLUNTED, Draft, make_draft
from studio.bots.meshes.profile import Profile, outline
from studio.bots.meshes.recipe import PLACES, Recipe, name_from
from studio.games.camera import Camera
from studio.ui import theme
from studio.ui.design.meshes.sources import FilePage, ProfilePage, choice
from studio.ui.services import Services
from studio.ui.viewer.viewport import Viewport
from studio.ui.widgets.basic import STRETCH, Card, column, label, push_button, row, timer

_PAUSE_MILLISECONDS = 60
_EDGES = {"Blunt by 1 mm to cure a ghost": True, "Keep as they are": False}
_WORKING = "Building the mesh…"


class MeshDialog(QDialog):
    """It keeps its settings from one use to the next. `draft` is set only while it matches them."""

    chosen = Signal(object)  # a MeshPart

    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a mesh")
        self.draft: Draft | None = None
        self._robot_text, self._framed = "", False
        self._pause = timer(self, _PAUSE_MILLISECONDS, self._build)
        self._builder: Latest[Draft] = Latest(services.games, services.post)
        self.profile, self.file = ProfilePage(), FilePage()
        self.sources = Card({"Draw a profile": self.profile, "Import a file": self.file})
        self.viewport = Viewport(services)
        self.name = QLineEdit(maxLength=60)
        self.name.setAccessibleName("Name")
        self.material = choice("Material", 124, MATERIALS, self._changed, Recipe.material)
        self.place = choice("Where it goes on the robot", 124, PLACES, self._changed)
        self.blunt = choice("Sharp edges can make MuJoCo collide with empty space", 254, _EDGES, self._changed)
        self.facts, self.verdict = label(role="strong", wrap=True), label(wrap=True)
        self.insert = push_button("Insert", self._insert, "primary")
        self._lay_out()
        for signal in (self.profile.changed, self.file.changed, self.name.textEdited):
            signal.connect(self._changed)
        self.sources.tabs.currentChanged.connect(self._changed)
        self.viewport.reset_asked.connect(self._frame)
        self._builder.ready.connect(self._show_draft)
        self._builder.failed.connect(self._refuse)
        self.finished.connect(self._pause.stop)

    def open_for(self, robot_text: str) -> None:
        self._robot_text, self._framed = robot_text, False
        self.viewport.clear(_WORKING)
        self._changed()
        self.open()
        self.profile.canvas.setFocus()

    def _lay_out(self) -> None:
        cancel = push_button("Cancel", self.reject)
        for button in (cancel, self.insert):
            button.setAutoDefault(False)  # Enter confirms a typed coordinate.
        self.facts.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.verdict.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        fields, buttons = row(self.name, self.material, self.place), row(STRETCH, cancel, self.insert)
        edges = row(label("Sharp edges", "muted"), STRETCH, self.blunt)
        result = column(self.viewport, fields, edges, self.facts, self.verdict, buttons, spacing=8)
        self.setLayout(whole := row(self.sources, result, margins=(12, 12, 12, 12), spacing=14))
        whole.setStretch(0, 11)
        whole.setStretch(1, 10)
        self.resize(1060, 600)

    def _changed(self) -> None:
        self.draft = None
        self.insert.setEnabled(False)
        self._builder.forget()
        self._pause.start()

    def _build(self) -> None:
        drawn = self.sources.stack.currentWidget() is self.profile
        shape = self.profile.shape if drawn else self.file.shape
        if shape is None:
            self.viewport.clear("Choose a file to see it on the robot.")
            self._say("", "", "muted")
            return
        if isinstance(shape, Profile) and not self._check(shape):
            return
        stem = shape.path.stem if not isinstance(shape, Profile) else self.profile.preset.currentText()
        self.name.setPlaceholderText(name := name_from(stem))
        settings = (self.material.currentText(), self.place.currentText(), _EDGES[self.blunt.currentText()])
        self._builder.request(partial(make_draft, self._robot_text, Recipe(shape, self.name.text() or name, *settings)))
        self._say(self.facts.text(), _WORKING, "muted")

    def _check(self, profile: Profile) -> bool:
        canvas = self.profile.canvas
        canvas.faulty = False
        try:
            outline(profile)
        except InputError as fault:
            canvas.faulty = True
            self._refuse(str(fault))
        canvas.update()
        return not canvas.faulty

    def _refuse(self, reason: str) -> None:
        self.viewport.clear("Nothing to show yet.")
        self._say("", reason, "error")

    def _show_draft(self, draft: Draft) -> None:
        self.draft = draft
        self.insert.setEnabled(True)
        if not self._framed:
            self._frame()
        self.viewport.show_pose(draft.scene, draft.pose.qpos)
        size = " × ".join(f"{span:.3f}" for span in draft.size_m)
        facts = f"{size} m  ·  {1000 * draft.volume_m3:.3g} litres  ·  {draft.faces:,} faces\n{draft.mass_kg:.2f} kg"
        if draft.robot_mass_kg is not None:
            facts += f", which brings the robot to {draft.robot_mass_kg:.1f} of {BUILD.max_mass:g} kg"
        warnings = [*self._ghost_warning(draft), *(finding.message for finding in draft.broken[:1])]
        clean = "Sharp edges were blunted, so there is no ghost surface." if draft.blunted else "No ghost surface."
        self._say(facts, " ".join(warnings) or clean, "warning" if warnings else "good")

    def _ghost_warning(self, draft: Draft) -> list[str]:
        if not draft.ghost_m:
            return []
        warning = f"Ghost surface: it is solid up to {100 * draft.ghost_m:.0f} cm outside the mesh, shown in pink."
        if _EDGES[self.blunt.currentText()] and not draft.blunted:
            warning += f" Over {MAX_FACES_BLUNTED:,} faces are too many to blunt here, so chamfer its sharp edges."
        return [warning]

    def _say(self, facts: str, verdict: str, colour: str) -> None:
        self.facts.setText(facts)
        self.verdict.setText(verdict)
        self.verdict.setStyleSheet(f"color: {getattr(theme.colours(), colour)}")

    def _frame(self) -> None:
        if self.draft:
            self._framed, pose = True, self.draft.pose
            self.viewport.look(Camera().framing(pose.centre, 0.85 * pose.radius, self.viewport.aspect))

    def _insert(self) -> None:
        if self.draft:
            self.accept()
            self.chosen.emit(self.draft.part)
