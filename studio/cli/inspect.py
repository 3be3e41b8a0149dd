"""`arena inspect`: what a body weighs, how large it is, how it drives and what it lifts."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from engine.findings import errors
from engine.rules import BUILD
from studio import api
from studio.cli.options import BotArgument, Json
from studio.cli.output import print_json, print_table, show

if TYPE_CHECKING:
    from engine.robot.body import BodyReport
    from engine.robot.mass import MassBreakdown
    from studio.bots.rig.drive import DriveReport

_LIFT_HELP = "Say whether each powered arm or slide lifts this many kilograms at its tip."
LiftOption = Annotated[float | None, typer.Option("--lift", metavar="KG", help=_LIFT_HELP)]


def inspect(bot: BotArgument, as_json: Json = False, lift: LiftOption = None) -> None:
    """Weigh and measure a bot's body, or a lone XML file, and test drive it. No controller is run."""
    from engine.match.game import body_report
    from engine.robot.files import load_bot
    from studio.bots.rig.drive import drive_if_possible
    from studio.bots.rig.lift_capacity import NO_LIFTERS, measure_lifts, require_load
    from studio.bots.rig.simulation import drivable_xml

    if lift is not None:
        require_load(lift)
    loaded = load_bot(bot, body_only_ok=True)
    body = body_report(loaded)
    xml = drivable_xml(body)
    drive = drive_if_possible(body)
    lifts = measure_lifts(xml, lift) if xml and lift else []
    if as_json:
        masses = asdict(body.masses) if body.masses else {"geoms": [], "motors": []}
        swept = [span if math.isfinite(span) else None for span in body.swept_extents_m or ()] or None
        more = {"swept_extents_m": swept, "parts": masses["geoms"], "motors": masses["motors"], "drive": asdict(drive)}
        if lift:
            more["lifts"] = [asdict(each) | {"sentence": each.sentence} for each in lifts]
        print_json(api.CheckResult(loaded.name, body.mass_kg, body.extents_m, body.findings).to_json() | more)
    else:
        if body.masses:
            _show_masses(body.masses)
        _show_spans(body)
        _show_drive(drive)
        if xml and lift:
            show("\n".join(each.sentence for each in lifts) or NO_LIFTERS)
        for finding in errors(body.findings):
            show(str(finding))
    raise typer.Exit(1 if errors(body.findings) else 0)


def _show_masses(masses: "MassBreakdown") -> None:
    parts = [(geom.name, geom.material, f"{geom.mass_kg:.2f}") for geom in masses.geoms]
    parts += [(motor.name, f"motor, gear {motor.gear:g}", f"{motor.mass_kg:.2f}") for motor in masses.motors]
    total = ("Total", f"limit {BUILD.max_mass:g} kg", f"{masses.total_kg:.2f}")
    print_table(("Part", "Kind", "kg"), [*parts, total], ("Part", "Kind"))
    show("")


def _show_spans(body: "BodyReport") -> None:
    if body.extents_m and body.swept_extents_m:
        spans = {"At rest": body.extents_m, "Joints swept": body.swept_extents_m, "Limit": BUILD.max_spans}
        rows = [(title, *(f"{span:.3f}" for span in each)) for title, each in spans.items()]
        print_table(("Spans, m", "Length", "Width", "Height"), rows, ("Spans, m",))
        show("")


def _show_drive(drive: "DriveReport") -> None:
    from studio.bots.rig.drive import MEANINGS

    if drive.can_drive:
        rows = [(title, figure, MEANINGS[title]) for title, figure in drive.figures().items()]
        print_table(("Test drive", "Result", "Measured"), rows, ("Test drive", "Measured"))
        show("")
    for line in (*drive.command_lines(), *drive.notes):
        show(line)
