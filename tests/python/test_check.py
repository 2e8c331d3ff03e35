"""Parts and curves from memory."""

import unittest

import neckline
import numpy as np
import pandas as pd

CURVE = np.array([(-0.2, 0.4), (0, 0.2), (0.3, 0.32)])
# A floor and a wall.
NODES = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (1, 0, 1), (1, 1, 1)])
CELLS = [(0, 1, 2, 3), (1, 4, 5), (1, 5, 2)]


class CheckTest(unittest.TestCase):
    def test_a_data_frame_keeps_its_ids_and_layers(self):
        rows = [("=A", "top", 0.3), ("=A", "bottom", 0.2), ("b,c", "mid", 0.1), ("d", "mid", None)]
        frame = pd.DataFrame(rows, columns=["id", "layer", "major (true)"]).assign(**{"minor (true)": 0})
        for part in (frame, frame.set_index("id")):
            checked = neckline.check(part, CURVE)
            self.assertEqual(checked.ids, ["=A", "b,c", "d"])
            self.assertEqual((checked.over.tolist(), checked.unchecked.tolist()), ([1, 0, 0], [0, 0, 1]))
            np.testing.assert_allclose(checked.margin[:2], [-0.05, 0.1], atol=1e-6, equal_nan=False)

    def test_tensors_are_projected_on_the_mesh_of_each_stage(self):
        stretch = np.array([[0, 0.3, 0.1], [0, 0.1, 0.1]])
        part = dict.fromkeys(("eyy", "exy", "eyz", "ezx"), 0 * stretch) | {"exx": -stretch, "ezz": stretch}
        settings = {"strain": "true", "shear": "tensor", "axes": "global"}
        checked = neckline.check(part, [CURVE, CURVE * (1, 2)], mesh=([NODES, NODES], CELLS), **settings)
        self.assertEqual((checked.verdict, checked.over.tolist()), ("NOT SAFE", [0, 1, 0]))
        self.assertEqual(checked.data["hot_spots"][0]["area"], 0.5)
        for mesh in (None, (NODES, CELLS)):
            with self.assertRaisesRegex(neckline.InputError, "mesh of each step"):
                neckline.check(part, CURVE, mesh=mesh, **settings)

    def test_a_mesh_may_have_blocks_and_ids_that_are_text(self):
        part = {"id": ["a", "b", "c"], "major (true)": [0.1, 0.3, 0.25], "minor (true)": [0, 0, 0]}
        blocks = [np.array(CELLS[:1]), np.array(CELLS[1:])]
        (spot,) = neckline.check(part, CURVE.tolist(), mesh=(NODES, blocks)).data["hot_spots"]
        self.assertEqual((spot["id"], spot["points"], spot["area"]), ("b", 2, 1))

    def test_a_curve_with_its_columns_swapped_is_refused(self):
        with self.assertRaisesRegex(neckline.InputError, "minor, major"):
            neckline.check({"major (true)": [0.1], "minor (true)": [0]}, CURVE[:, ::-1])
