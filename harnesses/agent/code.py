"""The tools that run a model's own code in the sandbox."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from harnesses.agent.tool_context import Outcome, ToolContext
from harnesses.workspace.commands import INPUTS, CommandResult, SandboxBroke, execute, require_bubblewrap
from harnesses.workspace.files import HOME, Changes, Refused, relative_path


def run_python(context: ToolContext, code: str = "", path: str = "") -> Outcome:
    """Runs `code`, or the file at `path`, in the workspace."""
    if bool(code) == bool(path):
        raise Refused("Give either code or path.")
    script = f"{HOME}/{relative_path(path)}" if path else f"{INPUTS}/script.py"
    return _run_code(context, [sys.executable, script], {"script.py": code.encode()})


def run_bash(context: ToolContext, cmd: str) -> Outcome:
    """Runs a shell command in the workspace."""
    return _run_code(context, ["bash", f"{INPUTS}/script.sh"], {"script.sh": cmd.encode()})


def command_outcome(finished: CommandResult) -> Outcome:
    gist = " ".join([f"exit status {finished.status}.", *finished.notices])
    return Outcome(f"{gist}\n{finished.output}", gist, finished.changes)


def _run_code(context: ToolContext, argv: Sequence[str], inputs: Mapping[str, bytes]) -> Outcome:
    provided: Changes = {}
    with suppress(Refused):  # A full workspace must still be able to run the command that clears it.
        provided = context.files.plan_write(context.provided_files())
    finished = run_sandboxed(context, argv, inputs, added=provided)
    return command_outcome(replace(finished, changes=provided | finished.changes))


def run_sandboxed(
    context: ToolContext,
    argv: Sequence[str],
    inputs: Mapping[str, bytes],
    seconds: float = float("inf"),
    added: Changes | None = None,
) -> CommandResult:
    def on_poll() -> None:
        if context.run.cancelled():
            context.run.tell("Stopping the model's code")

    files = context.files.with_changes(added or {})
    seconds = min(seconds, context.seconds_left())
    try:
        return execute(argv, files, context.view, inputs=inputs, seconds=seconds, on_poll=on_poll)
    except SandboxBroke as error:
        require_bubblewrap()  # If no sandbox works any more, the fault is ours and ends the run.
        raise Refused(f"{error} Nothing was changed.") from error
