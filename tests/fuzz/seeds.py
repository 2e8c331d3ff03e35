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
