"""Writes the fuzzer's first inputs into a folder: seeds.py FOLDER"""

import json
import struct
import sys
import zlib
from pathlib import Path

STORED = Path(__file__).resolve().parents[1] / "stored"
HEADS = {
    "gom": '# Units: length:mm strain:%\n# Stage: 1\nstage;index;relative_time\n"S";{0};{0}\n'
    "id;x;y;z;u;v;w;major;minor",
    "crackpy": "# current_stage_index : {0}\n# ID;x_undef [mm];y_undef [mm];z_undef;u;v;w;epsx [%];thinning",
    "vic": '"n";"X";"Y";"sigma";"U";"V";"exx";"eyy";"exy"\n;mm;mm;;mm;mm;[log];[log];[log]',
    "aramis": "# Stage : 0 - {0}\n#  deformt: 1{0}\n"
    "# Index_x, Coordinate-undef (x,y,z), Displ(x,y,z), Strain (Major, Minor)",
    "davis": '#DaVis 8 2D-vector 1 5 5 "" "mm" "" "mm" "displacement" "mm"',
    "plain": "id;x;y;Hub;u;v;quality;major [true %];thinning",
}


def stage(head, index):
    rows = [f"{i};{i % 5}.5;{i // 5};0;{0.1 * index * (i % 5):.1f};0;0;{10 * index};0" for i in range(25)]
    return "\n".join([head.format(index), *rows])


def matrices(index):
    quantities = (lambda i, j: j, lambda i, j: i, lambda i, j: 0.1 * index * j, lambda i, j: 0)
    return ["\n".join(";".join(f"{value(i, j):.1f}" for j in range(5)) for i in range(5)) for value in quantities]


def checked_sequence():
    """Two stages of one point, with the checksums as docs/formats.md gives them."""
    metadata = {"format": "neckline-sequence", "version": "1", "stages": "2", "points": "1"}
    metadata |= {"length_unit": "mm", "material": ""}
    point = struct.pack("<3f", 1, 2, 3)
    description = json.dumps(metadata, sort_keys=True, separators=(",", ":")).encode() + point
    sums = b"".join(struct.pack("<2f", *divmod(zlib.crc32(part), 1 << 16)) for part in (point, point, description))
    arrays = {"reference": ([1, 3], [0, 12]), "position": ([2, 1, 3], [12, 36]), "checksums": ([3, 2], [36, 60])}
    entries = {name: {"dtype": "F32", "shape": shape, "data_offsets": at} for name, (shape, at) in arrays.items()}
    head = json.dumps({"__metadata__": metadata, **entries}).encode()
    return struct.pack("<Q", len(head)) + head + 3 * point + sums


def dynain(shells, large):
    cards = "*KEYWORD\n*NODE\n" + "".join(f"{i:8}{i % 3:16.8E}{i // 3:16.8E}{0:16.8E}\n" for i in range(1, 9))
    cards += "*ELEMENT_SHELL_THICKNESS\n"
    cards += "".join("".join(f"{field:8}" for field in shell) + f"\n{1:16}{1:16}\n" for shell in shells)
    row = f"{0.1:16}" * 5 + f"\n{0:16}{0:16}\n" if large else f"{0.1:10}{-0.01:10.3E}" * 3 + "\n"
    heads = (f"{shell[0]:8}{1:8}{2:8}{1:8}\n" if large else f"{shell[0]:10}\n" for shell in shells)
    return cards + "*INITIAL_STRAIN_SHELL\n" + "".join(head + 2 * row for head in heads) + "*END\n"


def vtk(cells, array):
    head = "# vtk DataFile Version 3.0\nv\nASCII\nDATASET UNSTRUCTURED_GRID\nFIELD F 1\nTIME 1 1 double\n1\n"
    mesh = f"POINTS 4 float\n0 0 0 1 0 0 1 1 1 0 1 1\n{cells}\nCELL_TYPES 2\n5 5\n"
    ids = "POINT_DATA 4\nSCALARS NODE_ID int\n1 2 3 4\n"
    ids += "CELL_DATA 2\nSCALARS EROSION_STATUS int 1\nLOOKUP_TABLE d\n1 0\n"
    return head + mesh + ids + array + " float\n" + "0.3 0.1 0.1 0.1 0 0 0.1 0 0\n" * 2


def binary_vtk():
    head = b"# vtk DataFile Version 3.0\nv\nBINARY\nDATASET POLYDATA\nPOINTS 3 float\n"
    mesh = struct.pack(">9f", 0, 0, 0, 1, 0, 0, 1, 1, 0) + b"\nPOLYGONS 1 4\n" + struct.pack(">4i", 3, 0, 1, 2)
    arrays = (b"%s_true 1 1 double\n%s\n" % (name, struct.pack(">d", 0.1)) for name in (b"major", b"minor"))
    return head + mesh + b"\nCELL_DATA 1\nFIELD F 2\n" + b"".join(arrays)


SHELLS = [(1, 1, 3, 4, 7, 6), (2, 1, 4, 5, 8, 7)]
SPLIT = [(3, 1, 3, 4, 7, 7), (4, 1, 3, 7, 6, 6), SHELLS[1]]
NODES = "Node Idx,XCoord,YCoord,ZCoord\n0,0,0,0\n1,1,0,0\n2,1,1,1\n3,0,1,1\n"
ELEMENTS = "Element Idx,Node Idx 1,Node Idx 2,Node Idx 3,major (true),thinning (eng %),,Info\n"
ELEMENTS += "0,0,1,{},0.3,20,,| Step Index: 1\n"
REPORT = (
    "Field Output Report\nStep: a\nFrame: Increment 1: t\nLoc 1 : SNEG, (fraction = -1.0)\nLoc 2 : SPOS\n"
    "Field Output reported at x for part: A\nElement Int LE.LE11 LE.LE22 LE.LE12 STH\n"
    "Label Pt @Loc 1 @Loc 1 @Loc 1 @Loc 2\n"
    "-----\n1 1 0.3 0. 1.E-03 NoValue\n2 1 0.1 0. 0. 1.\n\nMinimum 0 0 0\nAt Element 1\n"
)
PARTS = {
    "history": "PTitle\nid;time;layer;part;x;y;major;minor;status\n;s;;;mm;mm;[true];[true]\n"
    + "".join(f"A{i % 3};{i // 6};{('top', 'bottom')[i % 2]};7;{i % 3};0;0,{i};0;1\n" for i in range(12)),
    "tables": "T"
    + "\f".join(
        ["id,t,exx (eng),eyy (eng),gxy (eng),thickness\n1,1,0.2,0,0.1,1\n2,1,0,0,,1\nTotal,2,1,1,1,1\n"] * 2
    ),
    "autoform": "A" + "\f".join([ELEMENTS.format(2), NODES, ELEMENTS.format(3), NODES]),
    "report": "R" + REPORT + "\f" + REPORT.replace("Increment 1", "Increment 2"),
    "dynain": "D" + "\f".join([dynain(SHELLS, False), dynain(SPLIT, True), dynain(SPLIT[1:], False)]),
    "radioss": "V" + "\f".join([vtk("CELLS 2 8\n3 0 1 2 3 0 2 3", "TENSORS 2DELEM_Strain_(membrane)")] * 2),
    "meshio": "V"
    + vtk("CELLS 3 6\nOFFSETS int\n0 3 6\nCONNECTIVITY int\n0 1 2 0 2 3", "FIELD F 1\ntrue_strain 9 2"),
}

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name, head in HEADS.items():
    (folder / name).write_text("t" + stage(head, 0) + "\f" + stage(head, 1))
for name, letter in {"steps": "i", "grid": "g", "feed": "f"}.items():
    (folder / name).write_text(letter + "\f".join(stage(HEADS["plain"], index) for index in range(3)))
(folder / "matrices").write_text("x" + "\f".join(matrices(0) + matrices(1)))
(folder / "checked").write_bytes(b"s" + checked_sequence())
(folder / "history").write_text("htime [ms],travel,major [log],minor [log]\n0,0,0,0\n1,1,0.1,0\n2,2,NaN,\n")
header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 4, 4, 2), }\n"
(folder / "npy").write_bytes(b"n\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(256))
(folder / "sequence").write_bytes(b"s" + (STORED / "sequence-1.nkseq").read_bytes())
(folder / "model").write_bytes(b"m" + (STORED / "model-1.safetensors").read_bytes())
(folder / "labels").write_bytes(b"l" + (STORED / "labels-1.csv").read_bytes())
for name, content in PARTS.items():
    (folder / f"part-{name}").write_text(content)
(folder / "part-binary").write_bytes(b"V" + binary_vtk())
