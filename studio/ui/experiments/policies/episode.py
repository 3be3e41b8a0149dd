"""Watching a policy play one episode."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.tasks.task import Episode, Task
from studio.experiments.policy.live_episode import Film
from studio.games.playback import Playhead
from studio.ui import theme
from studio.ui.experiments.policies.evaluation import fault_paragraphs
from studio.ui.experiments.policies.labels import figure, rival
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, Choice, column, label, push_button, row
from studio.ui.widgets.number_boxes import whole_box
from studio.ui.widgets.transport import Transport

_HINT = "Choose an episode and press Watch."
_LONGEST_CAPTION = 300


class Subject(NamedTuple):
    source: str
    sandboxed: bool


class Screen(QWidget):
    def __init__(self) -> None:
        super().__init__(minimumHeight=80)
        self.picture, self.placeholder = QImage(), _HINT

    def show_picture(self, picture: QImage, placeholder: str = "") -> None:
        self.picture, self.placeholder = picture, placeholder
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture.isNull():
                painter.setPen(QColor(theme.colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self.placeholder)
                return
            place = QRect(
                self.rect().topLeft(), self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            )
            place.moveCenter(self.rect().center())
            # A small picture is pixel art, which smoothing would blur.
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, place.width() < 2 * self.picture.width())
            painter.drawImage(place, self.picture)


class FilmPlayer(Transport[Playhead]):
    def __init__(self) -> None:
        super().__init__()
        self.film: Film | None = None
        self.view, self.caption = Screen(), label(role="muted")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        (above := QWidget()).setLayout(column(self.view, self.caption, margins=(14, 0, 14, 0), spacing=4))
        self._lay_out(above)

    def follow(self, film: Film) -> None:
        """From its first frame, while it grows."""
        self.film = film
        self._set_playback(playhead := Playhead(film.frames, film.frame_seconds, growing=True))
        playhead.playing = self.isVisible()
        self._refresh()

    def clear(self, placeholder: str) -> None:
        self.film = None
        self._set_playback(None)
        self.caption.clear()
        self.view.show_picture(QImage(), placeholder)

    def hideEvent(self, _event: object) -> None:
        self.step(0)

    def _show_tick(self, playback: Playhead) -> None:
        assert self.film
        frame = self.film.frames[playback.tick]
        self.view.show_picture(QImage.fromData(frame.picture))
        action = f" · action {frame.action[:_LONGEST_CAPTION]}" * bool(frame.action)
        self.caption.setText(f"Score {figure(frame.score)} · reward {frame.reward:z.3g}{action}")

    def _tell_time(self, playback: Playhead) -> str:
        assert self.film
        frames = self.film.frames
        return f"Step {frames[playback.tick].step:,} of {frames[-1].step:,}" + " so far" * self.film.running


class EpisodeView(QWidget):
    """`subject` gives the policy to play, or None if the user will not have it run."""

    faulted = Signal(str, object)  # the source, and its Fault or None

    def __init__(self, services: Services, subject: Callable[[], Subject | None]) -> None:
        super().__init__()
        self._services, self._subject, self._source = services, subject, ""
        self._task: Task | None = None
        self.film: Film | None = None
        self.player = FilmPlayer()
        self.number, self.rival = whole_box(1, 1, 1, ""), Choice("Opponent", 200)
        self.number.setPrefix("Episode ")
        self.number.setAccessibleName("Episode")
        self.button, self.trouble = push_button("Watch", self._toggle), label(role="banner", wrap=True)
        self.trouble.setMargin(8)
        choices = column(
            row(self.number, self.rival, self.button, STRETCH), self.trouble, margins=(14, 6, 10, 0), spacing=6
        )
        self.setLayout(whole := column(choices, self.player, spacing=6))
        whole.setStretch(1, 1)
        self.rival.activated.connect(lambda _: self.watch())
        self.number.lineEdit().returnPressed.connect(self.watch)
        self.offer(None)

    def offer(self, task: Task | None) -> None:
        """Drops what was being watched."""
        self._task = task
        self._drop(_HINT)
        self.rival.clear()
        if task:
            self.number.setMaximum(task.seeds)
            self.number.setSuffix(f" of {task.seeds:,}")
            self.rival.addItems([rival(task, each) for each in task.episodes("authoring", pairings(task))])
        self.rival.setVisible(self.rival.count() > 1)
        for control in (self.number, self.button):
            control.setEnabled(task is not None)

    def watch(self, episode: Episode | None = None) -> None:
        """By default, the one chosen."""
        if (task := self._task) and (subject := self._subject()):
            episodes = task.episodes("authoring")
            if episode:
                number, pairing = divmod(episodes.index(episode), pairings(task))
                self.number.setValue(number + 1)
                self.rival.setCurrentIndex(pairing)
            chosen = episodes[(self.number.value() - 1) * pairings(task) + self.rival.currentIndex()]
            self._drop("Starting…")
            self._source, self.film = subject.source, (film := Film(self._services.post))
            film.began.connect(lambda: self.player.follow(film))
            film.ended.connect(lambda: self._end(film))
            film.start(self._services.games, task, subject.source, chosen, sandboxed=subject.sandboxed)
            self.button.setText("Stop")
            self.player.setFocus()  # Now, since the user may be typing again by the time that it plays.

    def _toggle(self) -> None:
        if self.film and self.film.running:
            self.film.stop()
            self.player.step(0)
        else:
            self.watch()

    def _drop(self, placeholder: str) -> None:
        if self.film:
            self.film.stop()
        self.film = None
        self.player.clear(placeholder)
        self.trouble.hide()

    def _end(self, film: Film) -> None:
        outcome, fault = film.outcome, film.outcome and film.outcome.fault
        self.button.setText("Watch")
        self.trouble.setText(": ".join(fault_paragraphs(fault)[0])[:_LONGEST_CAPTION] if fault else film.failure)
        self.trouble.setVisible(bool(self.trouble.text()))
        if film.frames:
            self.player.finish(fault.kind if fault else f"Score {figure(outcome.score)}" if outcome else "Stopped")
        else:
            self.player.clear(_HINT)
        if outcome:
            self.faulted.emit(self._source, fault)


def pairings(task: Task) -> int:
    """How many episodes are played on each seed."""
    return max(1, len(task.opponents)) * task.sides
