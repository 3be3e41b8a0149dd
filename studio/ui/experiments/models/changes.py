"""What changed between a revision and the last one that held a bot."""

from engine.bot import Bot
from harnesses.design.contract import Revision
from studio.bots.editing.document import texts_of
from studio.ui.editor.diff_view import DiffView


class ChangesView(DiffView):
    def compare(self, earlier: list[Revision], start: Bot | None, bot: Bot | None) -> None:
        last = next((each for each in reversed(earlier) if each.bot), None)
        old = (last and last.bot) or start or Bot("", "", "")
        against = (
            f"Against revision {last.number}" if last else "Against the starting bot" if start else "The first bot"
        )
        self.show_changes(against, texts_of(old), texts_of(bot) if bot else None, "This reply held no bot.")
