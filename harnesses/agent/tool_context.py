"""The state that tools work on. A tool only describes a change, as an `Outcome`; `ToolContext.apply` makes it.

Outcomes are stored, so a resumed run gets its state back by applying them again. By then the contents of earlier files
are gone, so only a tool may read a file.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.errors import TooSlow
from engine.sandbox.bubblewrap import View
from engine.util.text import storable
from harnesses.llm.conversation import Conversation
from harnesses.parsing.tool_arguments import description, fit, usage
from harnesses.parsing.tool_calls import ToolCall
from harnesses.workspace.files import Changes, Files, Refused

CACHE = ".cache"  # a folder of the workspace that searches pass over

Record = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """A tool's result, in plain JSON values. The model reads `text`, and `gist` is its line in the journal."""

    text: str
    gist: str = "ok"
    changes: Changes = field(default_factory=dict)


# Takes the tool context and the model's arguments. The model reads its signature and docstring.
Tool = Callable[..., Outcome]


def tools_by_name(*tools: Tool) -> dict[str, Tool]:
    return {tool.__name__: tool for tool in tools}


class ToolContext:
    """A run's workspace and tools. Each harness subclasses it to add its own state."""

    outcome: type[Outcome] = Outcome  # the class in which tools' results are stored

    def __init__(self, run: Conversation, files: Files, view: View, tools: Mapping[str, Tool]) -> None:
        self.run, self.files, self.view, self.tools = run, files, view, tools
        self.turn = 0  # the number of the call whose reply is being carried out
        self.journal: list[str] = []

    def text(self, path: str) -> str | None:
        return self.files.read(path).decode(errors="replace") if self.files.entries.get(path) else None

    def manual(self) -> dict[str, str]:
        """Each tool's description, keyed by its usage line."""
        return {usage(tool): description(tool) for tool in self.tools.values()}

    def perform(self, call: ToolCall) -> Outcome:
        try:
            if call.tool not in self.tools:
                raise Refused(f"There is no such tool. The tools are: {', '.join(self.tools)}.")
            return self.tools[call.tool](self, **fit(self.tools[call.tool], call.args))
        except (Refused, TooSlow) as error:
            return Outcome(storable(f"Error: {error}"), storable(f"error: {error}"))

    def apply(self, outcome: Any) -> None:
        """Makes the changes that an instance of `self.outcome` describes."""
        self.files.apply(outcome.changes)

    def provided_files(self) -> Mapping[str, bytes]:
        """Files of ours to put in the workspace before the model's code runs."""
        return {}

    def seconds_left(self) -> float:
        """The longest that a tool may take. With none left, no more are run."""
        return float("inf")
