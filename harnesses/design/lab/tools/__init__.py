"""The lab's tools."""

from harnesses.agent.tool_context import tools_by_name
from harnesses.agent.tools import WORKSPACE_TOOLS
from harnesses.design.lab.tools import analysis, checks, library, matches, physics

TOOLS = tools_by_name(
    *WORKSPACE_TOOLS,
    checks.does_bot_verify,
    checks.does_bot_qualify,
    matches.run_match,
    matches.list_matches,
    matches.get_match,
    analysis.analyze_match,
    physics.diagnose_physics,
    physics.probe_obs,
    library.save_bot,
    library.list_bots,
    library.get_bot,
    library.finish,
)
