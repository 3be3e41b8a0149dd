"""What all charts are made of: colours, dots, and the places that have tooltips."""

from collections.abc import Iterable
from typing import NamedTuple

# A series is a number. Each of the first has a colour and a shape, so that they differ in greyscale too.
SHAPES = ("o", "s", "^", "D", "v", "P", "X")
GREY = -1  # the series of all that have no colour of their own

Link = int | tuple[int, int]  # what a click opens: an id, or an id and a part of it, such as a run and a revision


class Look(NamedTuple):
    """A figure's colours. The defaults are for paper."""

    background: str = "#ffffff"
    text: str = "#111111"
    muted: str = "#666666"
    grid: str = "#e4e4e4"
    dark: bool = False

    def colour(self, series: int) -> str:
        """Okabe and Ito's colours, which readers with any common colour blindness can tell apart."""
        if series == GREY:
            return "#7d8499" if self.dark else "#a6a6a6"
        if self.dark:
            return ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#ffffff")[series]
        return ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")[series]


class Colours:
    """A series for each of the first names, and grey for the rest."""

    def __init__(self, names: Iterable[str]) -> None:
        self._series = dict(zip(dict.fromkeys(names), range(len(SHAPES)), strict=False))

    def __getitem__(self, name: str) -> int:
        return self._series.get(name, GREY)

    def legend(self, drawn: Iterable[str]) -> dict[str, int]:
        """The legend of a figure that has these names."""
        names = set(drawn)
        named = {name: series for name, series in self._series.items() if name in names}
        others = len(names) - len(named)
        return named | ({f"{others} other{'s' if others > 1 else ''}": GREY} if others else {})


class Dot(NamedTuple):
    x: float
    y: float
    series: int = 0
    tip: str = ""
    link: Link | None = None
    label: str = ""  # written beside it, in a scatter plot
    small: bool = False


class Spot(NamedTuple):
    """A rectangle of a drawn figure that has a tooltip: its centre from the top left, and its reach, in points."""

    x: float
    y: float
    half_width: float
    half_height: float
    tip: str
    link: Link | None = None


class Picture(NamedTuple):
    """A figure drawn for the screen."""

    width: int  # in pixels, as is the height
    height: int
    rgba: bytes
    spots: list[Spot]
    note: str
