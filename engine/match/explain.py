"""A result in a sentence."""

from engine.match.result import Offence, Result
from engine.rules import GAME

# A robot that leaves the platform this long after the last touch was not pushed.
_UNAIDED_SECONDS = 3.0


def explain(result: Result, red: str, blue: str) -> str:
    """`red` and `blue` are the bots' names."""
    names = {"red": red, "blue": blue} if red != blue else {"red": f"{red} (red)", "blue": f"{blue} (blue)"}
    if not result.offences:
        touched = "" if result.first_contact is not None else ", and they never touched"
        return f"Draw: time ran out at {result.seconds:g} s{touched}."
    heading = "Draw" if result.winner == "tie" else f"{names[result.winner]} wins"
    return f"{heading}: " + "; ".join(f"{names[each.side]} {_fate(result, each)}" for each in result.offences) + "."


def _fate(result: Result, offence: Offence) -> str:
    when = f"at {result.seconds:.1f} s"
    match result.reason:
        case "ring_out" if result.last_contact is None:
            return f"drove off {when}, untouched"
        case "ring_out" if result.last_contact is not None:
            alone = (result.ticks - result.last_contact) * GAME.control_dt
            if alone > _UNAIDED_SECONDS:
                return f"drove off {when}, {alone:.1f} s after the last touch"
            return f"fell off {when} after a clash"
        case "size_violation":
            return f"outgrew the size box {when} ({offence.evidence})"
        case "inactivity":
            return f"was counted out {when} ({offence.evidence})"
        case "qacc":
            return f"broke the simulation {when} ({offence.evidence})"
    return f"forfeited {when} ({offence.evidence})"
