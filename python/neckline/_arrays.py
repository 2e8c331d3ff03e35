"""A specimen's strain fields, and the networks' outputs for them."""

import json
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from neckline._library import Doubles, Floats, Grid, array_of, text_of
from neckline._request import Progress, Setting, Specimen, run_on_specimen


@dataclass(frozen=True, eq=False)
class Fields:
    """True strains [stage, row, column], from stage 0 to the last before the crack. NaN off the specimen."""

    major: Floats
    minor: Floats
    grid: Grid
    length_unit: str
    """The unit of the grid: "mm", or "px" if the export has no scale."""
    time: Doubles | None
    """Seconds, if the export has them."""
    assumptions: list[str]
    """The assumptions that were made while reading the export."""
    simulated: bool
    position: Floats
    """[stage, row, column, (x, y, z)] of the deformed sheet, in the export's axes. NaN where a point is lost.

    If the export has only strains on a fixed grid, the positions do not move.
    """
    travel: Doubles | None
    """[stage]: the punch travel in mm that the methods use, if the test shows one."""
    travel_source: str
    """Whether it is from the export's channel, from time and punch speed, or from the dome's height."""

    @property
    def thinning(self) -> Floats:
        return self.major + self.minor


@dataclass(frozen=True, eq=False)
class Frames:
    """What a network sees and answers over the last 6 mm of travel, in its own window around the neck."""

    stage: NDArray[np.int64]
    """[frame]"""
    image: Floats
    """[frame, row, column, 3]. For `paper`, the scaled differences of major strain, minor strain and thinning."""
    mask: NDArray[np.bool_]
    """[frame, row, column]: the automatic mask. Training takes it only from frames that are labelled as necked."""
    embedding: Floats
    """[frame, axis], of length 1."""
    probability: Floats
    """[frame, row, column]: of a neck. 0 off the specimen."""
    smoothed_probability: Floats
    """The same after the paper's mean over 3 x 3 pixels and 3 frames."""
    grad_cam: Floats
    """[frame, row, column]: where the evidence for a neck lies, from 0 to 1."""
    label: Floats
    """[frame]: the weak label that `paper` trains on. 0 is homogeneous, 1 is necked, and NaN is no label."""
    travel: Floats
    """[frame]: the punch travel in mm. For a test without one, that of a narrow specimen which strains as fast."""


def fields(specimen: Specimen, *, progress: Progress | None = None, **settings: Setting) -> Fields:
    """The strains that the methods work on, with gaps filled. It takes the settings of `onset`, but needs none."""
    result = run_on_specimen("fields", specimen, settings, progress)
    about, major = json.loads(text_of(result, "fields.json")), array_of(result, "major")
    return Fields(
        major=major,
        minor=array_of(result, "minor"),
        grid=Grid(*(np.array(about[key]) for key in ("origin", "step_x", "step_y"))),
        length_unit=about["length_unit"],
        time=np.array(about["time"][: len(major)], np.float64) if about["time"] else None,
        assumptions=about["assumptions"],
        simulated=about["simulated"],
        position=array_of(result, "position"),
        travel=np.array(about["travel"], np.float64) if about["travel"] else None,
        travel_source=about["travel_source"],
    )


def frames(
    specimen: Specimen,
    method: Literal["paper", "network"] = "paper",
    *,
    progress: Progress | None = None,
    **settings: Setting,
) -> Frames:
    """A network's inputs and outputs for one specimen.

    It takes the settings of `onset`, among them `model` and `as_published`.
    """
    result = run_on_specimen("frames", specimen, dict(methods=method, **settings), progress)
    return Frames(
        stage=array_of(result, "stage").astype(np.int64),
        mask=array_of(result, "mask") > 0,
        **{
            name: array_of(result, name)
            for name in ("image", "embedding", "probability", "smoothed_probability", "grad_cam", "label", "travel")
        },
    )
