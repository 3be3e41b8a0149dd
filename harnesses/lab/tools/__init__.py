"""The lab's tools. Each takes the lab and the call's arguments. The model reads its signature and docstring."""

from collections.abc import Callable

from harnesses.lab.state import Outcome
from harnesses.lab.tools import analysis, checks, code, files, library, matches, physics

_IN_ORDER: tuple[Callable[..., Outcome], ...] = (
    files.list_dir,
    files.read_file,
    files.write_file,
    files.grep,
    code.run_python,
    code.run_bash,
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
TOOLS = {tool.__name__: tool for tool in _IN_ORDER}
