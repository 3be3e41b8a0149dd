"""Reading and writing the workspace."""

import io
from itertools import islice

from harnesses.agent.code import sandboxed
from harnesses.agent.tool_context import CACHE, Outcome, Workshop
from harnesses.workspace.commands import INPUTS
from harnesses.workspace.files import HOME, Refused, inside

READ_CHARACTERS = 400_000
GREP_HITS = 200
GREP_SECONDS = 10
_HIT_CHARACTERS = 180
_NO_MATCH = 1


def list_dir(shop: Workshop, path: str = ".") -> Outcome:
    """Lists a folder of the workspace."""
    lines = [
        f"{name}/" if size is None else f"{name} ({size} bytes)" for name, size in shop.files.listing(path).items()
    ]
    return Outcome("\n".join(lines) or "(empty)", f"{len(lines)} entries")


def read_file(shop: Workshop, path: str, offset: int = 0, limit: int = 2000) -> Outcome:
    """Skips `offset` lines, and gives the next `limit`."""
    if offset < 0 or limit < 1:
        raise Refused("offset must be 0 or more, and limit 1 or more.")
    data = shop.files.read(path)
    total = data.count(b"\n") + bool(data and not data.endswith(b"\n"))
    page = b"".join(islice(io.BytesIO(data), min(offset, total), min(offset + limit, total))).decode(errors="replace")
    if len(page) > READ_CHARACTERS:
        page = page[: page.rfind("\n", 0, READ_CHARACTERS) + 1 or READ_CHARACTERS]
    if not page:
        return Outcome(f"Nothing there: the file has {total} lines.", "nothing there")
    end = offset + page.count("\n") + (not page.endswith("\n"))
    span = f"lines {offset + 1}-{end} of {total}"
    return Outcome(f"[{span}{f'; go on with offset={end}' if end < total else ''}]\n{page}", span)


def write_file(shop: Workshop, path: str, content: str) -> Outcome:
    """Writes or replaces a whole file, making its folders."""
    wrote = f"wrote {len(content)} characters"
    return Outcome(f"{inside(path)}: {wrote}", wrote, shop.files.writing({path: content.encode()}))


def grep(shop: Workshop, pattern: str, path: str = ".") -> Outcome:
    """Searches a file or folder for a Perl-style regular expression. Gives up to 200 lines."""
    # In the sandbox, where a pattern that never ends is stopped like any other code.
    script = (
        f'grep -rnHIP --exclude-dir={CACHE} --exclude-dir=__pycache__ -f {INPUTS}/pattern -- "$1"'
        f" | head -n {GREP_HITS + 1} | cut -c -{_HIT_CHARACTERS}; exit ${{PIPESTATUS[0]}}"
    )
    argv = ["bash", "-c", script, "grep", f"{HOME}/{inside(path)}".removesuffix("/.")]
    finished = sandboxed(shop, argv, {"pattern": pattern.encode()}, GREP_SECONDS)
    lines = [line.removeprefix(f"{HOME}/") for line in finished.output.split("\n")[:-1]]
    if finished.notices or (finished.status > _NO_MATCH and len(lines) <= GREP_HITS):
        raise Refused("\n".join([*finished.notices, *lines]))
    more = [f"(Only the first {GREP_HITS} are shown.)"] if len(lines) > GREP_HITS else []
    return Outcome("\n".join(lines[:GREP_HITS] + more) or "No matches.", f"{len(lines[:GREP_HITS])} hits")
