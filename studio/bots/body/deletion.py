"""Deleting a part, and all that would be left dangling."""

from engine.errors import InputError
from engine.robot.node import Node
from studio.bots.body.assembly import Assembly
from studio.bots.body.outcome import Outcome
from studio.bots.body.references import dependants
from studio.bots.body.source import Edit
from studio.bots.body.transforms import forget_masses


def delete(assembly: Assembly, node: Node) -> Outcome:
    """Deletes a part, and whatever depends on it. A body goes with its last geom."""
    node = assembly.whole(node)
    deleted = set(assembly.geoms_of(node)) if node.tag in ("body", "geom") else set()
    if node is assembly.root or assembly.kind(node) == "free" or deleted.issuperset(assembly.geoms):
        raise InputError("A robot needs its root body, with a free joint and a geom. Change them instead.")
    _require_weight(assembly, node)
    others = dependants(assembly, [node])
    kept = {assembly.mesh(geom) for geom in assembly.geoms if geom not in deleted}
    in_defaults = {default.get("mesh") for top in assembly.source.root.all("default") for default in top.walk()}
    meshes = {mesh for geom in deleted if (mesh := assembly.mesh(geom)) and mesh.get("name") not in in_defaults}
    edit = Edit(assembly.source)
    for part in (node, *others, *(meshes - kept)):
        edit.remove(part)
    forget_masses(assembly, edit)
    named = [str(part) for part in others if part.get("name")]
    return Outcome(edit.text(), f"Deleted {node}" + (f", with {', '.join(named)}." if named else "."))


def _require_weight(assembly: Assembly, node: Node) -> None:
    """Raises InputError if a body on a joint would be left without a geom that moves with it."""
    if node.tag not in ("body", "geom") or node.all("joint"):
        return
    body = assembly.parents[node]
    while body is not assembly.root and not body.all("joint"):
        body = assembly.parents[body]
    welded = [body]
    for part in welded:
        welded += [child for child in part.all("body", "geom") if child is not node and not child.all("joint")]
    if not any(part.tag == "geom" for part in welded):
        raise InputError(f"{body} needs a geom of its own. Add another before you delete {node}.")
