"""The widgets that show a policy playing one episode."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.tasks.task import Episode, Task
from studio.experiments.policy.live_episode import LiveEpisode
from studio.experiments.policy.wording import format_score
from studio.games.playback import Playhead
from studio.ui.experiments.policies.evaluation import fault_paragraphs
from studio.ui.experiments.policies.labels import opponent_label
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, Choice, column, draw_placeholder, label, panel, push_button, row
from studio.ui.widgets.number_boxes import whole_box
from studio.ui.widgets.transport import Transport

_HINT = "Choose an episode and press Watch."
_MAX_CAPTION = 300


class PolicySource(NamedTuple):
    """A policy to play, and whether to confine it."""

    source: str
    sandboxed: bool


class Screen(QWidget):
    """Shows a picture as large as fits, or else a placeholder."""

    def __init__(self) -> None:
        super().__init__(minimumHeight=80)
        self.picture, self.placeholder = QImage(), _HINT

    def show_picture(self, picture: QImage, placeholder: str = "") -> None:
        self.picture, self.placeholder = picture, placeholder
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture.isNull():
                draw_placeholder(painter, self.placeholder)
                return
            size = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRect(self.rect().topLeft(), size)
            place.moveCenter(self.rect().center())
            # A small picture is pixel art, which smoothing would blur.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, place.width() < 2 * self.picture.width())
            painter.drawImage(place, self.picture)


class EpisodePlayer(Transport[Playhead]):
    def __init__(self) -> None:
        super().__init__()
        self.live: LiveEpisode | None = None
        self.view, self.caption = Screen(), label(role="muted")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        above = panel(column(self.view, self.caption, margins=(14, 0, 14, 0), spacing=4))
        self._lay_out(above)

    def follow(self, live: LiveEpisode) -> None:
        """Plays an episode from its first frame, while it grows."""
        self.live = live
        playhead = Playhead(live.frames, live.frame_seconds, growing=True)
        self._set_playback(playhead)
        playhead.playing = self.isVisible()
        self._refresh()

    def clear(self, placeholder: str) -> None:
        self.live = None
        self._set_playback(None)
        self.caption.clear()
        self.view.show_picture(QImage(), placeholder)

    def hideEvent(self, _event: object) -> None:
        self.step(0)

    def _show_tick(self, playback: Playhead) -> None:
        assert self.live
        frame = self.live.frames[playback.tick]
        self.view.show_picture(QImage.fromData(frame.picture))
        action = f" · action {frame.action[:_MAX_CAPTION]}" if frame.action else ""
        self.caption.setText(f"Score {format_score(frame.score)} · reward {frame.reward:z.3g}{action}")

    def _time_text(self, playback: Playhead) -> str:
        assert self.live
        frames = self.live.frames
        return f"Step {frames[playback.tick].step:,} of {frames[-1].step:,}" + (" so far" if self.live.running else "")


class EpisodeView(QWidget):
    """Lets the user choose an episode and watch it. `get_policy` gives None if the user will not have it run."""

    faulted = Signal(str, object)  # the source, and its Fault or None

    def __init__(self, services: Services, get_policy: Callable[[], PolicySource | None]) -> None:
        super().__init__()
        self._services, self._get_policy, self._source = services, get_policy, ""
        self._task: Task | None = None
        self.live: LiveEpisode | None = None
        self.player = EpisodePlayer()
        self.number, self.opponent = whole_box(1, 1, 1, ""), Choice("Opponent", 200)
        self.number.setPrefix("Episode ")
        self.number.setAccessibleName("Episode")
        self.button, self.problem = push_button("Watch", self._toggle), label(role="banner", wrap=True)
        self.problem.setMargin(8)
        choices = row(self.number, self.opponent, self.button, STRETCH)
        above = column(choices, self.problem, margins=(14, 6, 10, 0), spacing=6)
        self.setLayout(column(above, self.player, spacing=6, grow=self.player))
        self.opponent.activated.connect(lambda _: self.watch())
        self.number.lineEdit().returnPressed.connect(self.watch)
        self.set_task(None)

    def set_task(self, task: Task | None) -> None:
        """Offers a task's episodes, and drops what was being watched."""
        self._task = task
        self._drop(_HINT)
        self.opponent.clear()
        if task:
            self.number.setMaximum(task.seeds)
            self.number.setSuffix(f" of {task.seeds:,}")
            self.opponent.addItems([opponent_label(task, each) for each in task.episodes("authoring", pairings(task))])
        self.opponent.setVisible(self.opponent.count() > 1)
        for control in (self.number, self.button):
            control.setEnabled(task is not None)

    def watch(self, episode: Episode | None = None) -> None:
        """Plays an episode, by default the one chosen."""
        task = self._task
        if task and (policy := self._get_policy()):
            episodes = task.episodes("authoring")
            if episode:
                number, pairing = divmod(episodes.index(episode), pairings(task))
                self.number.setValue(number + 1)
                self.opponent.setCurrentIndex(pairing)
            chosen = episodes[(self.number.value() - 1) * pairings(task) + self.opponent.currentIndex()]
            self._drop("Starting…")
            self._source = policy.source
            self.live = live = LiveEpisode(self._services.post)
            live.began.connect(lambda: self.player.follow(live))
            live.ended.connect(lambda: self._end(live))
            live.play(self._services.games, task, policy.source, chosen, sandboxed=policy.sandboxed)
            self.button.setText("Stop")
            self.player.setFocus()  # Now, since the user may be typing again by the time that it plays.

    def _toggle(self) -> None:
        if self.live and self.live.running:
            self.live.abandon()
            self.player.step(0)
        else:
            self.watch()

    def _drop(self, placeholder: str) -> None:
        if self.live:
            self.live.abandon()
        self.live = None
        self.player.clear(placeholder)
        self.problem.hide()

    def _end(self, live: LiveEpisode) -> None:
        outcome = live.result
        fault = outcome.fault if outcome else None
        self.button.setText("Watch")
        self.problem.setText(": ".join(fault_paragraphs(fault)[0])[:_MAX_CAPTION] if fault else live.failure)
        self.problem.setVisible(bool(self.problem.text()))
        if not live.frames:
            self.player.clear(_HINT)
        elif outcome:
            self.player.finish(fault.kind if fault else f"Score {format_score(outcome.score)}")
        else:
            self.player.finish("Stopped")
        if outcome:
            self.faulted.emit(self._source, fault)


def pairings(task: Task) -> int:
    """How many episodes are played on each seed."""
    return max(1, len(task.opponents)) * task.sides
