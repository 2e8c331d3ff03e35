"""Writes an invented drawn pan as VTK steps, to try `neckline check`: pan.py FOLDER [ELEMENTS_PER_SIDE]

Its shape and its strains come from formulas that only resemble a solver's result.
"""

import math
import sys
from pathlib import Path

Point = tuple[float, float, float]
STEPS = 5


def ring_of(x: float, y: float) -> float:
    """0 in the middle of the blank, and about 1 at its edge."""
    return math.sqrt(math.hypot((x / 150) ** 2, (y / 105) ** 2))


def passed(ring: float, middle: float, width: float) -> float:
    return (1 + math.tanh((ring - middle) / width)) / 2


def formed(x: float, y: float, share: float) -> Point:
    """Where a point of the blank lies, in mm, when the punch has made that share of its way."""
    inwards = 1 - 0.17 * share * passed(ring_of(x, y), 0.66, 0.13)
    return inwards * x, inwards * y, share * (36 + 8 * x / 150) * (1 - passed(ring_of(x, y), 0.62, 0.08))


def true_strain(x: float, y: float, share: float) -> str:
    """The flange is drawn in, and the corners of the punch stretch the sheet. The deeper side stretches more."""
    ring, corner = ring_of(x, y), math.sin(2 * math.atan2(y / 105, x / 150)) ** 2
    drawn = share * passed(ring, 0.66, 0.09) * (0.05 + 0.2 * corner)
    wall = (
        share**2
        * math.exp(-(((ring - 0.57) / 0.07) ** 2))
        * (0.07 + corner**2 * (0.13 + 0.1 * x / 150 - 0.03 * y / 105))
    )
    even = share * (0.006 + 0.05 * ring**2) * (1 - passed(ring, 0.55, 0.05))
    major, minor = even + wall + (2 - 1.3 * ring) * drawn, even + 0.1 * corner * wall - drawn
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
