"""A test in progress."""

import ctypes
import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from neckline._errors import UsageError
from neckline._files import FilePath, model_file
from neckline._library import CGrid, CState, Floats, Grid, Handle, call, encoded


@dataclass(frozen=True)
class State:
    """What is known after a stage. Unknown values are NaN."""

    stage: int
    phase: str
    """One of "tracking", "blind", "necked" and "cracked". A sheet can crack without a neck."""
    neck_stage: int | None
    """The stage at which the neck was first seen. Once set, it and the onset's strains do not change."""
    onset_major: float
    onset_minor: float
    score: float
    """Near 0 well before the onset, a third at it, and near 1 in a full neck."""
    major: float
    minor: float
    core: tuple[float, ...]
    """Where the sheet thins fastest now, undeformed. `major` and `minor` are its strains."""


def points_of(positions: ArrayLike) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
    points = np.ascontiguousarray(np.ma.filled(np.ma.asarray(positions, np.float32), np.nan))
    if points.ndim < 2 or points.shape[-1] != 3:
        raise UsageError(f"positions must be [point, 3], not {points.shape}")
    # The pointer keeps the array alive.
    return points.ctypes.data_as(ctypes.c_void_p), ctypes.c_size_t(points.size // 3)


class Follower:
    """Follows a test as its stages arrive, as `neckline watch` does. Positions are [point, 3], in mm."""

    grid: Grid

    def __init__(
        self, undeformed: ArrayLike, thickness: float, *, model: FilePath = "network", threads: int = 0
    ) -> None:
        opened = Handle("model", "model_open", encoded(model_file(model)))
        self._test = Handle(
            "test", "test_open", opened, *points_of(undeformed), ctypes.c_double(thickness), threads
        )
        self._lock = threading.Lock()
        call("test_grid", self._test, ctypes.byref(grid := CGrid()))
        self._shape = (grid.height, grid.width)
        self.grid = Grid(np.array(grid.origin), np.array(grid.step_x), np.array(grid.step_y))

    def push(self, positions: ArrayLike) -> State:
        """The next stage: the same points in the same order, with NaN for one that is lost."""
        state, phase = CState(), ctypes.c_int()
        with self._lock:
            call("test_push", self._test, *points_of(positions), ctypes.byref(state))
            call("test_phase", self._test, ctypes.byref(phase))
        return State(
            phase=("tracking", "blind", "necked", "cracked")[phase.value],
            neck_stage=state.neck_stage if state.neck_stage >= 0 else None,
            core=tuple(state.core),
            **{
                key: getattr(state, key)
                for key in ("stage", "onset_major", "onset_minor", "score", "major", "minor")
            },
        )

    def probability(self) -> Floats:
        """The neck's probability at the last stage, [row, column]. NaN off the specimen or the network's window."""
        values = np.empty(self._shape, np.float32)
        with self._lock:
            call("test_maps", self._test, ctypes.c_void_p(values.ctypes.data), None, ctypes.c_size_t(values.size))
        return values
