"""A wavy sheet of `side` by `side` elements, in the formats that `check` reads. Files that exist are kept."""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path


def strains(x: float, y: float, share: float = 1) -> tuple[float, float]:
    major = share * (0.12 + 0.11 * math.sin(x / 70) * math.cos(y / 110))
    return major, 0.5 * major * math.sin(y / 45)


def nodes(side: int) -> Iterator[tuple[float, float, float]]:
    return ((x, y, 30 * strains(x, y)[0]) for x, y in product(range(side + 1), repeat=2))


def corners(side: int) -> Iterator[tuple[int, int, int, int]]:
    firsts = (x * (side + 1) + y for x, y in product(range(side), repeat=2))
    return ((first, first + side + 1, first + side + 2, first + 1) for first in firsts)


def write_table(file: Path, side: int, steps: int = 1) -> Path:
    if file.exists():
        return file
    with file.open("w") as rows:
        rows.write(f"id,{'time' if steps > 1 else 'x,y,z'},major (true),minor (true)\n")
        for step, point in ((step, point) for step in range(1, steps + 1) for point in range(side * side)):
            x, y = divmod(point, side)
            major, minor = strains(x, y, step / steps)
            more = str(step) if steps > 1 else f"{x:.3f},{y:.3f},{30 * major:.3f}"
            rows.write(f"{point},{more},{major:.5f},{minor:.5f}\n")
    return file


def write_dynain(file: Path, side: int) -> Path:
    """With the stresses of five layers, which a check must pass over."""
    if file.exists():
        return file
    with file.open("w") as cards:
        cards.write("*KEYWORD\n*NODE\n")
        cards.writelines(f"{i:8d}{x:16.8E}{y:16.8E}{z:16.8E}\n" for i, (x, y, z) in enumerate(nodes(side), 1))
        cards.write("*ELEMENT_SHELL_THICKNESS\n")
        for i, (a, b, c, d) in enumerate(corners(side), 1):
            cards.write(f"{i:8d}{1:8d}{a + 1:8d}{b + 1:8d}{c + 1:8d}{d + 1:8d}\n" + f"{0.9:16.8E}" * 4 + "\n")
        cards.write("*INITIAL_STRESS_SHELL\n")
        layers = (f"{-123.4:10.3E}" * 8 + "\n") * 5
        cards.writelines(f"{i:10d}{1:10d}{5:10d}\n{layers}" for i in range(1, side * side + 1))
        cards.write("*INITIAL_STRAIN_SHELL\n")
        for i, (x, y) in enumerate(product(range(side), repeat=2), 1):
            major, minor = strains(x, y)
            rest = f"{minor:10.3E}{-major - minor:10.3E}" + f"{1e-4:10.3E}" * 3
            cards.write(f"{i:10d}\n{major - 0.01:10.3E}{rest}\n{major + 0.01:10.3E}{rest}\n")
        cards.write("*END\n")
    return file


def write_vtk_steps(folder: Path, side: int, steps: int) -> Path:
    if folder.exists():
        return folder
    folder.mkdir()
    count = side * side
    for step in range(1, steps + 1):
        with (folder / f"sheetA{step:03d}.vtk").open("w") as text:
            text.write("# vtk DataFile Version 3.0\nvtk output\nASCII\nDATASET UNSTRUCTURED_GRID\n")
            text.write(f"POINTS {(side + 1) ** 2} float\n")
            text.writelines(f"{x} {y} {z:g}\n" for x, y, z in nodes(side))
            text.write(f"CELLS {count} {5 * count}\n")
            text.writelines(f"4 {a} {b} {c} {d}\n" for a, b, c, d in corners(side))
            text.write(f"CELL_TYPES {count}\n" + "9\n" * count)
            text.write(f"CELL_DATA {count}\nTENSORS 2DELEM_Strain_(membrane) float\n")
            pairs = (strains(x, y, step / steps) for x, y in product(range(side), repeat=2))
            text.writelines(f"{major:g} 0 0\n0 {minor:g} 0\n0 0 0\n" for major, minor in pairs)
    return folder
