"""The result of a command on the body, and choosing among several. That compiles each, so it belongs in a worker."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from engine.errors import InputError
from engine.findings import Finding
from studio.bots.body.references import Name
from studio.bots.editing.preview import body_report, measured_body
from studio.bots.editing.stance import Stance

UNBUILDABLE = "robot.xml cannot be built. Fix what Problems lists, then try again."


@dataclass(frozen=True)
class Outcome:
    """The new robot.xml, a sentence for the user, and the part to select, after any that are `also_selected`.

    `like_motors` maps a new motor to an older one whose command suits it.
    """

    text: str
    message: str = ""
    selected: Name | None = None
    like_motors: Mapping[str, str] = field(default_factory=dict)
    also_selected: tuple[Name, ...] = ()

    def selecting(self, names: Iterable[Name]) -> "Outcome":
        """The same outcome, with these parts to select. Those without a name are passed over."""
        named = [name for name in names if name[1]]
        return replace(self, selected=named[-1] if named else None, also_selected=tuple(named[:-1]))


# Runs in the checker's process. It takes an Assembly and, if it works on the selection, each selected Node.
Command = Callable[..., Outcome]


def best_of(text: str, candidates: Iterable[Outcome]) -> Outcome:
    """The first candidate that adds no finding to those of `text`, or else the least bad, with its new finding."""
    before = Counter(finding.rule for finding in body_report(text).findings)
    failures: list[tuple[list[Finding], Outcome]] = []
    for candidate in candidates:
        findings = [found for found in body_report(candidate.text).findings if found.severity != "repair"]
        worse = Counter(finding.rule for finding in findings) - before
        if not worse:
            return candidate
        failures.append(([finding for finding in findings if finding.rule in worse], candidate))
    findings, outcome = min(failures, key=lambda failure: _badness(failure[0]))
    return replace(outcome, message=f"{outcome.message} {findings[0].message}")


def mass_and_stance(text: str) -> tuple[float, Stance]:
    """The mass in kilograms and the stance of a body that is sound enough to build on."""
    report, stance = measured_body(text)
    if not stance or report.mass_kg is None:
        raise InputError(UNBUILDABLE)
    return report.mass_kg, stance


def _badness(findings: list[Finding]) -> tuple[int, int]:
    return sum(finding.severity == "error" for finding in findings), len(findings)
