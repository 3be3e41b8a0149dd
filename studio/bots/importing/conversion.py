"""The work of an import, up to a checked bot that is not yet saved. It runs in a process of its own."""

from dataclasses import replace
from pathlib import Path

from engine.bot import Bot
from engine.errors import InputError
from engine.findings import errors
from engine.match.inputs import Settings
from engine.sandbox.static import check_controller
from engine.verify import verify_bot
from studio.bots.importing.converted import Converted
from studio.bots.importing.options import ImportOptions


def model_as_bot(path: Path, name: str, options: ImportOptions) -> Converted:
    """A new bot from an MJCF or URDF file. Raises InputError unless it is legal."""
    from studio.bots.importing.model_import import convert_model

    converted = _checked(*convert_model(path, name, options))
    if failures := errors([*converted.findings, *check_controller(converted.bot.controller or "")]):
        reasons = " ".join(finding.message for finding in failures[:3])
        raise InputError(f"{path.name} cannot become a bot as it is. {reasons}")
    return converted


def bot_with_mesh(path: Path, bot: Bot, options: ImportOptions) -> Converted:
    """The bot with an STL or OBJ file added to its root body."""
    from studio.bots.importing.mesh_import import add_mesh

    return _checked(*add_mesh(bot, path, options))


def _checked(bot: Bot, changes: tuple[str, ...], volume_m3: float | None = None) -> Converted:
    report = verify_bot(replace(bot, controller=None), Settings())  # An import runs nobody's code.
    return Converted(bot, changes, report.findings, report.mass_kg, report.extents_m, volume_m3)
