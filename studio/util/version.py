"""Which version of the studio this is."""

from importlib.metadata import version


def version_line() -> str:
    return f"Arena Studio {version('arena-studio')}, with MuJoCo {version('mujoco')}"
