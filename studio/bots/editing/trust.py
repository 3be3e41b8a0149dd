"""Which controllers may run where the kernel cannot confine them."""

import hashlib
from pathlib import Path

from studio.util.home import write_json


class Trust:
    """Goes by a controller's text, so a file that another program changes is a stranger's again."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "trusted"

    def covers(self, source: str) -> bool:
        return self._mark(source).exists()

    def grant(self, source: str) -> None:
        write_json(self._mark(source), True)

    def _mark(self, source: str) -> Path:
        return self._folder / hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()
