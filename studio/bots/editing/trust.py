"""Which controllers may run where the kernel cannot confine them."""

import hashlib
from pathlib import Path

from studio.util.home import write_json


class Trust:
    """The approved controllers, known by their text, so a file that another program changes needs approval again."""

    def __init__(self, home: Path) -> None:
        self._folder = home / "trusted"

    def covers(self, source: str) -> bool:
        return self._marker_file(source).exists()

    def grant(self, source: str) -> None:
        write_json(self._marker_file(source), True)

    def _marker_file(self, source: str) -> Path:
        return self._folder / hashlib.sha256(source.encode(errors="surrogatepass")).hexdigest()
