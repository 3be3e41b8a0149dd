"""The hash of what a prompt says about a harness's tools."""

from collections.abc import Mapping

from harnesses.agent.tool_context import Tool
from harnesses.parsing.tool_arguments import description, usage
from harnesses.prompt_text import text_hash


def tools_hash(tools: Mapping[str, Tool]) -> str:
    """The SHA-256 of the tools' usage lines and descriptions."""
    return text_hash("\n".join(f"{usage(tool)} {description(tool)}" for tool in tools.values()))
