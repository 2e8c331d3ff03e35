"""`flc` and `onset`."""

import json
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from neckline._errors import SpecimenWarning
from neckline._files import FilePath
from neckline._library import Doubles, Handle, text_of
from neckline._request import Columns, Progress, Setting, Specimen, run, run_on_specimen


class Result:
    """Prints as the program's tables, and shows its diagram in Jupyter."""

    data: dict[str, Any]
    """The dict of result.json."""
    svg: str
    """The forming limit diagram."""
    csv: str
    """The curves, as in flc.csv."""

    def __init__(self, result: Handle) -> None:
        self.data = json.loads(text_of(result, "result.json"))
        self.svg = text_of(result, "flc.svg")
        self.csv = text_of(result, "flc.csv")
        self._summary = text_of(result, "summary")
        for line in text_of(result, "warnings").splitlines():
            warnings.warn(line, SpecimenWarning, stacklevel=3)

    def curve(self, method: str | None = None) -> Doubles:
        """[geometry, (minor, major)] of a method, or of one of `paper`'s readings, such as "quantile_0.05"."""
        points = (self.data["curves"] | self.data["paper_curves"])[method or self.data["default_method"]]
        return np.array([(point["minor"], point["major"]) for point in points], np.float64).reshape(-1, 2)

    def specimen(self, name: str | None = None) -> dict[str, Any]:
        """Its part of `data`. The name may be left out if there is only one."""
        by_name: dict[str, dict[str, Any]] = {specimen["name"]: specimen for specimen in self.data["specimens"]}
        if name is None and len(by_name) == 1:
            return by_name.popitem()[1]
        if name not in by_name:
            raise KeyError(f"give one of the names {', '.join(by_name)}")
        return by_name[name]

    def series(self, name: str | None = None, method: str | None = None) -> dict[str, Doubles]:
        """What a method's answer for a specimen rests on, over "stage". Empty where it had nothing to date.

        `paper` has the memberships "homogeneous", "transition" and "necking", the principal components "pc1" and
        "pc2", "pixel_probability", "area_mm2", "major" and "minor".
        """
        answer = self.specimen(name)["methods"][method or self.data["default_method"]]
        return {key: np.array(values, np.float64) for key, values in answer.get("series", {}).items()}

    def __repr__(self) -> str:
        return self._summary

    def _repr_svg_(self) -> str:
        return self.svg


def flc(
    campaign: FilePath | Mapping[str, Columns], *, progress: Progress | None = None, **settings: Setting
) -> Result:
    """`neckline flc`: the onset of every specimen in a folder, or of specimens in memory by name, and the curves.

    Settings are the flags, with `_` for `-`. Files are written only with `output=FOLDER`.
    """
    return Result(run("flc", campaign, settings, progress))


def onset(specimen: Specimen, *, progress: Progress | None = None, **settings: Setting) -> Result:
    """`neckline onset`: the same for one specimen."""
    return Result(run_on_specimen("onset", specimen, settings, progress))
