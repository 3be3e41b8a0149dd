"""The tools that every workspace has: they list, read, write and search its files, and run a model's own code."""

import io
import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from harnesses.agent.tool_context import CACHE, Outcome, ToolContext
from harnesses.workspace.commands import INPUTS, CommandResult, Inputs, SandboxBroke, execute, require_bubblewrap
from harnesses.workspace.files import HOME, Changes, Refused, relative_path

MAX_PAGE = 400_000  # characters
MAX_HITS = 200
MAX_GREP_SECONDS = 10
_MAX_HIT_CHARACTERS = 180
_NO_MATCH = 1


def list_dir(context: ToolContext, path: str = ".") -> Outcome:
    """Lists a folder of the workspace."""
    sizes = context.files.listing(path)
    lines = [f"{name}/" if size is None else f"{name} ({size} bytes)" for name, size in sizes.items()]
    return Outcome("\n".join(lines) or "(empty)", f"{len(lines)} entries")


def read_file(context: ToolContext, path: str, offset: int = 0, limit: int = 2000) -> Outcome:
    """Skips `offset` lines, and gives the next `limit`."""
    if offset < 0 or limit < 1:
        raise Refused("offset must be 0 or more, and limit 1 or more.")
    data = context.files.read(path)
    total = data.count(b"\n") + bool(data and not data.endswith(b"\n"))
    page = b"".join(islice(io.BytesIO(data), min(offset, total), min(offset + limit, total))).decode(errors="replace")
    if len(page) > MAX_PAGE:
        page = page[: page.rfind("\n", 0, MAX_PAGE) + 1 or MAX_PAGE]
    if not page:
        return Outcome(f"Nothing there: the file has {total} lines.", "nothing there")
    end = offset + page.count("\n") + (not page.endswith("\n"))
    span = f"lines {offset + 1}-{end} of {total}"
    more = f"; go on with offset={end}" if end < total else ""
    return Outcome(f"[{span}{more}]\n{page}", span)


def write_file(context: ToolContext, path: str, content: str) -> Outcome:
    """Writes or replaces a whole file, making its folders."""
    wrote = f"wrote {len(content)} characters"
    return Outcome(f"{relative_path(path)}: {wrote}", wrote, context.files.plan_write({path: content.encode()}))


def grep(context: ToolContext, pattern: str, path: str = ".") -> Outcome:
    """Searches a file or folder for a Perl-style regular expression. Gives up to 200 lines."""
    # In the sandbox, where a pattern that never ends is stopped like any other code.
    script = (
        f'grep -rnHIP --exclude-dir={CACHE} --exclude-dir=__pycache__ -f {INPUTS}/pattern -- "$1"'
        f" | head -n {MAX_HITS + 1} | cut -c -{_MAX_HIT_CHARACTERS}; exit ${{PIPESTATUS[0]}}"
    )
    argv = ["bash", "-c", script, "grep", f"{HOME}/{relative_path(path)}".removesuffix("/.")]
    finished = run_sandboxed(context, argv, {"pattern": pattern.encode()}, MAX_GREP_SECONDS)
    lines = [line.removeprefix(f"{HOME}/") for line in finished.output.split("\n")[:-1]]
    if finished.notices or (finished.status > _NO_MATCH and len(lines) <= MAX_HITS):
        raise Refused("\n".join([*finished.notices, *lines]))
    more = [f"(Only the first {MAX_HITS} are shown.)"] if len(lines) > MAX_HITS else []
    return Outcome("\n".join(lines[:MAX_HITS] + more) or "No matches.", f"{len(lines[:MAX_HITS])} hits")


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


def _run_code(context: ToolContext, argv: Sequence[str], inputs: Inputs) -> Outcome:
    provided: Changes = {}
    with suppress(Refused):  # A full workspace must still be able to run the command that clears it.
        provided = context.files.plan_write(context.provided_files())
    finished = run_sandboxed(context, argv, inputs, added=provided)
    return command_outcome(replace(finished, changes=provided | finished.changes))


def run_sandboxed(
    context: ToolContext, argv: Sequence[str], inputs: Inputs, seconds: float = math.inf, added: Changes | None = None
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


WORKSPACE_TOOLS = (list_dir, read_file, write_file, grep, run_python, run_bash)
