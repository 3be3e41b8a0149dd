"""A call's prompt, its reply, and what its tools gave back."""

from PySide6.QtWidgets import QWidget

from studio.experiments.common.exchange import Exchange
from studio.ui.widgets.basic import column, label, push_button, row
from studio.ui.widgets.plain_text import PlainText

PARTS = {"prompt": "Prompt", "reply": "Reply", "tool_results": "Tools"}

_ABSENT = {"prompt": "No call was made.", "reply": "There is no reply yet.", "tool_results": "No tool has run."}


class TranscriptView(QWidget):
    """Shows one `part` of a call, which is a field of Exchange, above a summary of its requests."""

    def __init__(self, part: str, title: str) -> None:
        super().__init__()
        self._part = part
        self.text, self.requests = PlainText(title), label(role="muted", wrap=True)
        foot = row(self.requests, push_button("Copy", self.text.copy_all), margins=(4, 0, 0, 0))
        foot.setStretch(0, 1)
        self.setLayout(column(self.text, foot, margins=(8, 4, 8, 2), spacing=6))

    def show_exchange(self, exchange: Exchange | None) -> None:
        self.text.show_text(getattr(exchange, self._part, ""), _ABSENT[self._part] if exchange else "Reading…")
        self.requests.setText(exchange.requests if exchange else "")
