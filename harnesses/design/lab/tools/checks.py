"""The tools that verify a bot and play its qualification."""

import json

from engine.bot import ROBOT_FILE, Bot
from engine.findings import errors
from engine.robot.body import BodyReport
from harnesses.design.evaluation import evaluate
from harnesses.design.feedback import check_steps
from harnesses.design.lab.state import DRAFT, Lab, Outcome
from harnesses.workspace.files import Refused


def does_bot_verify(lab: Lab, ref: str = DRAFT) -> Outcome:
    """Checks the body and the controller against the rules, and plays no game."""
    bot = lab.bot(ref)
    report = lab.run.verify(bot)
    failed = errors(report.findings)
    flags = {
        "verification_passed": not failed,
        "morphology_passed": all(finding.file != ROBOT_FILE for finding in failed),
        "controller_passed": not failed,  # It is not tried in a body that fails.
    }
    verdict = "fails verification" if failed else "verified"
    return Outcome(with_feedback(flags, "\n".join(check_steps(bot, report))), verdict, checked=(bot.digest, verdict))


def does_bot_qualify(lab: Lab, ref: str = DRAFT) -> Outcome:
    """Verifies the bot, and plays its qualification against the block."""
    bot = lab.bot(ref)
    found = evaluate(lab.run, bot)
    flags = {"validation_passed": found.status != "invalid", "qualification_passed": found.status == "qualified"}
    return Outcome(with_feedback(flags, found.feedback), found.status, checked=(bot.digest, found.status))


def with_feedback(flags: dict[str, bool], feedback: str) -> str:
    return "\n".join([*(f"{name}: {json.dumps(flag)}" for name, flag in flags.items()), "feedback:", feedback])


def must_verify(lab: Lab, bot: Bot) -> BodyReport:
    report = lab.run.verify(bot)
    if errors(report.findings):
        raise Refused("\n".join([f"{bot.name} fails verification.", *check_steps(bot, report)]))
    return report
