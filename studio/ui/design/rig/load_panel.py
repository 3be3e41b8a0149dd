"""The rig's load: its controls, and the sentence that says whether the robot lifts it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.rules import BUILD
from studio.background.task import Task
from studio.bots.rig.lift_capacity import MAX_LOAD, NO_LIFTERS, REACHES, Lift, Load, lifting_joints, measure_lift
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, Choice, column, label, row
from studio.ui.widgets.number_boxes import whole_box

_NONE = "No load"


class LoadPanel(QWidget):
    """`load` is set only once the robot on the rig is known to have its joint."""

    changed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.load: Load | None = None
        self.joint = Choice("The joint that takes a load", 150, [_NONE])
        self.mass = whole_box(round(BUILD.max_mass), 1, MAX_LOAD, " kg")
        self.mass.setKeyboardTracking(False)
        self.mass.setAccessibleName("The load's mass")
        self.mass.setFixedWidth(84)
        self.reach = Choice("Where the load is", 120, REACHES)
        self.answer = label(wrap=True)
        self._robot_xml, self._wanted = "", ""  # The wanted joint outlasts a text that is broken for a moment.
        self._task = Task(services.checks, services.post, self._show_answer, latest_wins=True)
        controls = row(self.joint, self.mass, self.reach, STRETCH)
        self.setLayout(column(controls, self.answer, margins=(14, 2, 14, 4), spacing=4))
        self.joint.activated.connect(self._choose_joint)
        self.mass.valueChanged.connect(self._apply)
        self.reach.activated.connect(self._apply)
        self.set_robot("")

    def set_robot(self, robot_xml: str) -> None:
        """Takes a body's processed MJCF, or an empty text if there is none to test."""
        self._robot_xml, self.load = robot_xml, None
        self._task.cancel()
        self._show_answer("")
        self.setEnabled(False)
        if robot_xml:
            self._task.run(partial(lifting_joints, robot_xml), self._list_joints)

    def _list_joints(self, names: list[str]) -> None:
        self.joint.clear()
        self.joint.addItem(_NONE if names else "Nothing can lift", "")
        for name in names:
            self.joint.addItem(f"Load on {name}", name)
        self.joint.setCurrentIndex(max(0, self.joint.findData(self._wanted)))
        self.setEnabled(bool(names))
        self.setToolTip("" if names else NO_LIFTERS)
        self._apply()

    def _choose_joint(self) -> None:
        self._wanted = self.joint.currentData()
        self._apply()

    def _apply(self) -> None:
        joint = self.joint.currentData()
        load = Load(joint, self.mass.value(), self.reach.currentText()) if joint else None
        for control in (self.mass, self.reach):
            control.setEnabled(bool(load))
        if load != self.load:
            self.load = load
            self._task.cancel()
            self._show_answer("Working it out…" if load else "")
            if load:
                self._task.run(partial(measure_lift, self._robot_xml, load), self._show_lift)
            self.changed.emit()

    def _show_lift(self, lift: Lift) -> None:
        self._show_answer(lift.sentence)

    def _show_answer(self, text: str) -> None:
        self.answer.setText(text)
        self.answer.setVisible(bool(text))
