"""A piece of a cylinder with known strains, and a way to check it."""

import json
import subprocess
import sys

import numpy as np

CURVE = "minor (true),major (true)\n-0.2,0.4\n0,0.2\n0.3,0.32\n"


def cylinder(side):
    """Its nodes, its quadrangles, and the direction around it at each of those."""
    angle, height = np.meshgrid(np.linspace(0, 4, side + 1), np.linspace(0, 80, side + 1), indexing="ij")
    nodes = np.stack([30 * np.cos(angle), 30 * np.sin(angle), height], -1).reshape(-1, 3)
    node = np.arange(len(nodes)).reshape(side + 1, side + 1)
    quads = np.stack([node[:-1, :-1], node[1:, :-1], node[1:, 1:], node[:-1, 1:]], -1).reshape(-1, 4)
    around = nodes[quads[:, 1]] - nodes[quads[:, 0]]
    return nodes, quads, around / np.linalg.norm(around, axis=1, keepdims=True)


def plane_strain(major, around):
    """Tensors in global axes, for a stretch around the cylinder."""
    normal = np.cross(around, [0, 0, 1])
    return major[:, None, None] * (around[:, :, None] * around[:, None] - normal[:, :, None] * normal[:, None])


def check(part, folder, *flags):
    (folder / "curve.csv").write_text(CURVE)
    command = [sys.argv[1], "check", part, "--curve", folder / "curve.csv", "-o", folder / "out", "-q", *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 4, run.stderr
    return json.loads((folder / "out/check.json").read_text())
