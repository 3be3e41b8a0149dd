"""MJCF text to a compiled model."""

import mujoco


def compile_mjcf(xml: str) -> mujoco.MjModel:
    """Raises ValueError with MuJoCo's message. Line numbers in it hold as long as no tag spans lines."""
    return mujoco.MjModel.from_xml_string(xml)
