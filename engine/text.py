"""Text from outside."""


def storable(text: str) -> str:
    """JSON and file names can hold half a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
