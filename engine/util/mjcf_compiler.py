"""Compiles MJCF text to a model, caching the meshes.

Building an SDF mesh's octree takes a tenth of a second. MuJoCo caches that work only for meshes that come from
files, so inline meshes are handed over as in-memory files named after their contents. The model is the same to the bit.
"""

import hashlib
from functools import lru_cache

import mujoco
import numpy as np
from lxml import etree

_MAX_CACHE_BYTES = 128 << 20  # about ten meshes
_PLAIN_ATTRIBUTES = {"name", "class", "vertex", "face", "scale", "inertia", "refpos", "refquat"}

mujoco.mj_setCacheCapacity(mujoco.mj_getCache(), _MAX_CACHE_BYTES)
# By default MuJoCo prints its warnings and appends them to a file in the working folder. We read its counters instead.
mujoco.set_mju_user_warning(lambda _message: None)


def parse_mjcf(xml: str) -> etree._Element:
    """Parse MJCF that the verifier has already processed."""
    return etree.fromstring(xml, etree.XMLParser(huge_tree=True, resolve_entities=False))


def compile_mjcf(xml: str) -> mujoco.MjModel:
    """Compile MJCF. Raises ValueError with MuJoCo's message, whose line numbers hold if no tag spans lines."""
    if "<mesh" not in xml:
        return mujoco.MjModel.from_xml_string(xml)
    root = parse_mjcf(xml)
    files = {}
    # A default could change how a mesh compiles without changing its name in the cache.
    if all(set(mesh.attrib) <= {"inertia"} for mesh in root.iterfind("default//mesh")):
        # MuJoCo's cache would hand an SDF geom a mesh that it had compiled without a field, so only these go in.
        used = {geom.get("mesh") for geom in root.iterfind("worldbody//geom[@type='sdf']")}
        for mesh in root.iterfind("asset/mesh"):
            if mesh.get("name") in used and (contents := _as_msh_file(mesh)):
                del mesh.attrib["vertex"], mesh.attrib["face"]
                settings = repr([mesh.get(key) for key in ("scale", "inertia", "refpos", "refquat")])
                file_name = hashlib.sha256(settings.encode() + contents).hexdigest() + ".msh"
                mesh.set("file", file_name)
                files[file_name] = contents
    return mujoco.MjModel.from_xml_string(etree.tostring(root, encoding="unicode"), files)


@lru_cache(maxsize=2)
def shared_model(xml: str) -> mujoco.MjModel:
    """A cached model, for the several steps that each measure the same robot. None of them may change it."""
    return compile_mjcf(xml)


def _as_msh_file(mesh: etree._Element) -> bytes | None:
    """An inline mesh as a .msh file. None for anything unusual, which MuJoCo then reads, or refuses, as written."""
    if len(mesh) or not set(mesh.attrib) <= _PLAIN_ATTRIBUTES:
        return None
    try:
        vertices = np.array(mesh.get("vertex", "").split(), np.float64).reshape(-1, 3)
        faces = np.array(mesh.get("face", "").split(), np.int32).reshape(-1, 3)
        mirrored = np.array(mesh.get("scale", "1").split(), np.float64).prod() < 0
    except (ValueError, OverflowError):
        return None
    # MuJoCo rounds the text straight to float32. Rounding twice agrees, except halfway between two float32s.
    halfway = (vertices.view(np.uint64) & 0x1FFF_FFFF) == 0x1000_0000
    if min(len(vertices), len(faces)) < 4 or halfway.any():
        return None
    if mirrored:  # The file reader turns these faces over and the inline reader does not.
        faces = faces[:, [0, 2, 1]]
    counts = np.array([len(vertices), 0, 0, len(faces)], np.int32)
    return counts.tobytes() + vertices.astype(np.float32).tobytes() + faces.tobytes()
