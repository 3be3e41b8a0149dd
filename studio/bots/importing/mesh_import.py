"""Adding an STL or OBJ file to a bot."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.bot import Bot
from engine.errors import InputError
from engine.robot.body import verify_body
from engine.robot.rule_list import SIZE_LIMIT
from engine.rules import BUILD, MATERIALS
from studio.bots.importing.options import ImportOptions
from studio.bots.meshes.blunting import BLUNTNESS
from studio.bots.meshes.insertion import insert_mesh
from studio.bots.meshes.mesh_files import read_mesh
from studio.bots.meshes.mesh_preview import preview_mesh
from studio.bots.meshes.recipe import PLACES, MeshFile, Recipe, name_from, size_if_in_inches
from studio.bots.meshes.solid import bounds

_MATERIALS = ("aluminum", "plastic", "foam")  # The first that the bot can carry is taken.
_BLUNTING_ROOM = 1.02


def add_mesh(bot: Bot, path: Path, options: ImportOptions) -> tuple[Bot, tuple[str, ...], float]:
    """The bot with the mesh welded to its root, what was changed, and the part's volume in m³.

    Raises InputError, saying what must give, if that would take the bot past a limit.
    """
    units = options.units or MeshFile.units
    file = MeshFile(path, units, options.up, options.turn)
    solid, notes = read_mesh(file)
    if not options.units:
        _refuse_unclear_units(path, float(np.ptp(bounds(solid), axis=0).max()))
    size = " × ".join(f"{span:.3g}" for span in np.ptp(bounds(solid), axis=0))
    spare_kg = BUILD.max_mass - (verify_body(bot.xml).mass_kg or 0)
    masses = {material: _BLUNTING_ROOM * solid.volume() * MATERIALS[material].density for material in _MATERIALS}
    material = next((material for material, mass in masses.items() if mass <= spare_kg), None)
    if not material:
        raise InputError(
            f"Read in {units}, {path.name} is {size} m and needs {min(masses.values()):.4g} kg even in foam, but "
            f"{bot.name} has {max(spare_kg, 0):.4g} kg to spare. Check the units, or make the bot lighter first."
        )
    previews = ((place, preview_mesh(bot.xml, Recipe(file, name_from(path.stem), material, place))) for place in PLACES)
    fitting = next((each for each in previews if all(finding.rule != "size" for finding in each[1].broken)), None)
    if not fitting:
        raise InputError(
            f"Read in {units}, {path.name} is {size} m, and with it {bot.name} would not fit in {SIZE_LIMIT}. "
            "Check the units, or make one of them smaller."
        )
    place, preview = fitting
    xml, name = insert_mesh(bot.xml, preview.part)
    turned = f" and turned {options.turn:g}° left" if options.turn else ""
    changes = [
        f"{path.name} was read in {units}, with {options.up} up{turned}. Its length, width and height are {size} m.",
        *notes,
    ]
    if preview.blunted:
        changes.append(
            f"Its sharp edges got flats of {BLUNTNESS * 1000:g} mm, or MuJoCo would make the air beyond them solid. "
            f"The volume went from {solid.volume() * 1e9:,.0f} to {preview.volume_m3 * 1e9:,.0f} mm³."
        )
    changes.append(
        f"It is now the geom {name}, {preview.mass_kg:.4g} kg of {material}, on the root body: {place.lower()}."
    )
    return replace(bot, xml=xml), tuple(changes), preview.volume_m3


def _refuse_unclear_units(path: Path, metres: float) -> None:
    """Refuses a part that is `metres` across in millimetres, the usual units, if in inches it would fit a bot too."""
    if in_inches := size_if_in_inches(metres):
        raise InputError(
            f"{path.name} does not say its units. It is {metres:.3g} m across in millimetres, and {in_inches:.3g} m in "
            "inches. Choose them with --units mm, cm or in."
        )
