"""Compiles a controller's text, in the same way for the static rules and the sandbox."""

import __future__

from typing import Any

from engine.bot import CONTROLLER_FILE
from engine.robot.fence import FenceError, unfence


def python_text(source: str) -> str:
    """The source without its Markdown fence, and with LF line ends. Raises SyntaxError."""
    try:
        return unfence(source.replace("\r\n", "\n").replace("\r", "\n"))
    except FenceError as error:
        raise SyntaxError(str(error), (CONTROLLER_FILE, error.line, 1, "")) from error


def compile_controller(text: str) -> Any:
    """Compile the text to a code object, leaving annotations unevaluated."""
    return compile(text, CONTROLLER_FILE, "exec", __future__.annotations.compiler_flag, dont_inherit=True, optimize=0)
