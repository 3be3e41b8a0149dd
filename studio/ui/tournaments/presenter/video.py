"""A playlist as one MP4."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from studio.background.pool import Control
from studio.background.workers import Workers
from studio.publishing.presentation.slides import Slide
from studio.publishing.video import FRAMES_A_SECOND, SIZE, Frame, write_mp4
from studio.ui.renderer import Renderer
from studio.ui.tournaments.presenter.frames import MOVING, SlideDrawer
from studio.ui.viewer.video import VIDEO_QUALITY, Progress, check_cancelled, frame_of

_STEPS_A_SLIDE = 100  # of progress


def save_playlist(
    renderer: Renderer,
    slides: Sequence[Slide],
    path: Path,
    progress: Progress,
    control: Control,
    size: tuple[int, int] = SIZE,
) -> None:
    """Saves slides as an MP4, from any thread but the renderer's. If cancelled, it leaves `path` as it was."""
    total = len(slides) * _STEPS_A_SLIDE

    def frames(drawer: SlideDrawer) -> Iterator[Frame]:
        for index, slide in enumerate(slides):
            done, count = 0, 1
            while done < count:
                progress(index * _STEPS_A_SLIDE + _STEPS_A_SLIDE * done // count, total)
                check_cancelled(control)
                if done == 0 or isinstance(slide, MOVING):
                    moment = done / FRAMES_A_SECOND
                    drawn = renderer.thread.submit(drawer.draw, slide, moment, size, VIDEO_QUALITY).result()
                    frame, count = frame_of(drawn.image), math.ceil(round(drawn.slide_seconds * FRAMES_A_SECOND, 6))
                yield frame
                done += 1
        progress(total, total)

    with Workers(1) as workers:
        write_mp4(frames(SlideDrawer(renderer, "video", workers)), path, size)
