"""Quick fixes: for a finding, small edits of the text that remove it."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.bot import ROBOT_FILE
from engine.findings import Finding
from engine.robot.finding_list import Refusal
from studio.bots.assist.remedies import REMEDIES, SWEEPING, from_message
from studio.bots.assist.scene import Change, Mending, Scene


@dataclass(frozen=True)
class Fix:
    title: str
    scene: Scene
    changes: Sequence[Change]

    def text(self) -> str:
        """All of robot.xml, mended."""
        edit = Mending(self.scene)
        for change in self.changes:
            change.make(edit)
        return edit.text()


def find_fixes(xml: str, findings: Sequence[Finding]) -> dict[Finding, list[Fix]]:
    """For those of the findings about this very text that have any, the likeliest first."""
    about_body = [finding for finding in findings if finding.file == ROBOT_FILE]
    if not about_body:
        return {}
    try:
        scene = Scene(xml)
    except Refusal:  # Its finding says what to do.
        return {}
    sweeps = {rule: _sweep(scene, rule) for rule in SWEEPING.keys() & {finding.rule for finding in about_body}}
    found = {finding: _fixes(scene, finding, sweeps.get(finding.rule, [])) for finding in about_body}
    return {finding: fixes for finding, fixes in found.items() if fixes}


def _fixes(scene: Scene, finding: Finding, sweep: list[Change]) -> list[Fix]:
    on_line = [node for node in scene.elements if node.line == finding.line]
    changes: dict[str, list[Change]] = {}
    for node in [node for node in on_line if str(node) in finding.message] or on_line:
        remedied = (change for remedy in REMEDIES.get(finding.rule, ()) for change in remedy(scene, node))
        for change in (*remedied, *from_message(finding.message, scene, node)):
            changes.setdefault(change.title, []).append(change)
    fixes = [Fix(title, scene, alike) for title, alike in changes.items()]
    if fixes and len(sweep) > len(fixes[0].changes):
        fixes.append(Fix(f"Fix all {len(sweep)} like this", scene, sweep))
    return fixes


def _sweep(scene: Scene, rule: str) -> list[Change]:
    return [change for node in scene.elements for remedy in SWEEPING[rule] for change in remedy(scene, node)]
