"""The optional parts of an install."""


def install_advice(extra: str) -> str:
    return f'In the project\'s folder, run: pip install ".[{extra}]"'
