"""A controller's text to code, the same way for the static rules and the sandbox."""

import __future__

from typing import Any

from engine.bot import CONTROLLER_FILE
from engine.robot.fence import FenceError, unfence


def python_text(source: str) -> str:
    """Without its fence, and with LF line ends. Raises SyntaxError."""
    try:
        return unfence(source.replace("\r\n", "\n").replace("\r", "\n"))
    except FenceError as error:
        raise SyntaxError(error.message, (CONTROLLER_FILE, error.line, 1, "")) from error


def compile_controller(text: str) -> Any:
    """Annotations are left unevaluated."""
    return compile(text, CONTROLLER_FILE, "exec", __future__.annotations.compiler_flag, dont_inherit=True, optimize=0)
