"""A fixer for each rule that has a safe fix. It yields changes for one element, or none if that obeys the rule."""

import math
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from textwrap import dedent

from engine.robot.advice import names_angle_unit, overstated_range
from engine.robot.node import Node, is_zero, numbers
from engine.robot.sections import dropped_settings
from engine.robot.syntax import PLAIN_FORMS, is_disguised_number
from engine.rules import BUILD, CONTACT_ATTRIBUTES, MATERIALS
from studio.bots.assist import angles, mjcf
from studio.bots.assist.fix_context import Change, FixContext, attribute_change
from studio.bots.assist.mesh_fixers import hull_faces, inlined_file
from studio.bots.body.source import Edit

Fixer = Callable[[FixContext, Node], Iterator[Change]]

_PASSIVE = {"damping": "0", "frictionloss": "0", "stiffness": "0", "springdamper": "0 0"}
_TRIANGLE = re.compile(r"(\S+\s+)(\S+)(\s+)(\S+)")


def _drop(*names: str, of: tuple[str, ...] = ()) -> Fixer:
    def fixer(_context: FixContext, node: Node) -> Iterator[Change]:
        if (present := [name for name in names if name in node.attrib]) and (not of or node.tag in of):
            yield attribute_change(f"Delete {', '.join(present)}", node, dict.fromkeys(present))

    return fixer


def _delete(*tags: str) -> Fixer:
    return lambda _context, node: _deletion(node) if node.tag in tags else iter(())


def _deletion(node: Node) -> Iterator[Change]:
    yield Change(f"Delete <{node.tag}>", lambda edit: edit.remove(node))


def _ignored(context: FixContext, node: Node) -> Iterator[Change]:
    parent = context.parents.get(node)
    loose = parent and parent.tag == "worldbody" and node.tag != "body"
    if loose or (parent is context.root and node.tag not in mjcf.elements("mujoco") and node.tag != "sensor"):
        yield from _deletion(node)


def _foreign_asset(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag != "mesh" and context.parents.get(node) in context.root.all("asset"):
        yield from _deletion(node)


def _compiler(context: FixContext, node: Node) -> Iterator[Change]:
    return _drop(*dropped_settings(node), of=("compiler",))(context, node)


def _degrees(context: FixContext, node: Node) -> Iterator[Change]:
    if angles.in_degrees(context) or not names_angle_unit(context.root):
        yield from angles.convert_all(context, unnamed_is_degrees=True)
    if not angles.in_degrees(context):
        yield from angles.convert_one(context, node)


def _stray_degrees(context: FixContext, node: Node) -> Iterator[Change]:
    """Where the whole file may be in degrees, converting only the large angles would leave a different robot."""
    if names_angle_unit(context.root) and not angles.in_degrees(context):
        yield from angles.convert_one(context, node)


def _gear_from_range(context: FixContext, node: Node) -> Iterator[Change]:
    gear = numbers(context.value(node, "gear", "1"))
    if (
        node.tag == "motor"
        and node in context.parts
        and gear
        and (found := overstated_range(partial(context.value, node)))
    ):
        attribute, peak = found
        ends = " ".join(f"{end / peak:.6g}" for end in numbers(context.value(node, attribute)) or [])
        text = " ".join(f"{part * peak:.6g}" for part in gear)
        values: dict[str, str | None] = {"gear": text, attribute: ends}
        if attribute == "ctrlrange" and (forces := numbers(context.value(node, "forcerange"))):
            values["forcerange"] = " ".join(f"{force / peak:.6g}" for force in forces)
        yield attribute_change(f'Write gear="{text}"', node, values)


def _angles(context: FixContext, node: Node) -> Iterator[Change]:
    return angles.convert_all(context) if node.tag == "compiler" else iter(())


def _known_material(_context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and (name := node.get("material").strip()) and name not in MATERIALS:
        for nearest in get_close_matches(name[:100].lower(), MATERIALS, n=1) or MATERIALS:
            yield attribute_change(f"Change the material to {nearest}", node, {"material": nearest})


def _any_material(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and node in context.parts and not context.value(node, "material").strip():
        yield attribute_change(f'Add material="{BUILD.default_material}"', node, {"material": BUILD.default_material})


def _name(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag in ("geom", "motor") and node in context.parts and not node.get("name").strip():
        owner = (node.get("joint") or node.get("tendon") or context.parents[node].get("name")).strip()
        stem = f"{owner}_{node.tag}".lstrip("_")
        yield Change("Add a name", lambda edit: edit.set(node, "name", edit.unused_name(stem)))


def _description(context: FixContext, node: Node) -> Iterator[Change]:
    wanted = "description" in mjcf.attributes(context.parents[node].tag, node.tag) if node in context.parts else False
    if wanted and not node.get("description").strip() and context.value(node, "type") != "free":
        words = re.sub(r"[_-]+", " ", node.get("name")).strip() or node.tag
        yield attribute_change("Add a description from its name", node, {"description": words[0].upper() + words[1:]})


def _sdf(_context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and node.get("type") == "mesh":
        yield attribute_change('Change the type to "sdf"', node, {"type": "sdf"})


def _unfitted(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "geom" and context.value(node, "mesh") and context.value(node, "type") != "sdf":
        yield attribute_change('Use the mesh: change the type to "sdf"', node, {"type": "sdf"})


def _own_scale(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "mesh" and context.giver(node, "scale") is not node:
        yield attribute_change("Write the scale on the mesh", node, {"scale": context.value(node, "scale")})


def _relaxed(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "joint":
        yield attribute_change("Set springref to ref", node, {"springref": context.value(node, "ref", "0")})
    elif "springlength" in node.attrib:
        yield attribute_change("Delete springlength, so that the spring rests as built", node, {"springlength": None})


def _free_root(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "freejoint" or (node.tag == "joint" and context.value(node, "type") == "free"):
        given = [name for name in _PASSIVE if not is_zero(context.value(node, name))]
        values = {name: None if node.tag == "freejoint" else _PASSIVE[name] for name in given}
        if given:
            yield attribute_change(f"Clear {', '.join(given)}", node, values)


def _capped(name: str, cap: float, _context: FixContext, node: Node) -> Iterator[Change]:
    values = numbers(node.get(name)) or [0]
    if node.tag != "motor" and values[0] >= 0 and (values[0] > cap or any(values[1:])):
        yield attribute_change(f"Set {name} to {min(values[0], cap):g}", node, {name: f"{min(values[0], cap):.10g}"})


def _whole_gear(context: FixContext, node: Node) -> Iterator[Change]:
    if node.tag == "motor" and 0 < len(words := context.value(node, "gear").split()) < 6:
        yield attribute_change("Fill the gear up with zeros", node, {"gear": " ".join([*words, *"00000"][:6])})


def _merged(context: FixContext, node: Node) -> Iterator[Change]:
    first, *later = context.root.all(node.tag) or [node]

    def make(edit: Edit) -> None:
        if contents := dedent(context.text[context.spans[node].opened : context.spans[node].closing]).strip():
            edit.append(first, contents)
        edit.remove(node)

    if node.tag in ("asset", "actuator") and node in later:
        yield Change(f"Move its contents into the first <{node.tag}>", make)


def _freed(context: FixContext, node: Node) -> Iterator[Change]:
    if context.root.inside("worldbody")[:1] == [node] and node.tag == "body" and not node.all("joint", "freejoint"):
        yield Change("Add <freejoint/>", lambda edit: edit.append(node, "<freejoint/>"))


def from_message(message: str, context: FixContext, node: Node) -> Iterator[Change]:
    """Yields changes for the faults that only the finding's message tells apart from others of its rule."""
    if message.startswith(f"{node} is inside out"):
        turned = partial(_TRIANGLE.sub, r"\1\4\3\2")
        yield Change("Turn the mesh right side out", lambda edit: edit.rewrite(node, "face", turned))
    if message.startswith(f"{node} has no faces"):
        yield from hull_faces(context, node)
    if odd := {
        name: value.translate(str.maketrans(PLAIN_FORMS))
        for name, value in node.attrib.items()
        if is_disguised_number(value)
    }:
        yield attribute_change("Use plain spaces and minus signs", node, dict(odd))
    if node.tag == "motor" and (limit := re.search(r"Lower the gear to (\S+) or less", message)):
        gear = numbers(context.value(node, "gear", "1")) or [1]
        lowered = " ".join(f"{part / math.hypot(*gear) * float(limit[1]):.6g}" for part in gear)
        yield attribute_change(f"Lower the gear to {limit[1]}", node, {"gear": lowered})
    if meant := re.search(r"Did you mean '([^']+)'\?", message):
        for name in mjcf.REFERENCES:
            if name in node.attrib and repr(node.get(name)) in message[: meant.start()].replace(str(node), "", 1):
                yield attribute_change(f"Change {name} to {meant[1]}", node, {name: meant[1]})
    if (unknown := re.search(r"unrecognized attribute: '(\w+)'", message)) and (old := unknown[1]) in node.attrib:
        legal = mjcf.attributes(context.parents[node].tag if node in context.parents else "", node.tag)
        for new in get_close_matches(old.lower(), [name for name in legal if name not in node.attrib], n=1):
            yield attribute_change(f"Change {old} to {new}", node, {old: None, new: node.get(old)})
        yield attribute_change(f"Delete {old}", node, {old: None})
    name = node.get("name")
    if f"{name!r} is already used" in message and node is not next(
        other for other in context.elements if other.get("name") == name and other.tag == node.tag
    ):
        yield attribute_change(f"Rename it {context.unused_name(name)}", node, {"name": context.unused_name(name)})


# For these rules every element that a fixer changes is at fault, so all can be fixed at once.
BULK_FIXERS: dict[str, tuple[Fixer, ...]] = {
    "degrees": (_stray_degrees,),
    "command-range": (_gear_from_range,),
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
FIXERS: dict[str, tuple[Fixer, ...]] = BULK_FIXERS | {
    "degrees": (_degrees,),
    "angles": (_angles,),
    "external-file": (inlined_file,),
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
