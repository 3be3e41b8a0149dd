"""Checks of this machine. To add one, write a function that returns a Verdict, and list it in MACHINE_CHECKS."""

import subprocess
import sys
from functools import partial
from importlib.util import find_spec

import psutil

from engine.sandbox.bubblewrap import NoBubblewrap
from engine.sandbox.forked import kernel_sandbox_available
from engine.sandbox.jail import start_jailed_python
from engine.sandbox.limits import Limits
from engine.tasks.registry import tasks, why_unplayable
from engine.util.extras import install_advice
from harnesses.workspace.commands import require_bubblewrap
from studio.background.workers import usable_cores
from studio.doctor.checks import Check, Verdict
from studio.util.formatting import counted, megabytes

_OPEN_FILES_WANTED = 1024
_GRAPHICS_SECONDS = 60
_INSTALL_GRAPHICS = (
    "Install your graphics driver, or Mesa. On Debian and Ubuntu: sudo apt install libgl1 libegl1 libegl-mesa0 "
    "libgl1-mesa-dri libxcb-cursor0 libxkbcommon-x11-0. Check DISPLAY or WAYLAND_DISPLAY too."
)
_MESH_AND_BOX = """<mujoco><asset><mesh name="m" vertex="0 0 0 .2 0 0 0 .2 0 0 0 .2" face="0 2 1 0 1 3 0 3 2 1 2 3"/>
</asset><worldbody><geom type="box" size="1 1 .1"/><body><freejoint/><geom type="sdf" mesh="m"/></body></worldbody>
</mujoco>"""


def check_sandbox() -> Verdict:
    if kernel_sandbox_available():
        return Verdict("ok", "Controllers are confined by seccomp.")
    cure = "Install libseccomp: sudo apt install libseccomp2." if sys.platform == "linux" else "Use Linux or WSL 2."
    return Verdict("warning", "Controllers cannot be confined, so a stranger's needs --no-sandbox.", cure)


def check_bubblewrap() -> Verdict:
    try:
        require_bubblewrap()
        with start_jailed_python("-c", "", stderr=subprocess.PIPE) as policy:
            if (said := policy.communicate()[1].decode(errors="replace").strip()) and policy.returncode:
                raise NoBubblewrap(said)
    except NoBubblewrap as error:
        return Verdict("warning", f"Policies and the Design Lab cannot be confined: {error.args[0]}", error.cure)
    return Verdict("ok", "Policies and the Design Lab are confined by bubblewrap.")


def check_graphics() -> Verdict:
    """Draws in a process of its own, since Qt and OpenGL drivers end the process when they fail."""
    command = [sys.executable, "-P", "-m", "studio.ui.viewer.graphics_check"]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_GRAPHICS_SECONDS)
    except subprocess.TimeoutExpired:
        return Verdict("warning", "The display did not answer.", "Check DISPLAY or WAYLAND_DISPLAY.")
    if done.returncode:
        cause = " ".join(done.stderr.strip().splitlines()[-3:]) or f"Drawing ended with status {done.returncode}."
        return Verdict("warning", f"No pictures can be drawn. {cause}", _INSTALL_GRAPHICS)
    return Verdict("ok", done.stdout.strip())


def check_memory() -> Verdict:
    needed, memory, cores = 2 * Limits().memory_bytes, psutil.virtual_memory(), usable_cores()
    found = f"{megabytes(memory.available)} of {megabytes(memory.total)} is free, for {counted(cores, 'core')}."
    if memory.available < needed:
        return Verdict("warning", f"{found} One game's controllers may take {megabytes(needed)}.", "Free some memory.")
    return Verdict("ok", found)


def check_limits() -> Verdict:
    if sys.platform == "win32":
        return Verdict("ok", "Windows sets none.")
    import resource

    for limit, option in ((resource.RLIMIT_AS, "-v"), (resource.RLIMIT_DATA, "-d"), (resource.RLIMIT_CPU, "-t")):
        if resource.getrlimit(limit)[0] != resource.RLIM_INFINITY:
            found = f"ulimit {option} is set, so controllers may not get the memory and time that the rules give them."
            return Verdict("warning", found, f"Run `ulimit {option} unlimited` before starting the studio.")
    open_files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if 0 <= open_files < _OPEN_FILES_WANTED:
        found = f"Only {open_files} files may be open at once, which is too few for a large study."
        return Verdict("warning", found, "Have an administrator raise the hard limit, `ulimit -Hn`, to 4096.")
    return Verdict("ok", "None on memory or CPU time, and enough open files.")


def check_fast_physics() -> Verdict:
    import mujoco

    from engine.physics.accelerator import accelerated
    from engine.physics.step.selection import step_works_here

    with accelerated(mujoco.MjModel.from_xml_string(_MESH_AND_BOX)) as collider_works:
        parts = {"step": step_works_here(), "mesh collider": collider_works}
    if not (off := [part for part, works in parts.items() if not works]):
        return Verdict("ok", "The fast step and mesh collider match MuJoCo's own to the bit.")
    found = f"Turned off: the fast {' and '.join(off)}. Games give the same results, but more slowly."
    return Verdict("warning", found, "arena.log, in the studio's folder, has the reason.")


def check_module(extra: str, module: str, purpose: str) -> Verdict:
    if find_spec(module):
        return Verdict("ok", "Installed.")
    return Verdict("absent", f"Not installed. Only {purpose} need it.", install_advice(extra))


def check_policy_extra() -> Verdict:
    if missing := sum(bool(why_unplayable(task)) for task in tasks().values() if not task.unavailable):
        return Verdict("absent", f"{counted(missing, 'policy task')} cannot be played.", install_advice("policy"))
    return Verdict("ok", "Installed.")


MACHINE_CHECKS: dict[str, Check] = {
    "Sandbox": check_sandbox,
    "Bubblewrap": check_bubblewrap,
    "Graphics": check_graphics,
    "Memory": check_memory,
    "Limits": check_limits,
    "Fast physics": check_fast_physics,
    "Video extra": partial(check_module, "video", "av", "videos"),
    "Cluster extra": partial(check_module, "cluster", "distributed", "clusters"),
    "Policy extra": check_policy_extra,
}
