"""`check`."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neckline._files import FilePath
from neckline._library import Floats, array_of, text_of
from neckline._request import Setting, Specimen, run
from neckline._result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """Prints as the program's findings. The arrays hold each point of the part that has a strain, in its order."""

    data: dict[str, Any]
    """The dict of check.json."""
    major: Floats
    minor: Floats
    margin: Floats
    """How far the major strain lies below the limit."""
    marginal: NDArray[np.bool_]
    over: NDArray[np.bool_]
    summary: str

    def __repr__(self) -> str:
        return self.summary


def check(part: Specimen, curve: Result | FilePath | Iterable[Result | FilePath], **settings: Setting) -> Check:
    """`neckline check`: a part against a curve, or against the lower envelope of several.

    A part in memory is a dict of arrays such as "major (true)", each [point], or [stage, point] for its history.
    """
    if isinstance(part, Mapping) and all(np.ndim(values) == 1 for values in part.values()):
        part = {heading: np.ma.asarray(values)[None] for heading, values in part.items()}
    curves = curve if isinstance(curve, Iterable) and not isinstance(curve, str) else [curve]
    with ExitStack() as stack:
        files = [
            one._saved_in(stack.enter_context(tempfile.TemporaryDirectory())) if isinstance(one, Result) else one
            for one in curves
        ]
        result = run(
            "check",
            {"part": part} if isinstance(part, Mapping) else part,
            dict(curve=files, **settings),
            lambda _: None,
        )
    major, minor, margin, safety = array_of(result, "points").T
    return Check(
        json.loads(text_of(result, "check.json")),
        major,
        minor,
        margin,
        safety == 1,
        safety == 2,
        text_of(result, "summary"),
    )
