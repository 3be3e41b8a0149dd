"""The sliders that pose the joints, beside the robot's picture."""

import math
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from studio.bots.editing.joint_poses import PosingViewModel
from studio.bots.editing.joints import Joint
from studio.ui.design.sliders import MAX_SLIDERS, NamedSlider, SliderColumn
from studio.ui.design.widgets import compact_button
from studio.ui.widgets.basic import STRETCH, column, label, row

_MAX_STEPS = 10_000  # to either side, however far the range goes


class JointSlider(NamedSlider):
    """One joint's slider, in degrees or millimetres from where it is written. Its ends are exactly the range's."""

    def __init__(self, joint: Joint, position: float) -> None:
        step = 0.001 if joint.slides else math.radians(1)
        low, high = (min(abs(end - joint.rest) / step, _MAX_STEPS) for end in (joint.low, joint.high))
        super().__init__(
            joint.name, -math.ceil(round(low, 1)), math.ceil(round(high, 1)), "Double-click to put it back."
        )
        self.joint, self._step = joint, step
        self.setValue(round(min(max((position - joint.rest) / step, -_MAX_STEPS), _MAX_STEPS)))

    @property
    def position(self) -> float:
        return self.joint.within_range(self.joint.rest + self.value() * self._step)

    @property
    def reading(self) -> str:
        steps = round(self.position / self._step, 1)
        return f"{steps:zg} mm" if self.joint.slides else f"{steps:zg}°"


class PosePanel(QWidget):
    def __init__(self, model: PosingViewModel) -> None:
        super().__init__()
        self._model, self._column = model, SliderColumn()
        self.sliders: list[JointSlider] = []
        self.reset = compact_button("Reset", model.reset, "Every joint back to where it is written")
        heading = label("Pose", "strong")
        heading.setToolTip("Only the picture moves. robot.xml stays as it is.")
        self.setLayout(column(row(heading, STRETCH, self.reset), self._column, margins=(10, 4, 6, 0), spacing=6))
        self.setFixedWidth(160)
        model.joints_changed.connect(self._fill)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        if self.isVisible():
            joints, positions = self._model.joints, self._model.positions
            wheels_last = sorted(joints, key=lambda joint: not joint.limited)[:MAX_SLIDERS]
            self.sliders = [JointSlider(joint, positions.get(joint.name, joint.rest)) for joint in wheels_last]
            for slider in self.sliders:
                slider.valueChanged.connect(partial(self._move, slider))
            self._column.show_sliders(self.sliders, len(joints), "This robot has no joints to pose.")

    def _move(self, slider: JointSlider, _value: int) -> None:
        self._model.move(slider.joint, slider.position)
