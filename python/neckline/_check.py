"""`check`."""

import csv
import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neckline._errors import InputError
from neckline._files import FilePath
from neckline._library import Floats, array_of, text_of
from neckline._request import Columns, Setting, run
from neckline._result import Result


@runtime_checkable
class Table(Protocol):
    """A dict of arrays, or a pandas DataFrame."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


Curve: TypeAlias = Result | FilePath | Table | NDArray[Any] | Sequence[Sequence[float]]
"""An array holds true strains as [point, (minor, major)]."""
Mesh: TypeAlias = tuple[ArrayLike, ArrayLike | Sequence[ArrayLike]]
"""The nodes as [node, 3] or [stage, node, 3], and each element's three or four node indices from 0."""


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """Prints as the program's findings. The arrays hold each point of the part, in its order, at its worst step."""

    data: dict[str, Any]
    """The dict of check.json."""
    major: Floats
    minor: Floats
    margin: Floats
    """How far the major strain lies below the limit. NaN for a point without a strain."""
    marginal: NDArray[np.bool_]
    over: NDArray[np.bool_]
    unchecked: NDArray[np.bool_]
    summary: str
    _ids: str

    @property
    def verdict(self) -> str:
        """SAFE, MARGINAL, INCOMPLETE or NOT SAFE. A part can fail to pass although no point is over."""
        return str(self.data["verdict"])

    @cached_property
    def ids(self) -> list[str]:
        return self._ids.split("\n")[:-1]

    def __repr__(self) -> str:
        return self.summary


def curve_files(curve: Curve | Iterable[Curve], folder: Path) -> list[FilePath]:
    if isinstance(curve, str | os.PathLike):
        return [curve]
    folder.mkdir()
    if isinstance(curve, Result):
        return [curve._saved_in(str(folder))]
    if isinstance(curve, Table):
        return [written(folder / "curve.csv", columns_of(curve))]
    items: list[Any] = list(curve)
    if not items or np.ndim(items[0]) != 1 or not np.issubdtype(np.asarray(items[0]).dtype, np.number):
        return [file for i, one in enumerate(items) for file in curve_files(one, folder / str(i))]
    points = np.asarray(items, float)
    if points.shape[1] != 2 or not (points[:, 1] >= points[:, 0]).all():
        raise InputError("a curve must be an array of [point, (minor, major)] in true strain")
    return [written(folder / "array.csv", {"minor (true)": points[:, 0], "major (true)": points[:, 1]})]


def columns_of(table: Table) -> dict[str, NDArray[Any]]:
    columns = {
        str(name): values if np.ma.isMaskedArray(values) else np.asarray(values) for name, values in table.items()
    }
    # A DataFrame may hold the ids, or the steps too, in its index.
    index = getattr(table, "index", None)
    for name in getattr(index, "names", ()):
        if index is not None and name is not None:
            columns.setdefault(str(name), np.asarray(index.get_level_values(name)))
    return columns


def written(file: Path, columns: Mapping[str, NDArray[Any]]) -> Path:
    if (
        any(values.ndim != 1 for values in columns.values())
        or len({len(values) for values in columns.values()}) > 1
    ):
        raise InputError("a table with text must have one value in each column for each row")
    with file.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows(zip(*(values.tolist() for values in columns.values()), strict=True))
    return file


def corners_of(cells: Any) -> NDArray[Any]:
    """[element, 4], in which a triangle repeats its last node. meshio has a block of cells for each shape."""
    if isinstance(cells, np.ndarray) or (len({np.shape(cell) for cell in cells}) == 1 and np.ndim(cells[0]) == 1):
        blocks = [np.asarray(cells)]
    else:
        blocks = [np.atleast_2d(block) for block in cells]
    if any(block.ndim != 2 or block.shape[1] not in (3, 4) for block in blocks):
        raise InputError("each element of the mesh must have three or four nodes")
    return np.concatenate([block[:, [0, 1, 2, -1]] for block in blocks])


def part_source(part: Table, mesh: Mesh | None, folder: Path) -> FilePath | dict[str, Columns]:
    columns, nodes = columns_of(part), {}
    if mesh is not None:
        places = np.asarray(mesh[0], float)
        if places.ndim not in (2, 3) or places.shape[-1] != 3:
            raise InputError("the nodes must be an array of [node, 3] or [stage, node, 3]")
        nodes = {name: places[..., axis] for axis, name in enumerate("xyz")}
        columns |= {f"node idx {i + 1}": corner for i, corner in enumerate(corners_of(mesh[1]).T)}
    if any(values.dtype.kind not in "biuf" for values in columns.values()):
        # The library takes only numbers from memory, and ids or layers may be text.
        if nodes:
            written(folder / "part_NodeData.csv", {"node idx": np.arange(len(nodes["x"])), **nodes})
        return written(folder / ("part_ElementData.csv" if nodes else "part.csv"), columns)
    tables = {"part": columns, "nodes": nodes} if nodes else {"part": columns}
    return {
        name: {heading: values[None] for heading, values in table.items()}
        if all(values.ndim == 1 for values in table.values())
        else table
        for name, table in tables.items()
    }


def check(
    part: FilePath | Table, curve: Curve | Iterable[Curve], mesh: Mesh | None = None, **settings: Setting
) -> Check:
    """`neckline check`: a part against a curve, or against the lower envelope of several.

    A part in memory is a DataFrame, or a dict of arrays such as "major (true)". Each array is [point], or
    [stage, point] for a history.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if mesh is not None and isinstance(part, str | os.PathLike):
            raise InputError("a mesh can be given only with a part in memory")
        source = part if isinstance(part, str | os.PathLike) else part_source(part, mesh, folder)
        result = run("check", source, dict(curve=curve_files(curve, folder / "curve"), **settings), lambda _: None)
    major, minor, margin, safety = array_of(result, "points").T
    return Check(
        json.loads(text_of(result, "check.json")),
        major,
        minor,
        margin,
        safety == 1,
        safety == 2,
        safety == 3,
        text_of(result, "summary"),
        text_of(result, "ids"),
    )
