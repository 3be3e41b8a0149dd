"""Errors whose message is written for the user and is shown without a traceback."""

from collections.abc import Sequence

from engine.findings import Finding, errors


class ArenaError(Exception):
    """Base of every error that the application expects."""


class InputError(ArenaError):
    """Bad usage or unreadable input."""


class InvalidBot(ArenaError):
    """A bot breaks the rules, so no game can be played with it."""

    def __init__(self, name: str, findings: Sequence[Finding]) -> None:
        super().__init__(name, findings)
        self.name = name
        self.findings = errors(findings)

    def __str__(self) -> str:
        return "\n".join([f"{self.name} cannot play:", *(f"  {finding}" for finding in self.findings)])
