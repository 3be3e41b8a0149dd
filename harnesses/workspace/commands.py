"""One command in a new sandbox."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from typing import IO

from engine.errors import ArenaError
from engine.sandbox.bubblewrap import NoBubblewrap, View
from harnesses.workspace.bubblewrap import SCRATCH, command_line, write_filter
from harnesses.workspace.caps import Caps
from harnesses.workspace.files import HOME, Changes, Files

INPUTS = "/inputs"

_WARDEN, _STORE = "/sandbox/warden.py", "/sandbox/store"
_GRACE_SECONDS = 120  # for the warden to lay out the files and to report
_POLL_SECONDS = 0.1
_SIGKILL = 9
_SYMPTOMS = {"MemoryError": "memory", "No space left on device": "disk"}


class SandboxBroke(ArenaError):
    def __str__(self) -> str:
        return f"The lab's sandbox failed: {self.args[0]}"


@dataclass(frozen=True)
class Finished:
    """`output` holds both streams. `notices` say which caps were met, and which files were not kept."""

    status: int
    output: str
    notices: tuple[str, ...]
    changes: Changes

    @property
    def killed(self) -> bool:
        """With no cap met. A shell reports its command's signal as 128 more."""
        return self.status in (-_SIGKILL, 128 + _SIGKILL) and not self.notices


def execute(
    argv: Sequence[str],
    files: Files,
    view: View,
    *,
    inputs: Mapping[str, bytes] | None = None,
    seconds: float | None = None,
    heed: Callable[[], None] = lambda: None,
) -> Finished:
    """`inputs` are files in /inputs. `heed` is called as the command runs, and may raise to end it."""
    caps = replace(files.caps, seconds=min(seconds or files.caps.seconds, files.caps.seconds))
    order = {
        "argv": argv,
        "caps": asdict(caps),
        "store": _STORE,
        "files": files.entries,
        "skipped": list(files.reference),
        "disks": [HOME, *SCRATCH],
    }
    given = {f"{INPUTS}/{name}": files.store / files.put(data) for name, data in (inputs or {}).items()}
    reference = {f"{HOME}/{name}": folder for name, folder in files.reference.items()}
    ours = {_STORE: files.store, _WARDEN: Path(__file__).with_name("supervisor.py")}
    view = replace(view, readable={**view.readable, **given, **reference, **ours})

    def attempt() -> Finished:
        with TemporaryFile() as reply:
            _run_warden(json.dumps(order).encode(), reply, view, caps, heed)
            reply.seek(0)
            return _read_report(reply, files, caps)

    # A kill from outside is not the command's doing, and has changed nothing. One that it brings on comes again.
    with suppress(SandboxBroke):
        if not (finished := attempt()).killed:
            return finished
    return attempt()


def require_bubblewrap() -> None:
    """Starts a real sandbox. Raises NoBubblewrap, which says how to get it."""
    if sys.platform != "linux":
        raise NoBubblewrap("this is not Linux.")
    with TemporaryDirectory(prefix="arena-lab-") as store:
        try:
            finished = execute([sys.executable, "-c", ""], Files(Path(store), Caps(), {}), View())
        except SandboxBroke as error:
            raise NoBubblewrap(error.args[0]) from error
    if finished.status:
        raise NoBubblewrap(finished.output.strip())


def _run_warden(order: bytes, reply: IO[bytes], view: View, caps: Caps, heed: Callable[[], None]) -> None:
    with TemporaryFile() as rules, TemporaryFile() as orders, TemporaryFile() as complaints:
        write_filter(rules)
        orders.write(order)
        orders.seek(0)
        # Each file takes whole pages, so a workspace that is just within its cap needs a little more to be laid out.
        line = command_line(view, caps.disk_bytes + 4096 * caps.files, rules.fileno())
        deadline = time.monotonic() + caps.seconds + _GRACE_SECONDS
        with subprocess.Popen(
            [*line, sys.executable, "-I", "-S", "-X", "utf8", _WARDEN],
            stdin=orders,
            stdout=reply,
            stderr=complaints,
            env={},
            pass_fds=[rules.fileno()],
            start_new_session=True,
        ) as sandbox:
            try:
                while sandbox.poll() is None and time.monotonic() < deadline:
                    heed()
                    with suppress(subprocess.TimeoutExpired):
                        sandbox.wait(_POLL_SECONDS)
            finally:
                sandbox.kill()
        if sandbox.returncode:
            if not shutil.disk_usage(gettempdir()).free:  # Its report did not fit, which is not the command's fault.
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), gettempdir())
            complaints.seek(0)
            last_words = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SandboxBroke(last_words or f"it ended with status {sandbox.returncode}.")


def _read_report(reply: IO[bytes], files: Files, caps: Caps) -> Finished:
    report = json.loads(reply.readline())
    after = report["files"] | {path: files.put(reply.read(size)) for path, size in report["changed"].items()}
    changes = {path: after.get(path) for path in files.entries | after if after.get(path) != files.entries.get(path)}
    suspected = [cap for symptom, cap in _SYMPTOMS.items() if symptom in report["output"] and report["status"]]
    notices = [caps.explain(cap) for cap in dict.fromkeys([report["cap"], *suspected, report["undone"]]) if cap]
    if report["undone"]:
        notices.append("This call's changes to the workspace were undone.")
    if report["dropped"]:
        notices.append(
            f"Only plain files and folders with printable names are kept: not {', '.join(report['dropped'])}."
        )
    return Finished(report["status"], report["output"], tuple(notices), changes)
