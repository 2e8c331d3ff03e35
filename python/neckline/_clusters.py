"""`cluster`."""

import ctypes
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neckline._errors import InputError
from neckline._library import Floats, Handle, array_of


@dataclass(frozen=True, eq=False)
class Clusters:
    memberships: Floats
    """[frame, (homogeneous, transition, necking)]."""
    components: Floats
    """[frame, component]: the principal components that explain over 95 % of the variance."""
    explained: Floats
    """[component]: its share of the variance."""


def cluster(embeddings: ArrayLike, time: ArrayLike | None = None) -> Clusters:
    """The PCA and the Student-t mixture of `paper`, on embeddings [frame, axis] of your own.

    Without `time` the frames are one test, in order. For several tests, it gives each frame's place in its own
    test, from 0 to 1.
    """
    points = np.ascontiguousarray(embeddings, np.float64)
    if points.ndim != 2:
        raise InputError("the embeddings must be [frame, axis]")
    places = np.ascontiguousarray(np.linspace(0, 1, len(points)) if time is None else time, np.float64)
    if places.shape != points.shape[:1]:
        raise InputError("the time must have one value for each frame")
    result = Handle("result", "cluster", points.ctypes, *map(ctypes.c_size_t, points.shape), places.ctypes)
    return Clusters(*(array_of(result, name) for name in ("memberships", "components", "explained")))
