"""Choosing a file of aliases. One choice serves all that is published, exported or presented of a subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.errors import InputError
from studio.ui import dialogs
from studio.ui.widgets.basic import STRETCH, column, label, push_button, row
from studio.util.formatting import file_stem

_ABOUT_THE_FILE = (
    "The file is a table of names and aliases. If it is not there, it is written with made-up aliases for you to keep."
)
_ABOUT_THE_CHOICE = "This holds for the season's reports, tables, hand-backs, sites and presentations."


@dataclass(frozen=True)
class AliasesSetting:
    """A subject's file of aliases. It is remembered, so that real names are not given away by oversight."""

    settings: QSettings
    name: str  # the subject's
    keys: Sequence[str]  # more than one where it is shared, as by the rounds of a season

    @property
    def path(self) -> str:
        """The file, or nothing if the real names are used."""
        return next(filter(None, (str(self.settings.value(f"aliases/{key}", "")) for key in self.keys)), "")

    def remember(self, path: str) -> None:
        for key in self.keys:
            self.settings.setValue(f"aliases/{key}", path)


class AliasesField(QWidget):
    """A tick for using aliases, and their file."""

    def __init__(self, setting: AliasesSetting) -> None:
        super().__init__()
        self._setting = setting
        self.used = QCheckBox("Use the aliases in")
        self.used.setChecked(bool(setting.path))
        self.file = QLineEdit(setting.path or str(Path.home() / f"{file_stem(setting.name, 'site')}-aliases.csv"))
        self.file.setAccessibleName("The file of aliases")
        self.file.setToolTip(_ABOUT_THE_FILE)
        self.setLayout(row(self.used, self.file, push_button("Choose…", self._choose)))

    def confirm(self) -> str:
        """Remembers the choice and returns it, as `AliasesSetting.path` does."""
        if self.used.isChecked() and not self.file.text().strip():
            raise InputError("Name a file for the aliases.")
        self._setting.remember(str(dialogs.typed_path(self.file.text())) if self.used.isChecked() else "")
        return self._setting.path

    def _choose(self) -> None:
        if path := dialogs.ask_path(self, "A table with the columns name and alias", dialogs.TABLES):
            self.file.setText(str(path))
            self.used.setChecked(True)


class AliasesDialog(dialogs.Dialog):
    """Chooses a tournament's aliases, for the exports that have no dialog of their own."""

    def __init__(self, parent: QWidget, setting: AliasesSetting) -> None:
        super().__init__(parent, "Aliases")
        self.setMinimumWidth(620)
        self.aliases, self._status = AliasesField(setting), label(wrap=True)
        self.save = push_button("Save", self._save, "primary")
        foot = row(self._status, STRETCH, push_button("Cancel", self.reject), self.save)
        explanation = label(f"{_ABOUT_THE_CHOICE} {_ABOUT_THE_FILE}", wrap=True)
        self.setLayout(column(explanation, self.aliases, foot, margins=(18, 16, 18, 14), spacing=12))
        self.save.setDefault(True)

    def _save(self) -> None:
        try:
            self.aliases.confirm()
        except InputError as error:
            self._status.setText(str(error))
        else:
            self.accept()
