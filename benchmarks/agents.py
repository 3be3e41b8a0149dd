"""Coding agents at the usual size and ten times that: the tools of `arena mcp`, and runs with a scripted model."""

import os
import subprocess
import time
from pathlib import Path

from benchmarks.studios import Size, print_seconds
from harnesses.coding_agents.installation import find_program
from studio.experiments.common.agent_library import find_agent
from tests.support.agent_replies import SCRIPTS
from tests.support.mcp_client import connected
from tests.support.model_server import ModelServer
from tests.support.paths import ARENA

_POLICY = "def make_policy(seat):\n    return lambda obs: int(obs['action_mask'].nonzero()[0][0])\n"
_SUBMIT = "policy submit tic-tac-toe policy.py --author Timing"
_RUN = "policy run --task tic-tac-toe --repeats 1 --attempts 1 --no-lessons --yes"


def main() -> None:
    title = "Agents: elapsed time of each MCP tool, and of a policy run with 9 and 90 shell commands"
    print_seconds(title, "Job", _seconds)


def _seconds(size: Size) -> dict[str, float]:
    Path("policy.py").write_text(_POLICY)  # Submitted first, so that no run has to measure it or the random floor.
    subprocess.run([ARENA, *_SUBMIT.split()], check=True, capture_output=True)
    installed = [name for name in SCRIPTS if find_program(find_agent(name))]
    return _tool_seconds(size) | {f"A run in {name}": _run_seconds(name, 3 * size.models) for name in installed}


def _tool_seconds(size: Size) -> dict[str, float]:
    last_game: dict[str, object] = {}
    calls: dict[str, dict[str, object]] = {
        "rules": {},
        **{tool: {"bot": "large"} for tool in ("check", "diagnose", "draw_robot")},
        "play": {"bot": "bots/bot-000", "against": "marked", "seconds": size.seconds / 10},
        "replay": last_game,
        "draw_game": last_game,
        "qualify": {"bot": "pusher", "layouts": size.models},
        "tune": {"bot": "marked", "against": "pusher", "out": "tuned", "games": size.bots, "seconds": 2},
        "rate": {"bot": "marked", "within": 1, "games": size.bots // 5},
    }
    seconds = {}
    with connected(Path.cwd(), os.environ["ARENA_HOME"]) as agent:
        for tool, arguments in calls.items():
            started = time.perf_counter()
            if games := agent.games(tool, **arguments):
                last_game["game"] = games[-1]
            seconds[f"MCP: {tool}"] = time.perf_counter() - started
    return seconds


def _run_seconds(name: str, commands: int) -> float:
    """Each command prints about 2 KB, which every later request repeats."""
    script = SCRIPTS[name]
    with ModelServer() as server:
        server.script(*(script.shell(f"seq {first} {first + 400}") for first in range(1000, 1000 + commands)))
        server.script(*script.attempt(1, _POLICY))
        model = server.model_file(Path.cwd(), script.format, name, api_key="none")
        started = time.perf_counter()
        subprocess.run([ARENA, *_RUN.split(), "--model", model, "--agent", name], check=True, capture_output=True)
        seconds = time.perf_counter() - started
        if len(server.requests) < commands + 3:
            raise RuntimeError(f"The run in {name} ended after {len(server.requests)} calls.")
    return seconds
