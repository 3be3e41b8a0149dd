"""The errors, warnings and repairs that the verifier reports about a bot."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "repair"]


@dataclass(frozen=True)
class Finding:
    """One verifier message, saying what is wrong and what to do. `line` counts from 1 in the user's own file."""

    rule: str
    severity: Severity
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity} [{self.rule}] {self.message}"


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
