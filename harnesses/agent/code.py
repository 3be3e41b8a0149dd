"""Running the model's own code."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from harnesses.agent.tool_context import Outcome, Workshop
from harnesses.workspace.commands import INPUTS, Finished, SandboxBroke, execute, require_bubblewrap
from harnesses.workspace.files import HOME, Changes, Refused, inside


def run_python(shop: Workshop, code: str = "", path: str = "") -> Outcome:
    """Runs `code`, or the file at `path`, in the workspace."""
    if bool(code) == bool(path):
        raise Refused("Give either code or path.")
    script = f"{HOME}/{inside(path)}" if path else f"{INPUTS}/script.py"
    return reported(_with_groundwork(shop, [sys.executable, script], {"script.py": code.encode()}))


def run_bash(shop: Workshop, cmd: str) -> Outcome:
    """Runs a shell command in the workspace."""
    return reported(_with_groundwork(shop, ["bash", f"{INPUTS}/script.sh"], {"script.sh": cmd.encode()}))


def reported(finished: Finished) -> Outcome:
    gist = " ".join([f"exit status {finished.status}.", *finished.notices])
    return Outcome(f"{gist}\n{finished.output}", gist, finished.changes)


def _with_groundwork(shop: Workshop, argv: Sequence[str], inputs: Mapping[str, bytes]) -> Finished:
    seeds: Changes = {}
    with suppress(Refused):  # A full workspace must still be able to run the command that clears it.
        seeds = shop.files.writing(shop.groundwork())
    finished = sandboxed(shop, argv, inputs, added=seeds)
    return replace(finished, changes=seeds | finished.changes)


def sandboxed(
    shop: Workshop,
    argv: Sequence[str],
    inputs: Mapping[str, bytes],
    seconds: float = float("inf"),
    added: Changes | None = None,
) -> Finished:
    def heed() -> None:
        if shop.run.cancelled():
            shop.run.tell("Stopping the model's code")

    files = shop.files.after(added or {})
    try:
        return execute(argv, files, shop.view, inputs=inputs, seconds=min(seconds, shop.seconds_left()), heed=heed)
    except SandboxBroke as error:
        require_bubblewrap()  # If no sandbox works any more, the fault is ours and ends the run.
        raise Refused(f"{error} Nothing was changed.") from error
