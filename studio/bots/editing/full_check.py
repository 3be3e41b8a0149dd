"""The slower half of `arena check`, run once the user pauses: the probe, ghost surfaces and the memory warning."""

from dataclasses import replace

from engine.bot import Bot
from engine.findings import Finding
from engine.match.inputs import Settings
from engine.sandbox.forked import kernel_sandbox_available
from engine.verify import verify_bot

SLOW_RULES = frozenset({"probe", "ghost-surface", "memory", "compose"})


def full_check(bot: Bot) -> tuple[Finding, ...]:
    """The slow rules' findings. Nobody has agreed to run the controller, so without a sandbox it is left out."""
    checked = bot if kernel_sandbox_available() else replace(bot, controller=None)
    return tuple(finding for finding in verify_bot(checked, Settings()).findings if finding.rule in SLOW_RULES)
