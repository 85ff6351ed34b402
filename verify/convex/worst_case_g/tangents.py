"""Tangent planes of an envelope, in floating point, for curved or many-faced problems. Importing this imports numba.

A plane is a row of slopes followed by its value at the origin.
"""

import numpy as np

from bandit_algorithms.convex.programs import Program
from bandit_algorithms.decision_sets import Floats

BISECTIONS = 50


def envelope_planes(ceiling: Program, gauge: Program, alpha: Floats, depth: float, targets: Floats) -> Floats:
    """For each target, the highest plane there that stays under the ceiling on the body and under −depth at α.

    Follow the ray from α through the target until the ceiling's tangent passes under the dip, or the body ends.
    """
    lengths = np.linalg.norm(targets - alpha, axis=1)
    targets, lengths = targets[lengths > 0], lengths[lengths > 0]
    rays = targets - alpha
    near, far = np.ones(len(rays)), 2 / lengths
    for _ in range(BISECTIONS):
        middle = np.sqrt(near * far)
        points = targets + (middle - 1)[:, None] * rays
        values, slopes = ceiling.along(points, rays)
        past = (values - middle * slopes <= -depth) | (gauge(points) > 0)
        near, far = np.where(past, near, middle), np.where(past, middle, far)

    before, after = (targets + (s - 1)[:, None] * rays for s in (near, far))
    first, dip = _tangent(ceiling, before), np.append(alpha, 1.0)
    # At a kink turn towards the next tangent; at the body's edge, tilt about the edge.
    turn = np.where((gauge(after) > 0)[:, None], _tangent(gauge, after), _tangent(ceiling, after) - first)
    excess, drop = np.maximum(first @ dip + depth, 0.0), -(turn @ dip)
    usable = (excess == 0) | (drop > 1e-12 * excess)
    planes: Floats = (first + (excess / np.where(drop > 0, drop, 1.0))[:, None] * turn)[usable]
    # Flattening towards the level −depth keeps a plane under both.
    planes[:, -1] += depth
    planes /= np.maximum(1.0, np.linalg.norm(planes[:, :-1], axis=1, keepdims=True))
    planes[:, -1] -= depth
    return planes


def cover_greedily(planes: Floats, targets: Floats, floor: Floats, most: int) -> list[Floats]:
    """A few planes that between them reach the floor at as many targets as possible."""
    reaches = planes[:, :-1] @ targets.T + planes[:, -1:] >= floor
    chosen: list[Floats] = []
    while len(chosen) < most and reaches.any():
        best = reaches.sum(axis=1).argmax()
        chosen.append(planes[best])
        reaches = reaches[:, ~reaches[best]]
    return chosen


def _tangent(program: Program, points: Floats) -> Floats:
    slopes = program.gradients(points)
    return np.column_stack([slopes, program(points) - (slopes * points).sum(axis=1)])
