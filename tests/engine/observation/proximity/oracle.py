"""Slow, independent answers about solids. A gap is proved from both sides: by two points and by a plane."""

import mujoco
import numpy as np
from scipy.optimize import minimize, nnls

from engine.robot.shape import mesh_faces, mesh_vertices

TYPES = mujoco.mjtGeom


class Geom:
    def __init__(self, pair, geom):
        self.type, self.size = TYPES(pair.model.geom_type[geom]), pair.model.geom_size[geom]
        self.centre, self.turn = pair.data.geom_xpos[geom], pair.data.geom_xmat[geom].reshape(3, 3)
        if self.type == TYPES.mjGEOM_SDF:
            self.vertices = mesh_vertices(pair.model, geom).astype(float) @ self.turn.T + self.centre
            self.triangles = self.vertices[mesh_faces(pair.model, geom)]

    def reach(self, way):
        """The support function; of the hull, for a mesh."""
        if self.type == TYPES.mjGEOM_SDF:
            return (self.vertices @ way).max()
        local, (radius, half_length, _) = way @ self.turn, self.size
        return way @ self.centre + {
            TYPES.mjGEOM_SPHERE: radius * np.linalg.norm(local),
            TYPES.mjGEOM_CAPSULE: radius * np.linalg.norm(local) + half_length * abs(local[2]),
            TYPES.mjGEOM_CYLINDER: radius * np.linalg.norm(local[:2]) + half_length * abs(local[2]),
            TYPES.mjGEOM_ELLIPSOID: np.linalg.norm(self.size * local),
            TYPES.mjGEOM_BOX: self.size @ abs(local),
        }[self.type]  # fmt: skip

    def outside_by(self, point):
        """Roughly how far a point is from the solid; 0 or less inside."""
        if self.type == TYPES.mjGEOM_SDF:
            if abs(winding_number(self.triangles - point)) > 0.5:
                return 0.0
            return min(hull_gap(triangle, point[None]) for triangle in self.triangles)
        local, (radius, half_length, _) = abs((point - self.centre) @ self.turn), self.size
        match self.type:
            case TYPES.mjGEOM_SPHERE:
                return np.linalg.norm(local) - radius
            case TYPES.mjGEOM_CAPSULE:
                return np.linalg.norm([*local[:2], max(local[2] - half_length, 0)]) - radius
            case TYPES.mjGEOM_CYLINDER:
                return max(np.linalg.norm(local[:2]) - radius, local[2] - half_length)
            case TYPES.mjGEOM_ELLIPSOID:
                excess = np.linalg.norm(local / self.size) - 1
                return excess / np.linalg.norm(local / self.size**2) if excess > 0 else 0.0
        return (local - self.size).max()


def winding_number(triangles):
    """About the origin, by solid angles."""
    a, b, c = triangles.transpose(1, 0, 2)
    la, lb, lc = np.linalg.norm(triangles, axis=2).T
    spread = la * lb * lc + np.vecdot(a, b) * lc + np.vecdot(b, c) * la + np.vecdot(c, a) * lb
    return np.arctan2(np.vecdot(a, np.cross(b, c)), spread).sum() / (2 * np.pi)


def hull_gap(first, second):
    """The gap between the convex hulls of two sets of points, as least squares."""
    differences = (first[:, None] - second).reshape(-1, 3).T
    weights = nnls(np.vstack([differences, np.ones(differences.shape[1])]), np.array([0.0, 0, 0, 1]))[0]
    return np.linalg.norm(differences @ weights / weights.sum())


def widest_slab(red, blue, way, enough):
    """The widest empty slab found between two convex solids, from `way` until it is `enough`."""

    def overlap(way):
        return (red.reach(way) + blue.reach(-way)) / np.linalg.norm(way)

    way = way / np.linalg.norm(way)
    for step in (1e-6, 1e-4, 1e-2, 1e-5, 1e-3, 1e-7):
        if -overlap(way) >= enough:
            break
        across = np.linalg.svd(way[None])[2][1:]
        options = {"initial_simplex": np.eye(3, 2, -1) * step, "xatol": 1e-12, "fatol": 1e-13}
        shift = minimize(
            lambda shift, way, across: overlap(way + shift @ across),
            [0, 0],
            (way, across),
            "Nelder-Mead",
            options=options,
        ).x
        way = way + shift @ across
    return -overlap(way)
