"""Keeping exports off files that the user has not agreed to replace."""

from pathlib import Path

from engine.atomic import write_files
from engine.errors import InputError


class FilesInTheWay(InputError):
    def __init__(self, paths: list[Path]) -> None:
        super().__init__(paths)
        self.paths = paths

    def __str__(self) -> str:
        return f"Already there: {', '.join(map(str, self.paths))}. Choose another name, or add --force to replace."


def require_free(*paths: Path) -> None:
    if taken := [path for path in paths if path.exists()]:
        raise FilesInTheWay(taken)


def write_texts(texts: dict[Path, str], overwrite: bool) -> list[Path]:
    if not overwrite:
        require_free(*texts)
    write_files({path: text.encode(errors="replace") for path, text in texts.items()})
    return list(texts)
