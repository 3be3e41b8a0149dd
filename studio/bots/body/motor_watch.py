"""Noticing that motors were added or removed, and that controller.py must follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from studio.bots.body.controller_commands import with_motors
from studio.util.formatting import listed


@dataclass(frozen=True)
class ControllerUpdate:
    """What the controller must change. `controller` is its new text, if there is a safe way to write that."""

    message: str
    controller: str | None


class MotorWatch:
    """Compares the robot's motors with those that it had when the controller last commanded them all."""

    def __init__(self, motors: Sequence[str]) -> None:
        self._known = list(motors)
        self._like_motors: dict[str, str] = {}

    def learn(self, like_motors: Mapping[str, str]) -> None:
        """Notes, for each new motor, the one whose command suits it, which may itself be new."""
        self._like_motors |= {
            new: old if old in self._known else self._like_motors.get(old, old) for new, old in like_motors.items()
        }

    def add_alias(self, old: str, new: str) -> None:
        """Notes that a motor was renamed in both files. Its old name stays known, since Undo can bring it back."""
        if old in self._known:
            self._known.append(new)
        self._like_motors = {name: new if model == old else model for name, model in self._like_motors.items()}
        if old in self._like_motors:
            self._like_motors[new] = self._like_motors[old]

    def needed_update(self, motors: Sequence[str], controller: str) -> ControllerUpdate | None:
        def is_named(name: str) -> bool:
            return f'"{name}"' in controller or f"'{name}'" in controller

        known, present = set(self._known), set(motors)
        added = [name for name in motors if name not in known and not is_named(name)]
        removed = [name for name in self._known if name not in present and is_named(name)]
        if not (added or removed):
            return None
        like_motors = {name: model if (model := self._like_motors.get(name)) in known else None for name in added}
        needs = [f"command {listed(added, 4)}"] if added else []
        if removed:
            needs.append(f"stop commanding {listed(removed, 4)}")
        message = f"The controller must {' and '.join(needs)}, or it loses at once."
        return ControllerUpdate(message, with_motors(controller, like_motors, removed))
