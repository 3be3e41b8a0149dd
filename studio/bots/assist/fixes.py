"""Quick fixes: for a finding, small edits of the text that remove it."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.bot import ROBOT_FILE
from engine.findings import Finding
from engine.robot.finding_list import Refusal
from studio.bots.assist.fix_context import Change, FixContext, FixEdit
from studio.bots.assist.fixers import BULK_FIXERS, FIXERS, from_message


@dataclass(frozen=True)
class Fix:
    title: str
    context: FixContext
    changes: Sequence[Change]

    def text(self) -> str:
        """All of robot.xml, with the fix applied."""
        edit = FixEdit(self.context)
        for change in self.changes:
            change.make(edit)
        return edit.text()


def find_fixes(xml: str, findings: Sequence[Finding]) -> dict[Finding, list[Fix]]:
    """The fixes, likeliest first, for each finding that has any. The findings must be about this very text."""
    about_body = [finding for finding in findings if finding.file == ROBOT_FILE]
    if not about_body:
        return {}
    try:
        context = FixContext(xml)
    except Refusal:  # Its finding says what to do.
        return {}
    rules = {finding.rule for finding in about_body}
    bulk = {rule: _bulk_changes(context, rule) for rule in BULK_FIXERS.keys() & rules}
    found = {finding: _fixes(context, finding, bulk.get(finding.rule, [])) for finding in about_body}
    return {finding: fixes for finding, fixes in found.items() if fixes}


def _fixes(context: FixContext, finding: Finding, bulk: list[Change]) -> list[Fix]:
    on_line = [node for node in context.elements if node.line == finding.line]
    changes: dict[str, list[Change]] = {}
    for node in [node for node in on_line if str(node) in finding.message] or on_line:
        by_rule = (change for fixer in FIXERS.get(finding.rule, ()) for change in fixer(context, node))
        for change in (*by_rule, *from_message(finding.message, context, node)):
            changes.setdefault(change.title, []).append(change)
    fixes = [Fix(title, context, alike) for title, alike in changes.items()]
    if fixes and len(bulk) > len(fixes[0].changes):
        fixes.append(Fix(f"Fix all {len(bulk)} like this", context, bulk))
    return fixes


def _bulk_changes(context: FixContext, rule: str) -> list[Change]:
    return [change for node in context.elements for fixer in BULK_FIXERS[rule] for change in fixer(context, node)]
