"""Copying the two robots from an untrusted composed.xml into our own arena.

Only what is listed here is copied, so their decoration is left behind, and so is every way to name a file.
"""

from copy import deepcopy

from lxml import etree

from engine.arena.composition import compose
from engine.arena.sides import SIDES, Side
from engine.errors import InputError
from engine.util.encoding import declare_utf8

_Element = etree._Element

_IN_A_ROBOT = {"body", "frame", "inertial", "joint", "freejoint", "geom", "site"}
_IN_A_TENDON = {"spatial", "site", "geom", "pulley"}
_IN_DEFAULTS = {"default", "mesh", "material", "joint", "geom", "site", "tendon"}
_UNSEEN = ("camera", "light")


def scene_of(text: str) -> str:
    """Returns MJCF that is safe to draw, and has the same `qpos`."""
    if "<!DOCTYPE" in text:
        raise InputError("it has a DOCTYPE, which could read other files. A match needs none.")
    parser = etree.XMLParser(huge_tree=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        match = etree.fromstring(declare_utf8(text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is not valid XML: {error.msg}.") from error
    roots = match.xpath("worldbody/body[.//joint or .//freejoint]")
    if [root.get("name", "").partition("_")[0] for root in roots] != list(SIDES):
        raise InputError(
            "it must hold two robots: a body named red_… and then one named blue_…, and nothing else that moves."
        )
    robots = [_robot(match, root, side) for root, side in zip(roots, SIDES, strict=True)]
    return compose(robots, [(0, 0, 0)] * len(SIDES))


def _robot(match: _Element, root: _Element, side: Side) -> str:
    etree.strip_elements(root, *_UNSEEN)
    for element in root.iter():
        if element.tag not in _IN_A_ROBOT:
            raise InputError(f"line {element.sourceline}: a robot cannot hold <{element.tag!s}>.")
    robot = etree.Element("mujoco")
    defaults, assets, world, tendons = (
        etree.SubElement(robot, tag) for tag in ("default", "asset", "worldbody", "tendon")
    )
    world.append(root)
    defaults.extend(_copies(match.findall("default/*"), _IN_DEFAULTS))
    sites = set(root.xpath(".//site/@name"))
    own = [tendon for tendon in match.iterfind("tendon/spatial") if sites.intersection(tendon.xpath("site/@site"))]
    tendons.extend(_copies(own, _IN_A_TENDON))
    for kind in ("mesh", "material"):
        used = set(robot.xpath(f"//@{kind}"))
        inline = match.xpath(f"asset/{kind}[not(@file)]")
        assets.extend(_copies([asset for asset in inline if asset.get("name") in used], {kind}))

    if missing := set(root.xpath(".//@mesh")) - set(assets.xpath("mesh/@name")):
        raise InputError(f"{side}'s mesh '{min(missing)}' is not written in it, and other files are never read.")
    materials = set(assets.xpath("material/@name"))
    for element in robot.iter():
        for key, value in element.items():
            lost = (key == "material" and value not in materials) or (key.endswith("class") and value == "main")
            if lost or key.startswith(("file", "texture", "builtin", "params")):
                del element.attrib[key]
    return etree.tostring(robot, encoding="unicode")


def _copies(elements: list[_Element], tags: set[str]) -> list[_Element]:
    """Copies of the elements that keep only these tags, at any depth."""
    copies = [deepcopy(element) for element in elements if element.tag in tags]
    for copy in copies:
        if others := {str(element.tag) for element in copy.iter()} - tags:
            etree.strip_elements(copy, *others)
    return copies
