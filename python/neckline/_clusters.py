"""`cluster`."""

import ctypes
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neckline._errors import InputError, UsageError
from neckline._library import Floats, Handle, array_of

WINDOW_MM = 6


@dataclass(frozen=True, eq=False)
class Clusters:
    memberships: Floats
    """[frame, (homogeneous, transition, necking)]."""
    components: Floats
    """[frame, component]: the principal components that explain over 95 % of the variance."""
    explained: Floats
    """[component]: its share of the variance."""
    own_memberships: Floats
    """The memberships of each frame by itself, without the mean in time and the order of the phases."""


def cluster(
    embeddings: ArrayLike,
    time: ArrayLike | None = None,
    *,
    travel: ArrayLike | None = None,
    as_published: bool = False,
) -> Clusters:
    """The phases that `paper` finds in embeddings [frame, axis] of your own.

    Give several tests one after another. `travel` is each frame's punch travel in mm, as in `Frames`, and a new
    test begins wherever it falls. Or `time` is each frame's place in its own test, from 0 to 1, which then stands
    for 6 mm. Without either, the frames are one test, in even steps.

    `as_published` treats each frame by itself, so the frames may have any order. It takes only `time`.
    """
    points = np.ascontiguousarray(embeddings, np.float64)
    if points.ndim != 2:
        raise InputError("the embeddings must be [frame, axis]")
    if travel is not None and (time is not None or as_published):
        raise UsageError("travel cannot be given with time or as_published")
    given = time if travel is None else travel
    places = np.array(np.linspace(0, 1, len(points)) if given is None else given, np.float64)
    if places.shape != points.shape[:1]:
        raise InputError("the time or the travel must have one value for each frame")
    if time is not None and (places.min(initial=1), places.max(initial=0)) != (0, 1):
        raise InputError("the time must run from 0 to 1")
    if travel is None and not as_published:
        places *= WINDOW_MM
    function = "cluster" if as_published else "cluster_in_order"
    result = Handle("result", function, points.ctypes, *map(ctypes.c_size_t, points.shape), places.ctypes)
    return Clusters(
        *(array_of(result, name) for name in ("memberships", "components", "explained", "own_memberships"))
    )
