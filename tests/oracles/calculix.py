"""The default limit against theory, on necks from a solver that is not ours: calculix.py NECKLINE [FLAG...]

CalculiX pulls a quarter section of a sheet, 0.1 % thinner in the middle, in plane strain. With Swift's hardening
and no effect of rate, the load peaks, and the neck begins, at a major strain of n less Swift's offset.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

OFFSET, STRENGTH_MPA = 0.005, 1000
BELOW, ABOVE = 0.01, 0.025
# Thickness in mm, and n.
SHEETS = [(0.5, 0.16), (0.8, 0.16), (1.0, 0.10), (1.5, 0.24), (2.0, 0.16), (3.0, 0.20), (4.0, 0.16)]
SPACING_MM, FACET, NOISE_MM = 0.55, 1.27, 0.0003
LAYERS = 2


def node_columns(thickness):
    """Corner and middle nodes along the sheet, fine at the neck."""
    edges, size = [0.0], thickness / 6
    while edges[-1] < max(10, 6 * thickness):
        edges.append(edges[-1] + size)
        size *= 1.2 if edges[-1] > 1.5 * thickness else 1
    return np.interp(np.arange(2 * len(edges) - 1) / 2, np.arange(len(edges)), edges)


def deck(x, thickness, n):
    rows = 2 * LAYERS + 1

    def node(column, row):
        return 1 + column * rows + row

    half = thickness / 2 * (1 - 0.001 * np.exp(-((x / thickness) ** 2)))
    places = [(column, row) for column in range(len(x)) for row in range(rows) if column % 2 + row % 2 < 2]
    lines = ["*NODE", *(f"{node(c, r)},{x[c]:.8f},{half[c] * r / (rows - 1):.8f}" for c, r in places)]
    lines.append("*ELEMENT,TYPE=CPE8R,ELSET=SHEET")
    around = [(0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1)]
    for column in range(0, len(x) - 1, 2):
        for row in range(0, rows - 1, 2):
            lines.append(",".join(str(node(column + c, row + r)) for c, r in [(0, 0), *around]))
    sets = {"MIDDLE": (0, 0), "GRIP": (0, len(x) - 1), "PLANE": (1, 0), "FACE": (1, rows - 1)}
    for name, (axis, index) in sets.items():
        lines += [f"*NSET,NSET={name}", *(str(node(*place)) for place in places if place[axis] == index)]
    lines += ["*MATERIAL,NAME=METAL", "*ELASTIC", "210000,0.3", "*PLASTIC"]
    lines += [
        f"{STRENGTH_MPA * (OFFSET + strain) ** n:.5f},{strain:.6f}" for strain in 1.5 * np.linspace(0, 1, 190) ** 2
    ]
    lines += ["*SOLID SECTION,ELSET=SHEET,MATERIAL=METAL", "1", "*BOUNDARY", "MIDDLE,1,1", "PLANE,2,2"]
    # Time is the grip's way in mm. The steps shorten before the neck takes all of it.
    near, end = x[-1] * np.expm1(n - 0.02), x[-1] * np.expm1(n - OFFSET) + 0.25 * thickness
    for start, stop, step in [(0, near, 0.004 * x[-1]), (near, end, 0.006 * thickness)]:
        lines += ["*STEP,NLGEOM,INC=5000", "*STATIC", f"{step:.6f},{stop - start:.6f},1e-6,{step:.6f}"]
        lines += ["*BOUNDARY", f"GRIP,1,1,{stop:.6f}", "*NODE PRINT,NSET=FACE", "U", "*END STEP"]
    return "\n".join(lines) + "\n"


def solved_face(folder, x, thickness, n):
    """The time and the face's displacements [node, 2] at each step."""
    (folder / "sheet.inp").write_text(deck(x, thickness, n))
    subprocess.run(["ccx", "sheet"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    steps = [(0.0, np.zeros((len(x), 2)))]
    for block in re.split(r"displacements.*time", (folder / "sheet.dat").read_text())[1:]:
        time, *numbers = map(float, block.split())
        steps.append((time, np.reshape(numbers, (-1, 4))[:, 1:3]))
    return steps


def write_export(folder, x, steps):
    """The face, mirrored and copied across a width, as facets with noise."""
    random = np.random.default_rng(1)
    reach = int(x[-1] / SPACING_MM) - 1
    along, across = np.meshgrid(SPACING_MM * (np.arange(-reach, reach) + 0.3), SPACING_MM * np.arange(24))
    samples = along.ravel()[:, None] + FACET * SPACING_MM * np.linspace(-0.45, 0.45, 10)
    folder.mkdir()
    for stage, (time, moved) in enumerate(steps):
        u = (np.sign(samples) * np.interp(abs(samples), x, moved[:, 0])).mean(1)
        w = np.interp(abs(samples), x, moved[:, 1]).mean(1)
        place = np.column_stack([along.ravel() + u, across.ravel(), w])
        place += random.normal(0, NOISE_MM if stage > 0 else 0, place.shape)
        rows = np.column_stack([np.arange(len(u)), np.full(len(u), time), place])
        np.savetxt(folder / f"stage_{stage:04d}.csv", rows, "%.6f", ",", header="id,time,x,y,z", comments="")


def main():
    program, *flags = sys.argv[1:]
    methods, faults = ["network", "rate_ratio"], 0
    print("| Thickness, mm | Theory | " + " | ".join(f"`{method}`" for method in methods) + " |")
    for thickness, n in SHEETS:
        with tempfile.TemporaryDirectory() as name:
            folder, x = Path(name), node_columns(thickness)
            write_export(folder / "export", x, solved_face(folder, x, thickness, n))
            command = [program, "onset", folder / "export", "-o", folder / "out", "--thickness", str(thickness)]
            subprocess.run([*command, "--methods", ",".join(methods), "-q", *flags], check=True)
            answers = json.loads((folder / "out/result.json").read_text())["specimens"][0]["methods"]
        limits = [answers[method].get("major", np.nan) for method in methods]
        print(f"| {thickness} | {n - OFFSET:.3f} | " + " | ".join(f"{limit:.3f}" for limit in limits) + " |")
        faults += not -BELOW <= limits[0] - (n - OFFSET) <= ABOVE
    print(f"{faults} of {len(SHEETS)} limits of `network` lie over {BELOW} below or {ABOVE} above the theory")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
