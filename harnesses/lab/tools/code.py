"""Running the model's own code."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace

from harnesses.lab.simulator import VIEW, compiled_loops
from harnesses.lab.state import Lab, Outcome
from harnesses.workspace.commands import INPUTS, Finished, SandboxBroke, execute, require_bubblewrap
from harnesses.workspace.files import HOME, Changes, Refused, inside


def run_python(lab: Lab, code: str = "", path: str = "") -> Outcome:
    """Runs `code`, or the file at `path`, in the workspace. The simulator can be imported: see docs/simulator.md."""
    if bool(code) == bool(path):
        raise Refused("Give either code or path.")
    script = f"{HOME}/{inside(path)}" if path else f"{INPUTS}/script.py"
    return reported(with_simulator(lab, [sys.executable, script], {"script.py": code.encode()}))


def run_bash(lab: Lab, cmd: str) -> Outcome:
    """Runs a shell command in the workspace."""
    return reported(with_simulator(lab, ["bash", f"{INPUTS}/script.sh"], {"script.sh": cmd.encode()}))


def reported(finished: Finished) -> Outcome:
    gist = " ".join([f"exit status {finished.status}.", *finished.notices])
    return Outcome(f"{gist}\n{finished.output}", gist, finished.changes)


def with_simulator(lab: Lab, argv: Sequence[str], inputs: Mapping[str, bytes]) -> Finished:
    seeds: Changes = {}
    with suppress(Refused):  # A full workspace must still be able to run the command that clears it.
        seeds = lab.files.writing(compiled_loops(lab.files))
    finished = sandboxed(lab, argv, inputs, added=seeds)
    return replace(finished, changes=seeds | finished.changes)


def sandboxed(
    lab: Lab,
    argv: Sequence[str],
    inputs: Mapping[str, bytes],
    seconds: float | None = None,
    added: Changes | None = None,
) -> Finished:
    def heed() -> None:
        if lab.run.cancelled():
            lab.run.tell("Stopping the model's code")

    files = copy(lab.files)
    files.apply(added or {})
    try:
        return execute(argv, files, VIEW, inputs=inputs, seconds=seconds, heed=heed)
    except SandboxBroke as error:
        require_bubblewrap()  # If no sandbox works any more, the fault is ours and ends the run.
        raise Refused(f"{error} Nothing was changed.") from error
