"""The job that draws collision surfaces. The window imports this, and only a worker the libraries behind it."""

from studio.bots.editing.preview import Pose


def overlay(pose: Pose) -> str:
    from studio.bots.meshes.surface import collision_surfaces

    return collision_surfaces(pose.model_xml, pose.qpos)
