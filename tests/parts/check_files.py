"""Checks parts that PyDYNA and meshio have written, and lets meshio read check.vtk: check_files.py PROGRAM"""

import tempfile
from pathlib import Path

import meshio
import numpy as np
import pandas as pd
from ansys.dyna.core import Deck, keywords
from ansys.dyna.core.lib.format_type import format_type
from cylinder import check, cylinder, plane_strain

NODES, QUADS, AROUND = cylinder(5)
MAJOR = np.random.default_rng(1).uniform(0.02, 0.3, len(QUADS))
IDS = 70_000_001 + np.arange(len(QUADS))


def dynain(large, form):
    nodes, shells, strains = keywords.Node(), keywords.ElementShell(), keywords.InitialStrainShell()
    nodes.nodes = pd.DataFrame({"nid": 1 + np.arange(len(NODES)), **dict(zip("xyz", NODES.T, strict=True))})
    shells.elements = pd.DataFrame({"eid": IDS, "pid": 3, **{f"n{i + 1}": QUADS[:, i] + 1 for i in range(4)}})
    for element, eid in enumerate(IDS.tolist()):
        strains.add_set(eid=eid, nplane=1, nthick=2, large=large)
        for card, t in zip(
            strains.sets[-1].large_strains if large else strains.sets[-1].strains, (-1, 1), strict=True
        ):
            tensor = plane_strain(MAJOR + 0.01 * t, AROUND)[element].round(6)
            for name in ("xx", "yy", "zz", "xy", "yz", "zx"):
                setattr(card, f"eps{name}", float(tensor["xyz".index(name[0]), "xyz".index(name[1])]))
            card.t = float(t)
    deck = Deck(format=form)
    deck.extend([nodes, shells, strains])
    return deck.write()


def require_right(part, folder, *flags):
    result = check(part, folder, *flags)
    assert (result["points"], result["points_over"]) == (len(QUADS), (MAJOR >= 0.2).sum()), result
    assert result["worst"][0]["id"] == IDS[MAJOR.argmax()]
    mesh = meshio.read(folder / "out/check.vtk")
    arrays = {name: values[0].ravel() for name, values in mesh.cell_data.items()}
    np.testing.assert_allclose(mesh.points[mesh.cells_dict["quad"]], NODES[QUADS], atol=1e-4, equal_nan=False)
    np.testing.assert_allclose(arrays["margin"], 0.2 - MAJOR, atol=1e-4, equal_nan=False)
    np.testing.assert_array_equal(arrays["class"], np.digitize(MAJOR, [0.16, 0.2]))
    np.testing.assert_array_equal(arrays["id"], IDS)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for large, form in ((0, format_type.default), (1, format_type.default), (0, format_type.long)):
            (folder / "dynain").write_text(dynain(large, form))
            require_right(folder / "dynain", folder)
        in_plane = MAJOR[:, None] * np.eye(1, 9)
        for arrays, flags in (
            ({"2DELEM_Strain_(membrane)": in_plane}, []),
            ({"major": MAJOR, "minor": 0 * MAJOR}, ["--strain", "true"]),
            ({"true_strain": plane_strain(MAJOR, AROUND).reshape(-1, 9)}, ["--axes", "global"]),
        ):
            cell_data = {name: [values] for name, values in (arrays | {"ELEMENT_ID": IDS}).items()}
            for binary, version in ((False, "5.1"), (True, "5.1"), (False, "4.2"), (True, "4.2")):
                mesh = meshio.Mesh(NODES, [("quad", QUADS)], cell_data=cell_data)
                meshio.vtk.write(folder / "part.vtk", mesh, binary=binary, fmt_version=version)
                require_right(folder / "part.vtk", folder, *flags)

        (folder / "part.csv").write_text('id,x,y,major (true),minor (true)\n"A\tCELLS 9",1,2,0.3,0\nB,2,2,,\n')
        check(folder / "part.csv", folder)
        assert meshio.read(folder / "out/check.vtk").cell_data["class"][0].ravel().tolist() == [2, 3]


if __name__ == "__main__":
    main()
