"""Showing a robot with its joints moved. A pose is only a view: the text stays as it is."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import mujoco
import numpy as np

from engine.robot.spans import rest_bounds
from engine.util.mjcf_compiler import shared_model
from studio.background.events import Event, Post
from studio.background.task import OnFailure, Task
from studio.bots.editing.joints import Joint
from studio.bots.editing.preview import Pose, Preview, body_frames, world_box
from studio.bots.editing.stance import Stance, support_margin


class PosingViewModel:
    """Passes the live check's previews on, with the joints where the user has put them.

    `positions` has the moved joints' radians or metres by name, so a pose outlasts edits.
    """

    def __init__(self, checks: Executor, post: Post, failed: OnFailure) -> None:
        self.joints: tuple[Joint, ...] = ()
        self.positions: dict[str, float] = {}
        self.previewed: Event[Preview] = Event()
        self.joints_changed: Event[[]] = Event()
        self._task = Task(checks, post, failed, latest_wins=True)
        self._preview: Preview | None = None

    def set_preview(self, preview: Preview) -> None:
        self._preview = preview
        if preview.pose and preview.pose.joints != self.joints:
            self.joints = preview.pose.joints
            moved = [joint for joint in self.joints if joint.name in self.positions]
            self.positions = {joint.name: joint.within_range(self.positions[joint.name]) for joint in moved}
            self.joints_changed.emit()
        self._show()

    def forget_preview(self) -> None:
        """Stops showing the last preview, because its text has changed."""
        self._preview = None
        self._task.cancel()

    def clear(self) -> None:
        """Forgets the robot, because another is being opened."""
        self.forget_preview()
        self.joints, self.positions = (), {}
        self.joints_changed.emit()

    def move(self, joint: Joint, position: float) -> None:
        self.positions[joint.name] = joint.within_range(position)
        if position == joint.rest:
            del self.positions[joint.name]
        self._show()

    def reset(self) -> None:
        if self.positions:
            self.positions = {}
            self.joints_changed.emit()
            self._show()

    def _show(self) -> None:
        self._task.cancel()
        if not (preview := self._preview):
            return
        if preview.pose and self.positions:
            work = partial(posed, preview.pose, preview.stance, dict(self.positions))
            self._task.run(work, lambda moved: self.previewed.emit(replace(preview, pose=moved[0], stance=moved[1])))
        else:
            self.previewed.emit(preview)


def posed(pose: Pose, stance: Stance | None, positions: Mapping[str, float]) -> tuple[Pose, Stance | None]:
    """The pose with these joints moved and the root held still, and the stance with the centre of mass of that pose."""
    model = shared_model(pose.model_xml)
    data, travel = mujoco.MjData(model), np.zeros(model.nv)
    for joint in pose.joints:
        travel[joint.dof] = positions.get(joint.name, joint.rest) - joint.rest
    root = model.body("arena").id + 1
    if stance:  # Then the root is free, and was placed by its joint.
        data.qpos[:7] = pose.qpos[:7]
    mujoco.mj_integratePos(model, data.qpos, travel, 1)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    frames = body_frames(model, data)
    if stance:
        centre = (data.subtree_com[root] - frames[0, :3, 3]) @ frames[0, :3, :3]
        stance = replace(stance, centre=centre, margin=support_margin(stance.support[:, :2], centre[:2]))
    spans, box = tuple(rest_bounds(model, data, root)[0].spans.tolist()), world_box(model, data)
    return replace(pose, qpos=data.qpos.copy(), frames=frames, box=box, posed_spans=spans), stance
