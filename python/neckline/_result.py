"""`flc` and `onset`."""

import json
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np

from neckline._errors import InputError, SpecimenWarning, UsageError
from neckline._files import FilePath
from neckline._library import Doubles, Handle, text_of
from neckline._program import run_program
from neckline._request import Columns, Progress, Setting, Specimen, run, run_on_specimen

FORMAT = 1


def points_of(curve: list[dict[str, Any]]) -> Doubles:
    return np.array([(point["minor"], point["major"]) for point in curve], np.float64).reshape(-1, 2)


class Result:
    """Prints as the program's tables, and shows its diagram in Jupyter. `Result(path)` loads a saved one."""

    data: dict[str, Any]
    """The dict of result.json."""
    svg: str
    """The forming limit diagram. Empty if the result was loaded from a folder without flc.svg."""
    csv: str
    """The curves, as in flc.csv. Empty if the result was loaded from a folder without that file."""

    def __init__(self, source: FilePath | Handle) -> None:
        if not isinstance(source, Handle):
            self._load(Path(source))
            return
        self.data = json.loads(text_of(source, "result.json"))
        self.svg = text_of(source, "flc.svg")
        self.csv = text_of(source, "flc.csv")
        self._summary = text_of(source, "summary")
        for line in text_of(source, "warnings").splitlines():
            warnings.warn(line, SpecimenWarning, stacklevel=3)

    def _load(self, path: Path) -> None:
        file = path / "result.json" if path.is_dir() else path
        try:
            self.data = json.loads(file.read_bytes())
            known = self.data["format"] == FORMAT and "curves" in self.data and "specimens" in self.data
        except (ValueError, KeyError, TypeError):
            known = False
        if not known:
            raise InputError(f"{file}: is not a result that this version of Neckline can read")
        # A renamed result may lie beside the files of another one.
        self.svg, self.csv = (
            beside.read_text(encoding="utf-8") if file.name == "result.json" and beside.exists() else ""
            for beside in (file.with_name("flc.svg"), file.with_name("flc.csv"))
        )
        self._summary = f"<neckline.Result of {len(self.data['specimens'])} specimens from {file}>"

    def curve(
        self,
        method: str | None = None,
        kind: Literal["mean", "certified", "lower", "smooth", "mid_surface", "flat_sheet"] = "mean",
    ) -> Doubles:
        """[point, (minor, major)] of a method, or of one of `paper`'s readings, such as "quantile_0.05".

        The mean curve has only necking limits, and is by the default method unless you name one. The certified
        curve is that of the certificate. It also has the specimens that cracked without a neck.
        The smooth and the mid-surface curve need `smooth=True` and `mid_surface=True` in the evaluation.
        """
        if kind == "certified":
            summary = self.data.get("summary", {})
            if "curve" not in summary or method not in (None, summary["method"]):
                raise UsageError("the result has no certified curve" + (f' by "{method}"' if method else ""))
            return points_of(summary["curve"])
        curves = (
            self.data["curves"] | self.data["paper_curves"]
            if kind == "mean"
            else self.data.get(f"{kind}_curves", {})
        )
        name = method or self.data["default_method"]
        if name not in curves and kind != "mean":
            raise UsageError(f'the result has no {kind} curve by "{name}"')
        return points_of(curves[name])

    def export(self, output: FilePath, **settings: Setting) -> Path:
        """`neckline export`: writes a solver card or a table, and returns its file."""
        with tempfile.TemporaryDirectory() as folder:
            return run_program("export", self._saved_in(folder), {"output": output, "quiet": True, **settings})

    def _saved_in(self, folder: FilePath) -> Path:
        file = Path(folder, "result.json")
        file.write_text(json.dumps(self.data))
        return file

    def specimen(self, name: str | None = None) -> dict[str, Any]:
        """One specimen's part of `data`. The name may be left out if there is only one specimen."""
        by_name: dict[str, dict[str, Any]] = {specimen["name"]: specimen for specimen in self.data["specimens"]}
        if name is None and len(by_name) == 1:
            return by_name.popitem()[1]
        if name not in by_name:
            raise KeyError(f"give one of the names {', '.join(by_name)}")
        return by_name[name]

    def series(self, name: str | None = None, method: str | None = None) -> dict[str, Doubles]:
        """The values behind a method's answer for a specimen, over "stage". Empty if there was no onset to find.

        `paper` has the memberships "homogeneous", "transition" and "necking", the principal components "pc1" and
        "pc2", "pixel_probability", "area_mm2", "major" and "minor". Unless it ran as published, it also has the
        memberships of each frame by itself, such as "own_necking".
        """
        answer = self.specimen(name)["methods"][method or self.data["default_method"]]
        return {key: np.array(values, np.float64) for key, values in answer.get("series", {}).items()}

    def __repr__(self) -> str:
        return self._summary

    def _repr_svg_(self) -> str | None:
        return self.svg or None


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
