"""What a sandbox can see and do, as bubblewrap's arguments."""

import errno
import os
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from engine.errors import ArenaError
from harnesses.workspace.files import HOME

SCRATCH = ("/tmp", "/dev/shm")

_SYSTEM = [
    *(f"{top}/{name}" for top in ("/usr", "") for name in ("bin", "sbin", "lib", "lib64", "libexec")),
    "/etc/alternatives",
    "/etc/ld.so.cache",
]
_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --uid 1000 --gid 1000 --hostname lab --cap-drop ALL "
    "--new-session --die-with-parent --as-pid-1 --clearenv --proc /proc --dev /dev"
)
_REFUSED_CALLS = (
    "add_key keyctl request_key "  # The user's kernel keyring is inherited.
    "memfd_create memfd_secret shmget msgget semget mq_open "  # These hold memory that no process is charged for.
    "sched_setscheduler sched_setattr "  # These could starve the warden.
    "bpf io_uring_setup perf_event_open ptrace userfaultfd"
)
_AF_VSOCK = 40  # reaches a virtual machine's host from any network namespace
_INT = 0xFFFFFFFF


class NoBubblewrap(ArenaError):
    def __str__(self) -> str:
        return (
            f"The Design Lab runs a model's code in bubblewrap, which does not work here: {self.args[0]}\n"
            "It needs Linux (or WSL 2), libseccomp, and bubblewrap 0.8 or newer: `sudo apt install bubblewrap "
            "libseccomp2` or `sudo dnf install bubblewrap`. User namespaces must be allowed; see docs/lab.md."
        )


@dataclass(frozen=True)
class View:
    """What is visible beyond Python and the system's programs.

    `readable` maps a path in the sandbox to ours. `hidden` folders appear empty even if they lie among Python's.
    """

    readable: Mapping[str, Path] = field(default_factory=dict)
    hidden: tuple[Path, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


def command_line(view: View, disk_bytes: int, filter_descriptor: int) -> list[str]:
    program = shutil.which("bwrap")
    if program is None:
        raise NoBubblewrap("there is no bwrap on the PATH.")
    line = [program, *_ISOLATION.split(), "--seccomp", str(filter_descriptor)]
    for folder in (HOME, *SCRATCH):
        line += ["--size", str(disk_bytes), "--tmpfs", folder]
    shared = [path for path in (*map(Path, _SYSTEM), *_python()) if path.exists()]
    covers = {
        str(path / folder.resolve().relative_to(path.resolve()))
        for folder in view.hidden
        for path in shared
        if folder.is_dir() and folder.resolve().is_relative_to(path.resolve())
    }
    for path in shared:
        line += ["--ro-bind", str(path), str(path)]
    for cover in sorted(covers):
        line += ["--tmpfs", cover]
    for name in {Path(sys.executable).with_name(name) for name in ("python", "python3", Path(sys.executable).name)}:
        if not any(name.is_relative_to(path) for path in shared):
            line += ["--symlink", os.path.realpath(sys.executable), str(name)]
    for place, source in view.readable.items():
        line += ["--ro-bind", str(source), place]
    for folder in (*covers, "/proc", "/dev", "/"):
        line += ["--remount-ro", folder]
    for variable, value in {**_environment(), **view.environment}.items():
        line += ["--setenv", variable, value]
    return [*line, "--chdir", HOME, "--"]


def write_filter(file: IO[bytes]) -> None:
    """The seccomp program, left ready to read."""
    try:
        import pyseccomp as seccomp
    except (ImportError, OSError, RuntimeError) as error:
        raise NoBubblewrap("libseccomp is missing.") from error
    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for call in _REFUSED_CALLS.split():
        rules.add_rule(refuse, call)
    rules.add_rule(refuse, "socket", seccomp.Arg(0, seccomp.MASKED_EQ, _INT, _AF_VSOCK))
    # A process may change only its own limits and priority.
    for call, argument in (("prlimit64", 0), ("setpriority", 0), ("setpriority", 1)):
        rules.add_rule(refuse, call, seccomp.Arg(argument, seccomp.NE, 0))
    rules.export_bpf(file)
    file.seek(0)


def _python() -> list[Path]:
    """Not whole prefixes: one can be the user's ~/.local, or hold a project."""
    libraries = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
    interpreter = Path(sys.executable).resolve()
    return list(dict.fromkeys([Path(sys.base_prefix, "lib"), *libraries, interpreter, Path(sys.prefix, "pyvenv.cfg")]))


def _environment() -> dict[str, str]:
    path = f"{Path(sys.executable).parent}:/usr/bin:/bin"
    own = {"PATH": path, "HOME": "/tmp", "LANG": "C.UTF-8", "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    return own | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
