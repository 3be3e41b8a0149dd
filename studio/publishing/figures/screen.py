"""An analysis as the window shows it. The window runs `present` in another process."""

from collections.abc import Mapping
from typing import NamedTuple

from studio.publishing.figures.analysis import Analysis, Data, Result
from studio.publishing.figures.marks import Look, Picture


class Screen(NamedTuple):
    """The place that a figure has in the window. Its size is in points."""

    width: float
    height: float
    pixels_a_point: float
    look: Look


def present(
    analysis: Analysis[Data], data: Data, choices: Mapping[str, str], screen: Screen
) -> tuple[Result, Picture | None]:
    """The analysis's result, with its chart taken out and drawn."""
    result = analysis.result(data, choices)
    if not result.chart:
        return result, None
    from studio.publishing.figures.rendering import for_screen

    picture = for_screen(result.chart, screen.width, screen.height, screen.look, screen.pixels_a_point)
    return result._replace(chart=None), picture
