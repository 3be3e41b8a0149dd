"""For each rule that has a safe answer, the changes that mend one element. An element in order yields none."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from textwrap import dedent

from engine.robot.node import Node, is_zero, numbers
from engine.robot.sections import dropped_settings
from engine.rules import BUILD, CONTACT_ATTRIBUTES, MATERIALS
from studio.bots.assist import angles, mjcf
from studio.bots.assist.scene import Change, Scene, setting
from studio.bots.body.source import Edit

Remedy = Callable[[Scene, Node], Iterator[Change]]

_PASSIVE = {"damping": "0", "frictionloss": "0", "stiffness": "0", "springdamper": "0 0"}
_TRIANGLE = re.compile(r"(\S+\s+)(\S+)(\s+)(\S+)")


def _drop(*names: str, of: tuple[str, ...] = ()) -> Remedy:
    def remedy(_scene: Scene, node: Node) -> Iterator[Change]:
        if (present := [name for name in names if name in node.attrib]) and (not of or node.tag in of):
            yield setting(f"Delete {', '.join(present)}", node, dict.fromkeys(present))

    return remedy


def _delete(*tags: str) -> Remedy:
    return lambda _scene, node: _deletion(node) if node.tag in tags else iter(())


def _deletion(node: Node) -> Iterator[Change]:
    yield Change(f"Delete <{node.tag}>", lambda edit: edit.remove(node))


def _ignored(scene: Scene, node: Node) -> Iterator[Change]:
    parent = scene.parents.get(node)
    loose = parent and parent.tag == "worldbody" and node.tag != "body"
    if loose or (parent is scene.root and node.tag not in mjcf.elements("mujoco") and node.tag != "sensor"):
        yield from _deletion(node)


def _foreign_asset(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag != "mesh" and scene.parents.get(node) in scene.root.all("asset"):
        yield from _deletion(node)


def _compiler(scene: Scene, node: Node) -> Iterator[Change]:
    return _drop(*dropped_settings(node), of=("compiler",))(scene, node)


def _degrees(scene: Scene, node: Node) -> Iterator[Change]:
    return angles.convert_all(scene) if angles.in_degrees(scene) else angles.convert_one(scene, node)


def _angles(scene: Scene, node: Node) -> Iterator[Change]:
    return angles.convert_all(scene) if node.tag == "compiler" else iter(())


def _known_material(_scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and (name := node.get("material").strip()) and name not in MATERIALS:
        for nearest in get_close_matches(name[:100].lower(), MATERIALS, n=1) or MATERIALS:
            yield setting(f"Change the material to {nearest}", node, {"material": nearest})


def _any_material(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and node in scene.parts and not scene.value(node, "material").strip():
        yield setting(f'Add material="{BUILD.default_material}"', node, {"material": BUILD.default_material})


def _name(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag in ("geom", "motor") and node in scene.parts and not node.get("name").strip():
        owner = (node.get("joint") or node.get("tendon") or scene.parents[node].get("name")).strip()
        stem = f"{owner}_{node.tag}".lstrip("_")
        yield Change("Add a name", lambda edit: edit.name(node, stem))


def _description(scene: Scene, node: Node) -> Iterator[Change]:
    wanted = "description" in mjcf.attributes(scene.parents[node].tag, node.tag) if node in scene.parts else False
    if wanted and not node.get("description").strip() and scene.value(node, "type") != "free":
        words = re.sub(r"[_-]+", " ", node.get("name")).strip() or node.tag
        yield setting("Add a description from its name", node, {"description": words[0].upper() + words[1:]})


def _sdf(_scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and node.get("type") == "mesh":
        yield setting('Change the type to "sdf"', node, {"type": "sdf"})


def _unfitted(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and scene.value(node, "mesh") and scene.value(node, "type") != "sdf":
        yield setting('Use the mesh: change the type to "sdf"', node, {"type": "sdf"})


def _own_scale(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "mesh" and scene.giver(node, "scale") is not node:
        yield setting("Write the scale on the mesh", node, {"scale": scene.value(node, "scale")})


def _relaxed(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "joint":
        yield setting("Set springref to ref", node, {"springref": scene.value(node, "ref", "0")})
    elif "springlength" in node.attrib:
        yield setting("Delete springlength, so that the spring rests as built", node, {"springlength": None})


def _free_root(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "freejoint" or (node.tag == "joint" and scene.value(node, "type") == "free"):
        given = [name for name in _PASSIVE if not is_zero(scene.value(node, name))]
        values = {name: None if node.tag == "freejoint" else _PASSIVE[name] for name in given}
        if given:
            yield setting(f"Clear {', '.join(given)}", node, values)


def _capped(name: str, cap: float, _scene: Scene, node: Node) -> Iterator[Change]:
    values = numbers(node.get(name)) or [0]
    if node.tag != "motor" and values[0] >= 0 and (values[0] > cap or any(values[1:])):
        yield setting(f"Set {name} to {min(values[0], cap):g}", node, {name: f"{min(values[0], cap):.10g}"})


def _whole_gear(scene: Scene, node: Node) -> Iterator[Change]:
    if node.tag == "motor" and 0 < len(words := scene.value(node, "gear").split()) < 6:
        yield setting("Fill the gear up with zeros", node, {"gear": " ".join([*words, *"00000"][:6])})


def _merged(scene: Scene, node: Node) -> Iterator[Change]:
    first, *later = scene.root.all(node.tag) or [node]

    def make(edit: Edit) -> None:
        if contents := dedent(scene.text[scene.spans[node].opened : scene.spans[node].closing]).strip():
            edit.append(first, contents)
        edit.remove(node)

    if node.tag in ("asset", "actuator") and node in later:
        yield Change(f"Move its contents into the first <{node.tag}>", make)


def _freed(scene: Scene, node: Node) -> Iterator[Change]:
    if scene.root.inside("worldbody")[:1] == [node] and node.tag == "body" and not node.all("joint", "freejoint"):
        yield Change("Add <freejoint/>", lambda edit: edit.append(node, "<freejoint/>"))


def from_message(message: str, scene: Scene, node: Node) -> Iterator[Change]:
    """For the faults that only the finding's own words tell apart from others of its rule."""
    if message.startswith(f"{node} is inside out"):
        turned = partial(_TRIANGLE.sub, r"\1\4\3\2")
        yield Change("Turn the mesh right side out", lambda edit: edit.rewrite(node, "face", turned))
    if meant := re.search(r"Did you mean '([^']+)'\?", message):
        for name in mjcf.REFERENCES:
            if name in node.attrib and repr(node.get(name)) in message[: meant.start()].replace(str(node), "", 1):
                yield setting(f"Change {name} to {meant[1]}", node, {name: meant[1]})
    if (unknown := re.search(r"unrecognized attribute: '(\w+)'", message)) and (old := unknown[1]) in node.attrib:
        legal = mjcf.attributes(scene.parents[node].tag if node in scene.parents else "", node.tag)
        for new in get_close_matches(old.lower(), [name for name in legal if name not in node.attrib], n=1):
            yield setting(f"Change {old} to {new}", node, {old: None, new: node.get(old)})
        yield setting(f"Delete {old}", node, {old: None})
    name = node.get("name")
    if f"{name!r} is already used" in message and node is not next(
        other for other in scene.elements if other.get("name") == name and other.tag == node.tag
    ):
        yield setting(f"Rename it {scene.unused_name(name)}", node, {"name": scene.unused_name(name)})


# Where every element that a remedy takes is at fault, so that all can be mended at once.
SWEEPING: dict[str, tuple[Remedy, ...]] = {
    "degrees": (_degrees,),
    "material-missing": (_any_material,),
    "names": (_name,),
    "description": (_description,),
    "authored-mass": (_drop("mass", "density", of=("geom", "body")), _delete("inertial")),
    "geom-type": (_sdf,),
    "armature": (_drop("armature"),),
    "gravcomp": (_drop("gravcomp"),),
    "contact": (_drop("friction", *CONTACT_ATTRIBUTES, of=("geom",)), _delete("contact")),
    "limit-solver": (_drop("solreflimit", "solimplimit", "margin", of=("joint", "fixed", "spatial", "tendon")),),
    "motor-damping": (_drop("damping", of=("motor", "general")),),
    "asset": (_foreign_asset,),
    "damping": (partial(_capped, "damping", BUILD.max_damping),),
    "frictionloss": (partial(_capped, "frictionloss", BUILD.max_frictionloss),),
}
REMEDIES: dict[str, tuple[Remedy, ...]] = SWEEPING | {
    "angles": (_angles,),
    "material-unknown": (_known_material,),
    "option": (_delete("option"),),
    "ignored": (_ignored,),
    "compiler": (_compiler,),
    "root-passive": (_free_root,),
    "root-rotation": (_drop("quat", "euler", "axisangle", "xyaxes", "zaxis", of=("body",)),),
    "geom-group": (_drop("group", of=("geom",)),),
    "fitted-primitive": (_unfitted, _drop("mesh", of=("geom",))),
    "mesh-scale": (_own_scale,),
    "spring-loaded": (_relaxed,),
    "gear-inherited": (_whole_gear,),
    "second-actuator": (_merged,),
    "second-asset": (_merged,),
    "root": (_freed,),
}
