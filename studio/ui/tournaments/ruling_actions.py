"""The organizer's commands that make a ruling. Each asks for the reason, and logs the ruling in the background."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.match.result import Winner
from studio.games.audit import REMATCH_LIMIT_FACTOR
from studio.games.replay import Replay
from studio.store.database import Store, with_store
from studio.tournaments import rulings
from studio.tournaments.entrant_records import Entrant
from studio.tournaments.records import Tournament
from studio.tournaments.ruling_records import Ruling
from studio.tournaments.view_model import TournamentViewModel
from studio.ui.dialogs import Dialog
from studio.ui.pages.sandbox_consent import may_run_entrants
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, Choice, column, label, offer_choices, push_button, row


class ReasonDialog(Dialog):
    """Gives the written reason to `then`, unless the user cancels. A `choice` above it must be made too."""

    def __init__(
        self, parent: QWidget, question: str, verb: str, then: Callable[[str], None], choice: Choice | None = None
    ) -> None:
        super().__init__(parent, verb)
        self.setMinimumWidth(460)
        reason = QLineEdit(placeholderText="The reason, for the log. It is published only if you ask")
        reason.setAccessibleName("Reason")
        agree = push_button(verb, self.accept)
        agree.setEnabled(False)
        extras = [choice] if choice else []

        def enable() -> None:
            agree.setEnabled(bool(reason.text().strip()) and all(each.currentIndex() >= 0 for each in extras))

        reason.textChanged.connect(enable)
        if choice:
            choice.currentIndexChanged.connect(enable)
        self.accepted.connect(lambda: then(reason.text()))
        foot = row(STRETCH, push_button("Cancel", self.reject), agree)
        self.setLayout(column(label(question, wrap=True), *extras, reason, foot, margins=(18, 16, 18, 14), spacing=12))
        agree.setDefault(True)
        (choice or reason).setFocus()


class RulingActions:
    """Rules on the chosen tournament."""

    def __init__(self, parent: QWidget, services: Services, model: TournamentViewModel) -> None:
        self._parent, self._services, self._model = parent, services, model

    def overrule(self, replay: Replay) -> None:
        red, blue = replay.names
        results: dict[Winner, str] = {"red": f"{red} (red) wins", "blue": f"{blue} (blue) wins", "tie": "A draw"}
        choice = Choice("The result that is to count", 424)
        choice.setPlaceholderText("Choose the result that is to count")
        offer_choices(choice, {winner: text for winner, text in results.items() if winner != replay.winner})
        choice.setCurrentIndex(-1)

        def rule(reason: str) -> None:
            self._log(rulings.overrule, reason, number=replay.number, winner=choice.currentData())

        now = f" As it stands: {results[replay.winner]}." if replay.winner else ""
        ReasonDialog(self._parent, f"What should game {replay.number} count as?{now}", "Overrule", rule, choice).open()

    def void(self, replay: Replay) -> None:
        rule = partial(self._log, rulings.void, number=replay.number)
        ReasonDialog(self._parent, f"Leave game {replay.number} out of the ratings?", "Void", rule).open()

    def rematch(self, replay: Replay) -> None:
        def rule(reason: str) -> None:
            if self._model.chosen and may_run_entrants(self._parent, self._model.chosen.terms.settings):
                executors = self._services.executors
                play = partial(rulings.rematch, pool=executors.processes, control=executors.closing)
                self._log(play, reason, "Playing a rematch", number=replay.number)

        question = f"Play game {replay.number} again with limits {REMATCH_LIMIT_FACTOR} times as high?"
        ReasonDialog(self._parent, f"{question} The new result counts.", "Rematch", rule).open()

    def disqualify(self, entrant: Entrant) -> None:
        question = f"Disqualify {entrant.name}? It forfeits all its games, which leave the ratings."
        rule = partial(self._log, rulings.disqualify, name=entrant.name)
        ReasonDialog(self._parent, question, "Disqualify", rule).open()

    def reverse(self, ruling: Ruling) -> None:
        question = f"Reverse ruling {ruling.id}: {ruling.decision}? Both stay in the log."
        log = self._model.snapshot.rulings if self._model.snapshot else []
        if earlier := [each.id for each in log if each.superseded_by == ruling.id]:
            question += f" Ruling {max(earlier)} is then in force again."
        ReasonDialog(self._parent, question, "Reverse", partial(self._log, rulings.reverse, ruling_id=ruling.id)).open()

    def _log(self, rule: Callable[..., int], reason: str, title: str = "", **subject: object) -> None:
        def log(store: Store, tournament: Tournament) -> str:
            ruling = rule(store, tournament=tournament, reason=reason, **subject)
            return rulings.describe_effects(store, tournament, ruling)

        self._services.in_thread.run(partial(with_store, log, self._model.chosen), self._announce, title=title)

    def _announce(self, effects: str) -> None:
        self._services.announced.emit(effects)
        self._model.refresh()
