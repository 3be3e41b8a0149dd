"""How far a few points lie outside a closed mesh, in plain NumPy."""

import numpy as np

from engine.util.arrays import Floats


def distance_outside(points: Floats, triangles: Floats) -> Floats:
    """Each point's distance, 0 inside. `triangles` is [face, corner, xyz], wound outward. Costs points × faces."""
    rays = triangles - points[:, None, None]
    return np.where(_winding_numbers(rays) > 0.5, 0.0, _distances(rays, triangles))


def _distances(rays: Floats, triangles: Floats) -> Floats:
    edges = np.roll(triangles, -1, axis=1) - triangles
    normals = np.cross(edges[:, 0], edges[:, 1])
    with np.errstate(all="ignore"):  # A face without area lies over no point, and its edges still count.
        along = np.nan_to_num(-_dot(rays, edges) / _dot(edges, edges)).clip(0, 1)
        to_plane = np.abs(_dot(rays[:, :, 0], normals)) / np.linalg.norm(normals, axis=1)
    to_edges = np.linalg.norm(rays + along[..., None] * edges, axis=3).min(axis=2)
    over_face = (_dot(rays, np.cross(edges, normals[:, None])) > 0).all(axis=2)
    return np.asarray(np.where(over_face, to_plane, to_edges).min(axis=1))


def _winding_numbers(rays: Floats) -> Floats:
    """Each point's winding number, from the faces' solid angles by Van Oosterom and Strackee's formula."""
    a, b, c = np.moveaxis(rays, 2, 0)
    la, lb, lc = np.moveaxis(np.linalg.norm(rays, axis=3), 2, 0)
    spread = la * lb * lc + _dot(a, b) * lc + _dot(b, c) * la + _dot(c, a) * lb
    return np.asarray(np.arctan2(_dot(a, np.cross(b, c)), spread).sum(axis=1) / (2 * np.pi))


def _dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", a, b))
