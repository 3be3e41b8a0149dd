"""The question asked before a tournament's controllers run without the kernel sandbox."""

from PySide6.QtWidgets import QWidget

from engine.match.inputs import Settings
from studio.ui import dialogs

_NO_SANDBOX = (
    "This tournament's controllers run without the kernel sandbox, so their code has full access to your files and "
    "network.\n\nGo on only if you trust every entrant's author."
)


def may_run_code(parent: QWidget, settings: Settings) -> bool:
    return settings.sandboxed or bool(dialogs.ask(parent, _NO_SANDBOX, "Run without a sandbox"))
