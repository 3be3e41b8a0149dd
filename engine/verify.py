"""The whole check of a bot: its body, its controller's source, and a probe of the controller in the arena."""

from dataclasses import replace

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.findings import Finding, errors
from engine.jit import uncompiled
from engine.match.arena import Arena
from engine.match.game import BLOCK, Settings, robot_of, start_controller
from engine.match.match import Match
from engine.match.sides import RED
from engine.match.simulation import Simulation
from engine.robot.body import BodyReport, Robot, verify_body
from engine.robot.ghost import find_ghosts, ghost_findings
from engine.rules import GAME
from engine.sandbox.controller import ControllerError, warm_up
from engine.sandbox.static import check_controller

_PROBE_CALLS = 2
_DROP_TO_REST = 0.0015  # from the spawn height into the platform's contact margin


def verify_bot(bot: Bot, settings: Settings) -> BodyReport:
    """The body's report with every other finding added. The bot passes if none is an error."""
    findings: list[Finding] = []
    if bot.controller is not None:
        warm_up()
        findings += check_controller(bot.controller)
    report = verify_body(bot.xml, needs_motor=bot.digest != BLOCK.digest)
    findings += ghost_findings(find_ghosts(report.xml or ""), report.masses)
    if report.robot:
        arena = Arena(report.robot, robot_of(BLOCK), seed=0)
        if bot.controller is not None and not errors(findings):
            findings += _probe(arena, bot.controller, settings)
        findings += _memory_warning(report.robot, arena)
    return replace(report, findings=(*report.findings, *findings))


def _probe(arena: Arena, source: str, settings: Settings) -> list[Finding]:
    match = Match(arena, GAME.qualification_ticks, run=uncompiled)
    with start_controller(match, RED, source, 0, settings) as controller:
        try:
            for _ in range(_PROBE_CALLS):
                controller.send(match.senses.frame(RED))
                controller.receive()
        except ControllerError as error:
            message = f"{error.kind}: {error.message.rstrip('.')}. This would lose a game on its first step."
            return [Finding("probe", "error", CONTROLLER_FILE, error.line or _definition_line(source), message)]
    return []


def _definition_line(source: str) -> int:
    """Where to point when the fault is in what `policy_step` returned."""
    lines = source.split("\n")
    return next((number for number, line in enumerate(lines, 1) if line.startswith("def policy_step")), 1)


def _at_rest(arena: Arena) -> Simulation:
    simulation = Simulation(arena)
    for team in arena.teams:
        simulation.data.qpos[team.qpos.start + 2] -= _DROP_TO_REST
    simulation.solve()
    return simulation


def _memory_warning(robot: Robot, against_block: Arena) -> list[Finding]:
    alone = _at_rest(against_block)
    # Two robots need at most four times the memory of one, so most are cleared without compiling the pair.
    if not alone.outgrew_default_memory and 4 * alone.data.maxuse_arena < alone.data.narena:
        return []
    if not _at_rest(Arena(robot, robot, seed=0)).outgrew_default_memory:
        return []
    message = (
        "Two of these robots at rest make more contacts than fit in MuJoCo's default memory. Games here get more, "
        "but the competition drops contacts or aborts. Use fewer geoms that touch the platform or each other."
    )
    return [Finding("memory", "warning", ROBOT_FILE, 1, message)]
