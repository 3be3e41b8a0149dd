"""What an author is told about a task, and the code to start from. Nothing here gives a seed away."""

from collections.abc import Mapping
from importlib.resources import files

from engine.tasks.task import Task

_FOLDER = files("resources") / "policy"

_STARTER = """\
def make_policy(seat):
    # Called at the start of each episode. Keep any state here.

    def act(obs):
        return {action}

    return act
"""


def brief(task: Task) -> str:
    """The Markdown text that describes a task to a policy's author."""
    if task.unavailable:
        return f"# {task.title}\n\nThis task is unavailable. {task.unavailable}\n"
    variant = "This is our own variant of the task, so its scores do not compare with published ones."
    parts = [
        f"# {task.title}",
        variant if task.variant else "",
        task.brief,
        f"**Role:** {task.role}",
        "## Scoring",
        _scoring(task),
        "## The policy",
        "`policy.py` may import NumPy and the standard library. It defines `make_policy(seat)`, which is called for "
        "each of your seats in each episode and returns `act(obs) -> action`. Nothing lasts from one episode to the "
        "next. The smallest legal one:",
        f"```python\n{starter(task)}```",
        f"It may use {task.seconds:g} s of CPU time an episode. If it raises, passes a limit or returns an illegal "
        "action in any episode, it has no score.",
        "An evaluation plays practice seeds, which measurement never uses. In a run, call `evaluate`; from a "
        f"terminal, run `arena policy eval {task.name} policy.py`.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def starter(task: Task) -> str:
    """The smallest legal policy.py."""
    return _STARTER.format(action=task.starter)


def samples() -> Mapping[str, str]:
    """The sample policies' sources, by their task's name."""
    sources = {folder.name: folder / "policy.py" for folder in (_FOLDER / "samples").iterdir()}
    return {name: sources[name].read_text("utf-8") for name in sorted(sources) if sources[name].is_file()}


def _scoring(task: Task) -> str:
    against = f", each against every opponent ({', '.join(task.opponents)})" if task.opponents else ""
    sides = f", from {task.sides} sides" if task.sides > 1 else ""
    seeds = f": {task.seeds:,} hidden seeds{against}{sides}" if against or sides else ", each on a hidden seed"
    lines = [
        f"**An episode's score:** {task.score}",
        f"**Target:** the highest mean score over {task.episode_count:,} episodes{seeds}.",
        f"**Ceiling:** {'none known' if task.ceiling is None else format(task.ceiling, ',g')}.",
        f"**What it shows:** {task.claim}",
    ]
    return "\n".join(f"- {line}" for line in lines)
