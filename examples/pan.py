"""Writes an invented drawn pan as VTK steps, to try `neckline check`: pan.py FOLDER [ELEMENTS_PER_SIDE]

Its strains are calculated from an assumed flow of the sheet. No solver has made them.
"""

import math
import sys
from pathlib import Path

Point = tuple[float, float, float]
STEPS = 5


def formed(x: float, y: float, share: float) -> Point:
    """Where a point of the blank lies, in mm, when the punch has made that share of its way."""
    ring = ((x / 150) ** 4 + (y / 105) ** 4) ** 0.25

    def passed(middle: float, width: float) -> float:
        return (1 + math.tanh((ring - middle) / width)) / 2

    inwards = 1 + share * (0.012 - share * (0.135 + 0.035 * x / 150) * passed(0.66, 0.16))
    height = share * (31 + 6 * x / 150) * (1 - passed(0.63, 0.125))
    return inwards * x, inwards * y, height


def true_strain(x: float, y: float, share: float) -> str:
    """As a tensor in the sheet's plane, along its principal axes."""
    along_x, along_y = (
        [(a - b) / 0.02 for a, b in zip(formed(x + i, y + j, share), formed(x - i, y - j, share), strict=True)]
        for i, j in ((0.01, 0), (0, 0.01))
    )
    xx, yy, xy = (
        sum(a * b for a, b in zip(*pair, strict=True))
        for pair in ((along_x, along_x), (along_y, along_y), (along_x, along_y))
    )
    major, minor = (math.log((xx + yy) / 2 + sign * math.hypot((xx - yy) / 2, xy)) / 2 for sign in (1, -1))
    return f"{major:.5f} 0 0 0 {minor:.5f} 0 0 0 0\n"


def step_text(side: int, share: float) -> str:
    def on_blank(i: float, j: float) -> tuple[float, float]:
        u, v = 2 * i / side - 1, 2 * j / side - 1
        return 150 * u * math.sqrt(1 - 0.12 * v * v), 105 * v * math.sqrt(1 - 0.12 * u * u)

    cells = [(i, j) for i in range(side) for j in range(side)]
    nodes = [formed(*on_blank(i, j), share) for i in range(side + 1) for j in range(side + 1)]
    firsts = (i * (side + 1) + j for i, j in cells)
    return "".join(
        [
            "# vtk DataFile Version 3.0\nan invented pan\nASCII\nDATASET UNSTRUCTURED_GRID\n",
            f"POINTS {len(nodes)} float\n",
            *(f"{x:.3f} {y:.3f} {z:.3f}\n" for x, y, z in nodes),
            f"CELLS {len(cells)} {5 * len(cells)}\n",
            *(f"4 {first} {first + side + 1} {first + side + 2} {first + 1}\n" for first in firsts),
            f"CELL_TYPES {len(cells)}\n" + "9\n" * len(cells),
            f"CELL_DATA {len(cells)}\nTENSORS 2DELEM_Strain_(membrane) float\n",
            *(true_strain(*on_blank(i + 0.5, j + 0.5), share) for i, j in cells),
        ]
    )


def main() -> None:
    folder, side = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 150
    folder.mkdir(parents=True)
    for step in range(1, STEPS + 1):
        (folder / f"step-{step}.vtk").write_text(step_text(side, step / STEPS))


if __name__ == "__main__":
    main()
