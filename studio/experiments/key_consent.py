"""Whether a key may go to a host that is neither its provider's nor this machine."""

import threading

from harnesses.llm.keys import MaySendKey
from studio.store.database import Store


class Consent:
    """Asks one question at a time. A yes is kept for good; a no holds for this piece of work."""

    _asking = threading.Lock()

    def __init__(self, ask: MaySendKey) -> None:
        self._ask = ask
        self._refused: set[tuple[str, str]] = set()

    def __call__(self, key_name: str, host: str) -> bool:
        if _given(key_name, host):
            return True
        with self._asking:
            if _given(key_name, host):
                return True
            if (key_name, host) in self._refused or not self._ask(key_name, host):
                self._refused.add((key_name, host))
                return False
            with Store() as store:
                store.write("INSERT OR IGNORE INTO key_consents VALUES (?, ?)", key_name, host)
            return True


def _given(key_name: str, host: str) -> bool:
    with Store() as store:
        return bool(store.value("SELECT 1 FROM key_consents WHERE key_name = ? AND host = ?", key_name, host))
