"""The description of a mesh that the user asks for. The window imports this, so it imports no mesh library."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from engine.rules import BUILD
from engine.util.arrays import Floats
from studio.bots.meshes.profile import Profile

UNITS = {"millimetres": 0.001, "centimetres": 0.01, "metres": 1.0, "inches": 0.0254}
UP_AXES = {"Z": (0, 0, 0), "Y": (90, 0, 0), "X": (0, -90, 0)}  # the turn, in degrees, that makes each point up
HEADINGS = {"Not at all": 0, "90° left": 90, "90° right": -90, "Half round": 180}
PLACES = ("In front", "On top", "At the origin")
IMPORTED = "Imported mesh"  # the description of one


@dataclass(frozen=True)
class MeshFile:
    """A file to import. `units` is a key of UNITS and `up` one of UP_AXES. `heading` is in degrees to the left."""

    path: Path
    units: str = "millimetres"
    up: str = "Z"
    heading: float = 0


def size_if_in_inches(metres: float) -> float | None:
    """For a part this large when read in millimetres, its size when read in inches, if that would fit a bot too."""
    size = metres * UNITS["inches"] / UNITS["millimetres"]
    return size if size <= min(BUILD.max_spans) else None


@dataclass(frozen=True)
class StoredShape:
    """A mesh that is already in robot.xml, to be stretched about its origin to `size`, in metres."""

    vertices: Floats = field(compare=False)
    faces: Floats = field(compare=False)
    size: tuple[float, float, float]
    description: str


@dataclass(frozen=True)
class Target:
    """The geom whose mesh is to be replaced. `with_copies`, so are those of the same shape or its mirror image."""

    geom: str
    with_copies: bool = True


@dataclass(frozen=True)
class Recipe:
    """A part to build. With `blunt`, sharp edges are blunted if they would make a ghost surface.

    With a `target`, it takes that geom's name and place.
    """

    shape: Profile | MeshFile | StoredShape
    name: str = "part"
    material: str = "aluminum"
    place: str = PLACES[0]
    blunt: bool = True
    target: Target | None = None


def name_from(title: str) -> str:
    """A geom's name, from a file's or a preset's."""
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", title) if not unicodedata.combining(char))
    return "_".join(re.findall(r"[a-z0-9]+", unaccented.casefold()))[:40] or Recipe.name
