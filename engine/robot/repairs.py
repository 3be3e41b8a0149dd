"""Settings that the game overrides, whatever the author wrote."""

from engine.robot.finding_list import FindingList
from engine.robot.node import Node, is_zero, numbers
from engine.robot.parts import Parts
from engine.rules import CONTACT_ATTRIBUTES, MATERIALS

# Written out in full, since a shorter value would inherit the remaining terms.
_NO_PASSIVE_FORCE = {"damping": "0 0 0", "frictionloss": "0", "stiffness": "0 0 0", "springdamper": "0 0"}
_SPIN_AND_ROLL_FRICTION = "0.005 0.0001"


def apply_repairs(parts: Parts, materials: dict[Node, str], notes: FindingList) -> None:
    """Override the settings that the game fixes. `materials` names the palette material of each geom."""
    for asset in parts.asset.take(lambda node: node.tag != "mesh"):
        notes.add("asset", asset, f"{asset} is removed. Only meshes are kept, and materials come from the palette.")
    used = set(materials.values())
    parts.asset.children += [_material(name, parts.asset.line) for name in MATERIALS if name in used]
    for mesh in parts.meshes:
        mesh.attrib["inertia"] = "exact"
    for node in parts.document.walk():
        _remove_advantages(node, notes)
    for joint in parts.joints:
        if parts.joint_type(joint) == "free":
            _free_root(joint, parts, notes)
    for geom, material in materials.items():
        _set_contact(geom, material, parts, notes)
        # Spelled out, so that the compiler can tell which meshes to remember.
        if parts.defaults.get(geom, "type") == "sdf" and (name := parts.defaults.get(geom, "mesh")):
            geom.attrib |= {"type": "sdf", "mesh": name}


def _material(name: str, line: int) -> Node:
    material = MATERIALS[name]
    rgba = " ".join(map(str, [*material.rgb, 1]))
    looks = {"rgba": rgba, "specular": str(material.specular), "shininess": str(material.shininess)}
    return Node("material", {"name": name, **looks}, line)


def _remove_advantages(node: Node, notes: FindingList) -> None:
    node.attrib.pop("description", None)
    node.attrib.pop("user", None)  # Nothing reads it, and MuJoCo would pad every element's to the longest.
    for name in ("armature", "gravcomp"):
        if name in node.attrib and not is_zero(node.attrib.pop(name)):
            notes.add(name, node, f"The {name} of {node} is set to zero. You can delete it.")
    for pairing in node.take(lambda child: child.tag in ("contact", "pair", "exclude")):
        notes.add("contact", pairing, f"<{pairing.tag}> is removed: all geoms collide alike. Keep moving parts clear.")


def _free_root(joint: Node, parts: Parts, notes: FindingList) -> None:
    for name, zero in _NO_PASSIVE_FORCE.items():
        if not is_zero(parts.defaults.get(joint, name)):
            notes.add("root-passive", joint, f"The root joint's {name} is set to zero. A bare <freejoint/> has none.")
            joint.attrib[name] = zero
        if joint.tag == "freejoint":
            joint.attrib.pop(name, None)


def _set_contact(geom: Node, material: str, parts: Parts, notes: FindingList) -> None:
    enforced = CONTACT_ATTRIBUTES | {"friction": f"{MATERIALS[material].friction} {_SPIN_AND_ROLL_FRICTION}"}
    changed: dict[Node, list[str]] = {}
    for name, value in enforced.items():
        giver = parts.defaults.giver(geom, name)
        if name in giver.attrib and not _begins(value, giver.attrib[name]):
            changed.setdefault(giver, []).append(name)
    for giver, names in changed.items():
        message = f"The game replaces the {', '.join(names)} of {giver}. All geoms collide; the material sets friction."
        notes.add("contact", giver, message)
    geom.attrib |= enforced | {"material": material}


def _begins(enforced: str, authored: str) -> bool:
    values = numbers(authored)
    return values is not None and values == [float(word) for word in enforced.split()[: len(values)]]
