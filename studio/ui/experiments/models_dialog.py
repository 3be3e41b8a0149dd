"""The dialog for adding and editing models, giving them keys, and testing that they answer."""

from functools import partial

from pygments.lexers.data import YamlLexer
from PySide6.QtWidgets import QInputDialog, QLineEdit, QPushButton, QWidget

from harnesses.llm.files import Model, parse_model, preset_texts
from harnesses.llm.key_store import KeyStatus, describe_change, remove_key, require_keyring, save_key
from harnesses.llm.prices import states_cost
from studio.background.task import Task
from studio.experiments.common.model_library import LOCAL_SERVER, ModelEntry, import_models, remove_model, save_model
from studio.experiments.common.readiness import try_model
from studio.experiments.view_models.catalogue import Catalogue
from studio.ui import dialogs
from studio.ui.editor.code_editor import CodeEditor
from studio.ui.experiments.choices import key_cell
from studio.ui.experiments.consent import with_consent
from studio.ui.services import Services
from studio.ui.widgets.basic import STRETCH, card, column, form, label, push_button, row, set_coloured_text
from studio.ui.widgets.table import Cell, Column, Row, Table

_COLUMNS = (Column("Model"), Column("From", 70))
_HINT = "Settings in the competition's format. Keys and comments are never saved."
_KEY_LEFT_OUT = "The key typed into {} was not saved. Set the variable shown, or choose Set key."


class ModelsDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, services: Services, catalogue: Catalogue) -> None:
        super().__init__(parent, "Models")
        self._catalogue, self._chosen, self._saved = catalogue, "", ("", "")
        self._task = self.own(Task(services.executors.processes, services.post, partial(dialogs.tell, self)))
        self._calling = self.own(Task(services.executors.processes, services.post, partial(self._say, "error")))
        self.table = Table("Models", _COLUMNS, "Reading the models…")
        self.name, self.editor = QLineEdit(maxLength=80), CodeEditor("", YamlLexer(), indent=2)
        self.editor.setAccessibleName("The model's settings")
        self.price, self.key, self.outcome = label(wrap=True), label(wrap=True), label(wrap=True)
        self.add_file = push_button("Add file…", self._import)
        self.add_server = push_button("Local server", self._draft)
        self.remove, self.save = push_button("Remove", self._remove), push_button("Save", self._save, "primary")
        self.keyring = push_button("Set key…", self._set_key, tip="Keeps the key in the system keyring")
        self.remove_key = push_button("Remove key", self._remove_key, tip="Removes the key from the system keyring")
        self.test = push_button("Test connection", self._test, tip="Makes one very short call")
        self.close_button = push_button("Close", self.reject)
        self._lay_out()
        self.table.picked.connect(self._pick)
        self.name.textChanged.connect(self._enable)
        self.editor.edited.connect(self._enable)
        self.listen(self._calling.changed, self._enable)
        self.listen(catalogue.changed, self._list)
        self._list()

    def reject(self) -> None:
        if self._may_leave():
            super().reject()

    @property
    def _entry(self) -> ModelEntry | None:
        return next((each for each in self._catalogue.entries if each.name == self._chosen), None)

    @property
    def _modified(self) -> bool:
        return (self.name.text(), self.editor.text) != self._saved

    def _lay_out(self) -> None:
        listing = card(self.table)
        listing.setMinimumWidth(320)
        left = column(listing, row(self.add_file, self.add_server, STRETCH, self.remove), spacing=8)
        facts = form(("Price", self.price), ("Key", self.key))
        buttons = row(self.keyring, self.remove_key, self.test, STRETCH, self.close_button, self.save)
        parts = form(("Name", self.name)), card(self.editor), label(_HINT, "muted"), facts, self.outcome, buttons
        right = column(*parts, spacing=8, grow=(0, 1))
        self.setLayout(row(left, right, margins=(18, 18, 18, 14), spacing=20, grow=right))
        self.resize(960, 540)
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(button is self.save)

    def _list(self) -> None:
        entries = self._catalogue.entries
        if entries and not self._modified:
            entry = self._entry or entries[0]
            self._chosen = entry.name
            self._edit(entry.name, entry.text)
        index = next((index for index, each in enumerate(entries) if each.name == self._chosen), None)
        self.table.fill(len(entries), lambda index: _row(entries[index]), index)
        self._enable()

    def _edit(self, name: str, text: str) -> None:
        self._saved = name, text
        self.name.setText(name)
        if text != self.editor.text:
            self.editor.setPlainText(text)

    def _enable(self) -> None:
        entry = None if self._modified else self._entry
        model = entry.model if entry else None
        self.save.setEnabled(self._modified)
        self.remove.setEnabled(bool(entry and entry.own))
        self.test.setEnabled(model is not None and not self._calling.busy)
        self.keyring.setEnabled(bool(model and model.key_variable))
        self.remove_key.setEnabled(bool(entry and entry.in_keyring))
        self.price.setText(_price(entry))
        key = key_cell(entry) if entry else Cell("Save it to see its key and to test it.", "muted")
        set_coloured_text(self.key, key.text, key.colour)

    def _may_leave(self) -> bool:
        return not self._modified or bool(dialogs.ask(self, f"Discard your changes to {self.name.text()}?", "Discard"))

    def _choose(self, name: str) -> None:
        self._chosen, self._saved = name, (self.name.text(), self.editor.text)
        self.outcome.clear()
        self._enable()

    def _pick(self) -> None:
        if (index := self.table.selected) is not None and self._may_leave():
            self._choose(self._catalogue.entries[index].name)
        self._list()

    def _draft(self) -> None:
        if self._may_leave():
            self._choose("")
            self._edit("my-local-model", preset_texts()[LOCAL_SERVER])
            self._saved = "", ""
            self._list()
            self.editor.setFocus()

    def _save(self) -> None:
        with dialogs.reporting(self):
            model = parse_model(self.name.text().strip(), self.editor.text)
            save_model(model, replace=model.name == self._chosen)
            self._show_saved([model.name], [model.name] if model.typed_key else [])

    def _import(self) -> None:
        if self._may_leave() and (path := dialogs.ask_path(self, "Add a model or a roster", "YAML (*.yaml *.yml)")):
            self._task.run(partial(import_models, path), lambda names: self._show_saved(*names))

    def _show_saved(self, names: list[str], keyed: list[str]) -> None:
        self._choose(names[0])
        self._catalogue.reload()
        self._say("warning" if keyed else "good", _KEY_LEFT_OUT.format(", ".join(keyed)) if keyed else "Saved.")

    def _remove(self) -> None:
        if dialogs.ask(self, f"Remove {self._chosen}? Its runs are kept.", "Remove"):
            with dialogs.reporting(self):
                remove_model(self._chosen)
                self._choose("")
                self._catalogue.reload()

    @property
    def _variable(self) -> str:
        assert self._entry and self._entry.model
        return str(self._entry.model.key_variable)

    def _set_key(self) -> None:
        ask = partial(self._ask_key, self._variable)
        self._task.run(partial(require_keyring, self._variable), ask, partial(self._say, "error"))

    def _ask_key(self, variable: str, _: None) -> None:
        question = f"The key for the system keyring to keep as {variable}:"
        key, agreed = QInputDialog.getText(self, "Set key", question, QLineEdit.EchoMode.Password)
        if agreed:
            self._task.run(partial(save_key, variable, key), self._show_key_change, partial(self._say, "error"))

    def _remove_key(self) -> None:
        if dialogs.ask(self, f"Remove {self._variable} from the keyring? Other models may use it too.", "Remove"):
            self._task.run(partial(remove_key, self._variable), self._show_key_change, partial(self._say, "error"))

    def _show_key_change(self, status: KeyStatus) -> None:
        self._say("warning" if status.in_environment else "good", describe_change(status))
        self._catalogue.reload()

    def _test(self) -> None:
        assert self._entry and self._entry.model
        with_consent(self, self._task, [self._entry.model], partial(self._call, self._entry.model))

    def _call(self, model: Model) -> None:
        def show(colour: str, text: str) -> None:
            if model.name == self._chosen:
                self._say(colour, text)

        self._say("muted", f"Calling {model.endpoint.host}…")
        self._calling.run(partial(try_model, model), partial(show, "good"), partial(show, "error"))

    def _say(self, colour: str, text: str) -> None:
        set_coloured_text(self.outcome, text, colour)


def _price(entry: ModelEntry | None) -> str:
    if not (entry and entry.model):
        return "–"
    if entry.price:
        return f"{entry.price}, for a million tokens"
    return "As OpenRouter bills each call" if states_cost(entry.model) else "Unknown, so the token cap applies"


def _row(entry: ModelEntry) -> Row:
    return Cell(entry.name, "text" if entry.model else "error"), Cell("Yours" if entry.own else "Preset", "muted")
