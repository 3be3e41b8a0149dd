"""The user's consent to send a key to a host that is neither its provider's nor this machine. It is kept for good."""

from studio.store.database import Store


def has_consent(key_name: str, host: str) -> bool:
    with Store() as store:
        return bool(store.value("SELECT 1 FROM key_consents WHERE key_name = ? AND host = ?", key_name, host))


def save_consent(*questions: tuple[str, str]) -> None:
    """Records a yes for each key's name and host."""
    with Store() as store:
        store.write_many("INSERT OR IGNORE INTO key_consents VALUES (?, ?)", questions)
