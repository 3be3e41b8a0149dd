"""What the commands that call models share: asking the user, and following the work."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InputError
from studio.cli.output import plain, tell

if TYPE_CHECKING:
    from harnesses.llm.files import Model
    from studio.experiments.scheduler import ActiveWork, Scheduler

_REPORT_SECONDS = 0.25

AllowHost = Annotated[
    list[str] | None,
    typer.Option(help="Let a model's key go to this host, which is not its provider's. This is remembered."),
]


def agrees(question: str, option: str) -> bool:
    if not sys.stdin.isatty():
        raise InputError(f"{question} There is no terminal to ask on. To agree, add {option}.")
    return typer.confirm(plain(question), err=True)


@contextmanager
def directing(
    models: Iterable["Model"], allowed: Iterable[str], workers: int | None, *, workspaces: bool
) -> Iterator["Scheduler"]:
    """First settles whatever would stop one of the runs at once, so that nothing is spent on the others."""
    from harnesses.llm.keys import key_for
    from harnesses.workspace.commands import require_bubblewrap
    from studio.experiments.key_consent import Consent
    from studio.experiments.scheduler import Scheduler

    hosts = {host.lower() for host in allowed}

    def ask(key_name: str, host: str) -> bool:
        return host in hosts or agrees(f"Send {key_name} to {host}, which is not its provider?", f"--allow-host {host}")

    if workspaces:
        require_bubblewrap()
    for model in dict.fromkeys(models):
        key_for(model, Consent(ask))
    with Scheduler(ask, workers) as director:
        yield director


def follow(task: "ActiveWork", status: Callable[[], tuple[str, int, int]]) -> None:
    """Shows `status`, which is a description, the work done and the total, until the task ends."""
    from studio.cli.progress import progress_bar

    with progress_bar() as report:
        try:
            while not wait([task.done], _REPORT_SECONDS).done:
                report(*status())
        except KeyboardInterrupt:
            tell("Stopping. Finished calls and games are kept, and the same command resumes.")
            raise
